/* SPDX-License-Identifier: MIT */
/* allocations.c -- record each allocation and each free.
   glibc is called only outside mp_enter and mp_leave, since a thread that
   dumps from a signal handler may hold its locks.  */
#include "runtime/profiler/heap/allocations.h"
#include "profile/format/abi.h"
#include "runtime/common/malloc-api.h"
#include "runtime/common/support/dlsym.h"
#include "runtime/common/support/macros.h"
#include "runtime/profiler/contexts/context-tree.h"
#include "runtime/profiler/heap/lifetimes.h"
#include "runtime/profiler/heap/live-heap.h"
#include "runtime/profiler/heap/real-malloc.h"
#include "runtime/profiler/heap/sample-log.h"
#include "runtime/profiler/heap/shadow.h"
#include "runtime/profiler/heap/timeline.h"
#include "runtime/profiler/state/clock.h"
#include "runtime/profiler/state/counters.h"
#include "runtime/profiler/state/threads.h"
#include "runtime/profiler/state/tls.h"
#include <errno.h>
#include <malloc.h>
#include <string.h>

enum
{
  HEADER_BYTES = sizeof (struct mp_header),
  EXTENDED_BYTES = HEADER_BYTES + sizeof (struct mp_extension),
  /* Allocations advance the logical time in batches of at most this many.  */
  MAX_PENDING_TICKS = 1024,
  /* A buffer of this size that grows gets its size divided by SLACK_DIVISOR as
     slack.  */
  MIN_SLACK_SIZE = 1 << 16,
  SLACK_DIVISOR = 8,
  /* The birth of an allocation that does not replace another.  */
  NEWBORN = 1 << MP_SLICE_BITS
};

/* Return the counters of CONTEXT in SELF, or NULL if it is not profiled.  */

static inline struct mp_counters *
counters_of (struct mp_thread *self, uint32_t context)
{
  if (MP_UNLIKELY (context < mp_first_own_context))
    return NULL;
  struct mp_counters *chunk = self->counters[context / MP_CHUNK_LENGTH];
  return MP_UNLIKELY (!chunk) ? mp_make_counters (self, context)
                              : chunk + context % MP_CHUNK_LENGTH;
}

/* Return the context for the current context hash of SELF, with HINT.  */

static inline uint32_t
current_context (struct mp_thread *self, unsigned hint)
{
  uint64_t key
      = __memprof_thread_v1[MP_TLS_CONTEXT_HASH] ^ (uint64_t) (hint + 1) << 40;
  struct mp_cached_context *entry
      = &self->context_cache[key * 0x9e3779b97f4a7c15U
                             >> (64 - MP_CONTEXT_CACHE_BITS)];
  return MP_UNLIKELY (entry->key != key || self->ignoring)
             ? mp_resolve_context (self, entry, key, hint)
             : entry->context;
}

/* Make the slice of SELF the one that has the time LOGICAL.  */

/* Return the slice that has NOW, for SELF.  */

/* Return the time, and bring the slice of SELF up to it.  */

static inline struct mp_time
read_clock (struct mp_thread *self)
{
  struct mp_time now = mp_now ();
  if (MP_UNLIKELY (now.logical >= self->slice_end || now.ms >= self->ms_end))
    mp_advance_clock (self, now);
  return now;
}

/* Return whether the SIZE bytes after HEADER reach into another page.  */

static inline bool
spans_pages (const struct mp_header *header, size_t size)
{
  return ((uintptr_t) header ^ ((uintptr_t) (header + 1) + size - 1))
         >> MP_PAGE_BITS;
}

/* Record in COUNTERS of SELF and in HEADER that SIZE bytes are allocated in
   CONTEXT at NOW.  The header has no room for the exact logical time, but a
   sum of lifetimes is the sum of the end times less the sum of the start
   times.  */

static inline void
start_lifetime (struct mp_thread *self, struct mp_counters *counters,
                struct mp_header *header, uint32_t context, size_t size,
                struct mp_time now)
{
  if (counters)
    {
      counters->byte_ticks -= (mp_uint128) size * now.logical;
      mp_change_live_bytes (self, counters, (int64_t) size);
    }
  header->time_and_context
      = now.ms << MP_TIME_SHIFT | (counters ? context : 0);
}

/* Add to COUNTERS the allocation with HEADER and SIZE, which is freed at
   NOW.  */

