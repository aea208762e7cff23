/* SPDX-License-Identifier: GPL-3.0-or-later */
/* access-counters.cc -- make a function count its accesses to the heap, where
   plugin/instrument/access-counters.h says.  */
#include "gimple/memprof.h"

namespace
{

/* The STATEMENTS that count a whole loop, on its way IN.  */
struct loop_count
{
  edge in;
  gimple_seq statements;
};

struct counter
{
  /* The register.  */
  tree countdown;
  function_accesses accesses;
  auto_vec<loop_count> before_loops;
  /* One for each index of a basic block.  */
  auto_vec<mp_counting_block> blocks;
  /* The first group that is not yet in the code.  */
  size_t next = 0;
};

}

/* Return a statement that loads COUNTDOWN from the thread's memory.  */

static gimple *
build_load (tree countdown)
{
  return gimple_build_assign (countdown,
                              thread_word (MP_TLS_SAMPLING_COUNTER));
}

/* Put before the statement at *ITERATOR the countdowns of COUNTER that start
   there.  Return whether there are any.  */

static bool
emit_countdowns (counter *counter, gimple_stmt_iterator *iterator)
{
  const mp_countdowns &countdowns = counter->accesses.countdowns;
  size_t first = counter->next;
  for (; counter->next < countdowns.groups.length; counter->next++)
    {
      mp_access_group group = countdowns.groups.at[counter->next];
      heap_access access = counter->accesses.all[group.first];
      if (access.statement != gsi_stmt (*iterator))
        break;
      gimple_seq count = build_countdown (
          counter->countdown, build_int_cst (uint64_type_node, group.weight),
          access.byte);
      gimple_seq_set_location (count, gimple_location (access.statement));
      gsi_insert_seq_before (iterator, count, GSI_SAME_STMT);
    }
  return counter->next > first;
}

/* Put COUNTER's countdowns of BLOCK in place, and keep memory in step.  */

static void
emit_block (counter *counter, basic_block block)
{
  tree countdown = counter->countdown;
  bool unsaved = counter->blocks[block->index].unsaved;
  if (bb_has_eh_pred (block))
    {
      gimple_stmt_iterator start = gsi_after_labels (block);
      gsi_insert_before (&start, build_load (countdown), GSI_SAME_STMT);
    }
  FOR_EACH_STATEMENT (iterator, block)
    {
      gimple *statement = gsi_stmt (iterator);
      unsaved |= emit_countdowns (counter, &iterator);
      bool calls = leaves_function (statement);
      if (!calls && gimple_code (statement) != GIMPLE_RETURN)
        continue;
      /* Such a call must start its block.  */
      if (unsaved
          && !(calls && gimple_call_flags (statement) & ECF_RETURNS_TWICE))
        gsi_insert_before (
            &iterator,
            gimple_build_assign (thread_word (MP_TLS_SAMPLING_COUNTER),
                                 countdown),
            GSI_SAME_STMT);
      unsaved = false;
      if (calls)
        insert_after_call (&iterator, build_load (countdown));
    }
}

/* If BLOCK is a loop, count the open groups of COUNTER before it, as far as
   that can be done.  */

static void
count_before_loop (counter *counter, basic_block block)
{
  mp_countdowns &countdowns = counter->accesses.countdowns;
  gimple_seq statements = NULL;
  tree iterations = count_iterations (block, &statements);
  if (!iterations)
    return;
  size_t kept = countdowns.first_open;
  for (size_t i = kept; i < countdowns.groups.length; i++)
    {
      mp_access_group group = countdowns.groups.at[i];
      if (tree first = first_reference (
              block, counter->accesses.all[group.first].byte, &statements))
        {
          tree weight = gimple_build (
              &statements, MULT_EXPR, uint64_type_node, iterations,
              build_int_cst (uint64_type_node, group.weight));
          gimple_seq_add_seq (&statements, build_countdown (counter->countdown,
                                                            weight, first));
        }
      else
        countdowns.groups.at[kept++] = group;
    }
  countdowns.groups.length = kept;
  counter->before_loops.safe_push (
      { loop_preheader_edge (block->loop_father), statements });
}

/* Add the accesses and the calls of BLOCK to COUNTER.  WITH_LOOPS says that
   loops can be analyzed.  */

static void
describe_block (counter *counter, basic_block block, bool with_loops)
{
  mp_countdowns *countdowns = &counter->accesses.countdowns;
  mp_counting_block *record = &counter->blocks[block->index];
  mp_close_groups (countdowns);
  FOR_EACH_STATEMENT (iterator, block)
    {
      describe_accesses (&counter->accesses, gsi_stmt (iterator));
      if (leaves_function (gsi_stmt (iterator)))
        {
          force_library_call (as_a<gcall *> (gsi_stmt (iterator)));
          mp_close_groups (countdowns);
          record->calls = true;
        }
    }
  record->ends_counting = countdowns->first_open < countdowns->groups.length;
  if (with_loops && record->ends_counting && !record->calls)
    count_before_loop (counter, block);
}

/* Fill in COUNTER from FN.  */

static void
describe_blocks (counter *counter, function *fn)
{
  bool with_loops = optimize && current_loops;
  if (with_loops)
    {
      loop_optimizer_init (LOOPS_NORMAL | LOOPS_HAVE_RECORDED_EXITS);
      scev_initialize ();
    }
  counter->blocks.safe_grow_cleared (last_basic_block_for_fn (fn));
  auto_vec<mp_arc> arcs;
  basic_block block;
  FOR_EACH_BB_FN (block, fn)
    {
      edge way;
      edge_iterator ways;
      describe_block (counter, block, with_loops);
      FOR_EACH_EDGE (way, ways, block->succs)
        arcs.safe_push (
            { (uint32_t) block->index, (uint32_t) way->dest->index });
    }
  mp_find_unsaved (counter->blocks.address (), counter->blocks.length (),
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
  counter counter;
  counter.countdown = create_tmp_reg (uint64_type_node, "memprof_countdown");
  describe_blocks (&counter, fn);
  mp_countdowns &countdowns = counter.accesses.countdowns;
  if (dump_file)
    fprintf (dump_file, "%zu countdowns and %u loops in %s\n",
             countdowns.groups.length, counter.before_loops.length (),
             assembler_name (fn->decl));
  if (countdowns.groups.length || !counter.before_loops.is_empty ())
    {
      basic_block block;
      gsi_insert_on_edge (single_succ_edge (ENTRY_BLOCK_PTR_FOR_FN (fn)),
                          build_load (counter.countdown));
      FOR_EACH_BB_FN (block, fn)
        emit_block (&counter, block);
      for (loop_count count : counter.before_loops)
        gsi_insert_seq_on_edge (count.in, count.statements);
      gsi_commit_edge_inserts ();
    }
  MP_RELEASE (countdowns.groups);
}
