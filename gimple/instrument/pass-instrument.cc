/* SPDX-License-Identifier: GPL-3.0-or-later */
/* pass-instrument.cc -- instrument a function for profiling.

   This is the last GIMPLE pass, so it changes no optimization before it, and
   counts the accesses that the optimized code really makes.  With -flto it
   runs in LTRANS, where an attribute from the prepare pass says which
   functions to instrument.  It has three stages for each function:

   1. access-counters.cc finds the loads and stores that may reach the heap,
   and makes them count down to the profiler's next sample.  Its data lives
   only during that stage.

   2. context-hash.cc makes each call that may allocate update the thread's
   hash of its calling context.

   3. callsite-table.cc notes the inline stack of each such call.  That list
   lives until the function has been printed as assembly, since only then is
   there a return address for each record of the table.  */
#include "gimple/support/passes.h"

#include "gimple/instrument/instrument.h"
#include "gimple/source/function-table.h"
#include "gimple/support/options.h"
#include "gimple/support/tree-utils.h"

/* Return whether BLOCK or a block within it was inlined from a function that
   is marked for profiling.  */

static bool
holds_marked_code (tree block)
{
  tree origin = inlined_function_outer_scope_p (block)
                    ? block_ultimate_origin (block)
                    : NULL_TREE;
  if (origin && TREE_CODE (origin) == FUNCTION_DECL
      && marked_for_profiling (origin))
    return true;
  for (tree inner = BLOCK_SUBBLOCKS (block); inner;
       inner = BLOCK_CHAIN (inner))
    if (holds_marked_code (inner))
      return true;
  return false;
}

/* Return whether FN is to be instrumented.  Thunks and the wrappers that GCC
   makes are not marked themselves.  */

static bool
wants_instrumenting (function *fn)
{
  if (has_attribute (fn->decl, "naked"))
    return false;
  if (marked_for_profiling (fn->decl))
    return true;
  return is_artificial (fn->decl)
         && (options.values[MP_OPT_GENERATE].given
             || (in_lto_p && holds_marked_code (DECL_INITIAL (fn->decl))));
}

/* Make FN tell the profiler of the buffers that it registers through liburing,
   whose system calls nothing can intercept.  */

static void
note_kernel_buffers (function *fn)
{
  basic_block block;
  FOR_EACH_BB_FN (block, fn)
    FOR_EACH_STATEMENT (iterator, block)
      {
        gimple *call = gsi_stmt (iterator);
        tree callee
            = is_gimple_call (call) ? gimple_call_fndecl (call) : NULL_TREE;
        unsigned count = callee ? gimple_call_num_args (call) : 0;
        unsigned buffers
            = callee
                  ? mp_kernel_buffers_argument (assembler_name (callee), count)
                  : 0;
        if (buffers)
          gsi_insert_before (
              &iterator,
              gimple_build_call (
                  runtime_function ("__memprof_kernel_buffers",
                                    build_function_type_list (
                                        void_type_node, const_ptr_type_node,
                                        unsigned_type_node, NULL_TREE)),
                  2, unshare_expr (gimple_call_arg (call, buffers)),
                  gimple_call_arg (call, count - 1)),
              GSI_SAME_STMT);
      }
}

namespace
{

struct instrument_pass : gimple_opt_pass
{
  instrument_pass ()
      : gimple_opt_pass (describe_pass (GIMPLE_PASS, "memprof-instrument"), g)
  {
  }

  bool
  gate (function *fn) override
  {
    return wants_instrumenting (fn);
  }

  unsigned
  execute (function *fn) override
  {
    /* The profiler unwinds through this function.  */
    flag_asynchronous_unwind_tables = flag_unwind_tables = 1;
    free_dominance_info (CDI_DOMINATORS);
    /* First, while the loops can still be analyzed.  */
    if (!has_attribute (fn->decl, "no_profile_instrument_function"))
      count_accesses (fn);
    count_mentions (fn);
    note_kernel_buffers (fn);
    track_calls (fn);
    mark_virtual_operands_for_renaming (fn);
    return TODO_update_ssa;
  }
};

}

opt_pass *
make_instrument_pass ()
{
  return new instrument_pass;
}
