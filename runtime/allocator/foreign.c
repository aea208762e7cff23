/* SPDX-License-Identifier: MIT */
/* foreign.c -- jemalloc, and blocks that are not in the page map.

   A program that links jemalloc or sets MALLOC_CONF expects its statistics and
   options to apply, so jemalloc then serves the default heap.  jemalloc cannot
   be loaded by dlopen, and as a dependency it would bring the C++ library into
   every process.  So the shared library has a copy of it, which lies untouched
   until it is needed.

   Any other block that we do not know is glibc's.  A program gets one by
   looking malloc up in the C library itself, as Python's ctypes does.  */
#include "runtime/allocator/foreign.h"
#include "runtime/allocator/heap/retention.h"
#include "runtime/allocator/options.h"
#include "runtime/common/malloc-api.h"
#include "runtime/common/mallocx-flags.h"
#include "runtime/common/support/dlsym.h"
#include <dlfcn.h>
#include <errno.h>
#include <malloc.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

bool mp_jemalloc_is_default;
void (*_Atomic mp_jemalloc_fork_handlers[3]) (void);

/* The jemalloc that may have handed out blocks, or NULL.  */
static const struct mp_jemalloc *_Atomic active;

#ifdef MP_STATIC_LINK

#define DECLARE(type, name, ...) extern type __real_##name (__VA_ARGS__);
#define ADDRESS(type, name, ...) __real_##name,
MP_JEMALLOC_FUNCTIONS (DECLARE)

/* jemalloc.specs defines this if the program names jemalloc.  */
extern const bool __memprof_links_jemalloc __attribute__ ((weak));

static const struct mp_jemalloc *
find_jemalloc (bool *is_programs)
{
  static const struct mp_jemalloc linked = { MP_JEMALLOC_FUNCTIONS (ADDRESS) };
  *is_programs = &__memprof_links_jemalloc;
  return &linked;
}

#else

/* local.am gives the copy these names.  */
#define DECLARE(type, name, ...)                                              \
  extern __attribute__ ((weak, visibility ("hidden")))                        \
  type mp_embedded_##name (__VA_ARGS__);
#define ADDRESS(type, name, ...) mp_embedded_##name,
MP_JEMALLOC_FUNCTIONS (DECLARE)

extern int mp_embedded_pthread_atfork (void (*prepare) (void),
                                       void (*parent) (void),
                                       void (*child) (void));

/* Its fork handlers must run where ours do.  */
int
mp_embedded_pthread_atfork (void (*prepare) (void), void (*parent) (void),
                            void (*child) (void))
{
  mp_jemalloc_fork_handlers[2] = child;
  mp_jemalloc_fork_handlers[1] = parent;
  mp_jemalloc_fork_handlers[0] = prepare;
  return 0;
}

/* Return the program's jemalloc, or else our copy, or NULL.  Set *IS_PROGRAMS
   to whether the program would get its malloc from it without us.  */
