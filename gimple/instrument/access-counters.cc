/* SPDX-License-Identifier: GPL-3.0-or-later */
/* access-counters.cc -- make a function count its accesses to the heap, where
   plugin/instrument/access-counters.h says.  */
#include "gimple/instrument/instrument.h"
#include "gimple/instrument/callsite-table.h"

#include "gimple/instrument/find-accesses.h"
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

/* Return the first byte that ACCESS reads, which is a load.  STATEMENTS
   compute its address.  */

static tree
loaded_byte (const heap_access &access, gimple_seq *statements)
{
  if (access.byte
      && TREE_CODE (access.traced.reference) == TREE_CODE (access.byte))
    return access.byte;
  poly_int64 offset;
  tree base = get_addr_base_and_unit_offset (access.traced.reference, &offset);
  if (access.byte && base && TREE_CODE (base) == MEM_REF)
    return build2 (
        MEM_REF, char_type_node, TREE_OPERAND (base, 0),
        build_int_cst (ptr_type_node,
                       mem_ref_offset (base).force_shwi () + offset));
  tree address = make_ssa_name (ptr_type_node);
  tree value = force_gimple_operand (address_of (access.traced), statements,
                                     true, NULL_TREE);
  gimple_seq_add_stmt (statements, gimple_build_assign (address, value));
  return build2 (MEM_REF, char_type_node, address,
                 build_zero_cst (ptr_type_node));
}

/* Write the record for GROUP of STATE, whose counter passes the address at
   ORIGIN from its pointer.  LOAD is the access to trace, or NULL.  Return a
   reference to it, which the caller frees.  */

static char *
add_group (const counting *state, mp_access_group group, HOST_WIDE_INT origin,
           const heap_access *load)
{
  const vec<heap_access> &all = state->accesses.all;
  auto_vec<mp_table_access, 16> list;
  uint64_t words = 0;
  for (unsigned i = group.first; i < all.length () && words < group.weight;
       i++)
    if (all[i].group == group.first && all[i].bytes)
      {
        HOST_WIDE_INT offset = all[i].offset - origin;
        words += CEIL (all[i].bytes, 8);
        if (offset == (int16_t) offset)
          list.safe_push (
              { (int16_t) offset, (uint16_t) MIN (all[i].bytes, UINT16_MAX) });
      }
  /* The profiler may read the words only where it has their address.  */
  return add_load (load ? &load->traced : NULL,
                   load == &all[group.first] ? load->traced.words : 0,
                   all[group.first].bounds, list);
}

/* Return the statements that count GROUP of STATE.  */

static gimple_seq
count_group (counting *state, mp_access_group group)
{
  const heap_access &first = state->accesses.all[group.first];
  bool starts_with_load = group.load == group.first;
  gimple_seq statements = NULL;
  tree byte = starts_with_load ? loaded_byte (first, &statements) : first.byte;
  uint64_t ignored = 0;
  HOST_WIDE_INT origin = first.byte_offset;
  if (byte != first.byte)
    origin += offset_in_base (first.traced.reference, &ignored);
  char *load = add_group (
      state, group, origin,
      group.load == MP_NONE ? NULL : &state->accesses.all[group.load]);
  gimple_seq_add_seq (
      &statements,
      build_counter (state->counter,
                     build_int_cst (uint64_type_node, group.weight), byte,
                     load));
  free (load);
  return statements;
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
      gimple_seq count = count_group (state, group);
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
      const heap_access &access = state->accesses.all[group.first];
      if (tree first = reads_pointer_array (access)
                           ? NULL_TREE
                           : first_reference (block, access.byte, &statements))
        {
          tree weight = gimple_build (
              &statements, MULT_EXPR, uint64_type_node, iterations,
              build_int_cst (uint64_type_node, group.weight));
          char *list = add_group (state, group, access.byte_offset, NULL);
          gimple_seq_add_seq (
              &statements,
              build_counter (state->counter, weight, first, list));
          free (list);
        }
      else
        counters.groups.at[kept++] = group;
    }
  counters.groups.length = kept;
  state->before_loops.safe_push (
      { loop_preheader_edge (block->loop_father), statements });
}

/* Add the accesses and the calls of BLOCK to STATE.    */

static void
describe_block (counting *state, basic_block block)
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
  if (state->accesses.with_loops && record->ends_counting && !record->calls)
    count_before_loop (state, block);
}

/* Fill in STATE from FN.  */

static void
describe_blocks (counting *state, function *fn)
{
  bool with_loops = state->accesses.with_loops = optimize && current_loops;
  if (with_loops)
    {
      loop_optimizer_init (LOOPS_NORMAL | LOOPS_HAVE_RECORDED_EXITS);
      calculate_dominance_info (CDI_DOMINATORS);
      scev_initialize ();
    }
  state->blocks.safe_grow_cleared (last_basic_block_for_fn (fn));
  auto_vec<mp_arc> arcs;
  basic_block block;
  FOR_EACH_BB_FN (block, fn)
    {
      edge successor;
      edge_iterator successors;
      describe_block (state, block);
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
