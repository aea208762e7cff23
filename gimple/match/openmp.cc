/* SPDX-License-Identifier: GPL-3.0-or-later */
/* openmp.cc -- let the threads of an OpenMP team inherit from the one that
   starts the region.

   That thread has the marked calls on its stack, and the others do the same
   work for it.  So this simple IPA pass puts the region's argument into a
   record, along with the marks or the profiler's context, and passes that to
   GOMP_parallel.

   The outlined function takes the record apart, and sets the marks until it
   returns.  The pass runs after GCC's own profiling, whose graph it
   changes.  */

#include "gimple/support/passes.h"

#include "gimple/correlate/profile.h"
#include "gimple/match/wrap-calls.h"
#include "gimple/support/options.h"
#include "gimple/support/tree-utils.h"
#include "plugin/match/match-groups.h"

/* The words of the record.  */
enum word
{
  /* GOMP_parallel_reductions reads the first word of the data itself.  */
  FIRST_OF_DATA,
  DATA,
  MARKS,
  CONTEXT,
  WORDS
};

static bool
passes_marks ()
{
  return frame_map.profile && mp_uses_groups (&frame_map)
         && frame_map.rule.marks;
}

/* Return the outlined function of the region that EDGE starts, or NULL.  */

static cgraph_node *
started_region (cgraph_edge *edge)
{
  tree callee = edge->callee->decl;
  const char *name = assembler_name (callee);
  if (!fndecl_built_in_p (callee)
      || strncmp (name, "GOMP_parallel", strlen ("GOMP_parallel")) != 0
      || gimple_call_num_args (edge->call_stmt) < 2)
    return NULL;
  tree address = gimple_call_arg (edge->call_stmt, 0);
  cgraph_node *region = TREE_CODE (address) == ADDR_EXPR
                            ? cgraph_node::get (TREE_OPERAND (address, 0))
                            : NULL;
  /* A copy for another device would not get its record.  */
  return region && DECL_ARTIFICIAL (region->decl) && has_source_body (region)
                 && !region->offloadable
             ? region
             : NULL;
}

/* Return the word INDEX of the record at ADDRESS, as one of TYPE.  Alias
   analysis has run, and does not know of it.  */

static tree
record_word (tree address, word index, tree type = uint64_type_node)
{
  tree reference
      = build2 (MEM_REF, type, address,
                build_int_cst (ptr_type_node, index * sizeof (uint64_t)));
  TREE_THIS_VOLATILE (reference) = TREE_SIDE_EFFECTS (reference) = 1;
  return reference;
}

/* Add to STATEMENTS a load of REFERENCE, and return its result.  */

static tree
add_load (gimple_seq *statements, tree reference)
{
  tree value = make_ssa_name (TREE_TYPE (reference));
  gimple_seq_add_stmt (statements, gimple_build_assign (value, reference));
  return value;
}

/* Make CALL, which starts a region, pass a record.  */

static void
pass_record (gcall *call)
{
  tree record = create_tmp_var (
      build_array_type_nelts (uint64_type_node, WORDS), "memprof_region");
  mark_addressable (record);
  tree address = build_fold_addr_expr (record);
  tree data = gimple_call_arg (call, 1);
  location_t location = gimple_location (call);
  gimple_seq statements = NULL;
  auto store = [&] (word index, tree value) {
    gimple_seq_add_stmt (
        &statements,
        gimple_build_assign (record_word (address, index, TREE_TYPE (value)),
                             value));
  };
  store (DATA, data);
  if (strstr (assembler_name (gimple_call_fndecl (call)), "reductions"))
    store (FIRST_OF_DATA,
           add_load (&statements, record_word (data, FIRST_OF_DATA)));
  if (passes_marks ())
    {
      gcall *save = build_enter (
          MP_SAVE_MARKS, build_int_cst (uint64_type_node, MP_SAVE_FOR_RETURN),
          location);
      gimple_seq_add_stmt (&statements, save);
      store (MARKS, gimple_build (&statements, MINUS_EXPR, uint64_type_node,
                                  gimple_call_lhs (save),
                                  build_one_cst (uint64_type_node)));
    }
  if (generating ())
    {
      /* At the same location, this call has the context of the region.  */
      gcall *context = gimple_build_call (
          runtime_function (
              MP_CURRENT_CONTEXT,
              build_function_type_list (uint64_type_node, NULL_TREE)),
          0);
      gimple_call_set_lhs (context, make_ssa_name (uint64_type_node));
      gimple_set_location (context, location);
      gimple_seq_add_stmt (&statements, context);
      store (CONTEXT, gimple_call_lhs (context));
    }
  gimple_stmt_iterator iterator = gsi_for_stmt (call);
  gsi_insert_seq_before (&iterator, statements, GSI_SAME_STMT);
  gimple_call_set_arg (call, 1, address);
  update_stmt (call);
}

