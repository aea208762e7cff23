/* SPDX-License-Identifier: GPL-3.0-or-later */
/* automaton.c -- turn paths into clones of functions.
   A clone is a set of states.  It is kept as a few states of its own and a
   failure link to the clone that has the rest, so
   the cost follows the total length of the cold suffixes.  No cold suffix is a
   suffix of another, so different sets behave differently: merging equal sets,
   by the sum of their states' hashes, leaves nothing for partition refinement
   to do.  */
#include "plugin/clone/context-paths.h"
#include <assert.h>

/* What a clone needs only until its redirections are known.  */
struct work_item
{
  /* The sum of the hashes of all its states, and those that are its own.  */
  uint64_t hash;
  struct mp_span states;
};

struct builder
{
  struct mp_clones *cloning;
  const struct mp_program *program;
  const struct mp_paths *paths;
  MP_VEC (struct work_item) work_items;
  mp_indices states;
  struct mp_map known;
  /* The redirections of one clone, each still with a state for its clone.  */
  MP_VEC (struct mp_redirection) pending;
};

/* Return the clone that has the states of FAILURE_LINK and those that
   BUILDER's COUNT PENDING transitions enter, adding it if it is new.  */

static uint32_t
intern_clone (struct builder *builder, uint32_t failure_link,
              const struct mp_redirection *pending, size_t count)
{
  struct mp_clones *cloning = builder->cloning;
  uint32_t function = pending->target;
  assert (cloning->clones.at[failure_link].function == function);
  struct work_item work_item = { builder->work_items.at[failure_link].hash,
                                 { builder->states.length, count } };
  for (size_t i = 0; i < count; i++)
    work_item.hash += mp_mix (0, pending[i].clone);

  uint32_t fresh = cloning->clones.length;
  for (uint64_t key = work_item.hash;; key++)
    {
      uint32_t clone = mp_map_intern (&builder->known, key, fresh);
      if (clone == fresh)
        break;
      if (cloning->clones.at[clone].function == function)
        return clone;
    }
  for (size_t i = 0; i < count; i++)
    MP_PUSH (builder->states, pending[i].clone);
  MP_PUSH (builder->work_items, work_item);
  MP_PUSH (cloning->clones,
           (struct mp_clone){ function, failure_link, { 0, 0 } });
  cloning->growth += builder->program->functions.at[function].size;
  return fresh;
}

/* Add the COUNT TRANSITIONS to BUILDER's pending transitions.  */

static void
add_pending (struct builder *builder, const struct mp_transition *transitions,
             size_t count)
{
  for (size_t i = 0; i < count; i++)
    {
      uint32_t state = transitions[i].state;
      uint32_t target = state == MP_ACCEPT
                            ? MP_NONE
                            : builder->paths->states.at[state].function;
      MP_PUSH (builder->pending,
               (struct mp_redirection){ transitions[i].call, target, state });
    }
}

/* Make BUILDER's pending transitions the redirections of CLONE.  Return how
   many there were.  */

static size_t
take_pending (struct builder *builder, uint32_t clone)
{
  struct mp_clones *cloning = builder->cloning;
  size_t count = builder->pending.length;
  if (count > 1)
    MP_SORT (builder->pending, mp_compare_redirections);
  struct mp_span redirections = { cloning->redirections.length, 0 };
  for (size_t first = 0, end = 0; first < count;
       first = end, redirections.count++)
    {
      const struct mp_redirection *next = &builder->pending.at[first];
      while (end < count
             && !mp_compare_redirections (next, &builder->pending.at[end]))
        end++;
      struct mp_redirection redirection
          = { next->call, next->target, MP_NONE };
      if (next->target != MP_NONE)
        {
          const struct mp_redirection *inherited = mp_find_redirection (
              cloning, cloning->clones.at[clone].failure_link, next->call,
              next->target);
          redirection.clone = intern_clone (
              builder, inherited ? inherited->clone : next->target, next,
              end - first);
        }
      MP_PUSH (cloning->redirections, redirection);
    }
  cloning->clones.at[clone].redirections = redirections;
  builder->pending.length = 0;
  return count;
}

bool
mp_build_clones (struct mp_clones *cloning, const struct mp_program *program,
                 const struct mp_paths *paths, const mp_transitions *starts,
                 uint64_t limit, uint64_t *work)
{
  struct builder builder
      = { .cloning = cloning, .program = program, .paths = paths };
  struct mp_lists starts_in = { 0 };
  cloning->clones.length = cloning->redirections.length = cloning->growth = 0;
  for (uint32_t function = 0; function < program->functions.length; function++)
    {
      MP_PUSH (cloning->clones,
               (struct mp_clone){ function, MP_NONE, { 0, 0 } });
      MP_PUSH (builder.work_items, (struct work_item){ 0 });
    }
  for (size_t i = 0; i < starts->length; i++)
    mp_lists_add (&starts_in, program->calls.at[starts->at[i].call].caller, i);
  *work += starts->length;

  /* The target of a failure link is the older clone, so its redirections are
     there first.  */
  for (uint32_t clone = 0;
       clone < cloning->clones.length && cloning->growth <= limit; clone++)
    {
      struct mp_span states = builder.work_items.at[clone].states;
      MP_FOR_EACH_ITEM (start, &starts_in, clone)
        add_pending (&builder, &starts->at[start], 1);
      for (uint32_t i = 0; i < states.count; i++)
        {
          struct mp_span transitions
              = paths->states.at[builder.states.at[states.first + i]]
                    .transitions;
          add_pending (&builder, paths->transitions.at + transitions.first,
                       transitions.count);
        }
      *work += take_pending (&builder, clone) + 1;
    }

  mp_lists_release (&starts_in);
  MP_RELEASE (builder.work_items);
  MP_RELEASE (builder.states);
  MP_RELEASE (builder.pending);
  mp_map_release (&builder.known);
  return cloning->growth <= limit;
}
