/* SPDX-License-Identifier: GPL-3.0-or-later */
/* prefetches.c -- choose the prefetches for a profile.

   Gains and costs are counted in instructions.  A prefetch gains by the misses
   that it covers, and costs each time that its load runs, also with an input
   that fits the cache.  A load in an inline function gets one prefetch for all
   its callers, unless training had just one, or it pays clearly better to
   serve only some of them.  The prefetches with the most gain for their cost
   are then taken until they have used up a budget.  */

#include "profile/classify/prefetches.h"

enum
{
  /* What a covered miss gains.  That is far less than a miss takes, since the
     processor overlaps some and a prefetch may be for the wrong line.  */
  MISS_GAIN = 120,
  /* What an execution of a look-ahead costs, besides its prefetches.  */
  LOOK_AHEAD_COST = 9,
  /* A program runs about this many instructions for each traced access.  */
  ACCESS_COST = 7,
  /* Fewer covered misses than this are chance.  */
  MIN_COVERED = 32,
  /* A prefetch must gain one in this many of the program's instructions.  */
  MIN_GAIN_SHARE = 1000,
  /* A simulated stride is right by chance for one in this many misses.  */
  CHANCE_SHARE = 64
};

/* The share of the program's instructions that prefetches may add.  */
#define BUDGET 0.015

/* A prefetch that gains this share of the instructions is taken whatever it
   adds, since the program then does little but wait.  */
#define DECISIVE_GAIN 0.5

/* One prefetch for all callers needs this share of what separate ones
   gain.  */
#define GENERAL_SHARE 0.9

double
mp_ordered_misses (const struct mp_load *load)
{
  const uint64_t *counters = load->counters;
  uint64_t covered
      = counters[counters[MP_FORWARD_MISSES] < counters[MP_BACKWARD_MISSES]
                     ? MP_BACKWARD_MISSES
                     : MP_FORWARD_MISSES];
  uint64_t chance = counters[MP_MISSES] / CHANCE_SHARE;
  return covered > chance ? (double) (covered - chance) : 0;
}

static double
cost (const struct mp_prefetch *prefetch)
{
  return prefetch->executions
         * (1 + (prefetch->second != 0)
            + (prefetch->kind == MP_LOOK_AHEAD ? LOOK_AHEAD_COST : 0));
}

static double
net_gain (const struct mp_prefetch *prefetch)
{
  return prefetch->covered * MISS_GAIN - cost (prefetch);
}

/* Return the misses that a prefetch of KIND would cover at LOAD, as a measure
   of how much its pattern matters.  */

static double
coverable (const struct mp_load *load, enum mp_prefetch_kind kind)
{
  return kind == MP_STRIDE ? mp_ordered_misses (load)
         : load->bounded   ? (double) load->counters[MP_NEAR_POINTEE_MISSES]
                           : 0;
}

/* Complete the stride PREFETCH for loads whose sums are in SUM.  */

static void
shape_stride (struct mp_prefetch *prefetch, const struct mp_load *sum)
{
  uint64_t forward = sum->counters[MP_FORWARD_MISSES];
  uint64_t backward = sum->counters[MP_BACKWARD_MISSES];
  int32_t node_bytes = mp_node_bytes (abs (sum->pattern.block_bytes));
  prefetch->distance
      = mp_stride_bytes (node_bytes) * (forward >= backward ? 1 : -1);
  prefetch->covered = mp_ordered_misses (sum);
  if (node_bytes > MP_CACHE_LINE_BYTES)
    prefetch->second = MP_CACHE_LINE_BYTES;
  /* A walk that is in order only on a large scale gains from either side.  */
  else if (forward / 2 < backward && backward / 2 < forward)
    {
      prefetch->second = -2 * prefetch->distance;
      prefetch->covered *= 1.5;
    }
}

/* Likewise for a look-ahead.  Short arrays need a short distance.  */

static void
shape_look_ahead (struct mp_prefetch *prefetch, const struct mp_load *sum)
{
  double near = (double) sum->counters[MP_NEAR_POINTEE_MISSES];
  double far = (double) sum->counters[MP_FAR_POINTEE_MISSES];
  bool is_long = 4 * far >= 3 * near;
  prefetch->distance
      = sum->pattern.step * (is_long ? MP_FAR_STEPS : MP_NEAR_STEPS);
  prefetch->pointer_offset = sum->pattern.pointer_offset;
  prefetch->pointee_offset = sum->pattern.pointee_offset;
  if (4 * (double) sum->counters[MP_LATER_POINTEE_MISSES] > near)
    prefetch->second = MP_CACHE_LINE_BYTES;
  prefetch->covered = !sum->bounded || !prefetch->distance ? 0
                      : is_long                            ? far
                                                           : near;
}

/* Return the one prefetch of KIND for the COUNT LOADS, which have DEPTH frames
   in common.  */