/* Add to ENTRY a call of the run-time function ENTER with the word INDEX of
   RECORD, and put a call of LEAVE with its result before each return.  */

static void
inherit (gimple_seq *entry, tree record, word index, const char *enter,
         const char *leave)
{
  location_t location = DECL_SOURCE_LOCATION (current_function_decl);
  gcall *call = build_enter (
      enter, add_load (entry, record_word (record, index)), location);
  gimple_seq_add_stmt (entry, call);
  edge exit;
  edge_iterator exits;
  FOR_EACH_EDGE (exit, exits, EXIT_BLOCK_PTR_FOR_FN (cfun)->preds)
    {
      gimple_stmt_iterator last = gsi_last_bb (exit->src);
      gsi_insert_before (&last,
                         enter == leave ? build_enter (
                             leave, gimple_call_lhs (call), location)
                                        : build_leave (leave, call, location),
                         GSI_SAME_STMT);
    }
}

/* Make the current function, which is outlined from a region, take a
   record.  */

static void
take_record ()
{
  tree record = get_or_create_ssa_default_def (
      cfun, DECL_ARGUMENTS (current_function_decl));
  tree data = make_ssa_name (TREE_TYPE (record));
  gimple *use;
  imm_use_iterator uses;
  use_operand_p operand;
  FOR_EACH_IMM_USE_STMT (use, uses, record)
  {
    FOR_EACH_IMM_USE_ON_STMT (operand, uses)
    SET_USE (operand, data);
    update_stmt (use);
  }
  gimple_seq entry = NULL;
  gimple_seq_add_stmt (
      &entry, gimple_build_assign (
                  data, record_word (record, DATA, TREE_TYPE (data))));
  if (passes_marks ())
    inherit (&entry, record, MARKS, MP_SET_MARKS, MP_CLEAR_MARKS);
  const char *both = MP_INHERIT_CONTEXT;
  if (generating ())
    inherit (&entry, record, CONTEXT, both, both);
  gsi_insert_seq_on_edge_immediate (
      single_succ_edge (ENTRY_BLOCK_PTR_FOR_FN (cfun)), entry);
}

namespace
{
struct openmp_pass : simple_ipa_opt_pass
{
  openmp_pass ()
      : simple_ipa_opt_pass (
          describe_pass (SIMPLE_IPA_PASS, "*memprof-openmp"), g)
  {
  }
  bool
  gate (function *) override
  {
    return flag_openmp && !in_lto_p && !seen_error ()
           && (generating () || passes_marks ());
  }
  unsigned execute (function *) override;
};

unsigned
openmp_pass::execute (function *)
{
  hash_set<cgraph_node *> regions;
  cgraph_node *node;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
    for (cgraph_edge *edge = node->callees; edge; edge = edge->next_callee)
      if (cgraph_node *region = started_region (edge))
        regions.add (region);

  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
    {
      auto_vec<gcall *> starts;
      for (cgraph_edge *edge = node->callees; edge; edge = edge->next_callee)
        if (started_region (edge))
          starts.safe_push (edge->call_stmt);
      if (starts.is_empty () && !regions.contains (node))
        continue;
      push_cfun (DECL_STRUCT_FUNCTION (node->decl));
      free_dominance_info (CDI_DOMINATORS);
      for (gcall *call : starts)
        pass_record (call);
      if (regions.contains (node))
        take_record ();
      mark_virtual_operands_for_renaming (cfun);
      update_ssa (TODO_update_ssa_only_virtuals);
      free_dominance_info (CDI_DOMINATORS);
      cgraph_edge::rebuild_edges ();
      pop_cfun ();
    }
  return 0;
}
}

opt_pass *
make_openmp_pass ()
{
  return new openmp_pass;
}
