/* SPDX-License-Identifier: GPL-3.0-or-later */
/* allocated-types.cc -- find the types that calls allocate.

   The result of a call is followed through the copies in its function, to the
   variables, the constructor and the return value that it reaches.  Only the
   profile knows which calls are wrappers of malloc, so any call is described
   whose result gets a type that the callee does not give it.  This runs before
   LTO simplifies the types.  */

#include "gimple/source/allocated-types.h"

#include "gimple/source/type-layout.h"
#include "gimple/support/options.h"
#include "gimple/support/passes.h"
#include "gimple/support/tree-utils.h"

namespace
{

/* A pointer goes to TARGET with OFFSET added.  TARGET is a place, a type, or
   NULL_TREE for the return value.  NEXT is another flow of the same pointer,
   counted from 1.  */
struct flow
{
  tree target;
  HOST_WIDE_INT offset;
  unsigned next;
};

struct flows
{
  auto_vec<flow> all;
  hash_map<tree, unsigned> first;
};

}

/* Headers and array cookies are no larger.  */
static const HOST_WIDE_INT greatest_offset = 256;
static const unsigned most_copies = 32;

static hash_map<gimple *, char *> *results;

const char *
describe_result (gcall *call)
{
  char **text = results ? results->get (call) : NULL;
  return text ? *text : NULL;
}

static void
add_flow (flows *found, tree source, tree target, HOST_WIDE_INT offset = 0)
{
  if (!source || !SSA_VAR_P (source) || !POINTER_TYPE_P (TREE_TYPE (source))
      || offset < 0 || offset > greatest_offset)
    return;
  unsigned &first = found->first.get_or_insert (source);
  found->all.safe_push ({ target, offset, first });
  first = found->all.length ();
}

/* Add to FOUND where STATEMENT passes a pointer.  */

static void
add_flows (flows *found, gimple *statement)
{
  tree callee = is_gimple_call (statement) ? gimple_call_fndecl (statement)
                                           : NULL_TREE;
  if (greturn *exit = dyn_cast<greturn *> (statement))
    add_flow (found, gimple_return_retval (exit), NULL_TREE);
  else if (callee && DECL_CXX_CONSTRUCTOR_P (callee)
           && gimple_call_num_args (statement))
    add_flow (found, gimple_call_arg (statement, 0),
              TREE_VALUE (TYPE_ARG_TYPES (TREE_TYPE (callee))));
  else if (callee && !strcmp (assembler_name (callee), "_ZnwmPv")
           && gimple_call_lhs (statement))
    add_flow (found, gimple_call_arg (statement, 1),
              gimple_call_lhs (statement));
  else if (gimple_assign_single_p (statement)
           || gimple_assign_cast_p (statement))
    add_flow (found, gimple_assign_rhs1 (statement),
              gimple_assign_lhs (statement));
  else if (is_gimple_assign (statement)
           && gimple_assign_rhs_code (statement) == POINTER_PLUS_EXPR
           && tree_fits_shwi_p (gimple_assign_rhs2 (statement)))
    add_flow (found, gimple_assign_rhs1 (statement),
              gimple_assign_lhs (statement),
              tree_to_shwi (gimple_assign_rhs2 (statement)));
}

/* Return the structure that the pointer TYPE leads to, or NULL_TREE.  */

static tree
pointee (tree type)
{
  type = POINTER_TYPE_P (type) ? strip_array_types (TREE_TYPE (type))
                               : NULL_TREE;
  return type && has_layout (type) ? type : NULL_TREE;
}

/* Return how well TYPE, which may be NULL_TREE, suits the result of CALL.  One
   whose size the call passes is best, and then the largest.  */

static uint64_t
rank (tree type, gcall *call)
{
  if (!type)
    return 0;
  bool passed = false;
  for (unsigned i = 0; i < gimple_call_num_args (call); i++)
    passed |= TREE_CODE (gimple_call_arg (call, i)) == INTEGER_CST
              && tree_int_cst_equal (gimple_call_arg (call, i),
                                     TYPE_SIZE_UNIT (type));
  return (uint64_t) passed << 32 | tree_to_uhwi (TYPE_SIZE_UNIT (type));
}

