/* SPDX-License-Identifier: GPL-3.0-or-later */
/* context-paths.c -- follow the cold suffixes through the program's calls.
   The inline stacks of all calls form a trie for each callee, innermost frame
   first, and one more for the indirect calls.  A callsite's suffixes are a
   trie too, written in preorder.  Walking both together costs only as much as
   the suffixes are long, however many copies of a call inlining has made.  */
#include "plugin/clone/context-paths.h"

/* A position in the trie of calls, below which STATE continues the path.  */
struct cursor
{
  uint32_t node, state;
};

/* What the walk knows of a state while it is on the current path.  */
struct partial_path
{
  /* Its index among the paths' states, or MP_NONE if it is of no use.  */
  uint32_t state;
  /* A function below it that cannot be cloned, or MP_NONE.  */
  uint32_t blocker;
  uint32_t cost;
};

/* Where each level's cursors and partial paths start.  */
struct level
{
  uint32_t cursors, partial_paths;
};

/* CALL continues a path to the partial path BELOW, or to the allocation.  */
struct incoming_call
{
  uint32_t call, below;
};

struct walker
{
  struct mp_plan *plan;
  struct mp_paths *paths;
  /* The trie.  Node N is the root for function N, and the next one that for
     indirect calls.  */
  struct mp_map children;
  uint32_t nodes;
  struct mp_lists calls_ending, calls_passing, calls_of_callsite;
  /* The innermost frames of the calls that a resolver dispatches.  */
  struct mp_map dispatched;
  /* Level N has the cursors after N frames beyond the callsite's.  */
  MP_VEC (struct level) levels;
  MP_VEC (struct cursor) cursors;
  MP_VEC (struct partial_path) partial_paths;
  MP_VEC (struct incoming_call) incoming_calls;
};

/* Put CALL of WALKER's program into its trie or the list of its callsite.  */

static void
index_call (struct walker *walker, uint32_t call)
{
  const struct mp_program *program = walker->plan->program;
  const struct mp_summary *summary = walker->plan->summary;
  const struct mp_program_call *record = &program->calls.at[call];
  const struct mp_callsite *callsite
      = &summary->callsites.at[record->callsite];
  if (callsite->kind != MP_CALLSITE_CALL)
    mp_lists_add (&walker->calls_of_callsite, record->callsite, call);
  else if (record->dispatched && callsite->frames.count)
    mp_map_intern (&walker->dispatched,
                   summary->frame_indices.at[callsite->frames.first], 0);
  if (callsite->kind != MP_CALLSITE_CALL || record->callee == MP_NONE)
    return;

  uint32_t node = record->callee == MP_INDIRECT ? program->functions.length
                                                : record->callee;
  for (uint32_t i = 0; i < callsite->frames.count; i++)
    {
      node = mp_map_intern (
          &walker->children,
          mp_pair (node,
                   summary->frame_indices.at[callsite->frames.first + i]),
          walker->nodes);
      walker->nodes += node == walker->nodes;
      mp_lists_add (&walker->calls_passing, node, call);
    }
  mp_lists_add (&walker->calls_ending, node, call);
}

/* Order the incoming calls LEFT and RIGHT by call, and so by caller.  */

static int
compare_incoming_calls (const void *left, const void *right)
{
  const struct incoming_call *a = left;
  const struct incoming_call *b = right;
  return a->call != b->call ? MP_COMPARE (a->call, b->call)
                            : MP_COMPARE (a->below, b->below);
}

/* Give WALKER a cursor at NODE for the partial path BELOW, and note the calls
   whose frames end there.  */

static void
add_cursor (struct walker *walker, uint32_t node, uint32_t below)
{
  MP_PUSH (walker->cursors, (struct cursor){ node, below });
  MP_FOR_EACH_ITEM (call, &walker->calls_ending, node)
    MP_PUSH (walker->incoming_calls, (struct incoming_call){ call, below });
}

/* Make a state of WALKER's incoming calls from FIRST up to END, which are all
   in FUNCTION, and look for that function's callers.  */

