/* SPDX-License-Identifier: MIT */
/* sample-log.h -- the latest samples, the latest frees of allocations that had
   samples, and a reservoir sample of all accesses.

   Both logs are rings.  All threads write them and the reservoir without a
   lock, also during a dump.  A reader may thus find an entry that mixes two
   events, which costs no more than one wrong sample.  */
#ifndef MEMPROF_RUNTIME_PROFILER_HEAP_SAMPLE_LOG_H
#define MEMPROF_RUNTIME_PROFILER_HEAP_SAMPLE_LOG_H

#include "runtime/profiler/heap/shadow.h"

#include <sys/single_threaded.h>

#pragma GCC visibility push(hidden)

/* Add AMOUNT to the COUNT of samples, and return what it was.  A locked
   instruction would be a large part of a sample's cost, and a signal handler
   can only make it lose a few.  */

static inline uint64_t
mp_add_samples (_Atomic uint64_t *count, uint64_t amount)
{
  if (!__libc_single_threaded)
    return atomic_fetch_add_explicit (count, amount, memory_order_relaxed);
  uint64_t before = atomic_load_explicit (count, memory_order_relaxed);
  atomic_store_explicit (count, before + amount, memory_order_relaxed);
  return before;
}

/* Each log has 2 to this power entries.  A logged sample stands for at least
   the time so far divided by that number, so the samples of the second half of
   a run fill 69% of their log at most.  */
#define MP_LOG_BITS 18

/* A sample in the log.  */
struct mp_logged_sample
{
  /* The result of mp_allocation_id, and the allocation's context.  */
  uint32_t allocation, context;
  /* The units that the sample reached, counted from the allocation's start.  A
     unit is a page's worth of bytes, or all of a smaller allocation.  */
  uint32_t first_unit, units;
  /* The slices of the allocation's birth and of the sample.  */
  uint16_t birth, slice;
  /* The mean size of those units.  */
  uint16_t unit_bytes;
  /* The accesses that the sample stands for, rounded as a slice is.  */
  uint16_t weight;
};

/* A free in the log.  */
struct mp_logged_free
{
  /* The result of mp_allocation_id, and the slice of the free.  */
  uint32_t allocation, slice;
};

/* The entries, as words that can be accessed atomically.  */
union mp_sample_entry
{
  struct mp_logged_sample sample;
  uint64_t words[3];
};

union mp_free_entry
{
  struct mp_logged_free event;
  uint64_t word;
};

/* The entries of a log that belong to this profile, before they wrap
   around.  */
struct mp_log_range
{
  _Atomic uint64_t first, end;
};

extern union mp_sample_entry mp_sample_log[1 << MP_LOG_BITS];
extern union mp_free_entry mp_free_log[1 << MP_LOG_BITS];
extern struct mp_log_range mp_sample_range, mp_free_range;

/* An access in the reservoir.  */
union mp_reservoir_entry
{
  struct
  {
    /* Its offset in a block of CONTEXT.  With context 0, its address.  */
    uint64_t offset;
    uint32_t context;
    uint16_t slice, bytes;
  };
  uint64_t words[2];
};

#define MP_RESERVOIR_SIZE (1 << 17)

/* Each access since the profile began is as likely to be here as any other.
   The first ones fill the entries in order.  */
extern union mp_reservoir_entry mp_reservoir[MP_RESERVOIR_SIZE];
extern _Atomic uint64_t mp_all_accesses;

/* Return the number of entries in the reservoir.  */

static inline uint32_t
mp_reservoir_length (void)
{
  uint64_t all = mp_all_accesses;
  return all < MP_RESERVOIR_SIZE ? all : MP_RESERVOIR_SIZE;
}

/* Return the entry of the reservoir at INDEX.  */
extern union mp_reservoir_entry mp_reservoir_at (uint32_t index);

/* Return a number for the allocation with HEADER that others are unlikely to
   have, even at the same address.  */

static inline uint32_t
mp_allocation_id (const struct mp_header *header)
{
  return (uint32_t) ((uintptr_t) header / sizeof *header)
         + mp_birth_of (header) * 0x9e3779b1U;
}

/* Return where the next entry of the log with RANGE goes.  */

static inline size_t
mp_next_log_entry (struct mp_log_range *range)
{
  return mp_add_samples (&range->end, 1) % (1 << MP_LOG_BITS);
}

/* Append SAMPLE to its log.  */

static inline void
mp_log_sample (struct mp_logged_sample sample)
{
  union mp_sample_entry entry = { sample };
  uint64_t *words = mp_sample_log[mp_next_log_entry (&mp_sample_range)].words;
  for (size_t i = 0; i < sizeof entry / sizeof *words; i++)
    __atomic_store_n (&words[i], entry.words[i], __ATOMIC_RELAXED);
}

/* Log that the allocation with HEADER is freed in SLICE.  */

static inline void
mp_log_free (const struct mp_header *header, uint32_t slice)
{
  union mp_free_entry entry = { { mp_allocation_id (header), slice } };
  __atomic_store_n (&mp_free_log[mp_next_log_entry (&mp_free_range)].word,
                    entry.word, __ATOMIC_RELAXED);
}

/* Call VISIT with DATA for each logged sample, or each logged free, from the
   slice FIRST on.  */
extern void mp_visit_samples (uint32_t first,
                              void (*visit) (const struct mp_logged_sample *,
                                             void *),
                              void *data);
extern void mp_visit_frees (uint32_t first,
                            void (*visit) (struct mp_logged_free, void *),
                            void *data);

/* Return the bytes of memory that the logs take.  */
extern size_t mp_log_bytes (void);

/* Empty the logs.  */
extern void mp_clear_logs (void);

#pragma GCC visibility pop

#endif
