/* SPDX-License-Identifier: GPL-3.0-or-later */
/* pass-match.cc -- tie a unit's calls to the profile.

   This simple IPA pass runs in a hinted compilation, after early inlining and
   just before the IPA summaries are made.  No hint is decided yet.  For each
   function it has three stages:

   1. The inline stack of each call is read from its BLOCKs and given to the
   matcher.  Under the groups rule that adds a site to the summary for a marked
   call, and for an allocation with a decision tree.  Under the other rules it
   adds a callsite if contexts pass through the call or end there.

   2. A call that allocates inside uninstrumented code gets a hint region
   around it, and a marked call gets code that sets and clears its marks. Where
   an exception, a longjmp or a fiber comes back, the marks are restored.

   3. The edges of the call graph are bound to their sites and callsites.  That
   record follows an edge through cloning, inlining and the LTO stream.

   The matcher and its log live only during the pass.  At its end the reports
   are printed, and the frame map and the profile are released.  From then on
   the summary is all that is known of the profile.  */
#include "gimple/support/passes.h"

#include "gimple/correlate/profile.h"
#include "gimple/match/match.h"
#include "gimple/match/inline-asm.h"
#include "gimple/match/wrap-calls.h"
#include "gimple/source/function-table.h"
#include "gimple/source/inline-stack.h"
#include "gimple/summary/lto-link-warning.h"
#include "gimple/summary/lto-stream.h"
#include "gimple/support/options.h"
#include "gimple/support/remarks.h"
#include "gimple/support/tree-utils.h"
#include "plugin/match/match-groups.h"
#include "plugin/report/dumps.h"
#include "plugin/report/reports.h"
#include "plugin/report/lost-bytes.h"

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

/* A call, and its index among the summary's sites under the groups rule, or
   else among its callsites.  */
struct binding
{
  gcall *call;
  uint32_t index;
};

/* The calls of one function that have sites or callsites.  */
struct matches
{
  /* Those that are bound as they are.  */
  auto_vec<binding> calls;
  /* Those that need a region or marks around them.  */
  auto_vec<binding> wrappers;
  /* Indirect calls, with the site for a direct call of their likely target. */
  auto_vec<binding> promotions;
};

/* Match the call EDGE with MATCHER, using STACK as room to work in, and add it
   to FOUND.  */

static void
match_edge (mp_matcher *matcher, cgraph_edge *edge, mp_inline_stack *stack,
            matches *found)
{
  gcall *call = edge->call_stmt;
  if (!callee_may_allocate (call))
    return;
  read_inline_stack (edge->caller->decl, gimple_location (call), stack);

  const mp_allocation_function *allocator = called_allocator (edge);
  int flags = gimple_call_flags (call);
  mp_source_call source = {
    stack,
    edge->callee ? source_function (edge->callee->function_symbol ()->decl)
                 : NULL,
    allocator, gimple_call_from_new_or_delete (call),
    !gimple_call_must_tail_p (call) && !(flags & ECF_RETURNS_TWICE),
    /* A leaf function may still call into other units.  */
    !allocator
        && !(edge->callee && fndecl_built_in_p (edge->callee->decl)
             && (flags & ECF_LEAF)),
    allocator ? needed_alignment (call, edge->caller->decl, allocator) : 0
  };
  mp_group_match match;
  if (mp_uses_groups (&frame_map))
    match = mp_match_group_call (matcher, &source);
  else
    match = { mp_match_call (matcher, &source),
              mp_match_region (matcher, &source) };
  if (match.call != MP_NONE)
    found->calls.safe_push ({ call, match.call });
  if (match.wrapper == MP_NONE)
    return;
  found->wrappers.safe_push ({ call, match.wrapper });

  tree target
      = mp_uses_groups (&frame_map) && !edge->speculative
                && summary.sites.at[match.wrapper].kind == MP_SITE_REGION
            ? guess_allocation_function (call)
            : NULL_TREE;
  if (target)
    {
      source.allocator = allocation_function (target);
      source.alignment
          = needed_alignment (call, edge->caller->decl, source.allocator);
      found->promotions.safe_push (
          { call, mp_match_group_call (matcher, &source).call });
    }
}

/* Put the WRAPPERS around their calls in the current function, and add the
   calls that this makes to CALLS.  */

static void
add_wrappers (const vec<binding> &wrappers, vec<binding> *calls)
{
  for (binding wrapper : wrappers)
    {
      const mp_group_site *site = mp_uses_groups (&frame_map)
                                      ? &summary.sites.at[wrapper.index]
                                      : NULL;
      gcall *jump;
      gcall *enter = site && site->kind == MP_SITE_SET_MARKS
                         ? wrap_in_marks (wrapper.call, site->marks, &jump)
                         : wrap_in_region (wrapper.call, &jump);
      calls->safe_push ({ enter, wrapper.index });
      for (unsigned i = 0; jump && i < calls->length (); i++)
        if ((*calls)[i].call == wrapper.call)
          calls->safe_push ({ jump, (*calls)[i].index });
    }
}

/* Bind the call of NODE in BOUND to its site or callsite.  */

