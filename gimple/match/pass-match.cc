/* SPDX-License-Identifier: GPL-3.0-or-later */
/* pass-match.cc -- tie a unit's calls to the profile.

   This pass runs after early inlining, and just before the IPA summaries are
   made.  It hands each call's inline stack to the matcher, puts scopes around
   the calls that allocate inside foreign code, and binds the edges of the call
   graph to sites in the summary.  No hint is decided yet.  */
#include "gimple/memprof.h"

mp_summary summary;
mp_matcher matcher;

/* Stop, since the profile is of no use because of FAULT.  */

static void
reject_profile (const mp_error *fault)
{
  fatal_error (UNKNOWN_LOCATION, "memprof: cannot use %qs: %s; %s",
               options.values[MP_OPT_USE].text, fault->message,
               mp_error_fix_it (fault));
}

void
open_profile ()
{
  mp_error fault;
  matcher.options = &options;
  matcher.summary = &summary;
  matcher.profile = mp_profile_open (options.values[MP_OPT_USE].text, &fault);
  if (!matcher.profile)
    reject_profile (&fault);
  if (const char *conflict
      = mp_rule_conflict (options.values, mp_profile_totals (matcher.profile)))
    fatal_error (UNKNOWN_LOCATION, "memprof: cannot use %qs: %s",
                 options.values[MP_OPT_USE].text, conflict);
  mp_match_begin (&matcher, main_input_filename,
                  recorded_path (main_input_filename));
}

/* Return the allocation function that EDGE calls in a library, or NULL.  */

static const mp_allocation_function *
called_allocator (cgraph_edge *edge)
{
  if (!edge->callee || edge->callee->definition)
    return NULL;
  const mp_allocation_function *allocator
      = allocation_function (edge->callee->decl);
  return allocator
                 && gimple_call_num_args (edge->call_stmt)
                        == allocator->arguments
                 && prototype_p (TREE_TYPE (edge->callee->decl))
             ? allocator
             : NULL;
}

struct binding
{
  gcall *call;
  uint32_t site;
};

/* Match the call EDGE, using STACK as room to work in.  Add it to CALLS if it
   lies on a context, and to SCOPES if it needs a scope.  */

static void
match_edge (cgraph_edge *edge, mp_inline_stack *stack, vec<binding> *calls,
            vec<binding> *scopes)
{
  gcall *call = edge->call_stmt;
  if (!callee_may_allocate (call))
    return;
  read_inline_stack (edge->caller->decl, gimple_location (call), stack);

  mp_source_call source
      = { stack,
          edge->callee
              ? source_function (edge->callee->function_symbol ()->decl)
              : NULL,
          called_allocator (edge), gimple_call_from_new_or_delete (call),
          !gimple_call_must_tail_p (call)
              && !(gimple_call_flags (call) & ECF_RETURNS_TWICE) };
  uint32_t site = mp_match_call (&matcher, &source);
  if (site != MP_NONE)
    calls->safe_push ({ call, site });
  site = mp_match_scope (&matcher, &source);
  if (site != MP_NONE)
    scopes->safe_push ({ call, site });
}

/* Put the SCOPES around their calls in NODE, and add the calls that enter them
   to CALLS.  */

static void
open_scopes (cgraph_node *node, const vec<binding> &scopes,
             vec<binding> *calls)
{
  push_cfun (DECL_STRUCT_FUNCTION (node->decl));
  free_dominance_info (CDI_DOMINATORS);
  for (binding scope : scopes)
    {
      gcall *jump;
      calls->safe_push ({ wrap_in_scope (scope.call, &jump), scope.site });
      for (unsigned i = 0; jump && i < calls->length (); i++)
        if ((*calls)[i].call == scope.call)
          calls->safe_push ({ jump, (*calls)[i].site });
    }
  mark_virtual_operands_for_renaming (cfun);
  update_ssa (TODO_update_ssa_only_virtuals);
  free_dominance_info (CDI_DOMINATORS);
  cgraph_edge::rebuild_edges ();
  pop_cfun ();
}

/* Bind the call of NODE in BOUND to its site.  */

static void
bind_call (cgraph_node *node, binding bound)
{
  cgraph_edge *edge = node->get_edge (bound.call);
  /* Cloning can fold realloc (NULL, N) into an unhinted malloc.  */
  if (gimple_call_builtin_p (bound.call, BUILT_IN_REALLOC))
    {
      tree twin = plain_twin (edge->callee->decl);
      gimple_call_set_fndecl (bound.call, twin);
      edge->redirect_callee (cgraph_node::get_create (twin));
    }
  bind_edge (edge, bound.site);
  if (dump_file)
    fprintf (dump_file, "%s in %s: %u frames\n",
             summary.sites.at[bound.site].kind == MP_SITE_CALL ? "call"
                                                               : "allocation",
             node->asm_name (), summary.sites.at[bound.site].frames.count);
}

/* Match the calls of NODE, using STACK as room to work in.  */

static void
match_function (cgraph_node *node, mp_inline_stack *stack)
{
  auto_vec<binding> calls;
  auto_vec<binding> scopes;
  if (source_function (node->decl) && !node->split_part)
    describe_function (node->decl)->emitted = true;
  for (cgraph_edge *list : { node->callees, node->indirect_calls })
    for (cgraph_edge *edge = list; edge; edge = edge->next_callee)
      if (!edge->speculative || !edge->callee)
        match_edge (edge, stack, &calls, &scopes);

  if (!scopes.is_empty ())
    open_scopes (node, scopes, &calls);
  for (binding bound : calls)
    bind_call (node, bound);
  /* ICF would fold together functions that differ only in context.  */
  if (!calls.is_empty ())
    add_attribute (node->decl, "no_icf");
}

namespace
{

struct match_pass : simple_ipa_opt_pass
{
  match_pass ()
      : simple_ipa_opt_pass (describe_pass (SIMPLE_IPA_PASS, "memprof-match"),
                             g)
  {
  }

  bool
  gate (function *) override
  {
    return matcher.profile && !seen_error ();
  }

  unsigned execute (function *) override;
};

unsigned
match_pass::execute (function *)
{
  mp_inline_stack stack = {};
  cgraph_node *node;
  matcher.sink = remark_sink ();
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
    if (has_source_body (node))
      {
        mark_asm_symbols (node);
        if (mp_wants_calls (source_function (node->decl),
                            allocation_function (node->decl),
                            is_made_up (node->decl)))
          match_function (node, &stack);
      }
  MP_RELEASE (stack.frames);
  char *warning = mp_match_finish (&matcher, stderr);
  mp_error fault;
  if (!mp_profile_check (matcher.profile, &fault))
    reject_profile (&fault);
  if (warning)
    warning_at (UNKNOWN_LOCATION, OPT_Wmissing_profile, "memprof: %s",
                warning);
  free (warning);
  if (summary.sites.length)
    arm_link_warning ();
  mp_matcher_release (&matcher);
  mp_profile_close (matcher.profile);
  matcher.profile = NULL;
  return 0;
}

}

opt_pass *
make_match_pass ()
{
  return new match_pass;
}
