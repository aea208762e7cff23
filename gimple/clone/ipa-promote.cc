/* SPDX-License-Identifier: GPL-3.0-or-later */
/* ipa-promote.cc -- send virtual and function-pointer calls to clones.

   A promoted call compares its pointer with the original and then calls the
   clone, as a speculative edge.  The inliner drops a speculation that it does
   not inline, so these are made in a pass after it.  Until then the call must
   not become a direct one to the original, and both functions must stay.  */
#include "gimple/memprof.h"

/* The functions that are kept alive for promotions alone.  */
static vec<cgraph_node *> pinned;

/* Keep NODE, with its signature, until the promotions are made.  */

static void
pin (cgraph_node *node)
{
  if (!node->force_output)
    pinned.safe_push (node);
  node->force_output = true;
  node->local = false;
}

/* Add NODE to the vector of ENTRIES if a pointer can hold it.  An alias has
   the address of its target.  */

static bool
add_entry (cgraph_node *node, void *entries)
{
  if (!node->alias
      && (!node->thunk || DECL_VIRTUAL_P (node->decl) || node->address_taken))
    static_cast<vec<cgraph_node *> *> (entries)->safe_push (node);
  return false;
}

/* Move EDGE to just after PREVIOUS among their caller's direct calls.  */

static void
move_after (cgraph_edge *edge, cgraph_edge *previous)
{
  edge->prev_callee->next_callee = edge->next_callee;
  if (edge->next_callee)
    edge->next_callee->prev_callee = edge->prev_callee;
  edge->prev_callee = previous;
  edge->next_callee = previous->next_callee;
  if (edge->next_callee)
    edge->next_callee->prev_callee = edge;
  previous->next_callee = edge;
}

/* Return a new guess that the indirect EDGE goes to ENTRY.  */

static cgraph_edge *
speculate (cgraph_edge *edge, cgraph_node *entry)
{
  auto_vec<cgraph_edge *> others;
  unsigned id = 0;
  for (cgraph_edge *guess
       = edge->speculative ? edge->first_speculative_call_target () : NULL;
       guess; guess = guess->next_speculative_call_target ())
    {
      others.safe_push (guess);
      id = MAX (id, guess->speculative_id + 1U);
    }
  cgraph_edge *guess
      = edge->make_speculative (entry, edge->count.apply_scale (1, 2), id);
  /* It comes first in the list, and the guesses of a call must be
     adjacent.  */
  while (!others.is_empty ())
    move_after (others.pop (), guess);
  return guess;
}

/* Bring the size of the function that holds EDGE up to date.  */

static void
update_size (cgraph_edge *edge)
{
  cgraph_node *root
      = edge->caller->inlined_to ? edge->caller->inlined_to : edge->caller;
  if (ipa_fn_summaries && ipa_fn_summaries->get (root))
    ipa_update_overall_fn_summary (root);
}

void
promote_later (cgraph_edge *edge, promotion target)
{
  /* Drop GCC's own guess at this target, which the inliner might act on.  */
  for (cgraph_edge *guess
       = edge->speculative ? edge->first_speculative_call_target () : NULL;
       guess;)
    {
      cgraph_edge *next = guess->next_speculative_call_target ();
      if (guess->callee->function_symbol () == target.original)
        cgraph_edge::resolve_speculation (guess, NULL);
      guess = next;
    }
  hide_call_target (edge);
  /* In a clone for constant arguments the call could fold into a direct one,
     which GCC mishandles unless its first guess was right.  */
  edge->caller->versionable = edge->caller->can_change_signature = false;

  /* A virtual table may hold a thunk instead.  Its copy is made now, while it
     still is one, and only an edge can ask for that.  */
  auto_vec<cgraph_node *> entries;
  target.original->call_for_symbol_thunks_and_aliases (add_entry, &entries,
                                                       true);
  for (cgraph_node *entry : entries)
    {
      cgraph_edge *trial = speculate (edge, entry);
      redirect_to_clone (trial, target.clone);
      record_of (edge)->promotions.safe_push ({ entry, trial->callee });
      pin (entry);
      pin (trial->callee);
      cgraph_edge::resolve_speculation (trial, NULL);
    }
  update_size (edge);
}

/* Make the promotions that the calls of NODE are waiting for.  */

static void
promote_calls (cgraph_node *node)
{
  for (cgraph_edge *edge = node->indirect_calls; edge;
       edge = edge->next_callee)
    {
      edge_record *record = record_of (edge);
      if (!record || record->promotions.is_empty ())
        continue;
      while (!record->promotions.is_empty ())
        {
          promotion target = record->promotions.pop ();
          speculate (edge, target.original)->redirect_callee (target.clone);
        }
      update_size (edge);
    }
}

namespace
{

struct promote_pass : ipa_opt_pass_d
{
  promote_pass ()
      : ipa_opt_pass_d (describe_pass (IPA_PASS, "memprof-promote"), g, NULL,
                        NULL, NULL, NULL, NULL, NULL, 0, NULL, NULL)
  {
  }

  bool
  gate (function *) override
  {
    return !pinned.is_empty ();
  }

  unsigned
  execute (function *) override
  {
    cgraph_node *node;
    FOR_EACH_DEFINED_FUNCTION (node)
      promote_calls (node);
    while (!pinned.is_empty ())
      pinned.pop ()->force_output = false;
    return TODO_remove_functions;
  }
};

}

opt_pass *
make_promote_pass ()
{
  return new promote_pass;
}
