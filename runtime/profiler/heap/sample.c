/* SPDX-License-Identifier: MIT */
/* sample.c -- attribute sampled accesses to allocations.

   The first million accesses of a run are counted one by one.  From then on
   the sampling interval grows with the run, and each sample stands for all the
   accesses in its interval.  So a short test is exact, and in a long run no
   sample weighs more than 1/131072 of all accesses.  That is enough for a
   classification rule that is relative to the whole run.

   Instrumented code gets here without saving its vector registers, so this
   file uses none and calls no other file.  */
#pragma GCC target("general-regs-only")

#include "runtime/profiler/heap/sample.h"
#include "runtime/common/support/macros.h"
#include "runtime/profiler/contexts/context-tree.h"
#include "runtime/profiler/heap/sample-log.h"
#include "runtime/profiler/heap/shadow.h"
#include "runtime/profiler/state/clock.h"
#include "runtime/profiler/state/options.h"

enum
{
  EXACT_UNTIL = 1 << 20,
  /* More accesses than this at one address are those of a whole loop.  */
  MAX_SINGLE_ACCESSES = 32,
  PAGE_BYTES = 1 << MP_PAGE_BITS
};

/* The mean that the current sampling interval was drawn for, less one.  */
static MP_THREAD_LOCAL uint64_t drawn_period;

/* Every thread draws the same intervals, so that runs are reproducible.  */
static MP_THREAD_LOCAL uint64_t random_state;

struct mp_header *
mp_find_allocation (uintptr_t address)
{
  enum
  {
    WORD_BITS = MP_MARK_BITS + 3,
    WORDS_PER_PAGE = 1 << (MP_PAGE_BITS - WORD_BITS)
  };
  struct mp_region *region = mp_region_of (address);
  if (!region)
    return NULL;

  /* Look for the last mark in this page that is not after the header of an
     allocation that starts at ADDRESS.  */

  size_t offset = address - region->start;
  size_t word = offset >> WORD_BITS;
  unsigned own = 8 * ((offset >> MP_MARK_BITS) % 8);
  uint64_t marks = mp_eight_marks (region, word)
                   & ((((uint64_t) 1 << own) - 1) | (uint64_t) 1 << own);
  while (!marks && word % WORDS_PER_PAGE)
    marks = mp_eight_marks (region, --word);

  struct mp_header *header;
  if (marks)
    {
      /* A mark of 1 or 2 is the low or the next bit of its byte.  */
      unsigned bit = 63 - __builtin_clzll (marks);
      header = (struct mp_header *) (region->start + (word << WORD_BITS)
                                     + ((size_t) (bit / 8) << MP_MARK_BITS))
               + bit % 8;
    }
  else
    header = atomic_load_explicit (&region->spanning[offset >> MP_PAGE_BITS],
                                   memory_order_acquire);
  return header && address - (uintptr_t) (header + 1) < mp_size_of (header)
             ? header
             : NULL;
}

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
    atomic_fetch_add_explicit (&header->accesses_and_size,
                               weight << MP_ACCESSES_SHIFT,
                               memory_order_relaxed);
  else if (context)
    atomic_fetch_add_explicit (&mp_context (context)->other_accesses, weight,
                               memory_order_relaxed);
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

int64_t
mp_sample_bytes (uintptr_t address, size_t size, int64_t counter)
{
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
      log_sample (header, address, size + !size, weight,
                  mp_elapsed (before + weight));
    }
  return counter;
}

int64_t
mp_sample (uintptr_t address, int64_t counter)
{
  /* A loop is counted at its first address, and its stride is not known.  Take
     each of its accesses to reach another page.  */
  uint64_t accesses = -(uint64_t) counter;
  size_t size = accesses <= MAX_SINGLE_ACCESSES   ? 1
                : accesses >> (64 - MP_PAGE_BITS) ? SIZE_MAX
                                                  : accesses * PAGE_BYTES;
  return mp_sample_bytes (address, size, counter);
}
