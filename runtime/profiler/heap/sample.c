/* SPDX-License-Identifier: MIT */
/* sample.c -- attribute sampled accesses to allocations.

   The first 250,000 accesses of a run are counted one by one.  From then on
   the sampling interval grows with the run, and each sample stands for all the
   accesses in its interval.  So a short test is exact, and in a long run no
   sample weighs more than 1/131072 of all accesses.  That is enough for a
   classification rule that is relative to the whole run.

   Instrumented code gets here without saving its vector registers, so this
   file uses none, and calls no other file but trace.c.  For a burst of that
   file, the counter stays negative so that every access comes here.  */
#pragma GCC target("general-regs-only")

#include "runtime/profiler/heap/sample.h"
#include "runtime/common/support/macros.h"
#include "runtime/profiler/contexts/context-tree.h"
#include "runtime/profiler/contexts/variables.h"
#include "runtime/profiler/heap/sample-log.h"
#include "runtime/profiler/heap/shadow.h"
#include "runtime/profiler/heap/timeline.h"
#include "runtime/profiler/heap/trace.h"
#include "runtime/profiler/state/clock.h"
#include "runtime/profiler/state/options.h"
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum
{
  EXACT_UNTIL = 1 << 18,
  /* More accesses than this at one address are those of a whole loop.  */
  MAX_SINGLE_ACCESSES = 32,
  WORD_BYTES = 8,
  /* The slices before this logical time are too short to be worth a system
     call.  */
  FIRST_TIMED = 1 << 20,
  PAGE_BYTES = 1 << MP_PAGE_BITS
};

/* The mean that the current sampling interval was drawn for, less one.  */
static MP_THREAD_LOCAL uint64_t drawn_period;

/* Every thread draws the same intervals, so that runs are reproducible.  */
static MP_THREAD_LOCAL uint64_t random_state;

/* Whether this thread traces, and what its sampling counter would be
   otherwise.  */
static MP_THREAD_LOCAL bool in_burst;
static MP_THREAD_LOCAL int64_t counter_in_burst;

/* Return the mean number of accesses between samples, as it is now.  */

static uint64_t
current_period (void)
{
  uint64_t logical
      = atomic_load_explicit (&mp_logical_time, memory_order_relaxed);
  uint64_t period
      = logical < EXACT_UNTIL ? 1 : logical >> MP_LOGICAL_PRECISION_BITS;
  return period < mp_options.sample_period ? period : mp_options.sample_period;
}

/* Return a random number below LIMIT.  */

static uint64_t
draw_below (uint64_t limit)
{
  random_state = random_state * 6364136223846793005U + 1442695040888963407U;
  return (mp_uint128) (random_state >> 32) * limit >> 32;
}

/* Return a sampling interval whose mean is PERIOD.  It is random so that the
   samples do not always hit the same access of a loop.  */

static uint64_t
draw_interval (uint64_t period)
{
  return period - period / 2 + draw_below (period / 2 * 2 + 1);
}

/* Add WEIGHT accesses to the allocation with HEADER.  */

static void
add_accesses (struct mp_header *header, uint64_t weight)
{
  /* The count stops at the top bit of its field, and so never wraps.  */
  static const uint64_t limit = (uint64_t) 1 << (62 - MP_ACCESSES_SHIFT);
  uint32_t context = mp_context_of (header);
  if (context >= mp_first_own_context && weight < limit
      && !(atomic_load_explicit (&header->accesses_and_size,
                                 memory_order_relaxed)
           >> 63))
    mp_add_samples (&header->accesses_and_size, weight << MP_ACCESSES_SHIFT);
  else if (context)
    atomic_fetch_add_explicit (&mp_context (context)->other_accesses, weight,
                               memory_order_relaxed);
}

void
mp_mark_unseen (const void *address)
{
  const struct mp_header *header = mp_find_allocation ((uintptr_t) address);
  uint32_t context = header ? mp_context_of (header) : 0;
  if (context && !mp_context (context)->unseen)
    mp_context (context)->unseen = true;
}

/* Set the units of SAMPLE to those of the BYTES from OFFSET on, in an
   allocation of SIZE.  */

