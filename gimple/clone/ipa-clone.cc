/* SPDX-License-Identifier: GPL-3.0-or-later */
/* ipa-clone.cc -- clone functions so that each calling context gets its own
   hint.

   This is a regular IPA pass.  It runs after ICF and devirtualization, while
   the call graph still matches the summaries, and before ipa-cp and the
   inliner, which go on to optimize the clones.  Under -flto it has the usual
   three stages:

   1. At compile time it writes the summary that the match pass has made, with
   the callsite of each edge.  It generates nothing itself.

   2. WPA reads the summaries of all objects into one, and binds the edges
   again.  It describes the call graph to plugin/clone/ as plain arrays, gets a
   plan back, and applies it: virtual clones are created, edges are redirected
   to them, and the counts of -fprofile-use are divided.  No function body is
   read.  The arrays, the plan and the summary are all released before the next
   pass.

   There are two planners.  Under the groups rule a clone stands for a set of
   marks, and a mark that clones cannot carry is left to the thread-local word.
   Under the other rules a clone stands for the contexts that need it.  A link
   runs both if it has objects of both kinds.

   3. LTRANS has no optimization summary to read.  The hints of a call are held
   by the declaration that it calls, which later cloning, inlining and
   partitioning carry along by themselves until the rewrite pass.

   Without -flto the second stage runs on the single unit, straight after
   matching.  */
#include "gimple/support/passes.h"

#include "gimple/clone/call-graph.h"
#include "gimple/clone/hinted-decls.h"
#include "gimple/clone/ipa-promote.h"
#include "gimple/summary/lto-link-warning.h"
#include "gimple/summary/lto-stream.h"
#include "gimple/support/gcc-workarounds.h"
#include "gimple/support/options.h"
#include "gimple/support/remarks.h"
#include "gimple/support/tree-utils.h"
#include "plugin/clone/mark-plan.h"
#include "plugin/clone/plan.h"
#include "plugin/report/clone-remarks.h"
#include "plugin/report/dumps.h"
#include "plugin/report/lost-bytes.h"
#include "plugin/report/reports.h"

/* Make the changes of CLONE in the exact PLAN, whose nodes GRAPH has.  */

static void
apply_clone (const call_graph &graph, const mp_plan *plan, uint32_t clone)
{
  mp_actions actions = {};
  mp_plan_actions (plan, clone, &actions);
  uint32_t first
      = graph.program.functions.at[plan->cloning.clones.at[clone].function]
            .calls.first;
  auto_vec<cgraph_edge *> edges;
  graph.clone_edges (&plan->cloning, clone, &edges);
  for (const mp_action *action = actions.at;
       action < actions.at + actions.length; action++)
    {
      cgraph_edge *edge = edges[action->call - first];
      gcc_assert (edge);
      if (action->clone == MP_NONE)
        set_placement (
            edge, mp_fixed_placement (&options,
                                      allocation_function (edge->callee->decl),
                                      action->type));
      else if (edge->callee)
        redirect_to_clone (edge, graph.nodes[action->clone]);
      else
        promote_later (
            edge,
            { graph.nodes[plan->cloning.clones.at[action->clone].function],
              graph.nodes[action->clone] });
    }
  MP_RELEASE (actions);
}

/* Make EDGE, which is CALL in CLONE, do what PLAN has for its site.  */

static void
apply_site (const mp_mark_plan *plan, uint32_t clone,
            const mp_program_call *call, cgraph_edge *edge)
{
  const mp_group_site *site = &summary.sites.at[call->callsite];
  if (site->kind == MP_SITE_SET_MARKS)
    {
      if (mp_dynamic_marks (plan, site) != site->marks)
        set_argument (edge, mp_dynamic_marks (plan, site));
    }
  else if (site->kind != MP_SITE_CALL)
    {
      mp_reason reason;
      char *tree = mp_planned_tree (plan, clone, call, &reason);
      mp_placement placement = mp_tree_placement (
          &options, allocation_function (edge->callee->decl), tree,
          site->marks);
      placement.hint_flags = site->hint_flags;
      placement.own_marks = site->own_marks;
      if (!reason && !mp_is_plain_placement (&placement))
        set_placement (edge, placement);
      free (tree);
    }
}

/* Make the changes of CLONE in the PLAN of marks, whose nodes GRAPH has.  */

static void
apply_clone (const call_graph &graph, const mp_mark_plan *plan, uint32_t clone)
{
  mp_span calls
      = graph.program.functions.at[plan->cloning.clones.at[clone].function]
            .calls;
  auto_vec<cgraph_edge *> edges;
  graph.clone_edges (&plan->cloning, clone, &edges);
  for (uint32_t i = 0; i < calls.count; i++)
    if (graph.program.calls.at[calls.first + i].callsite != MP_NONE)
      apply_site (plan, clone, &graph.program.calls.at[calls.first + i],
                  edges[i]);

  mp_actions actions = {};
  mp_redirect_actions (&plan->cloning, clone, &actions);
  for (size_t i = 0; i < actions.length; i++)
    redirect_to_clone (edges[actions.at[i].call - calls.first],
                       graph.nodes[actions.at[i].clone]);
  MP_RELEASE (actions);
}

