/* SPDX-License-Identifier: GPL-3.0-or-later */
/* pass-rewrite.cc -- make allocations pass their hints.

   Two GIMPLE passes run on each function after the IPA passes, and so in
   LTRANS under -flto.  They have neither the profile nor the summary: all that
   is left of the plan is a hinted declaration on each call.

   The first removes the marks and hint regions that are not needed.  It also
   notes the placement of each call of malloc, since GCC may replace such a
   call by one of calloc.  That map lives until the second pass has seen the
   function.

   The second is one of the last GIMPLE passes, so that GCC has treated each
   call as the plain one until then.  It expands the call's decision tree, and
   has each copy of the call pass its heap's hint.  For the bundled allocator
   the hinted function is a forwarder, which is also given the address of the
   plain function.  The linker resolves that address as it would have the call,
   so the memory comes from where the program will free it.  Without that
   allocator the plain call runs.  This pass also expands the calls that set
   and clear marks.  */
#include "gimple/support/passes.h"

#include "gimple/clone/hinted-decls.h"
#include "gimple/rewrite/rewrite.h"
#include "gimple/support/decl-cache.h"
#include "gimple/support/options.h"
#include "gimple/support/remarks.h"
#include "gimple/support/tree-utils.h"
#include "plugin/source/known-allocators.h"
#include "plugin/support/remarks.h"
#include "profile/support/map.h"

/* The placement of each call of malloc in the current function, as text, and
   its index there by the call's location.  GCC may fold the call and a memset
   into one of plain calloc.  */
static vec<char *> malloc_placements;
static mp_map malloc_indices;

/* Return the declaration of the function that is called with a hint instead of
   DECL, which is ALLOCATOR.  FORWARD asks for its forwarder.  */

static tree
hinted_function (tree decl, const mp_allocation_function *allocator,
                 bool forward)
{
  const char *name = forward                  ? allocator->forwarder
                     : allocator->hinted_name ? allocator->hinted_name
                                              : allocator->name;
  const char *key = ACONCAT ((name, " hinted", NULL));
  if (tree known = cached_decl (key))
    return known;

  /* The hinted operators fall back on the plain ones, and a program's own
     operator new must still be taken from its archive.  */
  if (allocator->family == MP_OPERATOR_NEW && allocator->hinted_name
      && !forward)
    targetm.asm_out.globalize_label (asm_out_file, allocator->name);

  auto_vec<tree> parameters;
  for (tree list = TYPE_ARG_TYPES (TREE_TYPE (decl));
       list && !VOID_TYPE_P (TREE_VALUE (list)); list = TREE_CHAIN (list))
    parameters.safe_push (TREE_VALUE (list));
  if (!allocator->hinted_name)
    parameters.pop ();
  /* An int, since callees built by clang rely on the caller's extension.  */
  parameters.safe_push (integer_type_node);
  if (forward)
    parameters.safe_push (ptr_type_node);
  tree type = build_function_type_array (TREE_TYPE (TREE_TYPE (decl)),
                                         (int) parameters.length (),
                                         parameters.address ());
  tree function = declare_external (FUNCTION_DECL, name, type);
  if (forward || allocator->family == MP_REGION_ENTRY)
    declare_weak (function);
  return cache_decl (key, function);
}

/* Replace CALL by one that passes HINT, through a forwarder if FORWARDED.  */

static void
pass_hint (gcall *call, unsigned hint, bool forwarded)
{
  tree callee = gimple_call_fndecl (call);
  const mp_allocation_function *allocator = allocation_function (callee);
  gcc_assert (allocator && hint % MP_HINT_VALUES <= UINT8_MAX);
  auto_vec<tree> arguments;
  for (unsigned i = 0; i < allocator->arguments - !allocator->hinted_name; i++)
    arguments.safe_push (gimple_call_arg (call, i));
  arguments.safe_push (build_int_cst (integer_type_node, hint));
  if (forwarded)
    arguments.safe_push (build_fold_addr_expr (callee));

  tree function = hinted_function (callee, allocator, forwarded);
  /* Whatever decides the shape of the CFG must stay as it was.  */
  if (has_attribute (callee, "leaf"))
    add_attribute (function, "leaf");
  gcall *hinted = gimple_build_call_vec (function, arguments);
  gimple_call_set_lhs (hinted, gimple_call_lhs (call));
  gimple_call_copy_flags (hinted, call);
  gimple_call_set_nothrow (hinted, gimple_call_nothrow_p (call));
  gimple_move_vops (hinted, call);
  gimple_set_location (hinted, gimple_location (call));
  gimple_stmt_iterator iterator = gsi_for_stmt (call);
  gsi_replace (&iterator, hinted, true);
  cgraph_node::get_create (function);
}

/* Make CALL pass the hints of PLACEMENT.  Return whether the CFG has
   changed.  */