static void
set_units (struct mp_logged_sample *sample, uint64_t offset, uint64_t bytes,
           uint64_t size)
{
  /* A loop that cannot have run so far forwards may have run backwards.  */
  if (bytes > size - offset)
    {
      offset = offset > bytes ? offset - bytes : 0;
      bytes = size - offset;
    }
  sample->first_unit = offset / PAGE_BYTES;
  sample->units = (offset + bytes - 1) / PAGE_BYTES + 1 - sample->first_unit;
  uint64_t covered = size - offset / PAGE_BYTES * PAGE_BYTES;
  sample->unit_bytes = covered < (uint64_t) sample->units * PAGE_BYTES
                           ? (covered - 1) / sample->units + 1
                           : PAGE_BYTES;
}

/* Log a sample of WEIGHT at TIME, which reached the BYTES at ADDRESS in the
   allocation with HEADER.  */

static void
log_sample (const struct mp_header *header, uintptr_t address, uint64_t bytes,
            uint64_t weight, uint64_t time)
{
  uint32_t context = mp_context_of (header);
  struct mp_logged_sample sample
      = { .allocation = mp_allocation_id (header),
          .context = context,
          .birth = context < mp_first_own_context ? 0 : mp_birth_of (header),
          .slice = mp_slice_of (time) };
  /* Another thread may have freed the allocation by now.  */
  uint64_t offset = address - (uintptr_t) (header + 1);
  uint64_t size = mp_size_of (header);
  if (!context || sample.birth == sample.slice || offset >= size)
    return;
  uint64_t min_weight = (time >> MP_LOG_BITS) + 1;
  if (weight < min_weight && draw_below (min_weight) >= weight)
    return;
  sample.weight = mp_slice_of (weight < min_weight ? min_weight : weight);
  set_units (&sample, offset, bytes, size);
  mp_log_sample (sample);
}

/* What a counter stands for.  */
struct accesses
{
  uintptr_t address;
  /* The bytes from there on that a library function went over, or 0.  */
  size_t bytes;
  /* Those of instrumented code, or NULL if they are not known.  */
  const struct mp_table_access *list;
};

static inline uint64_t
scramble (uint64_t value)
{
  value = (value + 1) * 0x9e3779b97f4a7c15U;
  return (value ^ value >> 32) * 0xd6e8feb86659fd93U;
}

/* Return a number below LIMIT, for the RANDOM bits.  */

static inline uint64_t
reduce (uint64_t random, uint64_t limit)
{
  return (mp_uint128) random * limit >> 64;
}

/* Return one word of ACCESSES, which the RANDOM bits choose.  */

static union mp_reservoir_entry
choose_word (const struct accesses *accesses, uint64_t random)
{
  const struct mp_table_access *access = accesses->list;
  uint64_t bytes = accesses->bytes;
  uint64_t words = (bytes + WORD_BYTES - 1) / WORD_BYTES;
  for (int i = 0; access && access[i].bytes; i++)
    words += (access[i].bytes + WORD_BYTES - 1) / WORD_BYTES;
  uint64_t skipped = reduce (random, words) * WORD_BYTES;
  for (; access && (bytes = access->bytes) && skipped >= bytes; access++)
    skipped -= (bytes + WORD_BYTES - 1) & -WORD_BYTES;
  bytes = bytes > skipped ? bytes - skipped : 1;
  return (union mp_reservoir_entry){
    .offset = accesses->address + (access ? access->offset : 0) + skipped,
    .bytes = bytes < WORD_BYTES ? bytes : WORD_BYTES
  };
}

/* Offer the reservoir a sample of ACCESSES, which stands for WEIGHT of them
   from the time START on.  They are in the block with HEADER, or in none.  */

static void
fill_reservoir (const struct accesses *accesses,
                const struct mp_header *header, uint64_t weight,
                uint64_t start)
{
  uint64_t before = mp_add_samples (&mp_all_accesses, weight);
  uint64_t all = before + weight;
  uint64_t count = weight;
  uint64_t first = before;
  if (all > MP_RESERVOIR_SIZE)
    {
      uint64_t share
          = weight * MP_RESERVOIR_SIZE + reduce (scramble (all), all);
      count = share < all ? 0 : share / all;
      if (before >= MP_RESERVOIR_SIZE)
        first = scramble (~all) >> 32;
    }
  for (uint64_t i = 0; i < count; i++)
    {
      uint64_t random = scramble (before + i + start);
      union mp_reservoir_entry entry = choose_word (accesses, random);
      entry.slice = mp_slice_of (start + reduce (random, weight));
      if (header)
        {
          entry.offset -= (uintptr_t) (header + 1);
          entry.context = mp_context_of (header);
        }
      for (size_t j = 0; j < MP_COUNT_OF (entry.words); j++)
        __atomic_store_n (
            &mp_reservoir[(first + i) % MP_RESERVOIR_SIZE].words[j],
            entry.words[j], __ATOMIC_RELAXED);
    }
}

