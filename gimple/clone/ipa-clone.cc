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

   3. LTRANS has no optimization summary to read.  The hint of a call is held
   by the declaration that it calls, which later cloning, inlining and
   partitioning carry along by themselves until the rewrite pass.

   Without -flto the second stage runs on the single unit, straight after
   matching.  */
#include "gimple/clone/ipa-clone.h"

#include "gimple/clone/hinted-decls.h"
#include "gimple/clone/ipa-promote.h"
#include "gimple/match/inline-asm.h"
#include "gimple/summary/lto-link-warning.h"
#include "gimple/summary/lto-stream.h"
#include "gimple/support/gcc-workarounds.h"
#include "gimple/support/options.h"
#include "gimple/support/remarks.h"
#include "gimple/support/tree-utils.h"
#include "plugin/clone/execution-counts.h"
#include "plugin/clone/plan.h"
#include "plugin/clone/verify.h"
#include "plugin/report/clone-remarks.h"
#include "plugin/report/dumps.h"
#include "plugin/report/plan-reports.h"

namespace
{

/* The program, with the node of each function and then of each clone.  */
struct graph
{
  mp_program program = {};
  auto_vec<cgraph_node *> nodes;
  /* The function of each original.  */
  hash_map<cgraph_node *, uint32_t> indices;
  /* The nodes whose clones might repeat an asm label.  */
  hash_set<cgraph_node *> with_asm_symbols;
};

}

/* Return what bears on cloning NODE of GRAPH.  */

static mp_node_flags
describe_node_flags (graph *graph, cgraph_node *node)
{
  return { node->get_availability () <= AVAIL_INTERPOSABLE,
           has_attribute (node->decl, "noipa"),
           opt_for_fn (node->decl, optimize) != 0,
           (bool) node->versionable,
           has_attribute (node->decl, "omp declare simd")
               || has_attribute (node->decl, "target_clones"),
           node->comdat_local_p () || node->calls_comdat_local,
           graph->with_asm_symbols.contains (node) };
}

/* Return COUNT if it comes from -fprofile-use, and else 0.  */

static uint64_t
measured (profile_count count)
{
  return count.ipa ().initialized_p () ? count.ipa ().to_gcov_type () : 0;
}

/* Return how often the statement of EDGE ran.  */

static uint64_t
call_count (cgraph_edge *edge)
{
  uint64_t count = measured (edge->count);
  for (cgraph_edge *target
       = edge->speculative ? edge->first_speculative_call_target () : NULL;
       target; target = target->next_speculative_call_target ())
    count += measured (target->count);
  return count;
}

/* Return the size of NODE in bytes.  */

static uint32_t
code_size (cgraph_node *node)
{
  ipa_size_summary *size
      = ipa_size_summaries ? ipa_size_summaries->get (node) : NULL;
  return mp_code_bytes (size ? size->self_size : 0);
}

/* Return whether a pointer can lead to NODE, a function, alias or thunk.  */

static bool
is_addressable (cgraph_node *node, void *)
{
  return node->address_taken || node->externally_visible
         || DECL_VIRTUAL_P (node->decl);
}

/* Return whether the program defines the symbol that NODE declares.  A builtin
   is not merged with its definition.  */

static bool
is_defined (cgraph_node *node)
{
  for (symtab_node *same_named
       = symtab_node::get_for_asmname (DECL_ASSEMBLER_NAME (node->decl));
       same_named; same_named = same_named->next_sharing_asm_name)
    if (same_named->ultimate_alias_target ()->definition
        && !DECL_EXTERNAL (same_named->decl) && !same_named->transparent_alias)
      return true;
  return false;
}

/* Return what EDGE calls, in the terms of GRAPH's program.  */

static uint32_t
describe_callee (graph *graph, cgraph_edge *edge)
{
  if (!edge->callee)
    return MP_INDIRECT;
  availability available;
  uint32_t *index = graph->indices.get (
      edge->callee->function_symbol (&available, edge->caller));
  /* A weak alias may lead elsewhere at run time.  */
  if (!index
      || (available <= AVAIL_INTERPOSABLE
          && !graph->program.functions.at[*index].not_versionable))
    return MP_NONE;
  return *index;
}

/* Add to GRAPH the calls of its function INDEX.  */

static void
describe_calls (graph *graph, uint32_t index)
{
  mp_program *program = &graph->program;
  auto_vec<cgraph_edge *> edges;
  recorded_edges (graph->nodes[index], &edges);
  mp_span calls = { (uint32_t) program->calls.length, 0 };
  for (cgraph_edge *edge : edges)
    {
      edge_record *record = record_of (edge);
      mp_program_call call = {
        index, record->callsite,  MP_NONE,
        false, call_count (edge), edge->callee && is_dispatched (edge->callee)
      };
      if (summary.callsites.at[call.callsite].kind == MP_CALLSITE_CALL)
        call.callee
            = call.dispatched ? MP_NONE : describe_callee (graph, edge);
      else if (edge->callee && allocation_function (edge->callee->decl))
        call.callee_defined = is_defined (edge->callee);
      else
        /* GCC has found it to be unreachable.  */
        continue;
      record->call = calls.first + calls.count++;
      MP_PUSH (program->calls, call);
    }
  program->functions.at[index].calls = calls;
}

/* Fill in GRAPH from the symbol table.  */

