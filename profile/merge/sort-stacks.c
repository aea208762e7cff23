/* SPDX-License-Identifier: GPL-3.0-or-later */
/* sort-stacks.c -- sort the stacks of a merger by their frames.
   Comparing two stacks frame by frame is slow under recursion, where they
   agree for hundreds of frames.  Prefix doubling instead ranks all stacks by
   their first 1, 2, 4... frames, in linear time for each round.  */
#include "profile/merge/sort-stacks.h"
#include <assert.h>

enum
{
  DIGIT_BITS = 11,
  DIGITS = 1 << DIGIT_BITS
};

/* The index of a STACK, with its sort KEY in the current round.  */
struct __attribute__ ((packed)) item
{
  uint64_t key;
  uint32_t stack;
};

/* Sort the COUNT items at *ITEMS by the low BITS of their keys.  *SPARE is
   scratch space of the same size, and the two pointers may be swapped.  */

static void
radix_sort (struct item **items, struct item **spare, size_t count, int bits)
{
  for (int shift = 0; shift < bits; shift += DIGIT_BITS)
    {
      struct item *from = *items;
      struct item *to = *spare;
      size_t next[DIGITS + 1] = { 0 };
      for (size_t i = 0; i < count; i++)
        next[(from[i].key >> shift) % DIGITS + 1]++;
      for (int digit = 1; digit < DIGITS; digit++)
        next[digit] += next[digit - 1];
      for (size_t i = 0; i < count; i++)
        to[next[(from[i].key >> shift) % DIGITS]++] = from[i];
      *items = to;
      *spare = from;
    }
}

uint32_t *
mp_rank_stacks (const struct mp_merger *merger, const uint32_t *frame_ranks)
{
  size_t count = merger->stacks.length;
  uint32_t *ranks = XNEWVEC (uint32_t, count);
  /* For each stack, the one that follows the frames ranked so far.  */
  uint32_t *rest = XNEWVEC (uint32_t, count);
  struct item *items = XNEWVEC (struct item, count);
  struct item *spare = XNEWVEC (struct item, count);
  for (size_t i = 0; i < count; i++)
    {
      ranks[i] = frame_ranks[merger->stacks.at[i].frame];
      rest[i] = merger->stacks.at[i].caller;
      assert (rest[i] == MP_NONE || rest[i] < i);
    }

  size_t distinct = merger->frames.length;
  do
    {
      int bits = 64 - __builtin_clzll (distinct | 1);
      for (size_t i = 0; i < count; i++)
        items[i] = (struct item){
          (uint64_t) ranks[i] << bits
              | (rest[i] == MP_NONE ? 0 : ranks[rest[i]] + 1),
          i
        };
      radix_sort (&items, &spare, count, 2 * bits);
      distinct = 0;
      for (size_t i = 0; i < count; i++)
        {
          distinct += !i || items[i].key != items[i - 1].key;
          ranks[items[i].stack] = distinct - 1;
        }
      /* Callers have lower indices, so they still hold this round's value.  */
      for (size_t i = count; i-- > 0;)
        if (rest[i] != MP_NONE)
          rest[i] = rest[rest[i]];
    }
  while (distinct < count);

  free (rest);
  free (items);
  free (spare);
  return ranks;
}
