/* SPDX-License-Identifier: GPL-3.0-or-later */
/* lcs.c -- pair off two sequences, keeping their order.

   This is a weighted longest common subsequence, computed from both ends.  A
   step lies on some best alignment if the best before it, its own score and
   the best after it add up to the optimum.  So every alternative is seen,
   where the usual traceback would pick one of them in silence.  */
#include "profile/merge/lcs.h"

/* Return the greatest of A, B and C.  */

static uint32_t
greatest (uint32_t a, uint32_t b, uint32_t c)
{
  uint32_t first = a > b ? a : b;
  return first > c ? first : c;
}

void
mp_longest_common_subsequence (uint32_t before, uint32_t after,
                               mp_score_fn *score, const void *data,
                               uint32_t *matches)
{
  size_t width = (size_t) after + 1;
  if ((before + 1) * width > MP_MAX_LCS_PAIRS)
    {
      for (uint32_t i = 0; i < before; i++)
        matches[i] = MP_AMBIGUOUS_MATCH;
      return;
    }

  /* The best that can be made of all from a pair on.  */
  uint32_t *rest = XCNEWVEC (uint32_t, (before + 1) * width);
  for (uint32_t i = before; i-- > 0;)
    for (uint32_t j = after; j-- > 0;)
      rest[i * width + j]
          = greatest (rest[(i + 1) * width + j], rest[i * width + j + 1],
                      rest[(i + 1) * width + j + 1] + score (data, i, j));

  /* Likewise for all before a pair, one row at a time.  */
  uint32_t *done = XCNEWVEC (uint32_t, width);
  for (uint32_t i = 0; i < before; i++)
    {
      const uint32_t *below = rest + (i + 1) * width;
      bool optional = done[0] + below[0] == rest[0];
      uint32_t diagonal = done[0];
      matches[i] = MP_NONE;
      for (uint32_t j = 0; j < after; j++)
        {
          uint32_t gain = score (data, i, j);
          if (gain && diagonal + gain + below[j + 1] == rest[0])
            matches[i] = matches[i] == MP_NONE ? j : MP_AMBIGUOUS_MATCH;
          optional |= done[j + 1] + below[j + 1] == rest[0];
          uint32_t best = greatest (done[j], done[j + 1], diagonal + gain);
          diagonal = done[j + 1];
          done[j + 1] = best;
        }
      if (optional && matches[i] != MP_NONE)
        matches[i] = MP_AMBIGUOUS_MATCH;
    }
  free (done);
  free (rest);
}