static inline void
end_lifetime (struct mp_counters *counters, const struct mp_header *header,
              size_t size, struct mp_time now)
{
  uint64_t lifetime
      = (uint32_t) (now.ms - (header->time_and_context >> MP_TIME_SHIFT));
  uint64_t accesses
      = atomic_load_explicit (&header->accesses_and_size, memory_order_relaxed)
        >> MP_ACCESSES_SHIFT;
  counters->count++;
  counters->bytes += size;
  counters->byte_ticks += (mp_uint128) size * now.logical;
  if (lifetime)
    {
      counters->lifetime_ms += lifetime;
      counters->byte_ms += (mp_uint128) size * lifetime;
    }
  if (accesses)
    {
      /* LLVM's formula, with its rounding.  */
      mp_uint128 density = (mp_uint128) (accesses * 100 / size) * 1000
                               / (lifetime ? lifetime : 1)
                           + counters->density;
      counters->density = density >> 64 ? UINT64_MAX : (uint64_t) density;
      counters->accesses += accesses;
    }
}

static inline uint16_t *
next_serial (struct mp_thread *self, size_t size)
{
  return &self->serials[mp_node_bytes (size) / MP_NODE_STEP];
}

/* Record an allocation of SIZE bytes with HINT, at OFFSET into glibc's CHUNK.
   The pages of its first MAPPED bytes already point to its header.  BIRTH is
   that of the allocation that it replaces, or NEWBORN.  Return it, or NULL if
   there is no memory to track it.  */

static inline __attribute__ ((always_inline)) void *
record_allocation (char *chunk, size_t offset, size_t size, size_t mapped,
                   unsigned hint, uint32_t birth)
{
  struct mp_header *header = (struct mp_header *) (chunk + offset) - 1;
  if (offset != HEADER_BYTES)
    ((struct mp_extension *) header)[-1]
        = (struct mp_extension){ size, offset };
  header->time_and_context = 0;

  struct mp_region *region = mp_region_of ((uintptr_t) header);
  if (MP_UNLIKELY (!region) && !(region = mp_make_region ((uintptr_t) header)))
    return NULL;
  if (MP_UNLIKELY (spans_pages (header, size))
      && !mp_span_pages (header, mapped, size, header))
    {
      mp_span_pages (header, 0, size, NULL);
      return NULL;
    }

  struct mp_thread *self = mp_enter ();
  uint64_t serial = 0;
  if (self)
    {
      uint32_t context = current_context (self, hint);
      struct mp_time now = read_clock (self);
      start_lifetime (self, counters_of (self, context), header, context, size,
                      now);
      self->latest = header;
      serial = (*next_serial (self, size))++ % MP_SERIALS;
      header->time_and_context |= (uint64_t) (uint8_t) serial
                                  << MP_CONTEXT_BITS;

      mp_change_live_heap (self, (int64_t) size, 1, now);
      if (birth == NEWBORN)
        birth = self->slice;
      if (MP_UNLIKELY (++self->pending_ticks
                           > (now.logical >> MP_LOGICAL_PRECISION_BITS)
                       || self->pending_ticks == MAX_PENDING_TICKS))
        {
          atomic_fetch_add_explicit (&mp_logical_time, self->pending_ticks,
                                     memory_order_relaxed);
          self->pending_ticks = 0;
        }
    }
  atomic_store_explicit (&header->accesses_and_size,
                         serial >> MP_LOW_SERIAL_BITS << MP_SERIAL_SHIFT
                             | birth % NEWBORN << MP_SIZE_BITS
                             | (offset != HEADER_BYTES ? MP_EXTENDED : size),
                         memory_order_relaxed);
  atomic_store_explicit (mp_mark_at (region, (uintptr_t) header),
                         mp_mark_for ((uintptr_t) header),
                         memory_order_release);
  if (self)
    mp_leave (self);
  return header + 1;
}

/* Return the mark of PTR, or NULL if it did not come from here.  */

static inline _Atomic uint8_t *
find_mark (void *ptr)
{
  uintptr_t header = (uintptr_t) ptr - HEADER_BYTES;
  struct mp_region *region = mp_region_of (header);
  _Atomic uint8_t *mark = region ? mp_mark_at (region, header) : NULL;
  return mark
                 && atomic_load_explicit (mark, memory_order_relaxed)
                        == mp_mark_for (header)
             ? mark
             : NULL;
}

/* Return how far PTR lies into glibc's chunk.  */

