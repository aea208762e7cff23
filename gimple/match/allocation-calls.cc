/* SPDX-License-Identifier: GPL-3.0-or-later */
/* allocation-calls.cc -- what the code around an allocation says about it.

   Many C libraries call malloc through a pointer that their user can change.
   A hint region serves any target, but costs three calls.  So the call is
   promoted, and only other targets take the region:

     if (pointer == malloc)
       p = malloc (n);
     else
       p = pointer (n);  */
#include "gimple/match/match.h"

#include "gimple/support/decl-cache.h"
#include "gimple/support/options.h"
#include "gimple/support/passes.h"
#include "gimple/support/tail-calls.h"
#include "gimple/support/tree-utils.h"
#include "profile/support/map.h"

/* Return the number of bytes that CALL, a call of ALLOCATOR, asks for; or 0
   unless that is a constant and the block is new.  */

static uint64_t
constant_size (gcall *call, const mp_allocation_function *allocator)
{
  uint64_t size = allocator->size_factors ? 1 : 0;
  for (unsigned i = 0; i < allocator->size_factors; i++)
    {
      tree factor = gimple_call_arg (call, i);
      if (!tree_fits_uhwi_p (factor) || tree_to_uhwi (factor) > UINT32_MAX)
        return 0;
      size *= tree_to_uhwi (factor);
    }
  return size;
}

/* Return the size of each element if CALL, a call of ALLOCATOR, multiplies a
   count by a constant, as std::allocator does.  Otherwise return 0.  */

static uint64_t
element_size (gcall *call, const mp_allocation_function *allocator)
{
  tree size = gimple_call_arg (call, 0);
  if (allocator->size_factors != 1 || TREE_CODE (size) != SSA_NAME)
    return 0;
  gassign *product = dyn_cast<gassign *> (SSA_NAME_DEF_STMT (size));
  if (!product || gimple_assign_rhs_code (product) != MULT_EXPR
      || !tree_fits_uhwi_p (gimple_assign_rhs2 (product)))
    return 0;
  /* Vector code may load smaller elements in aligned pairs.  */
  uint64_t element = tree_to_uhwi (gimple_assign_rhs2 (product));
  return element >= 16 ? element : 0;
}

/* Return the alignment in bytes of what RESULT points to, if that is a
   structure of SIZE bytes.  Otherwise return 0.  */

static unsigned
structure_alignment (tree result, uint64_t size)
{
  if (!size || !result || !POINTER_TYPE_P (TREE_TYPE (result)))
    return 0;
  tree type = TREE_TYPE (TREE_TYPE (result));
  return TREE_CODE (type) == RECORD_TYPE
                 && tree_fits_uhwi_p (TYPE_SIZE_UNIT (type))
                 && tree_to_uhwi (TYPE_SIZE_UNIT (type)) == size
             ? TYPE_ALIGN_UNIT (type)
             : 0;
}

/* The sizes of the types whose alignment a typedef has raised beyond what
   their size implies.  */
static mp_map overaligned_sizes;

/* Note the variants of the type that *OPERAND has or points to, for
   walk_tree.  */

static tree
note_variants (tree *operand, int *, void *)
{
  tree type = EXPR_P (*operand) || DECL_P (*operand) ? TREE_TYPE (*operand)
                                                     : NULL_TREE;
  while (type && (POINTER_TYPE_P (type) || TREE_CODE (type) == ARRAY_TYPE))
    type = TREE_TYPE (type);
  for (tree variant
       = type && TYPE_P (type) ? TYPE_MAIN_VARIANT (type) : NULL_TREE;
       variant; variant = TYPE_NEXT_VARIANT (variant))
    if (TYPE_USER_ALIGN (variant)
        && tree_fits_uhwi_p (TYPE_SIZE_UNIT (variant))
        && (tree_to_uhwi (TYPE_SIZE_UNIT (variant))
            & (TYPE_ALIGN_UNIT (variant) - 1)))
      mp_map_intern (&overaligned_sizes,
                     tree_to_uhwi (TYPE_SIZE_UNIT (variant)), 0);
  return NULL_TREE;
}

/* GIMPLE drops conversions between pointers, and LTO drops typedefs, so the
   type of a call's result does not say all.  */

