/* SPDX-License-Identifier: GPL-3.0-or-later */
/* nonlocal-exits.cc -- restore a function's marks where control comes back
   from elsewhere.

   A marked call is not always followed by the code that clears its marks.  An
   exception may pass through a C frame, which has no cleanups; a longjmp skips
   frames; and a fiber switch leaves them for a while.  So a function that
   catches an exception or calls setjmp saves the marks on entry, and restores
   them when control lands in it.  A fiber switch has both right around it.  */
#include "gimple/match/match.h"

#include "gimple/match/wrap-calls.h"
#include "gimple/support/tree-utils.h"
#include "profile/format/abi.h"

/* Return the assembler name of the function that STATEMENT calls, or "".  */

static const char *
callee_name (gimple *statement)
{
  tree callee = is_gimple_call (statement) ? gimple_call_fndecl (statement)
                                           : NULL_TREE;
  return callee && TREE_PUBLIC (callee) ? assembler_name (callee) : "";
}

/* Return whether the handler that starts in FIRST can end without throwing.
   The library's containers have many that only clean up and rethrow.  */

static bool
handler_completes (basic_block first)
{
  auto_bitmap seen;
  auto_vec<basic_block> pending;
  pending.safe_push (first);
  while (!pending.is_empty ())
    {
      basic_block block = pending.pop ();
      if (block->index == EXIT_BLOCK || !bitmap_set_bit (seen, block->index))
        continue;
      FOR_EACH_STATEMENT (iterator, block)
        if (!strcmp (callee_name (gsi_stmt (iterator)), "__cxa_end_catch"))
          return true;
      edge successor;
      edge_iterator successors;
      FOR_EACH_EDGE (successor, successors, block->succs)
        if (!(successor->flags & EDGE_COMPLEX))
          pending.safe_push (successor->dest);
    }
  return false;
}

void
find_nonlocal_returns (function *fn, vec<gcall *> *calls)
{
  cgraph_node *node = cgraph_node::get (fn->decl);
  for (cgraph_edge *edge = node->callees; edge; edge = edge->next_callee)
    {
      gcall *call = edge->call_stmt;
      const char *name = callee_name (call);
      if ((gimple_call_flags (call) & ECF_RETURNS_TWICE)
          || (mp_is_fiber_switch (name) && !gimple_call_must_tail_p (call))
          || (!strcmp (name, "__cxa_begin_catch")
              && handler_completes (gimple_bb (call))))
        calls->safe_push (call);
    }
}

/* Return a call that saves the marks for PURPOSE, and add it to SAVES.  */

/* Return a call that saves the marks for PURPOSE.  */

static gcall *
build_save (mp_save_purpose purpose)
{
  return build_enter (MP_SAVE_MARKS, build_int_cst (uint64_type_node, purpose),
                      DECL_SOURCE_LOCATION (current_function_decl));
}

void
restore_marks_after (const vec<gcall *> &calls)
{
  gcall *on_entry = NULL;
  for (gcall *call : calls)
    {
      gimple_stmt_iterator iterator = gsi_for_stmt (call);
      gcall *save = on_entry;
      if (!(gimple_call_flags (call) & ECF_RETURNS_TWICE)
          && mp_is_fiber_switch (callee_name (call)))
        {
          save = build_save (MP_SAVE_FOR_SWITCH);
          gsi_insert_before (&iterator, save, GSI_SAME_STMT);
        }
      else if (!on_entry)
        {
          save = on_entry = build_save (MP_SAVE_FOR_RETURN);
          gsi_insert_on_edge (single_succ_edge (ENTRY_BLOCK_PTR_FOR_FN (cfun)),
                              save);
        }
      insert_after_call (&iterator, build_leave (MP_RESTORE_MARKS, save,
                                                 gimple_location (call)));
    }
  gsi_commit_edge_inserts ();
}
