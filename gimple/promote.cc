/* promote.cc -- send virtual and function-pointer calls to clones.

   A promoted call compares its pointer with the original and then calls the
   clone, as a speculative edge.  The inliner drops a speculation that it does
   not inline, so these are made in a pass after it.  Until then the call must
   not become a direct one to the original, and both functions must stay.  */
#include "gimple/memprof.h"

/* The functions that are kept alive for promotions alone.  */
static vec<cgraph_node *> pinned;

/* Keep NODE, a function, alias or thunk, until the promotions are made.  */

static bool
pin (cgraph_node *node, void *)
{
  if (!node->force_output)
    pinned.safe_push (node);
  node->force_output = true;
  node->local = false;
  return false;
}

/* Add NODE to the vector of ENTRIES if a pointer can hold it.  An alias has
   the address of its target.  */

static bool
add_entry (cgraph_node *node, void *entries)
{
  if (!node->alias && !node->inlined_to
      && (!node->thunk || DECL_VIRTUAL_P (node->decl) || node->address_taken))
    static_cast<vec<cgraph_node *> *> (entries)->safe_push (node);
  return false;
}

/* Set *ENTRIES to the function NODE and the thunks that lead to it.  */

static void
find_entries (cgraph_node *node, vec<cgraph_node *> *entries)
{
  node->call_for_symbol_thunks_and_aliases (add_entry, entries, false);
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
  if (ipa_fn_summaries && ipa_fn_summaries->get (edge->caller))
    ipa_update_overall_fn_summary (edge->caller);

  hide_call_target (edge);
  auto_vec<cgraph_node *> entries;
  find_entries (target.original, &entries);
  for (cgraph_node *entry : entries)
    pin (entry, NULL);
  pin (target.clone, NULL);
  record_of (edge)->promotions.safe_push (target);
}

/* Make the indirect EDGE go to CLONE when its pointer is ENTRY.  */

static void
speculate (cgraph_edge *edge, cgraph_node *entry, cgraph_node *clone)
{
  unsigned id = 0;
  if (edge->speculative)
    for (cgraph_edge *guess = edge->first_speculative_call_target (); guess;
         guess = guess->next_speculative_call_target ())
      id = MAX (id, guess->speculative_id + 1U);
  cgraph_edge *direct
      = edge->make_speculative (entry, edge->count.apply_scale (1, 2), id);
  direct->redirect_callee_duplicating_thunks (clone);
  clone->expand_all_artificial_thunks ();
}

/* Make the promotions that the calls of NODE are waiting for.  */

static void
promote_calls (cgraph_node *node)
{
  bool changed = false;
  for (cgraph_edge *edge = node->indirect_calls; edge;
       edge = edge->next_callee)
    if (edge_record *record = record_of (edge))
      while (!record->promotions.is_empty ())
        {
          promotion target = record->promotions.pop ();
          auto_vec<cgraph_node *> entries;
          find_entries (target.original, &entries);
          for (cgraph_node *entry : entries)
            speculate (edge, entry, target.clone);
          changed = true;
        }
  cgraph_node *root = node->inlined_to ? node->inlined_to : node;
  if (changed && ipa_fn_summaries && ipa_fn_summaries->get (root))
    ipa_update_overall_fn_summary (root);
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