static void
bind_call (cgraph_node *node, binding bound)
{
  cgraph_edge *edge = node->get_edge (bound.call);
  bool is_site = mp_uses_groups (&frame_map);
  gcc_assert (edge
              && bound.index < (is_site ? summary.sites.length
                                        : summary.callsites.length));
  /* Cloning can fold realloc (NULL, N) into an unhinted malloc.  */
  if (gimple_call_builtin_p (bound.call, BUILT_IN_REALLOC))
    {
      tree copy = non_builtin_decl (edge->callee->decl);
      gimple_call_set_fndecl (bound.call, copy);
      edge->redirect_callee (cgraph_node::get_create (copy));
    }
  bind_edge (edge, bound.index, is_site);
  if (dump_file && is_site)
    fprintf (dump_file, "site %u in %s\n", bound.index, node->asm_name ());
  else if (dump_file)
    {
      const mp_callsite &callsite = summary.callsites.at[bound.index];
      fprintf (dump_file, "%s in %s: %u frames\n",
               callsite.kind == MP_CALLSITE_CALL ? "call" : "allocation",
               node->asm_name (), callsite.frames.count);
    }
}

/* Match the calls of NODE with MATCHER, using STACK as room to work in.  */

static void
match_function (mp_matcher *matcher, cgraph_node *node, mp_inline_stack *stack)
{
  matches found;
  if (mp_wants_calls (source_function (node->decl),
                      allocation_function (node->decl),
                      is_artificial (node->decl)))
    {
      if (source_function (node->decl) && !node->split_part)
        describe_function (node->decl)->emitted = true;
      for (cgraph_edge *list : { node->callees, node->indirect_calls })
        for (cgraph_edge *edge = list; edge; edge = edge->next_callee)
          if (!edge->speculative || !edge->callee)
            match_edge (matcher, edge, stack, &found);
    }
  /* ICF would fold together functions that differ only in context.  */
  if (!found.calls.is_empty () || !found.wrappers.is_empty ())
    add_attribute (node->decl, "no_icf");

  auto_vec<gcall *> returns;
  if (mp_has_thread_state (&frame_map))
    find_nonlocal_returns (DECL_STRUCT_FUNCTION (node->decl), &returns);
  if (!found.wrappers.is_empty () || !returns.is_empty ())
    {
      push_cfun (DECL_STRUCT_FUNCTION (node->decl));
      free_dominance_info (CDI_DOMINATORS);
      restore_marks_after (returns);
      for (binding indirect : found.promotions)
        found.calls.safe_push (
            { promote_allocation (indirect.call,
                                  guess_allocation_function (indirect.call)),
              indirect.index });
      add_wrappers (found.wrappers, &found.calls);
      mark_virtual_operands_for_renaming (cfun);
      update_ssa (TODO_update_ssa_only_virtuals);
      if (current_loops && loops_state_satisfies_p (LOOPS_NEED_FIXUP))
        fix_loop_structure (NULL);
      free_dominance_info (CDI_DOMINATORS);
      cgraph_edge::rebuild_edges ();
      pop_cfun ();
    }
  for (binding bound : found.calls)
    bind_call (node, bound);
}

/* If the unit is the start of the profiled program, refer to the bundled
   allocator.  All other references are weak, so --as-needed could drop it.
   This one has no relocation, and so is no error where it is missing.  */

static void
require_allocator ()
{
  static const char text[] = "\t.globl __memprof_runtime\n";
  symtab_node *main = symtab_node::get_for_asmname (get_identifier ("main"));
  if (main && main->definition && frame_map.unit_known && !flag_shlib
      && mp_setting (&options, MP_OPT_ALLOCATOR) == MP_BUNDLED)
    symtab->finalize_toplevel_asm (build_string (sizeof text, text));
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
    return frame_map.profile && !seen_error ();
  }

  unsigned execute (function *) override;
};

unsigned
match_pass::execute (function *)
{
  mp_inline_stack stack = {};
  cgraph_node *node;
  require_allocator ();
  bool print_matches = mp_setting (&options, MP_OPT_PRINT_MATCHES);
  mp_match_log log = {};
  mp_matcher matcher = {};
  log.enabled = print_matches || remark_sink ();
  matcher.builder.map = &frame_map;
  matcher.builder.summary = &summary;
  matcher.log = &log;
  if (dump_file)
    mp_dump_frame_map (&frame_map, dump_file);
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
    if (has_source_body (node))
      {
        mark_asm_symbols (node);
        match_function (&matcher, node, &stack);
      }
  MP_RELEASE (stack.frames);
  mp_matcher_release (&matcher);

  if (dump_file)
    mp_dump_summary (&summary, dump_file);
  if (mp_remark_sink *sink = remark_sink ())
    mp_report_missed (&frame_map, &log, sink);
  if (print_matches)
    mp_print_matches (&frame_map, &log, stderr);
  char *stale = mp_stale_profile_warning (&frame_map);
  char *lost = mp_match_loss_warning (&frame_map, &log);
  mp_match_log_release (&log);
  if (has_summary ())
    summary.placed_bytes = mp_placed_bytes (&frame_map);
  close_profile ();
  warn_of_profile (stale);
  warn_of_profile (lost);
  if (has_summary () || summary.prefetches || uses_thread_state ())
    arm_link_warning ();
  return 0;
}

}

opt_pass *
make_match_pass ()
{
  return new match_pass;
}
