/* SPDX-License-Identifier: GPL-3.0-or-later */
/* array-bounds.cc -- find the tests that keep a load inside its array.

   The address of the load is taken apart into SSA names, each with the bytes
   by which one more of it would move the address.  A test bounds the load if
   it compares one of those names, or an induction variable that steps along
   with one, and if it either dominates the load or decides whether the loop
   runs again.  The array is then taken to reach as far as the test allows.  */

#include "gimple/source/loads.h"

#include "profile/format/abi.h"

enum
{
  /* How far back definitions and dominators are followed.  */
  MAX_DEPTH = 12,
  /* No constant that matters here is larger.  */
  MAX_CONSTANT = 1 << 16
};

namespace
{
/* A part of an address: NAME times BYTES.  */
struct term
{
  tree name;
  int64_t bytes;
};

struct search
{
  const load &target;
  auto_vec<term, 16> terms;
  vec<array_bound> *bounds;
  /* Whether one of them ends a loop.  */
  bool has_exit;
};
}

/* Set *VALUE to OPERAND if that is a small constant.  An offset may be
   negative in an unsigned type.  */

static bool
is_small_constant (tree operand, int64_t *value)
{
  if (TREE_CODE (operand) != INTEGER_CST
      || TYPE_PRECISION (TREE_TYPE (operand)) > HOST_BITS_PER_WIDE_INT)
    return false;
  *value = wi::to_wide (operand).to_shwi ();
  return *value >= -MAX_CONSTANT && *value <= MAX_CONSTANT;
}

/* Set *CODE, *LEFT and *RIGHT to the operation that computes the expression or
   SSA name VALUE.  Return false if there is none.  */

static bool
take_apart (tree value, tree_code *code, tree *left, tree *right)
{
  if (TREE_CODE (value) != SSA_NAME)
    {
      *code = TREE_CODE (value);
      *left = EXPR_P (value) ? TREE_OPERAND (value, 0) : NULL_TREE;
      *right = BINARY_CLASS_P (value) ? TREE_OPERAND (value, 1) : NULL_TREE;
      return *left;
    }
  gassign *definition = dyn_cast<gassign *> (SSA_NAME_DEF_STMT (value));
  if (!definition || gimple_assign_load_p (definition))
    return false;
  *code = gimple_assign_rhs_code (definition);
  *left = gimple_assign_rhs1 (definition);
  *right = gimple_assign_rhs2 (definition);
  if (gimple_assign_single_p (definition))
    *code = NOP_EXPR;
  return true;
}

static void add_terms (search *state, tree value, int64_t bytes, int depth);

/* Do as add_terms for the address of REFERENCE.  */

static void
add_reference_terms (search *state, tree reference, int64_t bytes, int depth)
{
  int64_t size;
  for (; handled_component_p (reference);
       reference = TREE_OPERAND (reference, 0))
    if (TREE_CODE (reference) == ARRAY_REF
        && is_small_constant (array_ref_element_size (reference), &size))
      add_terms (state, TREE_OPERAND (reference, 1), bytes * size, depth);
  if (TREE_CODE (reference) == MEM_REF)
    add_terms (state, TREE_OPERAND (reference, 0), bytes, depth);
  else if (TREE_CODE (reference) == TARGET_MEM_REF)
    add_terms (state, tree_mem_ref_addr (ptr_type_node, reference), bytes,
               depth);
}

/* Add to STATE the SSA names that VALUE is a linear function of, if VALUE
   itself counts BYTES times.  */

static void
add_terms (search *state, tree value, int64_t bytes, int depth)
{
  tree_code code;
  tree left;
  tree right;
  int64_t factor;
  if (depth++ > MAX_DEPTH || !bytes || bytes < -MAX_CONSTANT
      || bytes > MAX_CONSTANT)
    return;
  if (TREE_CODE (value) == SSA_NAME)
    state->terms.safe_push ({ value, bytes });
  if (!take_apart (value, &code, &left, &right))
    return;
  if (code == ADDR_EXPR)
    add_reference_terms (state, left, bytes, depth);
  else if (CONVERT_EXPR_CODE_P (code) || code == NEGATE_EXPR)
    add_terms (state, left, code == NEGATE_EXPR ? -bytes : bytes, depth);
  else if (code == PLUS_EXPR || code == POINTER_PLUS_EXPR
           || code == MINUS_EXPR)
    {
      add_terms (state, left, bytes, depth);
      add_terms (state, right, code == MINUS_EXPR ? -bytes : bytes, depth);
    }
  else if ((code == MULT_EXPR || code == WIDEN_MULT_EXPR)
           && is_small_constant (right, &factor))
    add_terms (state, left, bytes * factor, depth);
  else if (code == LSHIFT_EXPR && is_small_constant (right, &factor)
           && factor >= 0 && factor < 16)
    add_terms (state, left, bytes * (1 << factor), depth);
}

