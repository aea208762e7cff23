/* SPDX-License-Identifier: GPL-3.0-or-later */
/* access-counters.c -- decide where a function counts its accesses to the
   heap.  */
#include "plugin/instrument/access-counters.h"

enum
{
  WORD_BYTES = 8,
  /* Twice this still fits an immediate operand.  */
  GREATEST_WEIGHT = 1 << 28,
  /* How many of the latest groups an access may join.  */
  MOST_OPEN = 16
};

uint32_t
mp_add_access (struct mp_access_groups *counters, uint32_t access,
               const void *pointer, bool is_load, uint64_t bytes)
{
  uint64_t words = bytes / WORD_BYTES + (bytes % WORD_BYTES != 0);
  uint32_t weight = words < GREATEST_WEIGHT ? words : GREATEST_WEIGHT;
  size_t count = counters->groups.length;
  for (size_t i = count; i > counters->first_open && count - i < MOST_OPEN;
       i--)
    {
      struct mp_access_group *group = &counters->groups.at[i - 1];
      if (group->pointer == pointer && group->weight < GREATEST_WEIGHT)
        {
          group->weight += weight;
          if (is_load && group->load == MP_NONE)
            group->load = access;
          return group->first;
        }
    }
  if (weight || is_load)
    MP_PUSH (counters->groups,
             (struct mp_access_group){ pointer, access, weight,
                                       is_load ? access : MP_NONE });
  return access;
}

void
mp_find_unsaved (struct mp_counting_block *blocks, size_t block_count,
                 const struct mp_arc *arcs, size_t arc_count)
{
  /* A block without a call ends as it began, unless it counts.  */
  bool *ends_unsaved = XNEWVEC (bool, block_count);
  MP_VEC (struct mp_arc) passing = { 0 };
  for (size_t i = 0; i < block_count; i++)
    ends_unsaved[i] = blocks[i].ends_counting;
  for (size_t i = 0; i < arc_count; i++)
    if (!blocks[arcs[i].to].calls)
      MP_PUSH (passing, arcs[i]);
  mp_reach (ends_unsaved, block_count, passing.at, passing.length);
  for (size_t i = 0; i < arc_count; i++)
    blocks[arcs[i].to].unsaved |= ends_unsaved[arcs[i].from];
  MP_RELEASE (passing);
  free (ends_unsaved);
}
