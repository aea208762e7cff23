/* SPDX-License-Identifier: MIT */
/* allocate.c -- serve a request from the heap that its hint names.  */
#include "runtime/allocator/allocator.h"
#include <errno.h>
#include <string.h>

static void *general_malloc (size_t size);

MP_THREAD_LOCAL void *(*mp_thread_malloc) (size_t) = general_malloc;

/* Whether this thread has allocated since start-up.  */
static MP_THREAD_LOCAL bool greeted;

/* Prepare this thread's arenas, and give it the quick way to malloc.  */

static void
greet_thread (void)
{
  int saved_errno = errno;
  greeted = true;
  mp_tend_thread_arenas ();
  errno = saved_errno;
  if (!mp_settings.stats)
    mp_thread_malloc = mp_routing.malloc;
}

/* Return BLOCK, after counting its SIZE or setting errno.  */

static inline void *
deliver (void *block, size_t size)
{
  if (MP_UNLIKELY (!block))
    errno = ENOMEM;
  else if (MP_UNLIKELY (mp_settings.stats))
    mp_count_allocation (size, mp_is_cold (block));
  return block;
}

/* Return whether a request with HINT goes to the cold heap.  */

static inline bool
wants_cold (unsigned hint)
{
  return hint < MP_MIN_NOTCOLD_HINT && mp_routing.owns_malloc;
}

void *
mp_allocate (size_t size, size_t alignment, unsigned hint, bool clear)
{
  /* jemalloc's flags take no more.  */
  if (MP_UNLIKELY (alignment > PTRDIFF_MAX))
    return deliver (NULL, size);
  int flags = (alignment > sizeof (void *) ? MALLOCX_ALIGN (alignment) : 0)
              | (clear ? MALLOCX_ZERO : 0);
  void *block
      = wants_cold (hint) ? mp_cold_allocate (size + !size, flags) : NULL;
  /* Once a thread's state is torn down, jemalloc disregards the arena.  */
  if (block && MP_UNLIKELY (!mp_is_cold (block)))
    mp_count_ignored (hint, MP_THREAD_ENDING);
  if (block)
    return deliver (block, size);

  if (MP_UNLIKELY (!greeted) && mp_routing.started)
    greet_thread ();
  block = mallocx (size + !size, flags);
  if (block && wants_cold (hint))
    mp_count_ignored (hint, MP_NO_COLD_MEMORY);
  return deliver (block, size);
}

/* Do as malloc with SIZE, for a thread that has no quicker way.  */

static void *
general_malloc (size_t size)
{
  return mp_allocate (size, 1, MP_RAW_NO_HINT, false);
}

void
mp_release_warm (void *block)
{
  if (block)
    dallocx (block, 0);
}

/* Free BLOCK, in whichever heap.  */

static void
release (void *block)
{
  if (mp_is_cold (block))
    mp_cold_release (block);
  else
    mp_release_warm (block);
}

/* Return whether the cold BLOCK stays cold when a realloc to SIZE hints
   otherwise.  Two calls with different hints may take turns to append to one
   buffer.  Leaving only when it must be copied anyway keeps that linear.  */

static bool
stays_cold (void *block, size_t size)
{
  enum
  {
    CHEAP_COPY_BYTES = 256
  };
  return size > CHEAP_COPY_BYTES && !mp_ambient.must_move
         && size <= sallocx (block, 0);
}

void *
mp_reallocate (void *block, size_t size, unsigned hint)
{
  if (!block)
    return wants_cold (hint) ? mp_allocate (size, 1, hint, false)
                             : mp_thread_malloc (size);
  if (!size)
    {
      int saved_errno = errno;
      release (block);
      errno = saved_errno;
      return NULL;
    }

  bool is_cold = mp_is_cold (block);
  bool to_cold
      = hint == MP_RAW_NO_HINT
            ? is_cold
            : wants_cold (hint) || (is_cold && stays_cold (block, size));
  if (!is_cold && !to_cold)
    return deliver (rallocx (block, size, 0), size);
  void *moved = is_cold && to_cold ? mp_cold_reallocate (block, size) : NULL;
  if (moved)
    return deliver (moved, size);

  moved
      = mp_allocate (size, 1, to_cold ? MEMPROF_COLD : MEMPROF_NOTCOLD, false);
  if (moved)
    {
      size_t old_size = sallocx (block, 0);
      memcpy (moved, block, size < old_size ? size : old_size);
      release (block);
    }
  return moved;
}
