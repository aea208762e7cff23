/* SPDX-License-Identifier: GPL-3.0-or-later */
/* pass-gates.cc -- hold back the optimizations that would hide a call from the
   profile, or merge calls of different contexts before they are matched.  */
#include "gimple/memprof.h"

bool
is_watched (tree decl)
{
  return (generating () || in_lto_p) && marked_for_profiling (decl)
         && !marked_as_not_allocating (decl);
}

/* Keep the IPA inliner from two kinds of call.  What is inlined into a thunk
   loses its BLOCKs, and a function that a link makes up to run constructors is
   not instrumented.  A body that another of the user's files defines would
   count as foreign code, while the hinted build may call the definition.  */

static void
restrain_inliner ()
{
  cgraph_node *node;
  FOR_EACH_DEFINED_FUNCTION (node)
    for (cgraph_edge *edge = node->callees; edge; edge = edge->next_callee)
      {
        tree callee = edge->callee->function_symbol ()->decl;
        bool users_external = DECL_EXTERNAL (callee)
                              && !DECL_IN_SYSTEM_HEADER (callee)
                              && !DECL_DISREGARD_INLINE_LIMITS (callee);
        if (edge->inline_failed
            && (node->thunk || users_external
                || !marked_for_profiling (node->decl))
            && is_watched (callee))
          {
            edge->call_stmt_cannot_inline_p = true;
            edge->inline_failed = CIF_FUNCTION_NOT_INLINABLE;
          }
      }
}

/* Give each call of FN without a location that of FN, which makes no frame.
   GCC 13 can lose the BLOCK of such a call, to a function's split part, and
   with it the inline stack of all that the part calls.  */

static void
anchor_calls (function *fn)
{
  basic_block block;
  FOR_EACH_BB_FN (block, fn)
    FOR_EACH_STATEMENT (iterator, block)
      {
        gcall *call = dyn_cast<gcall *> (gsi_stmt (iterator));
        if (call && !gimple_has_location (call)
            && gimple_block (call) == DECL_INITIAL (fn->decl)
            && gimple_call_fndecl (call)
            && DECL_ORIGIN (gimple_call_fndecl (call))
                   == DECL_ORIGIN (fn->decl))
          gimple_set_location (call,
                               set_block (DECL_SOURCE_LOCATION (fn->decl),
                                          gimple_block (call)));
      }
}

void
hold_back_passes (void *gate, void *)
{
  if (!cfun)
    {
      if ((generating () || in_lto_p)
          && !strcmp (current_pass->name, "inline"))
        restrain_inliner ();
      return;
    }

  /* Before each pass, since a function may bring its own options.  */
  bool watched = is_watched (current_function_decl);
  if (watched)
    flag_tree_tail_merge = flag_crossjumping = 0;
  if (watched && !strcmp (current_pass->name, "release_ssa"))
    anchor_calls (cfun);

  if (!strcmp (current_pass->name, "tailr") && keeps_tail_recursion (cfun))
    *static_cast<bool *> (gate) = false;
}
