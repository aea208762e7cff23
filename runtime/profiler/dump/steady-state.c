/* SPDX-License-Identifier: MIT */
/* steady-state.c -- find the part of a run between loading and teardown.

   The steady state is the second half of the run.  It ends earlier if the run
   ends by freeing most of the heap.  It starts later if the heap grows beyond
   the middle of the run and then levels off.  */
#include "runtime/profiler/dump/steady-state.h"
#include "profile/format/raw.h"
#include "runtime/profiler/heap/live-heap.h"

enum
{
  /* The heap has nearly its full size with all but one part in this many.  */
  NEARLY = 20,
  /* The heap has levelled off if it stays so for one part in this many of the
     logical time.  */
  PLATEAU_SHARE = 5,
  /* It also has if it stays so for half of the wall time, as in a server that
     waits, unless that is short enough to be a scheduling delay.  */
  MIN_PLATEAU_MS = 250,
  /* The end of loading may take one part in this many of the steady state.  */
  MARGIN_SHARE = 8
};

/* Return the bytes that were live at the end of SLICE.  */

static int64_t
bytes_after (uint32_t slice)
{
  while (slice && !mp_heap_sizes[slice].ms)
    slice--;
  return mp_heap_sizes[slice].bytes;
}

/* Return the most bytes that were live at the end of a slice from FIRST to
   LAST.  */

static int64_t
most_bytes (uint32_t first, uint32_t last)
{
  int64_t most = bytes_after (first);
  for (uint32_t slice = first; slice <= last; slice++)
    if (mp_heap_sizes[slice].ms && mp_heap_sizes[slice].bytes > most)
      most = mp_heap_sizes[slice].bytes;
  return most;
}

/* Return the first slice at whose end at least BYTES were live, or else
   LAST.  */

static uint32_t
first_slice_with (int64_t bytes, uint32_t last)
{
  uint32_t slice = 0;
  while (slice < last
         && (!mp_heap_sizes[slice].ms || mp_heap_sizes[slice].bytes < bytes))
    slice++;
  return slice;
}

/* Return when teardown began in a run of LENGTH, or LENGTH + 1 if it had
   none.  */

static uint64_t
find_teardown (uint64_t length)
{
  uint32_t slice = mp_slice_of (length);
  int64_t level = most_bytes (mp_slice_of (length - length / 4), slice);
  if (level <= 0 || bytes_after (slice) >= level / 2)
    return length + 1;
  while (bytes_after (slice - 1) < level - level / NEARLY)
    slice--;
  return mp_slice_start (slice);
}

/* Return whether the time from the end of SLICE up to END is long enough for a
   plateau, in a run of LENGTH.  */

static bool
is_plateau (uint32_t slice, uint64_t end, struct mp_time length)
{
  uint64_t ms = mp_heap_sizes[slice].ms;
  uint64_t waited = ms ? mp_epoch.ms + length.ms - ms : 0;
  return mp_slice_start (slice + 1) + end / PLATEAU_SHARE <= end
         || (waited >= MIN_PLATEAU_MS && waited >= length.ms / 2);
}

struct mp_steady_state
mp_find_steady_state (struct mp_time length)
{
  /* The parts in a hundred that the heap may lack when loading ends.  */
  static const int tolerances[] = { 1, 100 / NEARLY, 10 };
  uint64_t end = find_teardown (length.logical);
  uint32_t first = mp_slice_of (length.logical / 2);
  uint32_t last = mp_slice_of (end - 1);
  int64_t level = most_bytes (first, last);
  for (size_t i = 0; i < MP_COUNT_OF (tolerances); i++)
    {
      uint32_t slice
          = first_slice_with (level - level / 100 * tolerances[i], last);
      if (!is_plateau (slice, end, length))
        continue;
      uint64_t loaded = mp_slice_start (slice);
      uint32_t after
          = mp_slice_of (loaded + (end - loaded) / MARGIN_SHARE) + 1;
      if (after > first)
        first = after < last ? after : last;
      break;
    }
  uint64_t start = mp_slice_start (first);
  return (struct mp_steady_state){
    mp_slice_start (first_slice_with (level - level / NEARLY, last)), start,
    end, (end - start) / MP_SETTLING_DIVISOR
  };
}
