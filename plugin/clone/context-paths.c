/* SPDX-License-Identifier: GPL-3.0-or-later */
/* context-paths.c -- follow the patterns through the program's calls.
   The inline stacks of all calls form a trie for each callee, innermost frame
   first, and one more for the indirect calls.  A site's tails are a trie too,
   written in preorder.  Walking both together costs only as much as the tails
   are long, however many copies of a call inlining has made.  */
#include "plugin/clone/context-paths.h"

/* A position in the trie of calls, below which STATE continues the route.  */
struct cursor
{
  uint32_t node, state;
};

/* What the walk knows of a state while it is on the current path.  */
struct standing
{
  /* Its index among the routes' states, or MP_NONE if it is of no use.  */
  uint32_t state;
  /* A function below it that cannot be cloned, or MP_NONE.  */
  uint32_t blocker;
  uint32_t cost;
};

/* Where each level's cursors and standings start.  */
struct level
{
  uint32_t cursors, standings;
};

/* CALL continues a route to the standing BELOW, or to the allocation.  */
struct arrival
{
  uint32_t call, below;
};

struct walker
{
  struct mp_plan *plan;
  struct mp_routes *routes;
  /* The trie.  Node N is the root for function N, and the next one that for
     indirect calls.  */
  struct mp_map children;
  uint32_t nodes;
  struct mp_lists calls_ending, calls_passing, calls_of_site;
  /* Level N has the cursors after N frames beyond the site's.  */
  MP_VEC (struct level) levels;
  MP_VEC (struct cursor) cursors;
  MP_VEC (struct standing) standings;
  MP_VEC (struct arrival) arrivals;
};

/* Put CALL of WALKER's program into its trie or the list of its site.  */

static void
index_call (struct walker *walker, uint32_t call)
{
  const struct mp_program *program = walker->plan->program;
  const struct mp_summary *summary = walker->plan->summary;
  const struct mp_program_call *record = &program->calls.at[call];
  const struct mp_site *site = &summary->sites.at[record->site];
  if (site->kind != MP_SITE_CALL)
    mp_lists_add (&walker->calls_of_site, record->site, call);
  if (site->kind != MP_SITE_CALL || record->callee == MP_NONE)
    return;

  uint32_t node = record->callee == MP_INDIRECT ? program->functions.length
                                                : record->callee;
  for (uint32_t i = 0; i < site->frames.count; i++)
    {
      node = mp_map_intern (
          &walker->children,
          mp_pair (node, summary->frames.at[site->frames.first + i]),
          walker->nodes);
      walker->nodes += node == walker->nodes;
      mp_lists_add (&walker->calls_passing, node, call);
    }
  mp_lists_add (&walker->calls_ending, node, call);
}

/* Order the arrivals LEFT and RIGHT by call, and so by caller.  */

static int
compare_arrivals (const void *left, const void *right)
{
  const struct arrival *a = left;
  const struct arrival *b = right;
  return a->call != b->call ? MP_COMPARE (a->call, b->call)
                            : MP_COMPARE (a->below, b->below);
}

/* Give WALKER a cursor at NODE for the standing BELOW, and note the calls
   whose frames end there.  */

static void
add_cursor (struct walker *walker, uint32_t node, uint32_t below)
{
  MP_PUSH (walker->cursors, (struct cursor){ node, below });
  MP_FOR_EACH_ITEM (call, &walker->calls_ending, node)
    MP_PUSH (walker->arrivals, (struct arrival){ call, below });
}

/* Make a state of WALKER's arrivals from FIRST up to END, which are all in
   FUNCTION, and look for that function's callers.  */

