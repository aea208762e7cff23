/* SPDX-License-Identifier: MIT */
/* lifetimes.c -- remember when freed allocations lived.

   Only a dump knows where the steady state is, and by then its allocations may
   have been freed.  So each thread sums the bytes that it frees by context,
   birth and death.  The steady state lies in the second half of the run, so
   two maps are enough: one for the current doubling of the time, and one for
   the last.  */
#include "runtime/profiler/heap/lifetimes.h"
#include "runtime/profiler/state/clock.h"

enum
{
  SLICES = 1 << MP_SLICE_BITS,
  /* What was born two doublings before its death is old in any steady state
     that it lived in, so its birth need not take a key of its own.  */
  MAX_AGE = 2 << MP_SLICE_PRECISION
};

void
mp_add_lifetime (struct mp_thread *self, struct mp_lifetime lifetime)
{
  struct mp_lifetimes *lifetimes = &self->lifetimes;
  if (lifetimes->changing)
    return;
  /* A signal handler may free memory, or dump.  */
  lifetimes->changing = true;
  atomic_signal_fence (memory_order_seq_cst);

  uint32_t doubling = lifetime.death >> MP_SLICE_PRECISION;
  struct mp_map *map = &lifetimes->maps[doubling % 2];
  if (doubling > lifetimes->doubling)
    mp_map_clear (map);
  lifetimes->doubling = doubling;

  uint32_t birth
      = lifetime.birth + MAX_AGE < lifetime.death ? 0 : lifetime.birth;
  uint64_t key = ((uint64_t) lifetime.context * SLICES + birth) * SLICES
                 + lifetime.death;
  uint64_t *bytes = mp_map_find (map, key);
  if (bytes)
    *bytes += lifetime.bytes;
  else
    mp_map_put (map, key, lifetime.bytes);

  atomic_signal_fence (memory_order_seq_cst);
  lifetimes->changing = false;
}

/* Call VISIT with each lifetime in MAP, and DATA.  */

static void
visit_map (const struct mp_map *map,
           void (*visit) (struct mp_lifetime, void *), void *data)
{
  for (size_t i = 0; i < map->capacity; i++)
    {
      struct mp_slot slot = map->slots[i];
      if (slot.key)
        visit ((struct mp_lifetime){ slot.key / SLICES / SLICES,
                                     slot.key / SLICES % SLICES,
                                     slot.key % SLICES, slot.value },
               data);
    }
}

void
mp_visit_lifetimes (void (*visit) (struct mp_lifetime, void *), void *data)
{
  for (struct mp_thread *thread = mp_threads; thread; thread = thread->next)
    for (int i = 0; i < 2 && !thread->lifetimes.changing; i++)
      visit_map (&thread->lifetimes.maps[i], visit, data);
}

void
mp_clear_lifetimes (void)
{
  for (struct mp_thread *thread = mp_threads; thread; thread = thread->next)
    for (int i = 0; i < 2 && !thread->lifetimes.changing; i++)
      mp_map_clear (&thread->lifetimes.maps[i]);
}
