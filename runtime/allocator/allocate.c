/* SPDX-License-Identifier: MIT */
/* allocate.c -- serve a request from the heap that its hint names.  */
#include "runtime/allocator/allocate.h"
#include "profile/format/raw.h"
#include "runtime/allocator/cold-arena.h"
#include "runtime/allocator/cold-tcache.h"
#include "runtime/allocator/options.h"
#include "runtime/allocator/stats.h"
#include "runtime/allocator/thp.h"
#include "runtime/common/malloc-api.h"
#include "runtime/common/public-api.h"
#include "runtime/common/support/macros.h"
#include "runtime/common/thread-hint.h"
#include <errno.h>
#include <jemalloc/jemalloc.h>
#include <string.h>

static void *slow_malloc (size_t size);

MP_THREAD_LOCAL void *(*mp_thread_malloc) (size_t) = slow_malloc;

/* Whether this thread has allocated since start-up.  */
static MP_THREAD_LOCAL bool thread_initialized;

/* Prepare this thread's arenas, and switch it to the fast path of malloc.  */

static void
init_thread (void)
{
  int saved_errno = errno;
  thread_initialized = true;
  mp_install_thp_hooks ();
  errno = saved_errno;
  if (!mp_options.stats)
    mp_thread_malloc = mp_dispatch.malloc;
}

/* Return PTR, after counting its SIZE or setting errno.  */

static inline void *
finish_allocation (void *ptr, size_t size)
{
  if (MP_UNLIKELY (!ptr))
    errno = ENOMEM;
  else if (MP_UNLIKELY (mp_options.stats))
    mp_count_allocation (size, mp_is_cold (ptr));
  return ptr;
}

/* Return whether a request with HINT goes to the cold heap.  */

static inline bool
wants_cold (unsigned hint)
{
  return hint < MP_MIN_NOTCOLD_HINT && mp_dispatch.owns_malloc;
}

void *
mp_allocate (size_t size, size_t alignment, unsigned hint, bool clear)
{
  /* jemalloc's flags cannot express a larger alignment.  */
  if (MP_UNLIKELY (alignment > PTRDIFF_MAX))
    return finish_allocation (NULL, size);
  int flags = (alignment > sizeof (void *) ? MALLOCX_ALIGN (alignment) : 0)
              | (clear ? MALLOCX_ZERO : 0);
  void *ptr
      = wants_cold (hint) ? mp_cold_allocate (size + !size, flags) : NULL;
  /* Once a thread's state is torn down, jemalloc disregards the arena.  */
  if (ptr && MP_UNLIKELY (!mp_is_cold (ptr)))
    mp_count_ignored (hint, MP_THREAD_EXITING);
  if (ptr)
    return finish_allocation (ptr, size);

  if (MP_UNLIKELY (!thread_initialized) && mp_dispatch.initialized)
    init_thread ();
  ptr = mallocx (size + !size, flags);
  if (ptr && wants_cold (hint))
    mp_count_ignored (hint, MP_NO_COLD_MEMORY);
  return finish_allocation (ptr, size);
}

/* Do as malloc with SIZE, for a thread that is not on the fast path.  */

static void *
slow_malloc (size_t size)
{
  return mp_allocate (size, 1, MP_RAW_NO_HINT, false);
}

void
mp_notcold_release (void *ptr)
{
  if (ptr)
    dallocx (ptr, 0);
}

/* Free PTR, in whichever heap.  */

static void
release (void *ptr)
{
  if (mp_is_cold (ptr))
    mp_cold_release (ptr);
  else
    mp_notcold_release (ptr);
}

/* Return whether the cold PTR stays cold when a realloc to SIZE has a notcold
   hint.  Two calls with different hints may take turns to append to one
   buffer.  Moving it only when it must be copied anyway keeps the cost
   linear.  */

static bool
stays_cold (void *ptr, size_t size)
{
  enum
  {
    CHEAP_COPY_BYTES = 256
  };
  return size > CHEAP_COPY_BYTES && !mp_thread_hint.must_move
         && size <= sallocx (ptr, 0);
}

void *
mp_reallocate (void *ptr, size_t size, unsigned hint)
{
  if (!ptr)
    return wants_cold (hint) ? mp_allocate (size, 1, hint, false)
                             : mp_thread_malloc (size);
  if (!size)
    {
      int saved_errno = errno;
      release (ptr);
      errno = saved_errno;
      return NULL;
    }

  bool is_cold = mp_is_cold (ptr);
  bool to_cold
      = hint == MP_RAW_NO_HINT
            ? is_cold
            : wants_cold (hint) || (is_cold && stays_cold (ptr, size));
  if (!is_cold && !to_cold)
    return finish_allocation (rallocx (ptr, size, 0), size);
  void *moved = is_cold && to_cold ? mp_cold_reallocate (ptr, size) : NULL;
  if (moved)
    return finish_allocation (moved, size);

  moved
      = mp_allocate (size, 1, to_cold ? MEMPROF_COLD : MEMPROF_NOTCOLD, false);
  if (moved)
    {
      size_t old_size = sallocx (ptr, 0);
      memcpy (moved, ptr, size < old_size ? size : old_size);
      release (ptr);
    }
  return moved;
}
