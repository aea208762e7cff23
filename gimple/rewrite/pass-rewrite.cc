/* SPDX-License-Identifier: GPL-3.0-or-later */
/* pass-rewrite.cc -- make allocations pass their hints.

   Two GIMPLE passes run on each function after the IPA passes, and so in
   LTRANS under -flto.  They have neither the profile nor the summary: all that
   is left of the plan is a hinted declaration on each call.

   The first notes the hints of the calls of malloc, since GCC may replace such
   a call by one of calloc.  That map lives until the second pass has seen the
   function.

   The second is one of the last GIMPLE passes, so that GCC has treated each
   call as the plain one until then.  It calls the hinted function instead, and
   removes the hint regions that were given no hint.  For the bundled allocator
   the hinted function is a forwarder, which is also given the address of the
   plain function.  The linker resolves that address as it would have the call,
   so the memory comes from where the program will free it.  */
#include "gimple/rewrite/pass-rewrite.h"

#include "gimple/clone/hinted-decls.h"
#include "gimple/match/library-calls.h"
#include "gimple/support/decl-cache.h"
#include "gimple/support/options.h"
#include "gimple/support/remarks.h"
#include "gimple/support/tree-utils.h"
#include "plugin/source/known-allocators.h"
#include "plugin/support/remarks.h"
#include "profile/support/map.h"

/* The hint of each call of malloc in the current function, by its location.
   GCC may fold the call and a memset into one of plain calloc.  */
static mp_map malloc_hints;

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
  return cache_decl (key, declare_external (FUNCTION_DECL, name, type));
}

/* Tell -fopt-info that CALL, of the function NAME or with NULL of
   uninstrumented code, passes HINT.  */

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
  unsigned hint = mark & ~MP_FORWARDED;
  tree callee = gimple_call_fndecl (call);
  const mp_allocation_function *allocator = allocation_function (callee);
  gcc_assert (allocator && hint <= UINT8_MAX);
  auto_vec<tree> arguments;
  for (unsigned i = 0; i < allocator->arguments - !allocator->hinted_name; i++)
    arguments.safe_push (gimple_call_arg (call, i));
  arguments.safe_push (build_int_cst (integer_type_node, hint));
  if (mark & MP_FORWARDED)
    arguments.safe_push (build_fold_addr_expr (callee));

  tree function = hinted_function (callee, allocator, mark & MP_FORWARDED);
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
  report_hint (hinted,
               allocator->family == MP_REGION_ENTRY ? NULL : allocator->name,
               hint);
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
struct record_malloc_pass : gimple_opt_pass
{
  record_malloc_pass ()
      : gimple_opt_pass (describe_pass (GIMPLE_PASS, "*memprof-record-malloc"),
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
record_malloc_pass::execute (function *fn)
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
  remove_unhinted_regions (fn);
  return 0;
}

}

opt_pass *
make_record_malloc_pass ()
{
  return new record_malloc_pass;
}

opt_pass *
make_rewrite_pass ()
{
  return new rewrite_pass;
}
