/* SPDX-License-Identifier: GPL-3.0-or-later */
/* remove-wrappers.cc -- remove the marks and hint regions that the plan has no
   use for.  This comes before the optimizers, so they pay nothing for them. */
#include "gimple/rewrite/rewrite.h"

#include "gimple/clone/hinted-decls.h"
#include "gimple/support/tree-utils.h"

/* Return whether CALL is one of those in match/wrap-calls.cc, and does
   nothing.  */

static bool
does_nothing (gcall *call)
{
  tree callee = gimple_call_fndecl (call);
  if (!callee || !DECL_ARTIFICIAL (callee) || !DECL_EXTERNAL (callee)
      || gimple_call_num_args (call) != 1)
    return false;
  mp_placement placement;
  if (!strcmp (assembler_name (callee), MP_ENTER_REGION))
    return !get_placement (call, &placement);
  return integer_zerop (gimple_call_arg (call, 0))
         && mp_is_thread_state_function (assembler_name (callee))
         && !calls_runtime (call, MP_INHERIT_CONTEXT);
}

void
remove_call (gcall *call)
{
  tree result = gimple_call_lhs (call);
  tree zero = build_zero_cst (uint64_type_node);
  gimple_stmt_iterator iterator = gsi_for_stmt (call);
  unlink_stmt_vdef (call);
  if (result && SSA_NAME_OCCURS_IN_ABNORMAL_PHI (result))
    {
      gsi_replace (&iterator, gimple_build_assign (result, zero), true);
      return;
    }
  if (result)
    replace_uses_by (result, zero);
  gsi_remove (&iterator, true);
  release_defs (call);
}

/* Remove the calls in FN that do nothing, and return whether there were
   any.  */

static bool
remove_calls (function *fn)
{
  auto_vec<gcall *> calls;
  basic_block block;
  FOR_EACH_BB_FN (block, fn)
    FOR_EACH_STATEMENT (iterator, block)
      if (gcall *call = dyn_cast<gcall *> (gsi_stmt (iterator)))
        {
          if (tree argument = get_argument (call))
            gimple_call_set_arg (call, 0, argument);
          if (does_nothing (call))
            calls.safe_push (call);
        }
  for (gcall *call : calls)
    remove_call (call);
  return !calls.is_empty ();
}

bool
remove_unused_wrappers (function *fn)
{
  /* Removing the first call of a pair makes the second do nothing.  */
  if (!remove_calls (fn))
    return false;
  remove_calls (fn);
  return true;
}
