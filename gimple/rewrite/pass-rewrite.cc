/* SPDX-License-Identifier: GPL-3.0-or-later */
/* pass-rewrite.cc -- make allocations pass their hints.

   From the IPA pass on, a hint rides on a marker: a second declaration of the
   allocation function, with the same assembler name and flags and with an
   attribute that holds the hint.  GCC goes on treating the call as what it
   was, and elides it where it can, but never merges calls with different
   hints.  Markers are made only after the LTO link has merged declarations by
   name.  One of the last GIMPLE passes then calls the hinted function
   instead.

   For the bundled allocator that is a forwarder, which is also given the
   address of the plain function.  The linker resolves that address as it would
   have the call, so the memory comes from where the program will free it.  */
#include "gimple/memprof.h"

static const char hint_attribute[] = "memprof hint";

/* Added to the hint on a marker if the call goes to a forwarder.  An LTRANS
   unit does not know the allocator.  */
static const unsigned forwarded = 1 << 16;

/* The hint of each call of malloc in the current function, by its location.
   GCC may fold the call and a memset into one of plain calloc.  */
static mp_map malloc_hints;

/* Return the marker of the allocation function DECL for HINT.  */

static tree
marker (tree decl, unsigned hint)
{
  char *key = xasprintf ("%u %u", DECL_UID (decl), hint);
  tree found = remembered (key);
  if (!found)
    {
      found = remember (key, copy_node (decl));
      SET_DECL_RTL (found, NULL);
      add_attribute (found, hint_attribute,
                     build_tree_list (
                         NULL_TREE, build_int_cst (integer_type_node, hint)));
    }
  free (key);
  return found;
}

void
set_hint (cgraph_edge *edge, unsigned hint)
{
  if (mp_setting (&options, MP_OPT_ALLOCATOR) == MP_BUNDLED
      && allocation_function (edge->callee->decl)->forwarder)
    hint |= forwarded;
  cgraph_node *node
      = cgraph_node::get_create (marker (edge->callee->decl, hint));
  /* This lets the verifier accept an edge that differs from its statement.  */
  node->icf_merged = true;
  edge->redirect_callee (node);
}

void
keep_hinted_definitions ()
{
  cgraph_node *node;
  FOR_EACH_DEFINED_FUNCTION (node)
    {
      const mp_allocation_function *allocator
          = allocation_function (node->decl);
      if (allocator && !allocator->hinted_name)
        node->force_output = DECL_PRESERVE_P (node->decl) = true;
    }
}

/* Return the hint that CALL's marker holds, or MP_NONE.  */

static uint32_t
marked_hint (gcall *call)
{
  tree callee = gimple_call_fndecl (call);
  tree attribute
      = callee ? lookup_attribute (hint_attribute, DECL_ATTRIBUTES (callee))
               : NULL_TREE;
  return attribute ? tree_to_uhwi (TREE_VALUE (TREE_VALUE (attribute)))
                   : MP_NONE;
}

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
  if (tree known = remembered (key))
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
  return remember (key, declare_external (FUNCTION_DECL, name, type));
}

/* Tell -fopt-info that CALL, of the function NAME, passes HINT.  */

static void
report_hint (gcall *call, const char *name, unsigned hint)
{
  mp_remark_sink *sink = remark_sink ();
  if (!sink)
    return;
  mp_remark_hint (sink, describe_location (gimple_location (call)),
                  assembler_name (current_function_decl), name, hint);
}

/* Replace CALL, at *ITERATOR, by one that passes the hint in MARK.  */

static void
rewrite_call (gimple_stmt_iterator *iterator, gcall *call, unsigned mark)
{
  unsigned hint = mark & ~forwarded;
  tree callee = gimple_call_fndecl (call);
  const mp_allocation_function *allocator = allocation_function (callee);
  auto_vec<tree> arguments;
  for (unsigned i = 0; i < allocator->arguments - !allocator->hinted_name; i++)
    arguments.safe_push (gimple_call_arg (call, i));
  arguments.safe_push (build_int_cst (integer_type_node, hint));
  if (mark & forwarded)
    arguments.safe_push (build_fold_addr_expr (callee));

  tree function = hinted_function (callee, allocator, mark & forwarded);
  /* Whatever decides the shape of the CFG must stay as it was.  */
  if (has_attribute (callee, "leaf"))
    add_attribute (function, "leaf");
  gcall *hinted = gimple_build_call_vec (function, arguments);
  gimple_call_set_lhs (hinted, gimple_call_lhs (call));
  gimple_call_copy_flags (hinted, call);
  gimple_call_set_nothrow (hinted, gimple_call_nothrow_p (call));
  gimple_move_vops (hinted, call);
  gimple_set_location (hinted, gimple_location (call));
  gsi_replace (iterator, hinted, true);
  cgraph_node::get_create (function);
  report_hint (hinted, allocator->name, hint);
}

/* Return whether this compiler may meet markers or scopes.  A link cannot
   tell, since the objects bring them.  */

static bool
may_have_hints ()
{
  return in_lto_p || options.values[MP_OPT_USE].given;
}

namespace
{

struct survey_pass : gimple_opt_pass
{
  survey_pass ()
      : gimple_opt_pass (describe_pass (GIMPLE_PASS, "*memprof-survey"), g)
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
survey_pass::execute (function *fn)
{
  basic_block block;
  mp_map_release (&malloc_hints);
  FOR_EACH_BB_FN (block, fn)
    FOR_EACH_STATEMENT (iterator, block)
      if (gimple_call_builtin_p (gsi_stmt (iterator), BUILT_IN_MALLOC))
        {
          gcall *call = as_a<gcall *> (gsi_stmt (iterator));
          if (marked_hint (call) != MP_NONE)
            mp_map_intern (&malloc_hints, gimple_location (call),
                           marked_hint (call));
        }
  return 0;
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
  basic_block block;
  FOR_EACH_BB_FN (block, fn)
    FOR_EACH_STATEMENT (iterator, block)
      if (gcall *call = dyn_cast<gcall *> (gsi_stmt (iterator)))
        {
          uint32_t hint = marked_hint (call);
          if (hint == MP_NONE && gimple_call_builtin_p (call, BUILT_IN_CALLOC))
            hint = mp_map_find (&malloc_hints, gimple_location (call));
          if (hint != MP_NONE)
            rewrite_call (&iterator, call, hint);
        }
  remove_idle_scopes (fn);
  return 0;
}

}

opt_pass *
make_survey_pass ()
{
  return new survey_pass;
}

opt_pass *
make_rewrite_pass ()
{
  return new rewrite_pass;
}
