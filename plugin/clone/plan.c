/* SPDX-License-Identifier: GPL-3.0-or-later */
/* plan.c -- decide which functions to clone and which hint each call passes.
   Any subset of the routes gives no context a wrong hint, so each limit here
   just drops whole routes.  */
#include "plugin/clone/context-paths.h"

/* The search for routes that fit stops after this many have not, or once it
   has done this many times the work of one full plan, and a fixed amount.  */
enum
{
  MOST_MISFITS = 256,
  WORK_FACTOR = 2,
  FREE_WORK = 2000000
};

struct chooser
{
  struct mp_plan *plan;
  struct mp_routes routes;
  /* The starts of the routes that are in.  */
  mp_hops starts;
  uint64_t limit, work;
};

/* Count one more transformation of PLAN.  Return whether it may be made.  */

static bool
count_transformation (struct mp_plan *plan)
{
  const struct mp_value *counter = &plan->options->values[MP_OPT_COUNTER];
  return plan->transformations++ < counter->number || !counter->given;
}

/* Set the outcomes under SITE of PLAN that need no look at its callers.  */

static void
judge_tails (struct mp_plan *plan, uint32_t site)
{
  static const enum mp_reason reasons[MP_TAIL_KINDS] = {
    [MP_TAIL_SHARED] = MP_SHARED_TAIL, [MP_TAIL_FOREIGN] = MP_FOREIGN_FRAME
  };
  const struct mp_summary *summary = plan->summary;
  const struct mp_site *record = &summary->sites.at[site];
  enum mp_reason untouched = plan->sites[site].untouched;
  mp_indices frames = { 0 };
  for (uint32_t i = record->tails.first;
       i < record->tails.first + record->tails.count; i++)
    {
      const struct mp_tail *tail = &summary->tails.at[i];
      mp_tail_frames (summary, tail, &frames);
      uint32_t outermost
          = frames.length
                ? frames.at[frames.length - 1]
                : summary->frames
                      .at[record->frames.first + record->frames.count - 1];
      plan->outcomes[i]
          = (struct mp_outcome){ untouched ? untouched : reasons[tail->kind],
                                 outermost };
    }
  MP_RELEASE (frames);
}

/* Find the allocations that PLAN's program has and that may be changed.  */

static void
admit_sites (struct mp_plan *plan)
{
  const struct mp_summary *summary = plan->summary;
  for (size_t i = 0; i < plan->program->calls.length; i++)
    {
      const struct mp_program_call *call = &plan->program->calls.at[i];
      const struct mp_site *record = &summary->sites.at[call->site];
      struct mp_site_plan *site = &plan->sites[call->site];
      site->live = record->kind != MP_SITE_CALL;
      site->type = record->type;
      /* A hinted block must never reach the program's own operator delete.  */
      if (call->callee_defined)
        site->untouched = MP_ALLOCATOR_REPLACED;
    }
  for (uint32_t i = 0; i < summary->sites.length; i++)
    {
      if (!plan->sites[i].live)
        plan->sites[i].untouched = MP_NOT_IN_LINK;
      else if (!plan->sites[i].untouched && !count_transformation (plan))
        plan->sites[i].untouched = MP_OVER_COUNTER;
      judge_tails (plan, i);
    }
}

/* Order the routes LEFT and RIGHT by their cold bytes for each byte of
   cloned code, greatest first.  */

static int
compare_worth (const void *left, const void *right)
{
  __extension__ typedef unsigned __int128 wide;
  const struct mp_route *a = left;
  const struct mp_route *b = right;
  int order
      = MP_COMPARE ((wide) b->bytes * a->cost, (wide) a->bytes * b->cost);
  return order ? order : MP_COMPARE (a->tail, b->tail);
}

/* Add the starts of CHOOSER's routes from FIRST up to END, but not of those
   that are given up or no longer needed.  */