/* Return whether CALL asks for a sum that includes one object of TYPE.  */

static bool
adds_to_size (gcall *call, tree type)
{
  for (unsigned i = 0; i < gimple_call_num_args (call); i++)
    {
      tree size = gimple_call_arg (call, i);
      gimple *sum
          = TREE_CODE (size) == SSA_NAME ? SSA_NAME_DEF_STMT (size) : NULL;
      if (sum && is_gimple_assign (sum)
          && gimple_assign_rhs_code (sum) == PLUS_EXPR
          && (TREE_CODE (gimple_assign_rhs2 (sum)) != INTEGER_CST
              || !tree_int_cst_lt (gimple_assign_rhs2 (sum),
                                   TYPE_SIZE_UNIT (type))))
        return true;
    }
  return false;
}

/* Return the text for CALL in FUNCTION, which has the flows FOUND, or
   NULL.  */

static char *
follow_result (gcall *call, tree function, flows *found)
{
  tree callee = gimple_call_fndecl (call);
  tree result = gimple_call_lhs (call);
  if (callee && !strcmp (assembler_name (callee), "posix_memalign")
      && gimple_call_num_args (call))
    result = TREE_CODE (gimple_call_arg (call, 0)) == ADDR_EXPR
                 ? TREE_OPERAND (gimple_call_arg (call, 0), 0)
                 : NULL_TREE;
  if (!result || !POINTER_TYPE_P (TREE_TYPE (result)))
    return NULL;

  tree best = NULL_TREE;
  HOST_WIDE_INT offset = 0, returned = -1;
  auto_vec<flow, most_copies> reached;
  reached.safe_push ({ result, 0, 0 });
  for (unsigned i = 0; i < reached.length (); i++)
    {
      flow each = reached[i];
      tree place = each.target ? each.target : DECL_RESULT (function);
      tree type = pointee (TYPE_P (place) ? place : TREE_TYPE (place));
      if (rank (type, call) > rank (best, call))
        best = type, offset = each.offset;
      if (!each.target && returned < 0)
        returned = each.offset;
      unsigned *first = each.target ? found->first.get (each.target) : NULL;
      for (unsigned next = first ? *first : 0;
           next && reached.length () < most_copies;
           next = found->all[next - 1].next)
        reached.safe_push ({ found->all[next - 1].target,
                             each.offset + found->all[next - 1].offset, 0 });
    }

  tree declared = pointee (TREE_TYPE (gimple_call_fntype (call)));
  if (best && declared
      && TYPE_MAIN_VARIANT (best) == TYPE_MAIN_VARIANT (declared))
    best = NULL_TREE;
  if (!best && returned < 0)
    return NULL;
  char *layout
      = best ? describe_layout (
            best, !offset && (returned > 0 || adds_to_size (call, best)))
             : xstrdup ("");
  char *text
      = xasprintf ("%d,%d,%s", (int) returned + 1, (int) offset, layout);
  free (layout);
  return text;
}

void
find_allocated_types (void *, void *)
{
  if (in_lto_p || !generating () || seen_error ())
    return;
  results = new hash_map<gimple *, char *>;
  cgraph_node *node;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
    if (has_source_body (node))
      {
        flows found;
        basic_block block;
        FOR_EACH_BB_FN (block, DECL_STRUCT_FUNCTION (node->decl))
          FOR_EACH_STATEMENT (iterator, block)
            add_flows (&found, gsi_stmt (iterator));
        FOR_EACH_BB_FN (block, DECL_STRUCT_FUNCTION (node->decl))
          FOR_EACH_STATEMENT (iterator, block)
            {
              gcall *call = dyn_cast<gcall *> (gsi_stmt (iterator));
              if (char *text = call && !gimple_call_internal_p (call)
                                       && callee_may_allocate (call)
                                   ? follow_result (call, node->decl, &found)
                                   : NULL)
                results->put (call, text);
            }
      }
}