static struct mp_prefetch
common_prefetch (const struct mp_load *loads, size_t count, int depth,
                 enum mp_prefetch_kind kind)
{
  const struct mp_load *typical = loads;
  for (size_t i = 1; i < count; i++)
    if (coverable (&loads[i], kind) > coverable (typical, kind))
      typical = &loads[i];
  struct mp_load sum
      = { .bounded = typical->bounded, .pattern = typical->pattern };
  for (size_t i = 0; i < count; i++)
    {
      bool alike
          = kind == MP_STRIDE
            || (loads[i].bounded && loads[i].pattern.step == sum.pattern.step);
      for (int counter = 0;
           counter < (alike ? MP_LOAD_COUNTERS : MP_EXECUTIONS + 1); counter++)
        sum.counters[counter] = mp_saturating_add (sum.counters[counter],
                                                   loads[i].counters[counter]);
    }
  struct mp_prefetch prefetch
      = { .name = loads->name,
          .kind = kind,
          .executions = (double) sum.counters[MP_EXECUTIONS] };
  for (int i = depth; i < MP_LOAD_DEPTH; i++)
    prefetch.name.frames[i] = MP_NONE;
  (kind == MP_STRIDE ? shape_stride : shape_look_ahead) (&prefetch, &sum);
  return prefetch;
}

/* Add to RESULT the best prefetches of KIND for the COUNT LOADS, which have
   DEPTH frames in common.  Return their net gain.  */

static double
add_best (struct mp_prefetches *result, const struct mp_load *loads,
          size_t count, int depth, enum mp_prefetch_kind kind)
{
  struct mp_prefetch common = common_prefetch (loads, count, depth, kind);
  size_t before = result->chosen.length;
  double separate = 0;
  int callers = 0;
  for (size_t first = 0, end = 0;
       depth < MP_LOAD_DEPTH && first < count
       && loads[first].name.frames[depth] != MP_NONE;
       first = end, callers++)
    {
      while (end < count
             && loads[end].name.frames[depth]
                    == loads[first].name.frames[depth])
        end++;
      separate
          += add_best (result, loads + first, end - first, depth + 1, kind);
    }
  double gain = net_gain (&common);
  if (common.covered < MIN_COVERED
      || gain * MIN_GAIN_SHARE < result->executions * ACCESS_COST
      || gain < GENERAL_SHARE * separate || (callers == 1 && separate >= gain))
    return separate;
  result->chosen.length = before;
  MP_PUSH (result->chosen, common);
  return gain;
}

/* Order the prefetches LEFT and RIGHT by their gain for their cost, the
   greatest first.  */

static int
compare_prefetches (const void *left, const void *right)
{
  const struct mp_prefetch *a = left;
  const struct mp_prefetch *b = right;
  int order = MP_COMPARE (b->covered * cost (a), a->covered * cost (b));
  return order ? order
               : memcmp (a, b, offsetof (struct mp_prefetch, distance));
}

/* Keep those of the prefetches in RESULT that fit the budget.  */

static void
spend_budget (struct mp_prefetches *result)
{
  double instructions = result->executions * ACCESS_COST;
  double left = BUDGET * instructions;
  size_t kept = 0;
  MP_SORT (result->chosen, compare_prefetches);
  for (size_t i = 0; i < result->chosen.length; i++)
    {
      struct mp_prefetch prefetch = result->chosen.at[i];
      if (cost (&prefetch) <= left)
        left -= cost (&prefetch);
      else if (net_gain (&prefetch) < DECISIVE_GAIN * instructions)
        continue;
      result->chosen.at[kept++] = prefetch;
    }
  result->chosen.length = kept;
}

struct mp_prefetches
mp_choose_prefetches (struct mp_profile *profile)
{
  struct mp_prefetches result = { 0 };
  MP_VEC (struct mp_load) loads = { 0 };
  for (uint32_t i = 0; i < mp_profile_count (profile, MP_LOADS); i++)
    {
      struct mp_load load = mp_profile_load (profile, i);
      result.executions += (double) load.counters[MP_EXECUTIONS];
      result.misses += (double) load.counters[MP_MISSES];
      if (load.name.frames[0] != MP_NONE)
        MP_PUSH (loads, load);
    }
  for (size_t first = 0, end = 0; first < loads.length; first = end)
    {
      const struct mp_load_name *name = &loads.at[first].name;
      while (end < loads.length
             && loads.at[end].name.frames[0] == name->frames[0]
             && loads.at[end].name.field == name->field)
        end++;
      for (int kind = 0; kind < MP_PREFETCH_KINDS; kind++)
        add_best (&result, loads.at + first, end - first, 1, kind);
    }
  MP_RELEASE (loads);
  spend_budget (&result);
  return result;
}

bool
mp_is_prefetch_for (const struct mp_prefetch *prefetch,
                    const struct mp_load_name *name, int depth)
{
  for (int i = 0; i < depth && prefetch->name.frames[i] != MP_NONE; i++)
    if (prefetch->name.frames[i] != name->frames[i])
      return false;
  return prefetch->name.field == name->field;
}

const char *
mp_prefetch_name (enum mp_prefetch_kind kind)
{
  return kind == MP_STRIDE ? "stride" : "look-ahead";
}