static inline size_t
offset_of (void *ptr)
{
  const struct mp_header *header = (struct mp_header *) ptr - 1;
  bool extended = (atomic_load_explicit (&header->accesses_and_size,
                                         memory_order_relaxed)
                   & MP_EXTENDED)
                  == MP_EXTENDED;
  return extended ? ((const struct mp_extension *) header)[-1].offset
                  : HEADER_BYTES;
}

/* Remember in SELF when the allocation with HEADER and SIZE lived, which is
   freed now and has outlived its slice.  Most do not.  */

static __attribute__ ((noinline)) void
remember_lifetime (struct mp_thread *self, const struct mp_header *header,
                   size_t size)
{
  struct mp_lifetime lifetime
      = { mp_context_of (header), mp_birth_of (header), self->slice, size };
  mp_add_lifetime (self, lifetime);
  if (atomic_load_explicit (&header->accesses_and_size, memory_order_relaxed)
      >> MP_ACCESSES_SHIFT)
    mp_log_free (header, lifetime.death);
}

/* Record that PTR, which has MARK, is freed, or REPLACED by realloc.  The
   pages of its first KEPT bytes keep pointing to its header.  */

static inline __attribute__ ((always_inline)) void
record_free (void *ptr, _Atomic uint8_t *mark, size_t kept, bool replaced)
{
  struct mp_header *header = (struct mp_header *) ptr - 1;
  size_t size = mp_size_of (header);
  struct mp_thread *self = mp_enter ();
  atomic_store_explicit (mark, 0, memory_order_relaxed);
  if (self)
    {
      struct mp_counters *counters
          = counters_of (self, mp_context_of (header));
      struct mp_time now = read_clock (self);
      mp_check_peak (self, now);
      mp_change_live_heap (self, -(int64_t) size, -1, now);
      /* A temporary leaves no gap, since it has a pool of its own.  */
      uint16_t *serial = next_serial (self, size);
      *serial
          -= (uint16_t) (*serial - 1) % MP_SERIALS == mp_serial_of (header);

      if (counters)
        {
          end_lifetime (counters, header, size, now);
          mp_change_live_bytes (self, counters, -(int64_t) size);
          counters->temporaries += self->latest == header;
          if (replaced)
            counters->reallocated_bytes += size;
          else if (MP_UNLIKELY (mp_birth_of (header) < self->slice))
            remember_lifetime (self, header, size);
        }
      mp_leave (self);
    }
  if (MP_UNLIKELY (spans_pages (header, size)))
    mp_span_pages (header, kept, size, NULL);
}

/* Return how far into its chunk an allocation of SIZE and ALIGNMENT lies.  */

static inline size_t
offset_for (size_t size, size_t alignment)
{
  return alignment > MP_MALLOC_ALIGNMENT ? alignment
         : size < MP_EXTENDED            ? HEADER_BYTES
                                         : EXTENDED_BYTES;
}

/* Return OFFSET + SIZE, or a size that glibc refuses if that overflows.  */

static inline size_t
chunk_size (size_t offset, size_t size)
{
  return offset + size < size ? SIZE_MAX : offset + size;
}

/* Do as mp_allocate with SIZE, ALIGNMENT, HINT and CLEAR.  BIRTH is as for
   record_allocation.  */

static inline __attribute__ ((always_inline)) void *
allocate (size_t size, size_t alignment, unsigned hint, bool clear,
          uint32_t birth)
{
  /* LLVM also counts a request for zero bytes as one byte.  */
  size += !size;
  size_t offset = offset_for (size, alignment);
  size_t total = chunk_size (offset, size);
  char *chunk = alignment > MP_MALLOC_ALIGNMENT
                    ? MP_REAL_MALLOC (memalign) (alignment, total)
                : clear ? MP_REAL_MALLOC (calloc) (1, total)
                        : MP_REAL_MALLOC (malloc) (total);
  void *ptr
      = chunk ? record_allocation (chunk, offset, size, 0, hint, birth) : NULL;
  if (MP_UNLIKELY (chunk && !ptr))
    {
      MP_REAL_MALLOC (free) (chunk);
      errno = ENOMEM;
    }
  return ptr;
}

void *
mp_allocate (size_t size, size_t alignment, unsigned hint, bool clear)
{
  return allocate (size, alignment, hint, clear, NEWBORN);
}

void
mp_release (void *ptr)
{
  _Atomic uint8_t *mark = find_mark (ptr);
  if (mark)
    {
      record_free (ptr, mark, 0, false);
      ptr = (char *) ptr - offset_of (ptr);
    }
  MP_REAL_MALLOC (free) (ptr);
}

