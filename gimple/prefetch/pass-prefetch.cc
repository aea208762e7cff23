/* SPDX-License-Identifier: GPL-3.0-or-later */
/* pass-prefetch.cc -- insert the prefetches that the profile asks for.

   There are three passes.  The first runs before any optimization.  In a
   profiling build it gives each function a signature of its loads.  In a
   hinted build it gives each function that has a frame of some prefetch the
   table of plugin/prefetch/locate.h, as an attribute.

   The second keeps the vectorizer from the loops that matter here, since it
   would make loads without a location.

   The third runs where the profiling build traces its loads, after all other
   optimizations, and so changes none of them.  A stride prefetch is

   __builtin_prefetch (address + distance);

   A look-ahead reads memory that the program does not, so it falls back on the
   program's own element unless that is safe:

      - ahead = address + distance;
   - if (ahead is in another page, or beyond a test's limit) ahead = address;
   - __builtin_prefetch (*ahead);

The load is an asm, so that GCC draws no conclusions from it.  */

#include "gimple/support/passes.h"

#include "gimple/correlate/profile.h"
#include "gimple/instrument/counter-asm.h"
#include "gimple/instrument/target/target.h"
#include "gimple/source/callsite-locations.h"
#include "gimple/source/function-table.h"
#include "gimple/source/loads.h"
#include "gimple/summary/lto-stream.h"
#include "gimple/support/options.h"
#include "gimple/support/remarks.h"
#include "gimple/support/tree-utils.h"
#include "plugin/correlate/correlate.h"
#include "plugin/prefetch/locate.h"
#include "plugin/source/function-table.h"

static const char table_attribute[] = "memprof prefetches";

enum
{
  /* No target has smaller pages.  */
  PAGE_BYTES = 4096,
  WORD_BYTES = 8
};

/* Return whether this compiler inserts prefetches.  A sanitizer would not see
   their loads, and the profiler would count them.  */

static bool
prefetching ()
{
  return mp_setting (&options, MP_OPT_PREFETCH) && !flag_sanitize
         && !options.values[MP_OPT_GENERATE].given;
}

/* Give the functions of the unit their tables of prefetches.  */

static void
locate_prefetches ()
{
  mp_prefetches prefetches = mp_choose_prefetches (frame_map.profile);
  summary.prefetches = prefetches.chosen.length;
  auto_vec<cgraph_node *> nodes;
  cgraph_node *node;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
    {
      mp_source_function *source = summary.prefetches && has_source_body (node)
                                       ? describe_function (node->decl)
                                       : NULL;
      if (!source || !mp_has_prefetch_frames (&frame_map, &prefetches, source))
        continue;
      /* The profiling build has moved all calls apart.  */
      if (!mp_wants_body (&frame_map, source))
        describe_body (node, source);
      describe_loads (node, source->loads);
      nodes.safe_push (node);
    }
  mp_buffer table = {};
  for (cgraph_node *holder : nodes)
    {
      mp_locate_prefetches (&frame_map, &prefetches,
                            describe_function (holder->decl), &table,
                            remark_sink ());
      if (table.length)
        add_attribute (
            DECL_ORIGIN (holder->decl), table_attribute,
            build_tree_list (NULL_TREE, build_bytes (table.at, table.length)));
    }
  MP_RELEASE (table);
  MP_RELEASE (prefetches.chosen);
}

/* Give the functions of the unit the signatures of their loads.  */

static void
sign_loads ()
{
  cgraph_node *node;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
    if (has_source_body (node))
      describe_loads (node, mp_loads_of (describe_function (node->decl)));
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
    if (has_source_body (node) && describe_function (node->decl)->loads)
      mark_loads_for_profiling (node->decl);
}

/* Return the table of FUNCTION, which may be empty.  */

static mp_prefetch_table
table_of (tree function)
{
  tree attribute = lookup_attribute (table_attribute,
                                     DECL_ATTRIBUTES (DECL_ORIGIN (function)));
  tree bytes = attribute ? TREE_VALUE (TREE_VALUE (attribute)) : NULL_TREE;
  return bytes ? mp_prefetch_table{ TREE_STRING_POINTER (bytes),
                                    (size_t) TREE_STRING_LENGTH (bytes) }
               : mp_prefetch_table{};
}

