/* SPDX-License-Identifier: GPL-3.0-or-later */
/* growth-limit.c -- choose the paths whose clones fit the growth limit.
   Any subset of the paths gives no context a wrong hint, so each limit here
   just drops whole paths.  */
#include "plugin/clone/growth-limit.h"

/* The search for paths that fit stops after this many have not, or once it
   has done this many times the work of one full plan, and a fixed amount.  */
enum
{
  MOST_FAILURES = 256,
  WORK_FACTOR = 2,
  FREE_WORK = 2000000
};

/* Order the paths LEFT and RIGHT by their cold bytes for each byte of
   cloned code, greatest first.  */

static int
compare_benefit (const void *left, const void *right)
{
  __extension__ typedef unsigned __int128 wide;
  const struct mp_path *a = left;
  const struct mp_path *b = right;
  int order
      = MP_COMPARE ((wide) b->bytes * a->cost, (wide) a->bytes * b->cost);
  return order ? order : MP_COMPARE (a->suffix, b->suffix);
}

/* Add the starts of SELECTION's paths from FIRST up to END, but not of those
   that are given up or no longer needed.  */

static void
add_starts (struct mp_path_selection *selection, size_t first, size_t end)
{
  const struct mp_plan *plan = selection->plan;
  for (size_t i = first; i < end; i++)
    {
      const struct mp_path *path = &selection->paths.paths.at[i];
      if (!plan->outcomes[path->suffix].reason
          && !plan->callsites[path->callsite].forced)
        for (uint32_t start = 0; start < path->starts.count; start++)
          MP_PUSH (
              selection->starts,
              selection->paths.transitions.at[path->starts.first + start]);
    }
}

/* Add SELECTION's paths from FIRST up to END if they fit together with those
   that are in.  Return whether they did; the clones are then complete.  */

static bool
try_paths (struct mp_path_selection *selection, size_t first, size_t end)
{
  size_t before = selection->starts.length;
  add_starts (selection, first, end);
  if (mp_build_clones (&selection->plan->cloning, selection->plan->program,
                       &selection->paths, &selection->starts, selection->limit,
                       &selection->work))
    return true;
  selection->starts.length = before;
  return false;
}

/* Give up SELECTION's path at INDEX for REASON, unless it is already.  */

static void
drop_path (struct mp_path_selection *selection, size_t index,
           enum mp_reason reason)
{
  struct mp_outcome *outcome
      = &selection->plan->outcomes[selection->paths.paths.at[index].suffix];
  if (!outcome->reason)
    outcome->reason = reason;
}

/* Give up those of SELECTION's paths that would only use up the limit: they
   move fewer bytes than their clones add, and next to none
   beside the largest.  */

static void
drop_low_benefit_paths (struct mp_path_selection *selection)
{
  enum
  {
    LOW_BENEFIT_DIVISOR = 1000
  };
  const struct mp_path *paths = selection->paths.paths.at;
  uint64_t largest = 0;
  for (size_t i = 0; i < selection->paths.paths.length; i++)
    if (paths[i].bytes > largest
        && !selection->plan->outcomes[paths[i].suffix].reason)
      largest = paths[i].bytes;
  for (size_t i = 0; i < selection->paths.paths.length; i++)
    if (paths[i].bytes < paths[i].cost
        && paths[i].bytes < largest / LOW_BENEFIT_DIVISOR)
      drop_path (selection, i, MP_OVER_GROWTH_LIMIT);
}

/* Take SELECTION's paths in their order for as long as they fit.  Paths share
   clones, so only a plan can tell; batches grow and shrink to need few.  */

static void
choose_paths (struct mp_path_selection *selection)
{
  size_t count = selection->paths.paths.length;
  uint64_t most_work
      = (uint64_t) WORK_FACTOR * selection->paths.transitions.length
        + FREE_WORK;
  size_t next = 0;
  size_t batch = 1;
  bool growing = true;
  for (int failures = 0; next < count && failures < MOST_FAILURES
                         && selection->work < most_work;)
    {
      size_t end = batch < count - next ? next + batch : count;
      if (try_paths (selection, next, end))
        {
          next = end;
          growing |= batch == 1;
          batch = growing ? 2 * batch : batch / 2;
        }
      else if (end - next > 1)
        {
          growing = false;
          batch = (end - next) / 2;
        }
      else
        {
          drop_path (selection, next++, MP_OVER_GROWTH_LIMIT);
          failures++;
        }
    }
  for (; next < count; next++)
    drop_path (selection, next, MP_OVER_GROWTH_LIMIT);
}

/* Return how many bytes of clones PLAN may add.  */

static uint64_t
growth_limit (const struct mp_plan *plan)
{
  uint64_t share;
  if (__builtin_mul_overflow (
          plan->program->size,
          mp_setting (plan->options, MP_OPT_GROWTH_PERCENT), &share))
    return UINT64_MAX;
  uint64_t floor = mp_setting (plan->options, MP_OPT_GROWTH_BYTES);
  return share / 100 > floor ? share / 100 : floor;
}

bool
mp_select_paths (struct mp_path_selection *selection)
{
  struct mp_plan *plan = selection->plan;
  size_t count = selection->paths.paths.length;
  selection->limit = growth_limit (plan);
  MP_SORT (selection->paths.paths, compare_benefit);
  for (size_t i = 0; i < count; i++)
    if (selection->paths.paths.at[i].cost > selection->limit)
      drop_path (selection, i, MP_OVER_GROWTH_LIMIT);
    else if (!mp_count_transformation (plan->options, &plan->transformations))
      drop_path (selection, i, MP_OVER_TRANSFORM_LIMIT);
  if (try_paths (selection, 0, count))
    return true;
  drop_low_benefit_paths (selection);
  choose_paths (selection);
  return false;
}

void
mp_clone_selected_paths (struct mp_path_selection *selection)
{
  selection->starts.length = 0;
  selection->limit = UINT64_MAX;
  try_paths (selection, 0, selection->paths.paths.length);
}