/* Return the bytes by which one more of NAME moves the address in STATE.  */

static int64_t
coefficient (const search *state, tree name)
{
  int64_t bytes = 0;
  for (term each : state->terms)
    bytes += each.name == name ? each.bytes : 0;
  return bytes;
}

/* If VALUE is another value plus a constant, perhaps converted, return that
   value and add the constant to *OFFSET.  Otherwise return NULL_TREE.  */

static tree
strip_offset (tree value, int64_t *offset)
{
  tree_code code;
  tree left;
  tree right;
  int64_t constant = 0;
  if (!take_apart (value, &code, &left, &right) || TREE_CODE (left) != SSA_NAME
      || !(INTEGRAL_TYPE_P (TREE_TYPE (left))
           || POINTER_TYPE_P (TREE_TYPE (left)))
      || !(CONVERT_EXPR_CODE_P (code)
           || ((code == PLUS_EXPR || code == POINTER_PLUS_EXPR)
               && is_small_constant (right, &constant))))
    return NULL_TREE;
  *offset += constant;
  return left;
}

/* Return what VALUE is at a constant distance from, and add that to
 *OFFSET.  */

static tree
strip_offsets (tree value, int64_t *offset)
{
  for (int depth = 0; depth < MAX_DEPTH; depth++)
    if (tree inner = strip_offset (value, offset))
      value = inner;
  return value;
}

static gphi *
defining_phi (tree value)
{
  return TREE_CODE (value) == SSA_NAME
             ? dyn_cast<gphi *> (SSA_NAME_DEF_STMT (value))
             : NULL;
}

static bool
is_back_edge (edge each)
{
  return dominated_by_p (CDI_DOMINATORS, each->src, each->dest);
}

/* Return what VALUE grows by in each iteration, if it is an induction variable
   in a loop's header, and else 0.  */

static int64_t
step_of (tree value)
{
  gphi *phi = defining_phi (value);
  int64_t step = 0;
  for (unsigned i = 0; phi && i < gimple_phi_num_args (phi); i++)
    {
      int64_t offset = 0;
      if (!is_back_edge (gimple_phi_arg_edge (phi, i)))
        continue;
      if (strip_offsets (gimple_phi_arg_def (phi, i), &offset) != value
          || !offset || (step && step != offset))
        return 0;
      step = offset;
    }
  return step;
}

/* Return the bytes by which the address in STATE moves in each iteration of
   the loop with HEADER.  */

static int64_t
address_step (const search *state, basic_block header)
{
  int64_t bytes = 0;
  for (term each : state->terms)
    if (gphi *phi = defining_phi (each.name))
      bytes
          += gimple_bb (phi) == header ? each.bytes * step_of (each.name) : 0;
  return bytes;
}

/* Add to STATE the bound, if any, that INDEX CODE LIMIT gives in TEST.  EXITS
   says that a loop ends if that is false.  LATCH is as in an array_bound.  */

static void
add_bound (search *state, gcond *test, tree index, tree_code code, tree limit,
           bool exits, edge latch)
{
  int64_t offset = 0;
  tree root = strip_offsets (index, &offset);
  int64_t step = step_of (root);
  basic_block header = step ? gimple_bb (defining_phi (root)) : NULL;
  if (code == NE_EXPR && step && exits)
    code = step > 0 ? LT_EXPR : GT_EXPR;
  bool upper = code == LT_EXPR || code == LE_EXPR;
  if ((!upper && code != GT_EXPR && code != GE_EXPR)
      || (latch && (header != latch->dest || upper != (step > 0))))
    return;

  array_bound bound = { upper ? index : limit,
                        upper ? limit : index,
                        code == LT_EXPR || code == GT_EXPR,
                        1,
                        0,
                        test,
                        latch };
  if (step && (bound.bytes = address_step (state, header)))
    {
      bound.units = abs_hwi (step);
      bound.bytes *= upper == (step > 0) ? 1 : -1;
      /* The next iteration is one step on from the variable.  */
      if (latch)
        bound.slack += MAX (0, upper ? step - offset : offset - step);
    }
  /* Any other pointer may be that of a node, with no array around it.  */
  else if (!latch && !POINTER_TYPE_P (TREE_TYPE (index)))
    {
      for (int depth = 0; index && !bound.bytes && depth < MAX_DEPTH;
           depth++, index = strip_offset (index, &offset))
        bound.bytes = coefficient (state, index) * (upper ? 1 : -1);
      if (abs_hwi (bound.bytes) < (int64_t) sizeof (void *))
        return;
    }
  if (!bound.bytes)
    return;
  state->has_exit |= exits;
  state->bounds->safe_push (bound);
}

