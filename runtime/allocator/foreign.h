/* SPDX-License-Identifier: MIT */
/* foreign.h -- jemalloc, and blocks that are not in the page map.  */
#ifndef MEMPROF_RUNTIME_ALLOCATOR_FOREIGN_H
#define MEMPROF_RUNTIME_ALLOCATOR_FOREIGN_H
#include <stdbool.h>
#include <stddef.h>

#pragma GCC visibility push(hidden)

/* Apply X to the return type, the name and the parameters of each of
   jemalloc's functions that we call.  */
#define MP_JEMALLOC_FUNCTIONS(X)                                              \
  X (void *, malloc, size_t)                                                  \
  X (void, free, void *)                                                      \
  X (void *, mallocx, size_t, int)                                            \
  X (void *, rallocx, void *, size_t, int)                                    \
  X (size_t, xallocx, void *, size_t, size_t, int)                            \
  X (size_t, sallocx, const void *, int)                                      \
  X (void, dallocx, void *, int)                                              \
  X (size_t, nallocx, size_t, int)                                            \
  X (int, mallctl, const char *, void *, size_t *, void *, size_t)

#define MP_JEMALLOC_MEMBER(type, name, ...) type (*name) (__VA_ARGS__);
struct mp_jemalloc
{
  MP_JEMALLOC_FUNCTIONS (MP_JEMALLOC_MEMBER)
};

/* Whether jemalloc serves the default heap.  */
extern bool mp_jemalloc_is_default;

/* Make it do so if the program links it, or MALLOC_CONF is set.  */
extern void mp_choose_default_heap (void);

/* Return jemalloc's functions, or NULL if the process has none.  */
extern const struct mp_jemalloc *mp_jemalloc (void);

/* Allocate and resize in jemalloc, which is the default.  */
extern void *mp_jemalloc_allocate (size_t size, size_t alignment, bool clear);
extern void *mp_jemalloc_reallocate (void *ptr, size_t size);

/* Give jemalloc the command NAME, if it serves the default heap.  Return its
   result, or 0.  */
extern size_t mp_ask_jemalloc (const char *name, bool has_result);

/* Have it bring its statistics up to date.  */
extern void mp_refresh_jemalloc_stats (void);

/* The fork handlers of our own copy of jemalloc, or NULL before it is used: to
   prepare, for the parent and for the child.  */
extern void (*_Atomic mp_jemalloc_fork_handlers[3]) (void);

/* Return whether another allocator may have handed out blocks.  */
extern bool mp_may_be_foreign (void);

/* If so, free PTR there.  Return whether it may.  This preserves errno.  */
extern bool mp_free_foreign (void *ptr);

/* Return the usable size of such a block PTR.  */
extern size_t mp_foreign_size (const void *ptr);

#pragma GCC visibility pop
#endif