static void
add_state (struct walker *walker, uint32_t function, size_t first, size_t end)
{
  const struct mp_program *program = walker->plan->program;
  const struct mp_program_function *record = &program->functions.at[function];
  struct mp_routes *routes = walker->routes;
  struct standing standing
      = { MP_NONE, record->obstacle ? function : MP_NONE, 0 };
  struct mp_state state = { function, { routes->hops.length, 0 } };

  for (size_t i = first; i < end && !record->obstacle; i++)
    {
      struct arrival arrival = walker->arrivals.at[i];
      struct standing below = arrival.below == MP_ARRIVED
                                  ? (struct standing){ MP_ARRIVED, MP_NONE, 0 }
                                  : walker->standings.at[arrival.below];
      if (below.blocker != MP_NONE)
        standing.blocker = below.blocker;
      if (arrival.below != MP_ARRIVED && below.state == MP_NONE)
        continue;
      if (below.cost > standing.cost)
        standing.cost = below.cost;
      MP_PUSH (routes->hops, (struct mp_hop){ arrival.call, below.state });
      state.hops.count++;
    }
  if (state.hops.count)
    {
      standing.state = routes->states.length;
      if (__builtin_add_overflow (standing.cost, record->size, &standing.cost))
        standing.cost = UINT32_MAX;
      MP_PUSH (routes->states, state);
    }

  uint32_t index = walker->standings.length;
  MP_PUSH (walker->standings, standing);
  add_cursor (walker, function, index);
  if (record->addressable)
    add_cursor (walker, program->functions.length, index);
}

/* Turn WALKER's arrivals into states.  Calls without a frame bring further
   arrivals at once; they nest only as deep as a thunk to a split function.  */

static void
settle_arrivals (struct walker *walker)
{
  enum
  {
    MOST_FRAMELESS_CALLS = 8
  };
  const struct mp_program_call *calls = walker->plan->program->calls.at;
  size_t first = 0;
  for (int round = 0;
       round <= MOST_FRAMELESS_CALLS && first < walker->arrivals.length;
       round++)
    {
      size_t last = walker->arrivals.length;
      if (last - first > 1)
        qsort (walker->arrivals.at + first, last - first,
               sizeof (struct arrival), compare_arrivals);
      for (size_t end = first; first < last; first = end)
        {
          uint32_t function = calls[walker->arrivals.at[first].call].caller;
          while (end < last
                 && calls[walker->arrivals.at[end].call].caller == function)
            end++;
          add_state (walker, function, first, end);
        }
    }
  walker->arrivals.length = 0;
}

/* Give WALKER a new and empty level.  */

static void
open_level (struct walker *walker)
{
  MP_PUSH (walker->levels,
           (struct level){ walker->cursors.length, walker->standings.length });
}

/* Forget the levels of WALKER from COUNT on.  */

static void
keep_levels (struct walker *walker, size_t count)
{
  if (count >= walker->levels.length)
    return;
  walker->cursors.length = walker->levels.at[count].cursors;
  walker->standings.length = walker->levels.at[count].standings;
  walker->levels.length = count;
}

/* Add a level to WALKER by moving the cursors of its last one over FRAME.
   Return false, and add none, if no call has that frame.  */

static bool
advance (struct walker *walker, uint32_t frame)
{
  size_t first = walker->levels.at[walker->levels.length - 1].cursors;
  size_t end = walker->cursors.length;
  open_level (walker);
  for (size_t i = first; i < end; i++)
    {
      struct cursor cursor = walker->cursors.at[i];
      uint32_t child
          = mp_map_find (&walker->children, mp_pair (cursor.node, frame));
      if (child != MP_NONE)
        add_cursor (walker, child, cursor.state);
    }
  if (walker->cursors.length > end)
    return true;
  walker->levels.length--;
  return false;
}

/* Record the route of TAIL at SITE.  Its outermost frame lies in the calls at
   the cursors of WALKER's last level.  */

static void
add_route (struct walker *walker, uint32_t site, uint32_t tail)
{
  struct mp_plan *plan = walker->plan;
  struct mp_routes *routes = walker->routes;
  struct mp_route route
      = { tail,
          site,
          { routes->hops.length, 0 },
          0,
          mp_tail_cold_bytes (plan->summary, &plan->summary->tails.at[tail]) };
  for (size_t i = walker->levels.at[walker->levels.length - 1].cursors;
       i < walker->cursors.length; i++)
    {
      struct standing below
          = walker->standings.at[walker->cursors.at[i].state];
      if (below.blocker != MP_NONE)
        plan->outcomes[tail] = (struct mp_outcome){
          plan->program->functions.at[below.blocker].obstacle, below.blocker
        };
      if (below.state == MP_NONE)
        continue;
      if (below.cost > route.cost)
        route.cost = below.cost;
      MP_FOR_EACH_ITEM (call, &walker->calls_passing,
                        walker->cursors.at[i].node)
        {
          MP_PUSH (routes->hops, (struct mp_hop){ call, below.state });
          route.starts.count++;
        }
    }
  /* A route that is blocked on any of its ways is given up whole, so that the
     report of it is true.  */
  if (plan->outcomes[tail].reason)
    routes->hops.length = route.starts.first;
  else
    MP_PUSH (routes->routes, route);
}