static void
add_state (struct walker *walker, uint32_t function, size_t first, size_t end)
{
  const struct mp_program *program = walker->plan->program;
  const struct mp_program_function *record = &program->functions.at[function];
  struct mp_paths *paths = walker->paths;
  struct partial_path partial_path
      = { MP_NONE, record->not_versionable ? function : MP_NONE, 0 };
  struct mp_state state = { function, { paths->transitions.length, 0 } };

  for (size_t i = first; i < end && !record->not_versionable; i++)
    {
      struct incoming_call incoming_call = walker->incoming_calls.at[i];
      struct partial_path below
          = incoming_call.below == MP_ACCEPT
                ? (struct partial_path){ MP_ACCEPT, MP_NONE, 0 }
                : walker->partial_paths.at[incoming_call.below];
      if (below.blocker != MP_NONE)
        partial_path.blocker = below.blocker;
      if (incoming_call.below != MP_ACCEPT && below.state == MP_NONE)
        continue;
      if (below.cost > partial_path.cost)
        partial_path.cost = below.cost;
      MP_PUSH (paths->transitions,
               (struct mp_transition){ incoming_call.call, below.state });
      state.transitions.count++;
    }
  if (state.transitions.count)
    {
      partial_path.state = paths->states.length;
      if (__builtin_add_overflow (partial_path.cost, record->size,
                                  &partial_path.cost))
        partial_path.cost = UINT32_MAX;
      MP_PUSH (paths->states, state);
    }

  uint32_t index = walker->partial_paths.length;
  MP_PUSH (walker->partial_paths, partial_path);
  add_cursor (walker, function, index);
  if (record->addressable)
    add_cursor (walker, program->functions.length, index);
}

/* Turn WALKER's incoming calls into states.  Calls without a frame bring
   further ones at once; they nest only as deep as a thunk to a split
   function.  */

static void
add_states_for_incoming_calls (struct walker *walker)
{
  enum
  {
    MOST_FRAMELESS_CALLS = 8
  };
  const struct mp_program_call *calls = walker->plan->program->calls.at;
  size_t first = 0;
  for (int round = 0;
       round <= MOST_FRAMELESS_CALLS && first < walker->incoming_calls.length;
       round++)
    {
      size_t last = walker->incoming_calls.length;
      if (last - first > 1)
        qsort (walker->incoming_calls.at + first, last - first,
               sizeof (struct incoming_call), compare_incoming_calls);
      for (size_t end = first; first < last; first = end)
        {
          uint32_t function
              = calls[walker->incoming_calls.at[first].call].caller;
          while (end < last
                 && calls[walker->incoming_calls.at[end].call].caller
                        == function)
            end++;
          add_state (walker, function, first, end);
        }
    }
  walker->incoming_calls.length = 0;
}

/* Give WALKER a new and empty level.  */

static void
open_level (struct walker *walker)
{
  MP_PUSH (walker->levels, (struct level){ walker->cursors.length,
                                           walker->partial_paths.length });
}

/* Forget the levels of WALKER from COUNT on.  */