/* Set *FOUND to the prefetches for a load of FIELD with the inline stack
   SCOPES.  */

static void
find_prefetches (unsigned field, const vec<inlined_scope> &scopes,
                 mp_numbered_prefetches *found)
{
  found->length = 0;
  if (scopes.is_empty () || !table_of (scopes[0].function).size)
    return;
  mp_load_name name;
  name.field = field;
  for (unsigned i = 0; i < MP_LOAD_DEPTH; i++)
    {
      mp_location where = describe_location (
          i < scopes.length () ? scopes[i].location : UNKNOWN_LOCATION);
      name.frames[i] = where.line
                           ? mp_frame_in_table (table_of (scopes[i].function),
                                                { where.line, where.column })
                           : MP_NONE;
    }
  mp_prefetches_in_table (table_of (scopes[0].function), &name,
                          MIN (scopes.length (), MP_LOAD_DEPTH), &options,
                          found);
}

/* Add to STATEMENTS one that computes the integer VALUE plus BYTES.  */

static tree
add_bytes (gimple_seq *statements, tree value, int64_t bytes)
{
  return gimple_build (statements, PLUS_EXPR, uint64_type_node, value,
                       build_int_cst (uint64_type_node, bytes));
}

/* Add to STATEMENTS a prefetch of the integer ADDRESS plus BYTES, and one of
   SECOND bytes further unless that is 0.  */

static void
add_prefetches (gimple_seq *statements, tree address, int64_t bytes,
                int64_t second)
{
  for (int i = 0; i <= (second != 0); i++, bytes += second)
    {
      tree pointer = gimple_convert (statements, ptr_type_node,
                                     add_bytes (statements, address, bytes));
      gimple_seq_add_stmt (
          statements,
          gimple_build_call (builtin_decl_explicit (BUILT_IN_PREFETCH), 1,
                             pointer));
    }
}

/* Add to STATEMENTS those that compute the distance that BOUND leaves, with
   its slack, and return it.  */

static tree
add_room (gimple_seq *statements, const array_bound &bound)
{
  gimple_seq computing = NULL;
  tree high = gimple_convert (&computing, uint64_type_node,
                              unshare_expr (bound.high));
  tree low = gimple_convert (&computing, uint64_type_node,
                             unshare_expr (bound.low));
  tree room = gimple_convert (
      &computing, long_integer_type_node,
      gimple_build (&computing, MINUS_EXPR, uint64_type_node, high, low));
  if (!bound.latch)
    {
      gimple_seq_add_seq (statements, computing);
      return room;
    }
  /* The limit may be read anew in each iteration, so the test leaves the
     distance for the next.  The first has none.  */
  gimple_stmt_iterator test = gsi_for_stmt (bound.test);
  gsi_insert_seq_before (&test, computing, GSI_SAME_STMT);
  gphi *phi = create_phi_node (make_ssa_name (long_integer_type_node),
                               bound.latch->dest);
  edge entry;
  edge_iterator entries;
  FOR_EACH_EDGE (entry, entries, bound.latch->dest->preds)
    add_phi_arg (
        phi,
        entry == bound.latch ? room : build_zero_cst (long_integer_type_node),
        entry, UNKNOWN_LOCATION);
  return gimple_phi_result (phi);
}

/* Add to STATEMENTS those that compute LEFT CODE LIMIT ? IF_TRUE : IF_FALSE,
   and return the result.  */

static tree
add_choice (gimple_seq *statements, tree left, tree_code code, int64_t limit,
            tree if_true, tree if_false)
{
  tree holds = make_ssa_name (boolean_type_node);
  tree result = make_ssa_name (TREE_TYPE (if_true));
  gimple_seq_add_stmt (
      statements,
      gimple_build_assign (holds, code, left,
                           build_int_cst (TREE_TYPE (left), limit)));
  gimple_seq_add_stmt (
      statements,
      gimple_build_assign (result, COND_EXPR, holds, if_true, if_false));
  return result;
}

/* Add to STATEMENTS the look-ahead PREFETCH for a load at the integer ADDRESS,
   which has BOUNDS.  */

