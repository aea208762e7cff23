/* SPDX-License-Identifier: GPL-3.0-or-later */
/* tail-recursion.cc -- keep the frames of tail recursion where that is safe.

   GCC's tailr and tailc passes turn a function's tail calls of itself into a
   loop, which has no frames: the contexts at all depths become one.  A call
   that can just as well be a jump is kept from them, since tail-calls.cc
   bounds the stack that it takes.  Any other is left to them, as the program
   may need the loop to fit its stack.  So is every call before GCC's own
   profile is counted or read, since that describes the graph with the loop.

   If a hinted build loses a call that the profile has, the frame map is told,
   and no context is followed from that function to its callers.  */
#include "gimple/support/passes.h"

#include "gimple/correlate/profile.h"
#include "gimple/source/function-table.h"
#include "gimple/source/inline-stack.h"
#include "gimple/support/remarks.h"
#include "gimple/support/tail-calls.h"
#include "gimple/support/tree-utils.h"
#include "plugin/match/context-query.h"

/* How many calls that matter the function had before the current tailr.  */
static unsigned calls_before;

/* Set *CALLS to those in FN of FN itself.  */

static void
find_self_calls (function *fn, vec<gcall *> *calls)
{
  basic_block block;
  FOR_EACH_BB_FN (block, fn)
    FOR_EACH_STATEMENT (iterator, block)
      {
        gcall *call = dyn_cast<gcall *> (gsi_stmt (iterator));
        tree callee = call ? gimple_call_fndecl (call) : NULL_TREE;
        if (callee && !fndecl_built_in_p (callee)
            && recursive_call_p (fn->decl, callee))
          calls->safe_push (call);
      }
}

/* Return whether a value of TYPE travels in one register.  */

static bool
fits_register (tree type)
{
  return (INTEGRAL_TYPE_P (type) || POINTER_TYPE_P (type)
          || SCALAR_FLOAT_TYPE_P (type))
         && TYPE_PRECISION (type) <= BITS_PER_WORD;
}

/* Return whether any target can make a tail call of FN from FN as a jump.  */

static bool
can_jump_to_itself (function *fn)
{
  const int argument_registers = 6;
  tree result = TREE_TYPE (TREE_TYPE (fn->decl));
  for (tree parameter = DECL_ARGUMENTS (fn->decl); parameter;
       parameter = DECL_CHAIN (parameter))
    if (TREE_ADDRESSABLE (parameter) || !fits_register (TREE_TYPE (parameter)))
      return false;
  return list_length (DECL_ARGUMENTS (fn->decl)) <= argument_registers
         && (VOID_TYPE_P (result) || fits_register (result))
         && !fn->calls_alloca && !fn->calls_setjmp
         && !DECL_STATIC_CHAIN (fn->decl);
}

/* Return whether one of the CALLS in FN of FN itself may take constant stack
   as a loop, and not as a jump.  */

static bool
may_need_loop (function *fn, const vec<gcall *> &calls)
{
  for (gcall *call : calls)
    {
      tail_position position = find_tail_position (fn, gsi_for_stmt (call));
      if (position == BEFORE_ARITHMETIC
          || (position == IN_TAIL && !can_jump_to_itself (fn)))
        return true;
    }
  return false;
}

/* Return how many of the CALLS in FN should keep their frames: all while
   profiling, and else those that the profile has, until they are matched.  */

static unsigned
count_needed_frames (function *fn, const vec<gcall *> &calls)
{
  if (needs_frames (fn->decl))
    return calls.length ();
  unsigned count = 0;
  mp_inline_stack stack = {};
  for (gcall *call : calls)
    {
      read_inline_stack (fn->decl, gimple_location (call), &stack);
      count += mp_is_profiled_call (&frame_map, &stack);
    }
  MP_RELEASE (stack.frames);
  return count;
}

bool
keeps_tail_recursion (function *fn)
{
  calls_before = 0;
  if (!needs_frames (fn->decl) && !frame_map.profile)
    return false;
  auto_vec<gcall *> calls;
  find_self_calls (fn, &calls);
  calls_before = count_needed_frames (fn, calls);
  bool before_gcc_profile = symtab->state < EXPANSION
                            && (profile_arc_flag || flag_test_coverage
                                || flag_branch_probabilities);
  return calls_before && !before_gcc_profile && !may_need_loop (fn, calls);
}

namespace
{

/* Runs after each tailr, and notes the frames that it has removed.  */
struct after_tailr_pass : gimple_opt_pass
{
  after_tailr_pass ()
      : gimple_opt_pass (describe_pass (GIMPLE_PASS, "memprof-tailr"), g)
  {
  }

  opt_pass *
  clone () override
  {
    return new after_tailr_pass;
  }

  bool
  gate (function *) override
  {
    return calls_before && flag_optimize_sibling_calls;
  }

  unsigned execute (function *) override;
};

unsigned
after_tailr_pass::execute (function *fn)
{
  auto_vec<gcall *> calls;
  find_self_calls (fn, &calls);
  if (count_needed_frames (fn, calls) >= calls_before)
    return 0;
  if (frame_map.profile)
    describe_function (fn->decl)->recursion_eliminated = true;
  if (needs_frames (fn->decl))
    mp_remark_loop (remark_sink (),
                    describe_location (DECL_SOURCE_LOCATION (fn->decl)),
                    assembler_name (fn->decl));
  return 0;
}

/* Runs before tailc, which must mark a profiling build's tail calls, and makes
   those that it would turn into a loop go through a pointer.  */
struct before_tailc_pass : gimple_opt_pass
{
  before_tailc_pass ()
      : gimple_opt_pass (describe_pass (GIMPLE_PASS, "*memprof-tailc"), g)
  {
  }

  bool
  gate (function *fn) override
  {
    return flag_optimize_sibling_calls && needs_frames (fn->decl);
  }

  unsigned execute (function *) override;
};

unsigned
before_tailc_pass::execute (function *fn)
{
  auto_vec<gcall *> calls;
  find_self_calls (fn, &calls);
  if (may_need_loop (fn, calls))
    return 0;
  for (gcall *call : calls)
    if (find_tail_position (fn, gsi_for_stmt (call)) == IN_TAIL)
      {
        tree pointer = make_ssa_name (TREE_TYPE (gimple_call_fn (call)));
        gimple_stmt_iterator iterator = gsi_for_stmt (call);
        gsi_insert_before (
            &iterator, gimple_build_assign (pointer, gimple_call_fn (call)),
            GSI_SAME_STMT);
        gimple_call_set_nothrow (call, gimple_call_nothrow_p (call));
        gimple_call_set_fn (call, pointer);
        update_stmt (call);
      }
  mark_virtual_operands_for_renaming (fn);
  return TODO_update_ssa_only_virtuals;
}

}

opt_pass *
make_after_tailr_pass ()
{
  return new after_tailr_pass;
}

opt_pass *
make_before_tailc_pass ()
{
  return new before_tailc_pass;
}
