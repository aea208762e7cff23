/* SPDX-License-Identifier: GPL-3.0-or-later */
/* decision-tree.cc -- branch on the thread's marks before an allocation.

     marks = __memprof_marks_v1;
     if (marks & 4 && !(marks & FOREIGN_BITS))
       p = malloc (n);    the copy for the cold heap
     else
       p = malloc (n);

   Each heap has one copy of the call, which all its leaves lead to.  */
#include "gimple/rewrite/rewrite.h"

#include "gimple/support/tail-calls.h"

namespace
{

struct expansion
{
  /* The call, and the value of the thread's word before it.  */
  gcall *call;
  tree marks;
  uint64_t foreign_bits;
  /* The copy of the call for each heap, and the block that leads to it.  */
  gcall **calls;
  basic_block entries[MP_HEAPS];
};

}

/* Return a new empty block before that of the call in STATE.  */

static basic_block
add_block (const expansion *state)
{
  basic_block next = gimple_bb (state->call);
  basic_block block = create_empty_bb (next->prev_bb);
  block->count = profile_count::zero ();
  if (current_loops)
    add_bb_to_loop (block, next->loop_father);
  return block;
}

/* End BLOCK with a test of BITS in STATE's word, which are set with
   PROBABILITY.  Return new blocks for the two outcomes in *IF_CLEAR and
   *IF_SET.  */

static void
add_test (const expansion *state, basic_block block, uint64_t bits,
          profile_probability probability, basic_block *if_clear,
          basic_block *if_set)
{
  tree masked = make_ssa_name (uint64_type_node);
  gimple *statements[]
      = { gimple_build_assign (masked, BIT_AND_EXPR, state->marks,
                               build_int_cstu (uint64_type_node, bits)),
          gimple_build_cond (NE_EXPR, masked,
                             build_zero_cst (uint64_type_node), NULL_TREE,
                             NULL_TREE) };
  gimple_stmt_iterator end = gsi_last_bb (block);
  for (gimple *statement : statements)
    {
      gimple_set_location (statement, gimple_location (state->call));
      gsi_insert_after (&end, statement, GSI_NEW_STMT);
    }
  edge clear
      = make_edge (block, *if_clear = add_block (state), EDGE_FALSE_VALUE);
  edge set = make_edge (block, *if_set = add_block (state), EDGE_TRUE_VALUE);
  set->probability = probability;
  clear->probability = probability.invert ();
  (*if_clear)->count = clear->count ();
  (*if_set)->count = set->count ();
}

/* Let BLOCK lead to the call in STATE for HEAP.  */

static void
add_jump (expansion *state, basic_block block, uint32_t heap)
{
  basic_block target = gimple_bb (state->calls[heap]);
  make_single_succ_edge (block, target, EDGE_FALLTHRU);
  target->count += block->count;
}

/* Let BLOCK lead through the subtree at NODE to the calls in STATE.  */

static void
expand_subtree (expansion *state, basic_block block, const char *node)
{
  basic_block if_clear;
  basic_block if_set;
  uint32_t heap = mp_tree_heap (node);
  if (heap == MP_NONE)
    {
      add_test (state, block, mp_tree_test (node),
                profile_probability::even (), &if_clear, &if_set);
      expand_subtree (state, if_clear, node + 1);
      expand_subtree (state, if_set, mp_skip_tree (node + 1));
      return;
    }
  if (!state->entries[heap])
    state->entries[heap] = add_block (state);
  make_single_succ_edge (block, state->entries[heap], EDGE_FALLTHRU);
  state->entries[heap]->count += block->count;
}

void
expand_decision_tree (gcall *call, const mp_placement &placement,
                      gcall *calls[MP_HEAPS])
{
  memset (calls, 0, MP_HEAPS * sizeof *calls);
  if (mp_tree_heap (placement.tree) != MP_NONE)
    {
      calls[mp_tree_heap (placement.tree)] = call;
      return;
    }

  expansion state = { call,
                      load_marks (call, placement.own_marks),
                      placement.foreign_bits,
                      calls,
                      {} };
  gimple *load = SSA_NAME_DEF_STMT (state.marks);
  remove_edge (isolate_call (call));
  calls[MP_DEFAULT_HEAP] = call;
  gimple_bb (call)->count = profile_count::zero ();
  expand_subtree (&state, gimple_bb (load), placement.tree);

  for (uint32_t heap = 0; heap < MP_HEAPS; heap++)
    {
      basic_block entry = state.entries[heap];
      if (entry && heap != MP_DEFAULT_HEAP)
        {
          basic_block foreign;
          calls[heap] = copy_isolated_call (call);
          gimple_bb (calls[heap])->count = profile_count::zero ();
          add_test (&state, entry, state.foreign_bits,
                    profile_probability::very_unlikely (), &entry, &foreign);
          add_jump (&state, foreign, MP_DEFAULT_HEAP);
        }
      if (entry)
        add_jump (&state, entry, heap);
    }
}
