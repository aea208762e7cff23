/* SPDX-License-Identifier: MIT */
/* sample-log.c -- read the logs of samples and frees.  */
#include "runtime/profiler/heap/sample-log.h"
#include "runtime/common/support/macros.h"

enum
{
  ENTRIES = 1 << MP_LOG_BITS
};

union mp_sample_entry mp_sample_log[ENTRIES];
union mp_free_entry mp_free_log[ENTRIES];
_Alignas(64) struct mp_log_range mp_sample_range;
_Alignas(64) struct mp_log_range mp_free_range;

union mp_reservoir_entry mp_reservoir[MP_RESERVOIR_SIZE];
_Alignas(64) _Atomic uint64_t mp_all_accesses;

union mp_reservoir_entry
mp_reservoir_at (uint32_t index)
{
  union mp_reservoir_entry entry;
  for (size_t i = 0; i < MP_COUNT_OF (entry.words); i++)
    entry.words[i]
        = __atomic_load_n (&mp_reservoir[index].words[i], __ATOMIC_RELAXED);
  return entry;
}

/* Return the oldest entry of RANGE that is still there when it has reached
   END.  */

static uint64_t
oldest_entry (const struct mp_log_range *range, uint64_t end)
{
  return end - range->first > ENTRIES ? end - ENTRIES : range->first;
}

void
mp_visit_samples (uint32_t first,
                  void (*visit) (const struct mp_logged_sample *, void *),
                  void *data)
{
  uint64_t end = mp_sample_range.end;
  for (uint64_t i = oldest_entry (&mp_sample_range, end); i < end; i++)
    {
      union mp_sample_entry entry;
      for (size_t j = 0; j < MP_COUNT_OF (entry.words); j++)
        entry.words[j] = __atomic_load_n (&mp_sample_log[i % ENTRIES].words[j],
                                          __ATOMIC_RELAXED);
      if (entry.sample.slice >= first)
        visit (&entry.sample, data);
    }
}

void
mp_visit_frees (uint32_t first, void (*visit) (struct mp_logged_free, void *),
                void *data)
{
  uint64_t end = mp_free_range.end;
  for (uint64_t i = oldest_entry (&mp_free_range, end); i < end; i++)
    {
      union mp_free_entry entry
          = { .word = __atomic_load_n (&mp_free_log[i % ENTRIES].word,
                                       __ATOMIC_RELAXED) };
      if (entry.event.slice >= first)
        visit (entry.event, data);
    }
}

size_t
mp_log_bytes (void)
{
  uint64_t samples = mp_sample_range.end;
  uint64_t frees = mp_free_range.end;
  return (samples < ENTRIES ? samples : ENTRIES) * sizeof *mp_sample_log
         + (frees < ENTRIES ? frees : ENTRIES) * sizeof *mp_free_log
         + mp_reservoir_length () * sizeof *mp_reservoir;
}

void
mp_clear_logs (void)
{
  mp_sample_range.first = mp_sample_range.end;
  mp_free_range.first = mp_free_range.end;
  mp_all_accesses = 0;
}
