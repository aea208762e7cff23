/* SPDX-License-Identifier: MIT */
/* timeline.c -- each context's live bytes over time.

   Both clocks are divided into steps that double as the run goes on, and an
   interval's number is the sum of the steps of both.  So a long wait gets
   intervals as work does.  A context keeps at most one checkpoint for each
   interval, and none where its bytes did not change.  */

#include "runtime/profiler/heap/timeline.h"

enum
{
  /* A run has from 2 to this power steps, up to twice as many.  */
  LOGICAL_STEP_BITS = 5,
  WALL_STEP_BITS = 4,
  MIN_WALL_SHIFT = 5
};

_Static_assert((2 << LOGICAL_STEP_BITS) + (2 << WALL_STEP_BITS)
                   <= MP_MAX_INTERVALS,
               "the steps of both clocks fit the intervals");

/* The live BYTES of a context before their first change in a TICK.  NEXT is
   the older checkpoint.  They are numbered from 1.  */
struct checkpoint
{
  int64_t bytes;
  uint32_t tick, next;
};

_Alignas(64) _Atomic uint32_t mp_stamp = 1;
_Atomic uint32_t mp_peak_stamp, mp_fork_stamp;
_Atomic uint64_t mp_slice_ms[1 << MP_SLICE_BITS];

/* The slices in which the current steps of the two clocks began.  */
static _Atomic uint32_t current_tick;

static int
step_shift (uint64_t length, int bits, int least)
{
  return 63 - __builtin_clzll (length | 1 << (bits + least)) - bits;
}

struct mp_steps
mp_steps_for (struct mp_time length)
{
  return (struct mp_steps){ step_shift (length.logical, LOGICAL_STEP_BITS, 0),
                            step_shift (length.ms, WALL_STEP_BITS,
                                        MIN_WALL_SHIFT) };
}

static struct mp_time
start_of (uint32_t tick)
{
  return (struct mp_time){ .ms = mp_slice_start (tick % (1 << MP_SLICE_BITS)),
                           .logical = mp_slice_start (tick >> MP_SLICE_BITS) };
}

static uint64_t
interval_of (uint32_t tick, struct mp_steps steps)
{
  struct mp_time start = start_of (tick);
  return (start.logical >> steps.logical) + (start.ms >> steps.ms);
}

void
mp_advance_clock (struct mp_thread *self, struct mp_time now)
{
  struct mp_time length = { now.ms > mp_epoch.ms ? now.ms - mp_epoch.ms : 0,
                            mp_elapsed (now.logical) };
  struct mp_steps steps = mp_steps_for (length);
  uint64_t step_ms = length.ms >> steps.ms << steps.ms;
  self->slice = mp_slice_of (length.logical);
  self->slice_end
      = now.logical - length.logical + mp_slice_start (self->slice + 1);
  self->ms_end = mp_epoch.ms + step_ms + ((uint64_t) 1 << steps.ms);
  if (!mp_slice_ms[self->slice])
    mp_slice_ms[self->slice] = length.ms + 1;

  uint32_t tick
      = mp_slice_of (length.logical >> steps.logical << steps.logical)
            << MP_SLICE_BITS
        | mp_slice_of (step_ms);
  for (uint32_t old = current_tick; tick > old;)
    if (atomic_compare_exchange_weak (&current_tick, &old, tick))
      mp_stamp++;
}

static struct checkpoint *
checkpoint_at (const struct mp_thread *thread, uint32_t number)
{
  return (struct checkpoint *) thread->checkpoints.data + (number - 1);
}

/* Keep only the oldest checkpoint of each interval in the list at *LINK of
   SELF, as the intervals are in TICK.  */

static void
thin_out (struct mp_thread *self, uint32_t *link, uint32_t tick)
{
  struct mp_steps steps = mp_steps_for (start_of (tick));
  for (uint32_t number; (number = *link);)
    {
      struct checkpoint *newer = checkpoint_at (self, number);
      if (!newer->next
          || interval_of (newer->tick, steps)
                 != interval_of (checkpoint_at (self, newer->next)->tick,
                                 steps))
        {
          link = &newer->next;
          continue;
        }
      /* A signal handler may dump.  */
      *link = newer->next;
      atomic_signal_fence (memory_order_seq_cst);
      newer->next = self->free_checkpoint;
      self->free_checkpoint = number;
    }
}

void
mp_save_live_bytes (struct mp_thread *self, struct mp_counters *counters)
{
  uint32_t stamp = mp_stamp;
  if (counters->stamp < mp_peak_stamp)
    counters->at_peak = counters->live;
  if (counters->stamp < mp_fork_stamp)
    counters->at_fork = counters->live;
  counters->stamp = stamp;

  struct checkpoint fresh
      = { counters->live, current_tick, counters->checkpoint };
  struct checkpoint *newest
      = fresh.next ? checkpoint_at (self, fresh.next) : NULL;
  if (self->busy > 1 || (newest && newest->tick == fresh.tick))
    return;
  if (newest && newest->bytes == fresh.bytes)
    {
      newest->tick = fresh.tick;
      return;
    }
  uint32_t number = self->free_checkpoint;
  if (number)
    {
      self->free_checkpoint = checkpoint_at (self, number)->next;
      *checkpoint_at (self, number) = fresh;
    }
  else if (mp_array_append (&self->checkpoints, &fresh, sizeof fresh))
    number = self->checkpoints.length / sizeof fresh;
  else
    return;
  atomic_signal_fence (memory_order_seq_cst);
  counters->checkpoint = number;
  thin_out (self, &checkpoint_at (self, number)->next, fresh.tick);
}

void
mp_add_history (const struct mp_thread *thread,
                const struct mp_counters *counters, struct mp_steps steps,
                int64_t *changes, struct mp_raw_sizes *sizes)
{
  int64_t after = counters->live;
  sizes->leaked_bytes += after;
  sizes->peak_bytes
      += counters->stamp < mp_peak_stamp ? after : counters->at_peak;
  sizes->fork_bytes
      += counters->stamp < mp_fork_stamp ? after : counters->at_fork;
  sizes->temporaries += counters->temporaries;
  for (uint32_t number = counters->checkpoint; number;)
    {
      const struct checkpoint *checkpoint = checkpoint_at (thread, number);
      uint64_t interval = interval_of (checkpoint->tick, steps);
      changes[interval < MP_MAX_INTERVALS ? interval : MP_MAX_INTERVALS - 1]
          += after - checkpoint->bytes;
      after = checkpoint->bytes;
      number = checkpoint->next;
    }
}

void
mp_restart_timeline (void)
{
  current_tick = 0;
  /* A forked child should copy no more pages than it must.  */
  for (size_t i = 0; i < MP_COUNT_OF (mp_slice_ms); i++)
    if (mp_slice_ms[i])
      mp_slice_ms[i] = 0;
  for (struct mp_thread *thread = mp_threads; thread; thread = thread->next)
    thread->slice_end = thread->checkpoints.length = thread->free_checkpoint
        = 0;
}
