/* SPDX-License-Identifier: GPL-3.0-or-later */
/* pass-match.cc -- tie a unit's calls to the profile.

   This simple IPA pass runs in a hinted compilation, after early inlining and
   just before the IPA summaries are made.  No hint is decided yet.  For each
   function on a profiled context it has three stages:

   1. The inline stack of each call is read from its BLOCKs and given to the
   matcher, which adds a callsite to the summary if contexts pass through the
   call or end there.

   2. A call that allocates inside uninstrumented code gets a hint region
   around it.

   3. The edges of the call graph are bound to their callsites.  That record
   follows an edge through cloning, inlining and the LTO stream.

   The matcher and its log live only during the pass.  At its end the reports
   are printed, and the frame map and the profile are released.  From then on
   the summary is all that is known of the profile.  */
#include "gimple/match/pass-match.h"

#include "gimple/correlate/profile.h"
#include "gimple/match/inline-asm.h"
#include "gimple/match/library-calls.h"
#include "gimple/source/callsite-locations.h"
#include "gimple/source/function-table.h"
#include "gimple/source/inline-stack.h"
#include "gimple/summary/lto-link-warning.h"
#include "gimple/summary/lto-stream.h"
#include "gimple/support/options.h"
#include "gimple/support/remarks.h"
#include "gimple/support/tree-utils.h"
#include "plugin/match/match-calls.h"
#include "plugin/report/dumps.h"
#include "plugin/report/llvm/match-info.h"
#include "plugin/report/missed-at-compile.h"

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
  uint32_t callsite;
};

/* Match the call EDGE with MATCHER, using STACK as room to work in.  Add it to
   CALLS if it lies on a context, and to REGIONS if it needs a region.  */

static void
match_edge (mp_matcher *matcher, cgraph_edge *edge, mp_inline_stack *stack,
            vec<binding> *calls, vec<binding> *regions)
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
  uint32_t callsite = mp_match_call (matcher, &source);
  if (callsite != MP_NONE)
    calls->safe_push ({ call, callsite });
  callsite = mp_match_region (matcher, &source);
  if (callsite != MP_NONE)
    regions->safe_push ({ call, callsite });
}

/* Put the REGIONS around their calls in NODE, and add the calls that enter
   them to CALLS.  */

static void
open_regions (cgraph_node *node, const vec<binding> &regions,
              vec<binding> *calls)
{
  push_cfun (DECL_STRUCT_FUNCTION (node->decl));
  free_dominance_info (CDI_DOMINATORS);
  for (binding region : regions)
    {
      gcall *jump;
      calls->safe_push (
          { wrap_in_region (region.call, &jump), region.callsite });
      for (unsigned i = 0; jump && i < calls->length (); i++)
        if ((*calls)[i].call == region.call)
          calls->safe_push ({ jump, (*calls)[i].callsite });
    }
  mark_virtual_operands_for_renaming (cfun);
  update_ssa (TODO_update_ssa_only_virtuals);
  free_dominance_info (CDI_DOMINATORS);
  cgraph_edge::rebuild_edges ();
  pop_cfun ();
}

/* Bind the call of NODE in BOUND to its callsite.  */

static void
bind_call (cgraph_node *node, binding bound)
{
  cgraph_edge *edge = node->get_edge (bound.call);
  gcc_assert (edge && bound.callsite < summary.callsites.length);
  /* Cloning can fold realloc (NULL, N) into an unhinted malloc.  */
  if (gimple_call_builtin_p (bound.call, BUILT_IN_REALLOC))
    {
      tree copy = non_builtin_decl (edge->callee->decl);
      gimple_call_set_fndecl (bound.call, copy);
      edge->redirect_callee (cgraph_node::get_create (copy));
    }
  bind_edge (edge, bound.callsite);
  if (dump_file)
    {
      const mp_callsite &callsite = summary.callsites.at[bound.callsite];
      fprintf (dump_file, "%s in %s: %u frames\n",
               callsite.kind == MP_CALLSITE_CALL ? "call" : "allocation",
               node->asm_name (), callsite.frames.count);
    }
}

/* Match the calls of NODE with MATCHER, using STACK as room to work in.  */

static void
match_function (mp_matcher *matcher, cgraph_node *node, mp_inline_stack *stack)
{
  auto_vec<binding> calls;
  auto_vec<binding> regions;
  if (source_function (node->decl) && !node->split_part)
    describe_function (node->decl)->emitted = true;
  for (cgraph_edge *list : { node->callees, node->indirect_calls })
    for (cgraph_edge *edge = list; edge; edge = edge->next_callee)
      if (!edge->speculative || !edge->callee)
        match_edge (matcher, edge, stack, &calls, &regions);

  if (!regions.is_empty ())
    open_regions (node, regions, &calls);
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
    return frame_map.profile && !seen_error ();
  }

  unsigned execute (function *) override;
};

unsigned
match_pass::execute (function *)
{
  mp_inline_stack stack = {};
  cgraph_node *node;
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
        if (mp_wants_calls (source_function (node->decl),
                            allocation_function (node->decl),
                            is_artificial (node->decl)))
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
  mp_match_log_release (&log);
  char *warning = mp_stale_profile_warning (&frame_map);
  close_profile ();
  if (warning)
    warning_at (UNKNOWN_LOCATION, OPT_Wmissing_profile, "memprof: %s",
                warning);
  free (warning);
  if (summary.callsites.length)
    arm_link_warning ();
  return 0;
}

}

opt_pass *
make_match_pass ()
{
  return new match_pass;
}
