/* SPDX-License-Identifier: MIT */
/* forward.c -- the forwarders that can allocate without the plain function.
   They take the place of those in common/forward.c, and go on to them unless
   the plain function is known to be ours or the C++ library's.  */
#include "runtime/allocator/direct/forward.h"
#include "runtime/allocator/allocate.h"
#include "runtime/allocator/direct/bindings.h"
#include "runtime/allocator/pools/thread-heap.h"
#include "runtime/common/forward.h"
#include <stdlib.h>

/* The addresses by which the program knows those functions, or NULL.  Each
   operator has a form for objects and one for arrays.  */
static struct
{
  void *(*malloc) (size_t);
  void *(*calloc) (size_t, size_t);
  void *(*realloc) (void *, size_t);
  void *(*new[2]) (size_t);
  void *(*new_nothrow[2]) (size_t, const void *);
} direct;

#ifdef MP_STATIC_LINK

/* The linker turns these names into ours.  Nothing tells whether the program
   has replaced operator new.  */

void
mp_find_direct_functions (void)
{
  direct.malloc = malloc;
  direct.calloc = calloc;
  direct.realloc = realloc;
}

#else

extern MP_EXPORT void *_Znwm (size_t), *_Znam (size_t);
extern MP_EXPORT void *_ZnwmRKSt9nothrow_t (size_t, const void *);
extern MP_EXPORT void *_ZnamRKSt9nothrow_t (size_t, const void *);

#define IF_OURS(name) (mp_binds_here (#name) ? (name) : NULL)

void
mp_find_direct_functions (void)
{
  direct.malloc = IF_OURS (malloc);
  direct.calloc = IF_OURS (calloc);
  direct.realloc = IF_OURS (realloc);
  if (!mp_dispatch.standard_operators)
    return;
  direct.new[0] = _Znwm;
  direct.new[1] = _Znam;
  direct.new_nothrow[0] = _ZnwmRKSt9nothrow_t;
  direct.new_nothrow[1] = _ZnamRKSt9nothrow_t;
}

#endif

#define IS_DIRECT_OPERATOR(plain, forms)                                      \
  (MP_LIKELY ((plain) == (forms)[0]) || (plain) == (forms)[1])

/* Return whether a request that missed the fast path may skip its plain
   function, which IS_DIRECT or not.  A pending one-shot hint means that this
   call is within the program's own operator new.  */

static inline bool
may_skip_plain (bool is_direct)
{
  return is_direct && !mp_thread_hint.one_shot;
}

/* The slow paths.  On failure the plain operators call the new_handler.  */

static __attribute__ ((noinline)) void *
slow_malloc (size_t size, unsigned hint, void *(*plain) (size_t))
{
  return may_skip_plain (plain == direct.malloc)
             ? mp_hinted_malloc (size, hint)
             : mp_forward_malloc (size, hint, plain);
}

static __attribute__ ((noinline)) void *
slow_new (size_t size, unsigned hint, void *(*plain) (size_t))
{
  void *ptr = may_skip_plain (IS_DIRECT_OPERATOR (plain, direct.new))
                  ? mp_hinted_malloc (size, hint)
                  : NULL;
  return ptr ? ptr : mp_forward_new (size, hint, plain);
}

void *
__memprof_forward_malloc (size_t size, unsigned hint, void *(*plain) (size_t))
{
  struct mp_chunk *chunk = MP_LIKELY (plain == direct.malloc)
                               ? mp_ready_chunk (size, hint)
                               : NULL;
  return chunk ? mp_pop_block (chunk) : slow_malloc (size, hint, plain);
}

void *
__memprof_forward_new (size_t size, unsigned hint, void *(*plain) (size_t))
{
  struct mp_chunk *chunk = IS_DIRECT_OPERATOR (plain, direct.new)
                               ? mp_ready_chunk (size, hint)
                               : NULL;
  return chunk ? mp_pop_block (chunk) : slow_new (size, hint, plain);
}

void *
__memprof_forward_new_nothrow (size_t size, const void *tag, unsigned hint,
                               void *(*plain) (size_t, const void *) )
{
  void *ptr = may_skip_plain (IS_DIRECT_OPERATOR (plain, direct.new_nothrow))
                  ? mp_malloc (size, hint)
                  : NULL;
  return ptr ? ptr : mp_forward_new_nothrow (size, tag, hint, plain);
}

void *
__memprof_forward_calloc (size_t count, size_t size, unsigned hint,
                          void *(*plain) (size_t, size_t))
{
  return may_skip_plain (plain == direct.calloc)
             ? mp_allocate (mp_saturating_product (count, size), 1, hint, true)
             : mp_forward_calloc (count, size, hint, plain);
}

void *
__memprof_forward_realloc (void *ptr, size_t size, unsigned hint,
                           void *(*plain) (void *, size_t))
{
  if (MP_UNLIKELY (!may_skip_plain (plain == direct.realloc)))
    return mp_forward_realloc (ptr, size, hint, plain);
  return ptr ? mp_reallocate (ptr, size, hint) : mp_malloc (size, hint);
}