/* Make CALL pass the hints of PLACEMENT.  */

static void
rewrite_call (gcall *call, const mp_placement &placement)
{
  const mp_allocation_function *allocator
      = allocation_function (gimple_call_fndecl (call));
  bool is_region = allocator->family == MP_REGION_ENTRY;
  bool conditional = mp_tree_marks (placement.tree);
  if (is_region)
    remove_call (guard_call (call));
  else if (placement.forwarded || (conditional && !placement.own_marks))
    guard_call (call);
  gcall *calls[MP_HEAPS];
  expand_decision_tree (call, placement, calls);
  for (unsigned heap = 0; heap < MP_HEAPS; heap++)
    {
      unsigned hint = mp_hint_for_heap (&placement, heap);
      if (calls[heap] && hint != MP_NO_HINT)
        {
          if (mp_remark_sink *sink = remark_sink ())
            mp_remark_hint (sink,
                            describe_location (gimple_location (calls[heap])),
                            assembler_name (current_function_decl),
                            is_region ? NULL : allocator->name,
                            hint % MP_HINT_VALUES, conditional);
          pass_hint (calls[heap], hint, placement.forwarded);
        }
      else if (calls[heap] && is_region)
        remove_call (calls[heap]);
    }
}

/* Set *PLACEMENT to that of CALL, or return false if it has none.  */

static bool
find_placement (gcall *call, mp_placement *placement)
{
  if (get_placement (call, placement))
    return true;
  uint32_t index = gimple_call_builtin_p (call, BUILT_IN_CALLOC)
                       ? mp_map_find (&malloc_indices, gimple_location (call))
                       : MP_NONE;
  if (index != MP_NONE)
    *placement = mp_parse_placement (malloc_placements[index]);
  return index != MP_NONE;
}

/* Return whether this compiler may meet hinted declarations or hint regions.
   A link cannot tell, since the objects bring them.  */

static bool
may_have_hints ()
{
  return in_lto_p || options.values[MP_OPT_USE].given;
}

namespace
{

/* Runs before the strlen pass, which may fold malloc and memset into a call of
   plain calloc.  */
struct early_rewrite_pass : gimple_opt_pass
{
  early_rewrite_pass ()
      : gimple_opt_pass (describe_pass (GIMPLE_PASS, "*memprof-early-rewrite"),
                         g)
  {
  }
  bool
  gate (function *) override
  {
    return may_have_hints ();
  }

  unsigned execute (function *) override;
};

unsigned
early_rewrite_pass::execute (function *fn)
{
  basic_block block;
  mp_map_release (&malloc_indices);
  while (!malloc_placements.is_empty ())
    free (malloc_placements.pop ());
  FOR_EACH_BB_FN (block, fn)
    FOR_EACH_STATEMENT (iterator, block)
      {
        mp_placement placement;
        gimple *call = gsi_stmt (iterator);
        if (gimple_call_builtin_p (call, BUILT_IN_MALLOC)
            && get_placement (as_a<gcall *> (call), &placement))
          {
            mp_map_intern (&malloc_indices, gimple_location (call),
                           malloc_placements.length ());
            malloc_placements.safe_push (mp_format_placement (&placement));
          }
      }
  return remove_unused_wrappers (fn) ? TODO_cleanup_cfg : 0;
}

struct rewrite_pass : gimple_opt_pass
{
  rewrite_pass ()
      : gimple_opt_pass (describe_pass (GIMPLE_PASS, "memprof-rewrite"), g)
  {
  }
  bool
  gate (function *) override
  {
    return may_have_hints ();
  }

  unsigned execute (function *) override;
};

unsigned
rewrite_pass::execute (function *fn)
{
  auto_vec<std::pair<gcall *, mp_placement>> hinted;
  auto_vec<gcall *> others;
  basic_block block;
  FOR_EACH_BB_FN (block, fn)
    FOR_EACH_STATEMENT (iterator, block)
      {
        mp_placement placement;
        gcall *call = dyn_cast<gcall *> (gsi_stmt (iterator));
        if (call && find_placement (call, &placement))
          hinted.safe_push ({ call, placement });
        else if (call)
          others.safe_push (call);
      }
  free_dominance_info (CDI_DOMINATORS);
  free_dominance_info (CDI_POST_DOMINATORS);
  bool changed = !hinted.is_empty ();
  for (gcall *call : others)
    changed |= expand_thread_state_call (call);
  for (const auto &each : hinted)
    rewrite_call (each.first, each.second);
  if (!changed)
    return 0;
  mark_virtual_operands_for_renaming (fn);
  return TODO_update_ssa_only_virtuals | TODO_cleanup_cfg;
}

}

opt_pass *
make_early_rewrite_pass ()
{
  return new early_rewrite_pass;
}

opt_pass *
make_rewrite_pass ()
{
  return new rewrite_pass;
}