/* Follow TAIL of SITE, a pattern with FRAMES, from WALKER's last level.  */

static void
follow_pattern (struct walker *walker, uint32_t site, uint32_t tail,
                const mp_indices *frames)
{
  struct mp_plan *plan = walker->plan;
  const struct mp_summary *summary = plan->summary;
  struct mp_span own = summary->sites.at[site].frames;
  keep_levels (walker, frames->length);
  for (size_t depth = 0; depth < frames->length; depth++)
    {
      uint32_t inner = depth ? frames->at[depth - 1]
                             : summary->frames.at[own.first + own.count - 1];
      if (summary->places.at[inner].in_loop)
        {
          plan->outcomes[tail]
              = (struct mp_outcome){ MP_TAIL_RECURSION, inner };
          return;
        }
    }
  for (size_t depth = walker->levels.length - 1; depth < frames->length;
       depth++)
    {
      if (!advance (walker, frames->at[depth]))
        {
          plan->outcomes[tail] = (struct mp_outcome){
            plan->program->linked ? MP_CALLER_UNKNOWN : MP_CALLER_ELSEWHERE,
            frames->at[depth]
          };
          return;
        }
      if (depth + 1 < frames->length)
        settle_arrivals (walker);
    }
  add_route (walker, site, tail);
  walker->arrivals.length = 0;
  keep_levels (walker, frames->length);
}

/* Follow the patterns of SITE with WALKER.  FRAMES is room to work in.  */

static void
follow_site (struct walker *walker, uint32_t site, mp_indices *frames)
{
  const struct mp_summary *summary = walker->plan->summary;
  keep_levels (walker, 0);
  open_level (walker);
  MP_FOR_EACH_ITEM (call, &walker->calls_of_site, site)
    if (!summary->sites.at[site].detached)
      MP_PUSH (walker->arrivals, (struct arrival){ call, MP_ARRIVED });
  settle_arrivals (walker);

  struct mp_span tails = summary->sites.at[site].tails;
  for (uint32_t i = tails.first; i < tails.first + tails.count; i++)
    {
      const struct mp_tail *tail = &summary->tails.at[i];
      mp_tail_frames (summary, tail, frames);
      keep_levels (walker, tail->shared + 1);
      if (tail->kind == MP_TAIL_PATTERN && frames->length)
        follow_pattern (walker, site, i, frames);
    }
}

void
mp_find_routes (struct mp_routes *routes, struct mp_plan *plan)
{
  struct walker walker = { .plan = plan,
                           .routes = routes,
                           .nodes = plan->program->functions.length + 1 };
  mp_indices frames = { 0 };
  *routes = (struct mp_routes){ 0 };
  for (uint32_t call = 0; call < plan->program->calls.length; call++)
    index_call (&walker, call);
  for (uint32_t site = 0; site < plan->summary->sites.length; site++)
    if (!plan->sites[site].untouched
        && plan->summary->sites.at[site].verdict == MP_MIXED)
      follow_site (&walker, site, &frames);

  MP_RELEASE (frames);
  mp_map_release (&walker.children);
  mp_lists_release (&walker.calls_ending);
  mp_lists_release (&walker.calls_passing);
  mp_lists_release (&walker.calls_of_site);
  MP_RELEASE (walker.levels);
  MP_RELEASE (walker.cursors);
  MP_RELEASE (walker.standings);
  MP_RELEASE (walker.arrivals);
}

void
mp_routes_release (struct mp_routes *routes)
{
  MP_RELEASE (routes->states);
  MP_RELEASE (routes->hops);
  MP_RELEASE (routes->routes);
}