/* Add to STATE the bounds from the test, if any, that leads to TAKEN.  LATCH
   is as in an array_bound.  */

static void
add_bounds_of_edge (search *state, edge taken, edge latch)
{
  gimple_stmt_iterator last = gsi_last_bb (taken->src);
  gcond *test = gsi_end_p (last) ? NULL : dyn_cast<gcond *> (gsi_stmt (last));
  if (!test)
    return;
  tree left = gimple_cond_lhs (test);
  tree right = gimple_cond_rhs (test);
  tree type = TREE_TYPE (left);
  if (!(INTEGRAL_TYPE_P (type) || POINTER_TYPE_P (type))
      || TYPE_PRECISION (type) > HOST_BITS_PER_WIDE_INT)
    return;
  for (tree operand : { left, right })
    if (TREE_CODE (operand) == SSA_NAME
        && SSA_NAME_OCCURS_IN_ABNORMAL_PHI (operand))
      return;
  tree_code code
      = taken->flags & EDGE_TRUE_VALUE
            ? gimple_cond_code (test)
            : invert_tree_comparison (gimple_cond_code (test), false);
  bool exits = loop_exit_edge_p (
      taken->src->loop_father,
      EDGE_SUCC (taken->src, EDGE_SUCC (taken->src, 0) == taken));
  unsigned before = state->bounds->length ();
  add_bound (state, test, left, code, right, exits, latch);
  if (state->bounds->length () == before)
    add_bound (state, test, right, swap_tree_comparison (code), left, exits,
               latch);
}

/* Likewise for the tests that dominate BLOCK, below the block END.  */

static void
add_dominating_bounds (search *state, basic_block block, basic_block end,
                       edge latch)
{
  for (int depth = 0; block && block != end && depth < 4 * MAX_DEPTH;
       depth++, block = get_immediate_dominator (CDI_DOMINATORS, block))
    if (single_pred_p (block) && single_pred (block)->index != ENTRY_BLOCK
        && !(latch
             && dominated_by_p (CDI_DOMINATORS,
                                gimple_bb (state->target.statement), block)))
      add_bounds_of_edge (state, single_pred_edge (block), latch);
}

/* Return whether a loop ends where LOAD reads a null pointer.  Its other tests
   may then allow far more than the array has.  */

static bool
finds_sentinel (const load &load)
{
  tree value = gimple_get_lhs (load.statement);
  if (!value || TREE_CODE (value) != SSA_NAME)
    return false;
  use_operand_p use;
  imm_use_iterator uses;
  FOR_EACH_IMM_USE_FAST (use, uses, value)
  {
    gcond *test = dyn_cast<gcond *> (USE_STMT (use));
    if (test && integer_zerop (gimple_cond_rhs (test))
        && loop_exits_from_bb_p (gimple_bb (test)->loop_father,
                                 gimple_bb (test)))
      return true;
  }
  return false;
}

unsigned
find_array_bounds (const load &load, vec<array_bound> *bounds)
{
  bounds->truncate (0);
  if (!load.words || !current_loops)
    return 0;
  search state = { load, {}, bounds, false };
  add_reference_terms (&state, load.reference, 1, 0);
  basic_block block = gimple_bb (load.statement);
  add_dominating_bounds (&state, block, NULL, NULL);

  basic_block header = block->loop_father->header;
  bool steps = header->index != ENTRY_BLOCK && address_step (&state, header);
  edge latch = NULL;
  unsigned latches = 0;
  edge each;
  edge_iterator edges;
  FOR_EACH_EDGE (each, edges, header->preds)
    if (is_back_edge (each) && !latches++)
      latch = each;
  if (steps && latches == 1 && !bb_has_abnormal_pred (header))
    {
      add_bounds_of_edge (&state, latch, latch);
      add_dominating_bounds (&state, latch->src, header, latch);
    }
  if (steps && (!state.has_exit || finds_sentinel (load)))
    bounds->truncate (0);

  unsigned directions = 0;
  for (const array_bound &bound : *bounds)
    directions |= bound.bytes > 0 ? MP_FORWARD : MP_BACKWARD;
  return directions;
}
