/* SPDX-License-Identifier: GPL-3.0-or-later */
/* ipa-promote.cc -- send virtual and function-pointer calls to clones.

   A promoted call compares its pointer with the original and then calls the
   clone, as a speculative edge.  The inliner drops a speculation that it does
   not inline, so the work has two stages, both at WPA:

   1. The cloning pass calls promote_later.  That notes the original and the
   clone in the edge's record, keeps GCC from making the call a direct one to
   the original, and sets force_output on both functions so that they stay.

   2. The pass here runs after the inliner.  It makes the speculative edges,
   empties the records and clears force_output again.  */
#include "gimple/clone/ipa-promote.h"

#include "gimple/support/gcc-workarounds.h"
#include "gimple/support/passes.h"
#include "gimple/support/tree-utils.h"

/* The functions that are kept alive for promotions alone.  */
static vec<cgraph_node *> forced_nodes;

/* Keep NODE, with its signature, until the promotions are made.  */

static void
force_output (cgraph_node *node)
{
  if (!node->force_output)
    forced_nodes.safe_push (node);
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
  /* Drop GCC's own speculation on this target, which the inliner might act
     on.  */
  for (cgraph_edge *speculation
       = edge->speculative ? edge->first_speculative_call_target () : NULL;
       speculation;)
    {
      cgraph_edge *next = speculation->next_speculative_call_target ();
      if (speculation->callee->function_symbol () == target.original)
        cgraph_edge::resolve_speculation (speculation, NULL);
      speculation = next;
    }
  hide_call_target (edge);
  /* In a clone for constant arguments the call could fold into a direct one,
     which GCC mishandles unless its first speculative target was right.  */
  edge->caller->versionable = edge->caller->can_change_signature = false;

  /* A virtual table may hold a thunk instead.  Its copy is made now, while it
     still is one, and only an edge can ask for that.  */
  auto_vec<cgraph_node *> entries;
  target.original->call_for_symbol_thunks_and_aliases (add_entry, &entries,
                                                       true);
  for (cgraph_node *entry : entries)
    {
      cgraph_edge *trial = add_speculative_target (edge, entry);
      redirect_to_clone (trial, target.clone);
      record_of (edge)->promotions.safe_push ({ entry, trial->callee });
      force_output (entry);
      force_output (trial->callee);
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
          add_speculative_target (edge, target.original)
              ->redirect_callee (target.clone);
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
    return !forced_nodes.is_empty ();
  }

  unsigned
  execute (function *) override
  {
    cgraph_node *node;
    FOR_EACH_DEFINED_FUNCTION (node)
      promote_calls (node);
    while (!forced_nodes.is_empty ())
      forced_nodes.pop ()->force_output = false;
    return TODO_remove_functions;
  }
};

}

opt_pass *
make_promote_pass ()
{
  return new promote_pass;
}