static const struct mp_jemalloc *
find_jemalloc (bool *is_programs)
{
  static const struct mp_jemalloc embedded
      = { MP_JEMALLOC_FUNCTIONS (ADDRESS) };
  static struct mp_jemalloc linked;
  Dl_info info;
  void *mallocx = dlsym (RTLD_NEXT, "mallocx");
  void *library = mallocx && dladdr (mallocx, &info)
                      ? dlopen (info.dli_fname, RTLD_LAZY | RTLD_NOLOAD)
                      : NULL;
  bool complete = library;
#define FIND(type, name, ...)                                                 \
  complete                                                                    \
      = complete                                                              \
        && (linked.name = (type (*) (__VA_ARGS__)) dlsym (library, #name));
  MP_JEMALLOC_FUNCTIONS (FIND)
  /* Hide a failed look-up from the program.  */
  dlerror ();
  *is_programs = complete && linked.malloc == MP_NEXT (malloc);
  /* It may have served the program's own calls already.  */
  if (complete)
    active = &linked;
  return complete ? &linked : embedded.malloc ? &embedded : NULL;
}

#endif

const struct mp_jemalloc *
mp_jemalloc (void)
{
  bool is_programs;
  if (!active)
    active = find_jemalloc (&is_programs);
  return active;
}

void
mp_choose_default_heap (void)
{
  bool is_programs;
  const struct mp_jemalloc *jemalloc = find_jemalloc (&is_programs);
  const char *settings = secure_getenv ("MALLOC_CONF");
  if (!jemalloc || !(is_programs || (settings && *settings)))
    return;
  active = jemalloc;
  mp_jemalloc_is_default = true;
  /* These two of its options apply to our heaps too.  */
  ssize_t decay_ms;
  if (!jemalloc->mallctl ("opt.dirty_decay_ms", &decay_ms,
                          &(size_t){ sizeof decay_ms }, NULL, 0)
      && decay_ms < 0)
    mp_trim_threshold = MP_NEVER_TRIM;
  const char *thp;
  if (jemalloc->mallctl ("opt.thp", &thp, &(size_t){ sizeof thp }, NULL, 0))
    return;
  if (!strcmp (thp, "never"))
    mp_options.huge_pages = MP_HUGE_NEVER;
  else if (!strcmp (thp, "always") && mp_options.huge_pages == MP_HUGE_AUTO)
    mp_options.huge_pages = MP_HUGE_ALWAYS;
}

/* Return the size to ask of jemalloc for SIZE bytes.  Its smallest size class
   is less aligned than programs expect of glibc's malloc.  */
static inline size_t
aligned_size (size_t size)
{
  return size < MP_MALLOC_ALIGNMENT ? MP_MALLOC_ALIGNMENT : size;
}

void *
mp_jemalloc_allocate (size_t size, size_t alignment, bool clear)
{
  if (alignment <= MP_MALLOC_ALIGNMENT && !clear)
    return active->malloc (aligned_size (size));
  return active->mallocx (aligned_size (size),
                          __builtin_ctzll (alignment)
                              | (clear ? MP_MALLOCX_ZERO : 0));
}

void *
mp_jemalloc_reallocate (void *ptr, size_t size)
{
  return active->rallocx (ptr, aligned_size (size), 0);
}

/* mallinfo is deprecated, but mallinfo2 needs glibc 2.33.  */
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

bool
mp_may_be_foreign (void)
{
#ifdef MP_STATIC_LINK
  return active;
#else
  static _Atomic bool next_is_used;
  if (active || next_is_used)
    return true;
  struct mallinfo glibc = MP_NEXT (mallinfo) ();
  next_is_used
      = glibc.arena || glibc.hblks || MP_NEXT (free) != MP_LIBC (free);
  return next_is_used;
#endif
}

bool
mp_free_foreign (void *ptr)
{
  if (!mp_may_be_foreign ())
    return false;
  int saved_errno = errno;
#ifdef MP_STATIC_LINK
  active->free (ptr);
#else
  (active ? active->free : MP_NEXT (free)) (ptr);
#endif
  errno = saved_errno;
  return true;
}

size_t
mp_foreign_size (const void *ptr)
{
#ifndef MP_STATIC_LINK
  if (!active)
    return MP_NEXT (malloc_usable_size) ((void *) ptr);
#endif
  return active->sallocx (ptr, 0);
}

size_t
mp_ask_jemalloc (const char *name, bool has_result)
{
  size_t value = 0;
  if (mp_jemalloc_is_default)
    mp_jemalloc ()->mallctl (name, has_result ? &value : NULL,
                             has_result ? &(size_t){ sizeof value } : NULL,
                             NULL, 0);
  return value;
}

void
mp_refresh_jemalloc_stats (void)
{
  if (mp_jemalloc_is_default)
    mp_jemalloc ()->mallctl ("epoch", NULL, NULL, &(uint64_t){ 1 },
                             sizeof (uint64_t));
}