static void
add_look_ahead (gimple_seq *statements, tree address,
                const mp_prefetch &prefetch, const vec<array_bound> &bounds)
{
  /* A word may cross a page, so compare the bytes at its far end.  */
  int far_end = prefetch.distance > 0 ? WORD_BYTES - 1 : 0;
  tree own
      = add_bytes (statements, address, prefetch.pointer_offset + far_end);
  tree ahead = add_bytes (statements, own, prefetch.distance);
  ahead = add_choice (
      statements,
      gimple_build (statements, BIT_XOR_EXPR, uint64_type_node, own, ahead),
      LT_EXPR, PAGE_BYTES, ahead, own);
  for (const array_bound &bound : bounds)
    if ((bound.bytes > 0) == (prefetch.distance > 0))
      {
        int64_t units = CEIL (abs_hwi (prefetch.distance) * bound.units,
                              abs_hwi (bound.bytes));
        ahead = add_choice (statements, add_room (statements, bound), GE_EXPR,
                            units + bound.slack, ahead, own);
      }

  vec<tree, va_gc> *inputs = NULL;
  vec<tree, va_gc> *outputs = NULL;
  tree pointer = make_ssa_name (uint64_type_node);
  add_operand (&outputs, "=r", pointer);
  add_operand (&inputs, "r", ahead);
  add_operand (&inputs, "i", build_int_cst (integer_type_node, -far_end));
  gasm *load = gimple_build_asm_vec (target_text.load_word, inputs, outputs,
                                     NULL, NULL);
  gimple_asm_set_volatile (load, true);
  SSA_NAME_DEF_STMT (pointer) = load;
  gimple_seq_add_stmt (statements, load);
  add_prefetches (statements, pointer, prefetch.pointee_offset,
                  prefetch.second);
}

/* Put PREFETCH before LOAD.  Return NULL, or why that cannot be done.  */

static const char *
insert_prefetch (const load &load, const mp_prefetch &prefetch)
{
  auto_vec<array_bound, 4> bounds;
  if (prefetch.kind == MP_LOOK_AHEAD)
    {
      if (prefetch.pointer_offset < 0
          || prefetch.pointer_offset >= (int) load.words * WORD_BYTES
          || prefetch.pointer_offset % WORD_BYTES)
        return "the load no longer reads the pointer";
      if (!(find_array_bounds (load, &bounds)
            & (prefetch.distance > 0 ? MP_FORWARD : MP_BACKWARD)))
        return "no test says where the array ends";
    }
  gimple_seq statements = NULL;
  tree address = force_gimple_operand (
      fold_convert (uint64_type_node, address_of (load)), &statements, true,
      NULL_TREE);
  if (prefetch.kind == MP_STRIDE)
    add_prefetches (&statements, address, prefetch.distance, prefetch.second);
  else
    add_look_ahead (&statements, address, prefetch, bounds);
  gimple_seq_set_location (statements, gimple_location (load.statement));
  gimple_stmt_iterator iterator = gsi_for_stmt (load.statement);
  gsi_insert_seq_before (&iterator, statements, GSI_SAME_STMT);
  return NULL;
}

/* Give LOAD each kind of prefetch that it may have.  */

static void
insert_all_prefetches (const load &load)
{
  auto_vec<array_bound, 4> bounds;
  mp_prefetch prefetch = {};
  prefetch.distance = PAGE_BYTES;
  insert_prefetch (load, prefetch);
  prefetch.kind = MP_LOOK_AHEAD;
  prefetch.pointer_offset = ((int) load.words - 1) * WORD_BYTES;
  find_array_bounds (load, &bounds);
  for (const array_bound &bound : bounds)
    {
      prefetch.distance = (int32_t) (bound.bytes * MP_NEAR_STEPS);
      mp_remark_prefetch (remark_sink (),
                          describe_location (gimple_location (load.statement)),
                          assembler_name (current_function_decl), &prefetch,
                          insert_prefetch (load, prefetch));
    }
}

/* Return whether the pointer that LOAD reads is followed in the same loop.  */