/* Turn the SIZE bytes at OFFSET of CHUNK, which cannot be tracked, into a
   plain allocation of glibc's, and return it.  */

static void *
leave_untracked (char *chunk, size_t offset, size_t size)
{
  return memmove (chunk, chunk + offset, size);
}

/* Return how many bytes to ask of glibc for a buffer that changes from
   OLD_SIZE to SIZE.  Moving a buffer rewrites a shadow word for each of its
   pages, so a large one that grows gets some slack.  */

static size_t
with_slack (size_t size, size_t old_size)
{
  size_t padded = old_size + old_size / SLACK_DIVISOR;
  return size >= MIN_SLACK_SIZE && size > old_size && size < padded ? padded
                                                                    : size;
}

void *
mp_reallocate (void *ptr, size_t size, unsigned hint)
{
  _Atomic uint8_t *mark = find_mark (ptr);
  if (!ptr)
    return mp_allocate (size, 1, hint, false);
  if (!mark)
    return MP_REAL_MALLOC (realloc) (ptr, size);
  if (!size)
    {
      mp_release (ptr);
      return NULL;
    }

  size_t offset = offset_of (ptr);
  char *old_chunk = (char *) ptr - offset;
  const struct mp_header *header = (struct mp_header *) ptr - 1;
  size_t old_size = mp_size_of (header);
  uint32_t birth = mp_context_of (header) < mp_first_own_context
                       ? NEWBORN
                       : mp_birth_of (header);

  if (offset != offset_for (size, 1))
    {
      void *moved = allocate (size, 1, hint, false, birth);
      if (moved)
        {
          MP_NEXT (memcpy) (moved, ptr, size < old_size ? size : old_size);
          record_free (ptr, mark, 0, true);
          MP_REAL_MALLOC (free) (old_chunk);
        }
      return moved;
    }

  size_t capacity = size >= MIN_SLACK_SIZE
                        ? MP_NEXT (malloc_usable_size) (old_chunk) - offset
                        : 0;
  bool fits
      = size <= capacity && capacity - size <= 2 * (capacity / SLACK_DIVISOR);
  size_t kept = !fits ? 0 : size < old_size ? size : old_size;
  record_free (ptr, mark, kept, true);

  int saved_errno = errno;
  char *chunk
      = fits ? old_chunk
             : MP_REAL_MALLOC (realloc) (
                 old_chunk, chunk_size (offset, with_slack (size, old_size)));
  if (!chunk)
    {
      errno = saved_errno;
      chunk = MP_REAL_MALLOC (realloc) (old_chunk, chunk_size (offset, size));
    }
  if (!chunk)
    {
      /* Its shadow memory exists already, so this cannot fail.  */
      record_allocation (old_chunk, offset, old_size, 0, hint, birth);
      return NULL;
    }
  ptr = record_allocation (chunk, offset, size, kept, hint, birth);
  return ptr ? ptr : leave_untracked (chunk, offset, size);
}

bool
mp_is_tracked (void *ptr)
{
  return find_mark (ptr);
}

size_t
mp_usable_size (void *ptr)
{
  return find_mark (ptr) ? mp_size_of ((struct mp_header *) ptr - 1)
                         : MP_NEXT (malloc_usable_size) (ptr);
}

void
mp_count_as_freed (struct mp_counters *counters,
                   const struct mp_header *header, struct mp_time now)
{
  end_lifetime (counters, header, mp_size_of (header), now);
}

/* Restart the lifetime of the allocation with HEADER, at the time at DATA.  */

static void
restart_allocation (struct mp_header *header, void *data)
{
  uint32_t context = mp_context_of (header);
  if (context < mp_first_own_context)
    return;
  start_lifetime (mp_threads, counters_of (mp_threads, context), header,
                  context, mp_size_of (header),
                  *(const struct mp_time *) data);
  header->accesses_and_size &= MP_EXTENDED;
}

void
mp_restart_live_allocations (struct mp_time now)
{
  mp_visit_allocations (restart_allocation, &now);
  mp_take_stamp (&mp_peak_stamp);
}

void
mp_start_history (void)
{
  __atomic_store_n (&mp_epoch.logical, mp_logical_time, __ATOMIC_RELAXED);
  mp_epoch.ms = mp_clock_ms ();
  mp_restart_timeline ();
  mp_clear_counters (mp_context_count);
  mp_clear_lifetimes ();
  mp_clear_logs ();
  mp_restart_live_heap ();
}