/* Carry out PLAN, of either kind, on GRAPH.  */

template <typename plan_type>
static void
apply_plan (call_graph *graph, const plan_type *plan)
{
  graph->create_clones (&plan->cloning);
  for (size_t i = 0; i < plan->cloning.clones.length; i++)
    apply_clone (*graph, plan, i);
  graph->finish_clones (&plan->cloning);
}

/* Return whether the plan is for the code that users get.  The code in a fat
   LTO object is used only by a link without LTO.  An LTO link makes a plan of
   its own, so what this one misses would be a false alarm.  */

static bool
plan_is_final ()
{
  return in_lto_p || !flag_generate_lto;
}

/* Stop if a verifier has returned a MESSAGE.  */

static void
check_verdict (const char *message)
{
  if (message)
    internal_error ("memprof: %s", message);
  if (dump_file)
    fputs ("The plan was verified.\n", dump_file);
}

/* Show the graphs of PLAN with SHOW, as far as the options ask for them.  */

template <typename plan_type>
static void
show_graphs (const plan_type *plan,
             char *(*show) (const plan_type *, const char *, FILE *) )
{
  if (char *unwritten
      = show (plan, in_lto_p ? NULL : main_input_filename, stderr))
    {
      error_at (UNKNOWN_LOCATION,
                "memprof: cannot write %qs: %m; change "
                "%<-fplugin-arg-memprof-dot-file-path-prefix%>",
                unwritten);
      free (unwritten);
    }
}

/* Give each context in the summary's callsites its hint.  */

static void
clone_for_contexts ()
{
  call_graph graph (false);
  mp_plan plan;
  mp_make_plan (&plan, &summary, &graph.program, &options);
  if (mp_setting (&options, MP_OPT_VERIFY))
    check_verdict (mp_verify_plan (&plan));
  if (plan_is_final () && remark_sink ())
    mp_report_plan (&plan, remark_sink ());
  if (mp_setting (&options, MP_OPT_REPORT_SIZES))
    mp_report_sizes (&plan, stderr);
  show_graphs (&plan, mp_show_graphs);
  if (plan_is_final ())
    warn_of_profile (mp_plan_loss_warning (&plan));
  apply_plan (&graph, &plan);
  mp_plan_release (&plan);
}

/* Give each allocation among the summary's sites its decision tree, and let
   clones carry the marks that they can.  */

static void
clone_for_groups ()
{
  call_graph graph (true);
  mp_mark_plan plan;
  mp_plan_marks (&plan, &summary, &graph.program, &options);
  if (mp_setting (&options, MP_OPT_VERIFY))
    check_verdict (mp_verify_mark_plan (&plan));
  if (mp_setting (&options, MP_OPT_REPORT_SIZES))
    mp_report_group_sizes (&plan, stderr);
  show_graphs (&plan, mp_show_group_graphs);
  if (plan_is_final ())
    {
      if (mp_remark_sink *sink = remark_sink ())
        mp_report_marks (&plan, sink);
      warn_of_profile (mp_mark_plan_loss_warning (&plan, remark_sink ()));
    }
  apply_plan (&graph, &plan);
  mp_mark_plan_release (&plan);
}

/* Read the summaries of all the objects, as an IPA pass's hook.  */

static void
read_unit_summaries ()
{
  read_summaries ();
  if (has_summary ())
    {
      check_hint_values ();
      keep_hinted_definitions ();
    }
}

namespace
{

struct clone_pass : ipa_opt_pass_d
{
  clone_pass ()
      : ipa_opt_pass_d (describe_pass (IPA_PASS, "memprof"), g, NULL,
                        ::write_summary, read_unit_summaries, NULL, NULL, NULL,
                        0, NULL, NULL)
  {
  }

  unsigned execute (function *) override;
};

unsigned
clone_pass::execute (function *)
{
  disarm_link_warnings ();
  if (!has_summary () || seen_error ())
    return 0;
  if (dump_file)
    mp_dump_summary (&summary, dump_file);
  if (summary.callsites.length)
    clone_for_contexts ();
  else if (summary.sites.length)
    warn_of_profile (mp_check_link_options (&options));
  if (summary.sites.length)
    clone_for_groups ();
  mp_summary_release (&summary);
  /* An original may have lost its last caller, which ipa-cp cannot bear.  */
  return TODO_remove_functions;
}

}

opt_pass *
make_clone_pass ()
{
  return new clone_pass;
}