/* Note the wall time of the slice that has the logical TIME, since the program
   may not allocate in it.  clock_gettime may use vector registers.  */

static void
time_slice (uint64_t time)
{
  _Atomic uint64_t *ms = &mp_slice_ms[mp_slice_of (time)];
  struct timespec now;
  if (time >= FIRST_TIMED && !atomic_load_explicit (ms, memory_order_relaxed)
      && !syscall (SYS_clock_gettime, CLOCK_MONOTONIC_COARSE, &now))
    *ms = now.tv_sec * 1000 + now.tv_nsec / 1000000 - mp_epoch.ms + 1;
}

/* Take a sample of ACCESSES, which may reach SIZE bytes and have made COUNTER
   negative.  Return the new counter.  */

static int64_t
take_sample (const struct accesses *accesses, size_t size, int64_t counter)
{
  uintptr_t address = accesses->address;
  uint64_t period = current_period ();
  uint64_t weight = drawn_period + 1;
  drawn_period = period - 1;
  counter += (int64_t) draw_interval (period);
  if (counter < 0)
    {
      /* A long copy spans many intervals.  */
      uint64_t spanned = (uint64_t) -counter / period * period;
      weight += spanned;
      for (counter += (int64_t) spanned; counter < 0;
           counter += (int64_t) draw_interval (period))
        weight += period;
    }

  uint64_t before = atomic_fetch_add_explicit (&mp_logical_time, weight,
                                               memory_order_relaxed);
  struct mp_header *header = mp_find_allocation (address);
  if (header)
    {
      add_accesses (header, weight);
      log_sample (header, address, size, weight, mp_elapsed (before + weight));
    }
  fill_reservoir (accesses, header, weight, mp_elapsed (before));
  time_slice (mp_elapsed (before));
  /* However a fiber was started, this frame is in its stack.  */
  if (period > 1 || before % MAX_SINGLE_ACCESSES == 0)
    mp_mark_unseen (&weight);
  return counter;
}

/* Take a sample of the access that has made COUNTER negative, if one is due,
   and trace it if there is a burst.  It is LOAD, and stands for MADE, which
   may be a whole loop.  Return the new counter.  */

static inline __attribute__ ((always_inline)) int64_t
count_access (struct accesses made, int64_t counter,
              const struct mp_table_load *load)
{
  mp_note_static_access (made.address);
  /* In a burst, the counter was -1 before the access.  */
  uint32_t traced_accesses = -(counter + 1);
  if (in_burst)
    counter += counter_in_burst + 1;
  if (counter < 0)
    {
      /* A loop is counted at its first address, and its stride is not known.
         Take each of its accesses to reach another page.  */
      uint64_t accesses = -(uint64_t) counter;
      size_t size = made.bytes                        ? made.bytes
                    : accesses <= MAX_SINGLE_ACCESSES ? 1
                    : accesses >> (64 - MP_PAGE_BITS) ? SIZE_MAX
                                                      : accesses * PAGE_BYTES;
      counter = take_sample (&made, size, counter);
      in_burst = in_burst || (load && mp_start_burst ());
    }
  in_burst = in_burst && mp_trace (made.address, traced_accesses, load);
  counter_in_burst = counter;
  return in_burst ? -1 : counter;
}

int64_t
mp_sample_bytes (uintptr_t address, size_t size, int64_t counter)
{
  return count_access ((struct accesses){ address, size + !size, NULL },
                       counter, NULL);
}

int64_t
mp_sample (uintptr_t address, int64_t counter, const char *reference)
{
  int32_t offset;
  __builtin_memcpy (&offset, reference, sizeof offset);
  const struct mp_table_load *load = (const void *) (reference + offset);
  return count_access (
      (struct accesses){ address, 0,
                         offset ? (const void *) (load + 1) : NULL },
      counter, offset && !(load->bounds & MP_NOT_A_LOAD) ? load : NULL);
}
