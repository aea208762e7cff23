/* SPDX-License-Identifier: GPL-3.0-or-later */
/* known-allocators.h -- the allocation functions, and their hinted forms.  */
#ifndef MEMPROF_PLUGIN_SOURCE_KNOWN_ALLOCATORS_H
#define MEMPROF_PLUGIN_SOURCE_KNOWN_ALLOCATORS_H

#include "profile/support/vec.h"

__BEGIN_DECLS

/* A pair of these around a call lends a hint to all that it allocates:
   uint64_t __memprof_enter (int hint);
   void __memprof_leave (uint64_t entered);
 With MP_NO_HINT, or with 0 for ENTERED, they do nothing.  */
#define MP_ENTER_REGION "__memprof_enter"
#define MP_LEAVE_REGION "__memprof_leave"

/* The functions and the word of runtime/common/marks.h.  With 0 for their
   argument, the functions do nothing and return 0 if anything.  */
#define MP_SET_MARKS "__memprof_set_marks"
#define MP_CLEAR_MARKS "__memprof_clear_marks"
#define MP_SAVE_MARKS "__memprof_save_marks"
#define MP_RESTORE_MARKS "__memprof_restore_marks"
#define MP_MARKS_WORD "__memprof_marks_v1"

/* The profiler's functions that pass a context to another thread.  */
#define MP_CURRENT_CONTEXT "__memprof_current_context"
#define MP_INHERIT_CONTEXT "__memprof_inherit_context"

/* The functions that only keep the thread's state.  */
#define MP_THREAD_STATE_FUNCTIONS                                             \
  MP_LEAVE_REGION, MP_SET_MARKS, MP_CLEAR_MARKS, MP_SAVE_MARKS,               \
      MP_RESTORE_MARKS, MP_INHERIT_CONTEXT

/* For any allocator but the bundled one, each object defines a word of its own
   and a function that returns its address.  The linker keeps one.  */
#define MP_OWN_MARKS_WORD "__memprof_own_marks_v1"
#define MP_OWN_MARKS_ADDRESS "__memprof_own_marks_address"

enum mp_family
{
  MP_OPERATOR_NEW,
  MP_MALLOC_FAMILY,
  MP_REGION_ENTRY
};

struct mp_allocation_function
{
  const char *name;
  /* The form whose last argument is a hint, or NULL if this is one.  */
  const char *hinted_name;
  /* The bundled allocator's form, which takes a hint and then the address of
     the plain function, or NULL likewise.  */
  const char *forwarder;
  enum mp_family family;
  unsigned arguments;
  /* How many of its first arguments multiply to the size of the one object
     that it makes.  That is 0 if it may make an array, resizes a block, or is
     told the alignment.  */
  unsigned size_factors;
};

/* Return the allocation function with the assembler name NAME, or NULL.  */
extern const struct mp_allocation_function *
mp_find_allocation_function (const char *name);

/* Return whether ALLOCATOR resizes a block, which may be in any heap.  */
extern bool mp_reallocates (const struct mp_allocation_function *allocator);

/* Return whether NAME is one of MP_THREAD_STATE_FUNCTIONS.  */
extern bool mp_is_thread_state_function (const char *name);

/* Return whether the function NAME switches to another fiber, and returns when
   this one is resumed.  */
extern bool mp_is_fiber_switch (const char *name);

/* Return whether the library function NAME only builds a string or allocates
   a block, and does not use it afterwards.  */
extern bool mp_leaves_memory_to_caller (const char *name);

/* If the function NAME of COUNT arguments registers buffers with io_uring,
   return the index of their vector, and else 0.  Its length comes last.  */
extern unsigned mp_kernel_buffers_argument (const char *name, unsigned count);

/* Return whether NAME is a form of operator delete.  */
extern bool mp_is_operator_delete (const char *name);

/* Return whether NAME is one of the C++ run-time functions that GCC declares
   by itself.  */
extern bool mp_is_cxx_runtime (const char *name);

/* Return whether NAME is one of GCC's builtins for atomic accesses.  */
extern bool mp_is_atomic_builtin (const char *name);

__END_DECLS

#endif