static void
add_starts (struct chooser *chooser, size_t first, size_t end)
{
  const struct mp_plan *plan = chooser->plan;
  for (size_t i = first; i < end; i++)
    {
      const struct mp_route *route = &chooser->routes.routes.at[i];
      if (!plan->outcomes[route->tail].reason
          && !plan->sites[route->site].forced)
        for (uint32_t start = 0; start < route->starts.count; start++)
          MP_PUSH (chooser->starts,
                   chooser->routes.hops.at[route->starts.first + start]);
    }
}

/* Add CHOOSER's routes from FIRST up to END if they fit together with those
   that are in.  Return whether they did; the versions are then complete.  */

static bool
try_routes (struct chooser *chooser, size_t first, size_t end)
{
  size_t before = chooser->starts.length;
  add_starts (chooser, first, end);
  if (mp_build_versions (&chooser->plan->cloning, chooser->plan->program,
                         &chooser->routes, &chooser->starts, chooser->limit,
                         &chooser->work))
    return true;
  chooser->starts.length = before;
  return false;
}

/* Give up CHOOSER's route at INDEX for REASON, unless it is already.  */

static void
drop_route (struct chooser *chooser, size_t index, enum mp_reason reason)
{
  struct mp_outcome *outcome
      = &chooser->plan->outcomes[chooser->routes.routes.at[index].tail];
  if (!outcome->reason)
    outcome->reason = reason;
}

/* Give up those of CHOOSER's routes that would only use up the limit: they
   move fewer bytes than their clones add, and next to none beside the
   largest.  */

static void
drop_trifles (struct chooser *chooser)
{
  enum
  {
    TRIFLE_DIVISOR = 1000
  };
  const struct mp_route *routes = chooser->routes.routes.at;
  uint64_t largest = 0;
  for (size_t i = 0; i < chooser->routes.routes.length; i++)
    if (routes[i].bytes > largest
        && !chooser->plan->outcomes[routes[i].tail].reason)
      largest = routes[i].bytes;
  for (size_t i = 0; i < chooser->routes.routes.length; i++)
    if (routes[i].bytes < routes[i].cost
        && routes[i].bytes < largest / TRIFLE_DIVISOR)
      drop_route (chooser, i, MP_OVER_GROWTH_LIMIT);
}

/* Take CHOOSER's routes in their order for as long as they fit.  Routes share
   clones, so only a plan can tell; batches grow and shrink to need few.  */

static void
choose_routes (struct chooser *chooser)
{
  size_t count = chooser->routes.routes.length;
  uint64_t most_work
      = (uint64_t) WORK_FACTOR * chooser->routes.hops.length + FREE_WORK;
  size_t next = 0;
  size_t batch = 1;
  bool growing = true;
  for (int misfits = 0;
       next < count && misfits < MOST_MISFITS && chooser->work < most_work;)
    {
      size_t end = batch < count - next ? next + batch : count;
      if (try_routes (chooser, next, end))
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
          drop_route (chooser, next++, MP_OVER_GROWTH_LIMIT);
          misfits++;
        }
    }
  for (; next < count; next++)
    drop_route (chooser, next, MP_OVER_GROWTH_LIMIT);
}

/* Set the type that SITE of PLAN has where no pattern ends, from the cold
   contexts that still arrive there.  Return whether that is cold.  */