static void
describe_program (graph *graph)
{
  auto_vec<cgraph_edge *> edges;
  cgraph_node *node;
  graph->program.linked = in_lto_p;
  find_asm_symbols (&graph->with_asm_symbols);
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
    {
      if (!DECL_EXTERNAL (node->decl))
        graph->program.size += code_size (node);
      recorded_edges (node, &edges);
      if (edges.is_empty ())
        continue;

      mp_program_function function
          = { assembler_name (node->decl),
              describe_location (DECL_SOURCE_LOCATION (node->decl)),
              code_size (node),
              mp_why_not_versionable (describe_node_flags (graph, node)),
              node->call_for_symbol_thunks_and_aliases (is_addressable, NULL,
                                                        true),
              { 0, 0 },
              measured (node->count) };
      graph->indices.put (node, graph->nodes.length ());
      graph->nodes.safe_push (node);
      MP_PUSH (graph->program.functions, function);
    }
  for (uint32_t i = 0; i < graph->nodes.length (); i++)
    describe_calls (graph, i);
}

/* Make the changes of CLONE in PLAN, whose nodes GRAPH has.  */

static void
apply_clone (const graph *graph, const mp_plan *plan, uint32_t clone)
{
  mp_actions actions = {};
  mp_plan_actions (plan, clone, &actions);
  mp_span calls
      = graph->program.functions.at[plan->cloning.clones.at[clone].function]
            .calls;
  auto_vec<cgraph_edge *> edges;
  auto_vec<cgraph_edge *> by_call;
  recorded_edges (graph->nodes[clone], &edges);
  by_call.safe_grow_cleared (calls.count);
  for (cgraph_edge *edge : edges)
    if (record_of (edge)->call != MP_NONE)
      by_call[record_of (edge)->call - calls.first] = edge;

  for (const mp_action *action = actions.at;
       action < actions.at + actions.length; action++)
    {
      cgraph_edge *edge = by_call[action->call - calls.first];
      gcc_assert (edge);
      if (action->clone == MP_NONE)
        set_hint (edge, mp_hint_value (&options, action->type));
      else if (edge->callee)
        redirect_to_clone (edge, graph->nodes[action->clone]);
      else
        promote_later (
            edge,
            { graph->nodes[plan->cloning.clones.at[action->clone].function],
              graph->nodes[action->clone] });
    }
  MP_RELEASE (actions);
}

/* Give each clone in PLAN, whose nodes GRAPH has, its part of the execution
   counts.  GCC scales a body to the count of its node when it reads it.  */

static void
scale_counts (const graph *graph, const mp_plan *plan)
{
  uint64_t *counts = mp_estimate_counts (plan);
  for (unsigned i = 0; i < graph->nodes.length (); i++)
    {
      cgraph_node *node = graph->nodes[i];
      int64_t whole = (int64_t) measured (node->count);
      int64_t part = (int64_t) counts[i];
      if (!whole || part == whole)
        continue;
      node->count = node->count.apply_scale (part, whole);
      for (cgraph_edge *list : { node->callees, node->indirect_calls })
        for (cgraph_edge *edge = list; edge; edge = edge->next_callee)
          edge->count = edge->count.apply_scale (part, whole);
    }
  free (counts);
}

/* Carry out PLAN on GRAPH.  All clones are made first, from originals that are
   still unchanged.  */

static void
apply_plan (graph *graph, const mp_plan *plan)
{
  size_t originals = graph->nodes.length ();
  size_t clones = plan->cloning.clones.length;
  uint32_t *numbers = mp_number_clones (plan);
  for (size_t i = originals; i < clones; i++)
    {
      cgraph_node *original
          = graph->nodes[plan->cloning.clones.at[i].function];
      cgraph_node *clone = original->create_virtual_clone (
          vNULL, NULL, NULL, "memprof", numbers[i]);
      /* A promoted call is not inlined, which must be no error.  */
      DECL_ATTRIBUTES (clone->decl) = remove_attribute (
          "always_inline", copy_list (DECL_ATTRIBUTES (clone->decl)));
      graph->nodes.safe_push (clone);
    }
  free (numbers);
  statistics_counter_event (NULL, "memprof clones",
                            (int) (clones - originals));
  for (size_t i = 0; i < clones; i++)
    apply_clone (graph, plan, i);
  scale_counts (graph, plan);
  for (size_t i = originals; i < clones; i++)
    graph->nodes[i]->expand_all_artificial_thunks ();
}

/* Check and explain PLAN as far as the options ask for it.  */

static void
explain_plan (const mp_plan *plan)
{
  if (mp_setting (&options, MP_OPT_VERIFY))
    {
      if (char *message = mp_verify_plan (plan))
        internal_error ("memprof: %s", message);
      if (dump_file)
        fputs ("The plan was verified.\n", dump_file);
    }
  if (char *unwritten = mp_explain_plan (
          plan, in_lto_p ? NULL : main_input_filename, remark_sink (), stderr))
    {
      error_at (UNKNOWN_LOCATION,
                "memprof: cannot write %qs: %m; change "
                "%<-fplugin-arg-memprof-dot-file-path-prefix%>",
                unwritten);
      free (unwritten);
    }
}

/* Read the summaries of all the objects, as an IPA pass's hook.  */

static void
read_unit_summaries ()
{
  read_summaries ();
  if (summary.callsites.length)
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
  if (!summary.callsites.length || seen_error ())
    return 0;
  graph graph;
  mp_plan plan;
  if (dump_file)
    mp_dump_summary (&summary, dump_file);
  describe_program (&graph);
  mp_make_plan (&plan, &summary, &graph.program, &options);
  explain_plan (&plan);
  apply_plan (&graph, &plan);
  mp_plan_release (&plan);
  MP_RELEASE (graph.program.functions);
  MP_RELEASE (graph.program.calls);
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
