/* SPDX-License-Identifier: GPL-3.0-or-later */
/* pass-gates.cc -- disable the optimizations that would hide a call from the
   profile, or merge the calls of different contexts.  */
#include "gimple/support/passes.h"

#include "gimple/source/function-table.h"
#include "gimple/support/gcc-workarounds.h"
#include "gimple/support/options.h"

/* Keep the IPA inliner from two kinds of call.  What is inlined into a thunk
   loses its BLOCKs, and a function that a link creates to run constructors is
   not instrumented.  A body that another of the user's files defines would
   count as uninstrumented code, while the hinted build may call the
   definition.  */

static void
disable_inlining ()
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
            && needs_frames (callee))
          {
            edge->call_stmt_cannot_inline_p = true;
            edge->inline_failed = CIF_FUNCTION_NOT_INLINABLE;
          }
      }
}

void
protect_frames ()
{
  if (!cfun)
    {
      if ((generating () || in_lto_p)
          && !strcmp (current_pass->name, "inline"))
        disable_inlining ();
      return;
    }

  /* Before each pass, since a function may bring its own options.  */
  bool keeps_frames = needs_frames (current_function_decl);
  if (keeps_frames)
    flag_tree_tail_merge = flag_crossjumping = 0;
  if (keeps_frames && !strcmp (current_pass->name, "release_ssa"))
    locate_split_calls (cfun);
}
