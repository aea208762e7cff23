/* SPDX-License-Identifier: GPL-3.0-or-later */
/* automaton.c -- turn routes into versions of functions.
   A version is a set of states.  It is kept as a few states of its own and a
   base version for the rest, which is Aho-Corasick's failure link, so the cost
   follows the total length of the patterns.  No pattern is a tail of another,
   so different sets behave differently: merging equal sets, by the sum of
   their states' hashes, leaves nothing for partition refinement to do.  */
#include "plugin/clone/context-paths.h"

/* What a version needs only until its steps are known.  */
struct draft
{
  uint64_t hash;
  struct mp_span states;
};

struct builder
{
  struct mp_versions *cloning;
  const struct mp_program *program;
  const struct mp_routes *routes;
  MP_VEC (struct draft) drafts;
  mp_indices states;
  struct mp_map known;
  /* The steps of one version, each still with a state for its version.  */
  MP_VEC (struct mp_step) moves;
};

/* Order the steps LEFT and RIGHT by call and target.  */

static int
compare_steps (const void *left, const void *right)
{
  const struct mp_step *a = left;
  const struct mp_step *b = right;
  return MP_COMPARE (mp_pair (a->call, a->target),
                     mp_pair (b->call, b->target));
}

const struct mp_step *
mp_find_step (const struct mp_versions *cloning, uint32_t version,
              uint32_t call, uint32_t target)
{
  const struct mp_step key = { call, target, 0 };
  for (; version != MP_NONE; version = cloning->versions.at[version].base)
    {
      struct mp_span steps = cloning->versions.at[version].steps;
      const struct mp_step *step
          = steps.count ? bsearch (&key, cloning->steps.at + steps.first,
                                   steps.count, sizeof key, compare_steps)
                        : NULL;
      if (step)
        return step;
    }
  return NULL;
}

/* Return the version that has the states of BASE and those that BUILDER's
   COUNT MOVES enter, adding it if it is new.  */

static uint32_t
intern_version (struct builder *builder, uint32_t base,
                const struct mp_step *moves, size_t count)
{
  struct mp_versions *cloning = builder->cloning;
  uint32_t function = moves->target;
  struct draft draft
      = { builder->drafts.at[base].hash, { builder->states.length, count } };
  for (size_t i = 0; i < count; i++)
    draft.hash += mp_mix (0, moves[i].version);

  uint32_t fresh = cloning->versions.length;
  for (uint64_t key = draft.hash;; key++)
    {
      uint32_t version = mp_map_intern (&builder->known, key, fresh);
      if (version == fresh)
        break;
      if (cloning->versions.at[version].function == function)
        return version;
    }
  for (size_t i = 0; i < count; i++)
    MP_PUSH (builder->states, moves[i].version);
  MP_PUSH (builder->drafts, draft);
  MP_PUSH (cloning->versions, (struct mp_version){ function, base, { 0, 0 } });
  cloning->growth += builder->program->functions.at[function].size;
  return fresh;
}

/* Add the COUNT HOPS to BUILDER's moves.  */

static void
add_moves (struct builder *builder, const struct mp_hop *hops, size_t count)
{
  for (size_t i = 0; i < count; i++)
    {
      uint32_t state = hops[i].state;
      uint32_t target = state == MP_ARRIVED
                            ? MP_NONE
                            : builder->routes->states.at[state].function;
      MP_PUSH (builder->moves,
               (struct mp_step){ hops[i].call, target, state });
    }
}

/* Make BUILDER's moves the steps of VERSION.  Return how many there were.  */

static size_t
take_moves (struct builder *builder, uint32_t version)
{
  struct mp_versions *cloning = builder->cloning;
  size_t count = builder->moves.length;
  if (count > 1)
    MP_SORT (builder->moves, compare_steps);
  struct mp_span steps = { cloning->steps.length, 0 };
  for (size_t first = 0, end = 0; first < count; first = end, steps.count++)
    {
      const struct mp_step *move = &builder->moves.at[first];
      while (end < count && !compare_steps (move, &builder->moves.at[end]))
        end++;
      struct mp_step step = { move->call, move->target, MP_NONE };
      if (move->target != MP_NONE)
        {
          const struct mp_step *inherited
              = mp_find_step (cloning, cloning->versions.at[version].base,
                              move->call, move->target);
          step.version = intern_version (
              builder, inherited ? inherited->version : move->target, move,
              end - first);
        }
      MP_PUSH (cloning->steps, step);
    }
  cloning->versions.at[version].steps = steps;
  builder->moves.length = 0;
  return count;
}

bool
mp_build_versions (struct mp_versions *cloning,
                   const struct mp_program *program,
                   const struct mp_routes *routes, const mp_hops *starts,
                   uint64_t limit, uint64_t *work)
{
  struct builder builder
      = { .cloning = cloning, .program = program, .routes = routes };
  struct mp_lists starts_in = { 0 };
  cloning->versions.length = cloning->steps.length = cloning->growth = 0;
  for (uint32_t function = 0; function < program->functions.length; function++)
    {
      MP_PUSH (cloning->versions,
               (struct mp_version){ function, MP_NONE, { 0, 0 } });
      MP_PUSH (builder.drafts, (struct draft){ 0 });
    }
  for (size_t i = 0; i < starts->length; i++)
    mp_lists_add (&starts_in, program->calls.at[starts->at[i].call].caller, i);
  *work += starts->length;

  /* A base is older than the versions on it, so its steps are there first.  */
  for (uint32_t version = 0;
       version < cloning->versions.length && cloning->growth <= limit;
       version++)
    {
      struct mp_span states = builder.drafts.at[version].states;
      MP_FOR_EACH_ITEM (start, &starts_in, version)
        add_moves (&builder, &starts->at[start], 1);
      for (uint32_t i = 0; i < states.count; i++)
        {
          struct mp_span hops
              = routes->states.at[builder.states.at[states.first + i]].hops;
          add_moves (&builder, routes->hops.at + hops.first, hops.count);
        }
      *work += take_moves (&builder, version) + 1;
    }

  mp_lists_release (&starts_in);
  MP_RELEASE (builder.drafts);
  MP_RELEASE (builder.states);
  MP_RELEASE (builder.moves);
  mp_map_release (&builder.known);
  return cloning->growth <= limit;
}