void
find_overaligned_types (void *, void *)
{
  cgraph_node *node;
  basic_block block;
  if (in_lto_p || !mp_setting (&options, MP_OPT_TYPE_ALIGNMENT))
    return;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
    if (has_source_body (node))
      FOR_EACH_BB_FN (block, DECL_STRUCT_FUNCTION (node->decl))
        FOR_EACH_STATEMENT (iterator, block)
          for (unsigned i = 0; i < gimple_num_ops (gsi_stmt (iterator)); i++)
            walk_tree (gimple_op_ptr (gsi_stmt (iterator), i), note_variants,
                       NULL, NULL);
}

/* Return whether the source promises an alignment for RESULT, which a call in
   FUNCTION returns.  */

static bool
has_promised_alignment (tree result, tree function)
{
  gimple *use;
  imm_use_iterator uses;
  bool promised = lookup_attribute ("assume_aligned",
                                    TYPE_ATTRIBUTES (TREE_TYPE (function)))
                  || lookup_attribute ("alloc_align",
                                       TYPE_ATTRIBUTES (TREE_TYPE (function)));
  if (result && TREE_CODE (result) == SSA_NAME)
    FOR_EACH_IMM_USE_STMT (use, uses, result)
  promised |= gimple_call_builtin_p (use, BUILT_IN_ASSUME_ALIGNED);
  return promised;
}

unsigned
needed_alignment (gcall *call, tree function,
                  const mp_allocation_function *allocator)
{
  uint64_t size = constant_size (call, allocator);
  if (!mp_setting (&options, MP_OPT_TYPE_ALIGNMENT)
      || has_promised_alignment (gimple_call_lhs (call), function)
      || mp_map_find (&overaligned_sizes,
                      size ? size : element_size (call, allocator))
             != MP_NONE)
    return 0;
  /* GCC itself relies on this much of whatever malloc returns.  */
  unsigned least = MALLOC_ABI_ALIGNMENT / BITS_PER_UNIT;
  /* The size of a type is a multiple of its alignment.  */
  unsigned alignment = gimple_call_from_new_or_delete (call) && size
                           ? size & -size
                           : structure_alignment (
                               gimple_call_lhs (call),
                               size ? size : element_size (call, allocator));
  return alignment ? MAX (alignment, least) : 0;
}

/* Return whether CALL has the arguments and the result of the function type
   TYPE.  */

static bool
has_type (gcall *call, tree type)
{
  tree own = gimple_call_fntype (call);
  /* The last test also compares the attributes that affect the ABI.  */
  return prototype_p (own) && !stdarg_p (own)
         && POINTER_TYPE_P (TREE_TYPE (own))
         && useless_type_conversion_p (type, own);
}

tree
guess_allocation_function (gcall *call)
{
  static const struct
  {
    built_in_function code;
    const char *name;
  } functions[] = { { BUILT_IN_MALLOC, "malloc" },
                    { BUILT_IN_CALLOC, "calloc" },
                    { BUILT_IN_REALLOC, "realloc" } };
  if (TREE_CODE (gimple_call_fn (call)) != SSA_NAME
      || SSA_NAME_OCCURS_IN_ABNORMAL_PHI (gimple_call_fn (call)))
    return NULL_TREE;
  for (const auto &function : functions)
    {
      tree builtin = builtin_decl_explicit (function.code);
      if (!builtin || !has_type (call, TREE_TYPE (builtin)))
        continue;
      symtab_node *known
          = symtab_node::get_for_asmname (get_identifier (function.name));
      if (known && known->definition)
        return NULL_TREE;
      /* The builtin has attributes that the pointer does not promise.  */
      const char *key = ACONCAT ((function.name, " promoted", NULL));
      if (tree decl = cached_decl (key))
        return decl;
      return cache_decl (
          key, declare_external (FUNCTION_DECL, function.name,
                                 build_type_attribute_variant (
                                     TREE_TYPE (builtin), NULL_TREE)));
    }
  return NULL_TREE;
}

gcall *
promote_allocation (gcall *call, tree decl)
{
  gcall *direct = duplicate_call (call, gimple_call_fn (call),
                                  build_fold_addr_expr (decl),
                                  profile_probability::very_likely ());
  gimple_call_set_fndecl (direct, decl);
  update_stmt (direct);
  return direct;
}
