/* SPDX-License-Identifier: GPL-3.0-or-later */
/* access-counters.cc -- make a function count its accesses to the heap, where
   plugin/instrument/access-counters.h says.  */
#include "gimple/instrument/access-counters.h"

#include "gimple/instrument/find-accesses.h"
#include "gimple/instrument/loop-counters.h"
#include "gimple/instrument/target/target.h"
#include "gimple/instrument/tls.h"
#include "gimple/support/tree-utils.h"
#include "plugin/instrument/access-counters.h"

namespace
{

/* The STATEMENTS that count a whole loop, on its way IN.  */
struct loop_count
{
  edge in;
  gimple_seq statements;
};

struct counting
{
  /* The register that holds the sampling counter.  */
  tree counter;
  function_accesses accesses;
  auto_vec<loop_count> before_loops;
  /* One for each index of a basic block.  */
  auto_vec<mp_counting_block> blocks;
  /* The first group that is not yet in the code.  */
  size_t next = 0;
};

}

/* Return a statement that loads COUNTER from the thread's memory.  */

static gimple *
build_load (tree counter)
{
  return gimple_build_assign (counter, tls_slot (MP_TLS_SAMPLING_COUNTER));
}

/* Put before the statement at *ITERATOR the counters of STATE that start
   there.  Return whether there are any.  */

static bool
emit_counters (counting *state, gimple_stmt_iterator *iterator)
{
  const mp_access_groups &counters = state->accesses.counters;
  size_t first = state->next;
  for (; state->next < counters.groups.length; state->next++)
    {
      mp_access_group group = counters.groups.at[state->next];
      heap_access access = state->accesses.all[group.first];
      if (access.statement != gsi_stmt (*iterator))
        break;
      gimple_seq count = build_counter (
          state->counter, build_int_cst (uint64_type_node, group.weight),
          access.byte);
      gimple_seq_set_location (count, gimple_location (access.statement));
      gsi_insert_seq_before (iterator, count, GSI_SAME_STMT);
    }
  return state->next > first;
}

/* Put STATE's counters of BLOCK in place, and keep memory in step.  */

static void
emit_block (counting *state, basic_block block)
{
  tree counter = state->counter;
  bool unsaved = state->blocks[block->index].unsaved;
  if (bb_has_eh_pred (block))
    {
      gimple_stmt_iterator start = gsi_after_labels (block);
      gsi_insert_before (&start, build_load (counter), GSI_SAME_STMT);
    }
  FOR_EACH_STATEMENT (iterator, block)
    {
      gimple *statement = gsi_stmt (iterator);
      unsaved |= emit_counters (state, &iterator);
      bool calls = leaves_function (statement);
      if (!calls && gimple_code (statement) != GIMPLE_RETURN)
        continue;
      /* Such a call must start its block.  */
      if (unsaved
          && !(calls && gimple_call_flags (statement) & ECF_RETURNS_TWICE))
        gsi_insert_before (
            &iterator,
            gimple_build_assign (tls_slot (MP_TLS_SAMPLING_COUNTER), counter),
            GSI_SAME_STMT);
      unsaved = false;
      if (calls)
        insert_after_call (&iterator, build_load (counter));
    }
}

/* If BLOCK is a loop, count the open groups of STATE before it, as far as
   that can be done.  */

static void
count_before_loop (counting *state, basic_block block)
{
  mp_access_groups &counters = state->accesses.counters;
  gimple_seq statements = NULL;
  tree iterations = count_iterations (block, &statements);
  if (!iterations)
    return;
  size_t kept = counters.first_open;
  for (size_t i = kept; i < counters.groups.length; i++)
    {
      mp_access_group group = counters.groups.at[i];
      if (tree first = first_reference (
              block, state->accesses.all[group.first].byte, &statements))
        {
          tree weight = gimple_build (
              &statements, MULT_EXPR, uint64_type_node, iterations,
              build_int_cst (uint64_type_node, group.weight));
          gimple_seq_add_seq (&statements,
                              build_counter (state->counter, weight, first));
        }
      else
        counters.groups.at[kept++] = group;
    }
  counters.groups.length = kept;
  state->before_loops.safe_push (
      { loop_preheader_edge (block->loop_father), statements });
}

/* Add the accesses and the calls of BLOCK to STATE.  WITH_LOOPS says that
   loops can be analyzed.  */

static void
describe_block (counting *state, basic_block block, bool with_loops)
{
  mp_access_groups *counters = &state->accesses.counters;
  mp_counting_block *record = &state->blocks[block->index];
  mp_close_groups (counters);
  FOR_EACH_STATEMENT (iterator, block)
    {
      describe_accesses (&state->accesses, gsi_stmt (iterator));
      if (leaves_function (gsi_stmt (iterator)))
        {
          force_library_call (as_a<gcall *> (gsi_stmt (iterator)));
          mp_close_groups (counters);
          record->calls = true;
        }
    }
  record->ends_counting = counters->first_open < counters->groups.length;
  if (with_loops && record->ends_counting && !record->calls)
    count_before_loop (state, block);
}

/* Fill in STATE from FN.  */

static void
describe_blocks (counting *state, function *fn)
{
  bool with_loops = optimize && current_loops;
  if (with_loops)
    {
      loop_optimizer_init (LOOPS_NORMAL | LOOPS_HAVE_RECORDED_EXITS);
      scev_initialize ();
    }
  state->blocks.safe_grow_cleared (last_basic_block_for_fn (fn));
  auto_vec<mp_arc> arcs;
  basic_block block;
  FOR_EACH_BB_FN (block, fn)
    {
      edge successor;
      edge_iterator successors;
      describe_block (state, block, with_loops);
      FOR_EACH_EDGE (successor, successors, block->succs)
        arcs.safe_push (
            { (uint32_t) block->index, (uint32_t) successor->dest->index });
    }
  mp_find_unsaved (state->blocks.address (), state->blocks.length (),
                   arcs.address (), arcs.length ());
  if (with_loops)
    {
      scev_finalize ();
      loop_optimizer_finalize ();
      free_dominance_info (CDI_DOMINATORS);
    }
}

void
count_accesses (function *fn)
{
  counting state;
  state.counter = create_tmp_reg (uint64_type_node, "memprof_counter");
  describe_blocks (&state, fn);
  mp_access_groups &counters = state.accesses.counters;
  if (dump_file)
    fprintf (dump_file, "%zu counters and %u loops in %s\n",
             counters.groups.length, state.before_loops.length (),
             assembler_name (fn->decl));
  if (counters.groups.length || !state.before_loops.is_empty ())
    {
      basic_block block;
      gsi_insert_on_edge (single_succ_edge (ENTRY_BLOCK_PTR_FOR_FN (fn)),
                          build_load (state.counter));
      FOR_EACH_BB_FN (block, fn)
        emit_block (&state, block);
      for (loop_count count : state.before_loops)
        gsi_insert_seq_on_edge (count.in, count.statements);
      gsi_commit_edge_inserts ();
    }
  MP_RELEASE (counters.groups);
}