static bool
settle_remainder (struct mp_plan *plan, uint32_t site)
{
  const struct mp_site *record = &plan->summary->sites.at[site];
  uint64_t missed = 0;
  bool separable = false;
  for (uint32_t i = record->tails.first;
       i < record->tails.first + record->tails.count; i++)
    if (plan->outcomes[i].reason)
      {
        missed = mp_saturating_add (
            missed,
            mp_tail_cold_bytes (plan->summary, &plan->summary->tails.at[i]));
        separable |= plan->summary->tails.at[i].kind == MP_TAIL_PATTERN;
      }

  if (mp_reaches_threshold (plan->options, MP_OPT_CLONING_THRESHOLD, missed,
                            mp_saturating_add (missed, record->warm_bytes)))
    {
      plan->sites[site].type = MP_COLD;
      plan->sites[site].forced = true;
    }
  else if (separable && mp_setting (plan->options, MP_OPT_USE_AMBIGUOUS))
    plan->sites[site].type = MP_AMBIGUOUS;
  return plan->sites[site].forced;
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

void
mp_make_plan (struct mp_plan *plan, const struct mp_summary *summary,
              const struct mp_program *program,
              const struct mp_options *options)
{
  *plan = (struct mp_plan){
    .summary = summary,
    .program = program,
    .options = options,
    .outcomes = XCNEWVEC (struct mp_outcome, summary->tails.length),
    .sites = XCNEWVEC (struct mp_site_plan, summary->sites.length)
  };
  struct chooser chooser = { .plan = plan, .limit = growth_limit (plan) };
  admit_sites (plan);
  mp_find_routes (&chooser.routes, plan);
  MP_SORT (chooser.routes.routes, compare_worth);
  size_t count = chooser.routes.routes.length;
  for (size_t i = 0; i < count; i++)
    if (chooser.routes.routes.at[i].cost > chooser.limit)
      drop_route (&chooser, i, MP_OVER_GROWTH_LIMIT);
    else if (!count_transformation (plan))
      drop_route (&chooser, i, MP_OVER_COUNTER);

  bool complete = try_routes (&chooser, 0, count);
  if (!complete)
    {
      drop_trifles (&chooser);
      choose_routes (&chooser);
    }
  for (uint32_t site = 0; site < summary->sites.length; site++)
    if (!plan->sites[site].untouched && settle_remainder (plan, site))
      complete = false;
  if (!complete)
    {
      chooser.starts.length = 0;
      chooser.limit = UINT64_MAX;
      try_routes (&chooser, 0, count);
    }
  MP_RELEASE (chooser.starts);
  mp_routes_release (&chooser.routes);
}

/* Order the actions LEFT and RIGHT by call, then by version.  */

static int
compare_actions (const void *left, const void *right)
{
  const struct mp_action *a = left;
  const struct mp_action *b = right;
  return MP_COMPARE (mp_pair (a->call, a->version),
                     mp_pair (b->call, b->version));
}

void
mp_plan_actions (const struct mp_plan *plan, uint32_t version,
                 mp_actions *actions)
{
  const struct mp_versions *cloning = &plan->cloning;
  actions->length = 0;
  for (uint32_t layer = version; layer != MP_NONE;
       layer = cloning->versions.at[layer].base)
    for (uint32_t i = 0; i < cloning->versions.at[layer].steps.count; i++)
      {
        const struct mp_step *step
            = &cloning->steps.at[cloning->versions.at[layer].steps.first + i];
        if (step->target != MP_NONE
            && mp_find_step (cloning, version, step->call, step->target)
                   == step)
          MP_PUSH (*actions, (struct mp_action){ step->call, step->version,
                                                 MP_NOTCOLD });
      }

  struct mp_span calls
      = plan->program->functions.at[cloning->versions.at[version].function]
            .calls;
  for (uint32_t call = calls.first; call < calls.first + calls.count; call++)
    {
      uint32_t site = plan->program->calls.at[call].site;
      if (plan->sites[site].untouched)
        continue;
      enum mp_type type = mp_find_step (cloning, version, call, MP_NONE)
                              ? MP_COLD
                              : plan->sites[site].type;
      if (type == MP_COLD
          || plan->summary->sites.at[site].kind != MP_SITE_SCOPE)
        MP_PUSH (*actions, (struct mp_action){ call, MP_NONE, type });
    }
  MP_SORT (*actions, compare_actions);
}

void
mp_plan_release (struct mp_plan *plan)
{
  MP_RELEASE (plan->cloning.versions);
  MP_RELEASE (plan->cloning.steps);
  free (plan->outcomes);
  free (plan->sites);
}