static void
keep_levels (struct walker *walker, size_t count)
{
  if (count >= walker->levels.length)
    return;
  walker->cursors.length = walker->levels.at[count].cursors;
  walker->partial_paths.length = walker->levels.at[count].partial_paths;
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

/* Record the path of SUFFIX at CALLSITE.  Its outermost frame lies in the
   calls at the cursors of WALKER's last level.  */

static void
add_path (struct walker *walker, uint32_t callsite, uint32_t suffix)
{
  struct mp_plan *plan = walker->plan;
  struct mp_paths *paths = walker->paths;
  struct mp_path path
      = { suffix,
          callsite,
          { paths->transitions.length, 0 },
          0,
          mp_suffix_cold_bytes (plan->summary,
                                &plan->summary->suffixes.at[suffix]) };
  for (size_t i = walker->levels.at[walker->levels.length - 1].cursors;
       i < walker->cursors.length; i++)
    {
      struct partial_path below
          = walker->partial_paths.at[walker->cursors.at[i].state];
      if (below.blocker != MP_NONE)
        plan->outcomes[suffix] = (struct mp_outcome){
          plan->program->functions.at[below.blocker].not_versionable,
          below.blocker
        };
      if (below.state == MP_NONE)
        continue;
      if (below.cost > path.cost)
        path.cost = below.cost;
      MP_FOR_EACH_ITEM (call, &walker->calls_passing,
                        walker->cursors.at[i].node)
        {
          MP_PUSH (paths->transitions,
                   (struct mp_transition){ call, below.state });
          path.starts.count++;
        }
    }
  /* A path that is blocked in any of its copies is given up whole, so that the
     report of it is true.  */
  if (plan->outcomes[suffix].reason)
    paths->transitions.length = path.starts.first;
  else
    MP_PUSH (paths->paths, path);
}

/* Follow SUFFIX of CALLSITE, a cold suffix with FRAMES, from WALKER's last
   level.  */

static void
follow_cold_suffix (struct walker *walker, uint32_t callsite, uint32_t suffix,
                    const mp_indices *frames)
{
  struct mp_plan *plan = walker->plan;
  const struct mp_summary *summary = plan->summary;
  struct mp_span own = summary->callsites.at[callsite].frames;
  keep_levels (walker, frames->length);
  for (size_t depth = 0; depth < frames->length; depth++)
    {
      uint32_t inner
          = depth ? frames->at[depth - 1]
                  : summary->frame_indices.at[own.first + own.count - 1];
      if (summary->frames.at[inner].in_loop)
        {
          plan->outcomes[suffix]
              = (struct mp_outcome){ MP_TAIL_RECURSION, inner };
          return;
        }
    }
  for (size_t depth = walker->levels.length - 1; depth < frames->length;
       depth++)
    {
      if (!advance (walker, frames->at[depth]))
        {
          plan->outcomes[suffix] = (struct mp_outcome){
            plan->program->linked ? MP_CALLER_UNKNOWN : MP_CALLER_ELSEWHERE,
            frames->at[depth]
          };
          if (mp_map_find (&walker->dispatched, frames->at[depth]) != MP_NONE)
            plan->outcomes[suffix].reason = MP_DISPATCHED_CALL;
          return;
        }
      if (depth + 1 < frames->length)
        add_states_for_incoming_calls (walker);
    }
  add_path (walker, callsite, suffix);
  walker->incoming_calls.length = 0;
  keep_levels (walker, frames->length);
}

/* Follow the cold suffixes of CALLSITE with WALKER.  FRAMES is room to work
   in.  */

static void
follow_callsite (struct walker *walker, uint32_t callsite, mp_indices *frames)
{
  const struct mp_summary *summary = walker->plan->summary;
  keep_levels (walker, 0);
  open_level (walker);
  MP_FOR_EACH_ITEM (call, &walker->calls_of_callsite, callsite)
    if (!summary->callsites.at[callsite].detached)
      MP_PUSH (walker->incoming_calls,
               (struct incoming_call){ call, MP_ACCEPT });
  add_states_for_incoming_calls (walker);

  struct mp_span suffixes = summary->callsites.at[callsite].suffixes;
  for (uint32_t i = suffixes.first; i < suffixes.first + suffixes.count; i++)
    {
      const struct mp_suffix *suffix = &summary->suffixes.at[i];
      mp_suffix_frames (summary, suffix, frames);
      keep_levels (walker, suffix->shared + 1);
      if (suffix->kind == MP_SUFFIX_COLD && frames->length)
        follow_cold_suffix (walker, callsite, i, frames);
    }
}

void
mp_find_paths (struct mp_paths *paths, struct mp_plan *plan)
{
  struct walker walker = { .plan = plan,
                           .paths = paths,
                           .nodes = plan->program->functions.length + 1 };
  mp_indices frames = { 0 };
  *paths = (struct mp_paths){ 0 };
  for (uint32_t call = 0; call < plan->program->calls.length; call++)
    index_call (&walker, call);
  for (uint32_t callsite = 0; callsite < plan->summary->callsites.length;
       callsite++)
    if (!plan->callsites[callsite].untouched
        && plan->summary->callsites.at[callsite].decision == MP_MIXED)
      follow_callsite (&walker, callsite, &frames);

  MP_RELEASE (frames);
  mp_map_release (&walker.children);
  mp_map_release (&walker.dispatched);
  mp_lists_release (&walker.calls_ending);
  mp_lists_release (&walker.calls_passing);
  mp_lists_release (&walker.calls_of_callsite);
  MP_RELEASE (walker.levels);
  MP_RELEASE (walker.cursors);
  MP_RELEASE (walker.partial_paths);
  MP_RELEASE (walker.incoming_calls);
}

void
mp_paths_release (struct mp_paths *paths)
{
  MP_RELEASE (paths->states);
  MP_RELEASE (paths->transitions);
  MP_RELEASE (paths->paths);
}
