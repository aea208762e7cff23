/* SPDX-License-Identifier: MIT */
/* sample-log.h -- the latest samples, and the latest frees of allocations that
   had samples.

   Both logs are rings that all threads write without a lock, also during a
   dump.  A reader may thus find an entry that mixes two events, which costs
   no more than one wrong sample.  */
#ifndef MEMPROF_RUNTIME_PROFILER_HEAP_SAMPLE_LOG_H
#define MEMPROF_RUNTIME_PROFILER_HEAP_SAMPLE_LOG_H

#include "runtime/profiler/heap/shadow.h"

#pragma GCC visibility push(hidden)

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
  return atomic_fetch_add_explicit (&range->end, 1, memory_order_relaxed)
         % (1 << MP_LOG_BITS);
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