static bool
is_followed (const load &load)
{
  tree value = gimple_get_lhs (load.statement);
  if (!value || TREE_CODE (value) != SSA_NAME
      || !POINTER_TYPE_P (TREE_TYPE (value)))
    return false;
  use_operand_p use;
  imm_use_iterator uses;
  FOR_EACH_IMM_USE_FAST (use, uses, value)
  if (gimple_assign_load_p (USE_STMT (use))
      && gimple_bb (USE_STMT (use))->loop_father
             == gimple_bb (load.statement)->loop_father)
    return true;
  return false;
}

/* Add to LOADS those of FN.  */

static void
list_loads (function *fn, vec<load> *loads)
{
  auto_vec<load, 4> found;
  basic_block block;
  FOR_EACH_BB_FN (block, fn)
    FOR_EACH_STATEMENT (iterator, block)
      {
        find_loads (gsi_stmt (iterator), &found);
        loads->safe_splice (found);
      }
}

/* Return whether FN may get prefetches.  */

static bool
gets_prefetches (function *fn)
{
  return optimize && prefetching ()
         && (in_lto_p || options.values[MP_OPT_USE].given)
         && !marked_for_profiling (fn->decl);
}

namespace
{
struct locate_loads_pass : simple_ipa_opt_pass
{
  locate_loads_pass ()
      : simple_ipa_opt_pass (
          describe_pass (SIMPLE_IPA_PASS, "*memprof-locate-loads"), g)
  {
  }
  bool
  gate (function *) override
  {
    return !in_lto_p && !seen_error ()
           && (generating () || (frame_map.profile && prefetching ()));
  }
  unsigned
  execute (function *) override
  {
    (generating () ? sign_loads : locate_prefetches) ();
    return 0;
  }
};

struct scalar_loops_pass : gimple_opt_pass
{
  scalar_loops_pass ()
      : gimple_opt_pass (describe_pass (GIMPLE_PASS, "*memprof-scalar-loops"),
                         g)
  {
  }
  bool
  gate (function *fn) override
  {
    return flag_tree_loop_vectorize
           && (marked_for_profiling (fn->decl) || gets_prefetches (fn));
  }
  unsigned
  execute (function *fn) override
  {
    auto_vec<load> loads;
    auto_vec<inlined_scope, 16> scopes;
    mp_numbered_prefetches found = {};
    list_loads (fn, &loads);
    for (const load &load : loads)
      {
        list_load_scopes (load, &scopes);
        find_prefetches (load.field, scopes, &found);
        if (marked_for_profiling (fn->decl) ? is_followed (load)
                                            : found.length)
          gimple_bb (load.statement)->loop_father->dont_vectorize = true;
      }
    MP_RELEASE (found);
    return 0;
  }
};

struct prefetch_pass : gimple_opt_pass
{
  prefetch_pass ()
      : gimple_opt_pass (describe_pass (GIMPLE_PASS, "memprof-prefetch"), g)
  {
  }
  bool
  gate (function *fn) override
  {
    return gets_prefetches (fn);
  }
  unsigned execute (function *) override;
};

unsigned
prefetch_pass::execute (function *fn)
{
  auto_vec<load> all;
  list_loads (fn, &all);
  auto_vec<inlined_scope, 16> scopes;
  mp_numbered_prefetches found = {};
  bool everywhere = mp_setting (&options, MP_OPT_PREFETCH_ALL);
  bool changed = false;
  for (const load &load : all)
    {
      list_load_scopes (load, &scopes);
      find_prefetches (load.field, scopes, &found);
      if (!found.length && !everywhere)
        continue;
      if (!changed)
        calculate_dominance_info (CDI_DOMINATORS);
      changed = true;
      for (size_t i = 0; i < found.length; i++)
        mp_remark_prefetch (remark_sink (),
                            describe_location (scopes[0].location),
                            assembler_name (fn->decl), &found.at[i].prefetch,
                            insert_prefetch (load, found.at[i].prefetch));
      if (everywhere)
        insert_all_prefetches (load);
    }
  MP_RELEASE (found);
  return 0;
}
}

opt_pass *
make_locate_loads_pass ()
{
  return new locate_loads_pass;
}

opt_pass *
make_scalar_loops_pass ()
{
  return new scalar_loops_pass;
}

opt_pass *
make_prefetch_pass ()
{
  return new prefetch_pass;
}
