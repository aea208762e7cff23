/* SPDX-License-Identifier: GPL-3.0-or-later */
/* ipa-clone.cc -- the IPA pass: describe the call graph, get a plan, apply it.

   It runs at WPA, or on the single unit without -flto.  Clones are virtual,
   so no body is read.  A hint goes onto its edge as a marker declaration,
   which later cloning, inlining and partitioning carry along by themselves, so
   there is no optimization summary.  */
#include "gimple/memprof.h"

#include "plugin/clone/execution-counts.h"
#include "plugin/report/clone-remarks.h"

namespace
{

/* The program, with the node of each function and then of each clone.  */
struct graph
{
  mp_program program = {};
  auto_vec<cgraph_node *> nodes;
  hash_map<cgraph_node *, uint32_t> indices;
  hash_set<cgraph_node *> with_asm_symbols;
};

}

/* Return what bears on cloning NODE of GRAPH.  */

static mp_traits
describe_traits (graph *graph, cgraph_node *node)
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
  for (symtab_node *namesake
       = symtab_node::get_for_asmname (DECL_ASSEMBLER_NAME (node->decl));
       namesake; namesake = namesake->next_sharing_asm_name)
    if (namesake->ultimate_alias_target ()->definition
        && !DECL_EXTERNAL (namesake->decl) && !namesake->transparent_alias)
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
          && !graph->program.functions.at[*index].obstacle))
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
      mp_program_call call
          = { index, record->site, MP_NONE, false, call_count (edge) };
      if (summary.sites.at[call.site].kind == MP_SITE_CALL)
        call.callee = describe_callee (graph, edge);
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
              mp_find_obstacle (describe_traits (graph, node)),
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

void
redirect_to_clone (cgraph_edge *edge, cgraph_node *clone)
{
  edge->redirect_callee_duplicating_thunks (clone);
  /* GCC leaves a copied thunk with the parameters of the original, and crashes
     once it inlines into either.  */
  for (cgraph_node *node = edge->callee; node->thunk;
       node = node->callees->callee)
    for (tree *parameter = &DECL_ARGUMENTS (node->decl); *parameter;
         parameter = &DECL_CHAIN (*parameter))
      if (DECL_CONTEXT (*parameter) != node->decl)
        {
          tree rest = DECL_CHAIN (*parameter);
          *parameter = copy_node (*parameter);
          DECL_CHAIN (*parameter) = rest;
          DECL_CONTEXT (*parameter) = node->decl;
        }
}

/* Make the changes of VERSION in PLAN, whose nodes GRAPH has.  */

static void
apply_version (const graph *graph, const mp_plan *plan, uint32_t version)
{
  mp_actions actions = {};
  mp_plan_actions (plan, version, &actions);
  mp_span calls = graph->program.functions
                      .at[plan->cloning.versions.at[version].function]
                      .calls;
  auto_vec<cgraph_edge *> edges;
  auto_vec<cgraph_edge *> by_call;
  recorded_edges (graph->nodes[version], &edges);
  by_call.safe_grow_cleared (calls.count);
  for (cgraph_edge *edge : edges)
    if (record_of (edge)->call != MP_NONE)
      by_call[record_of (edge)->call - calls.first] = edge;

  for (const mp_action *action = actions.at;
       action < actions.at + actions.length; action++)
    {
      cgraph_edge *edge = by_call[action->call - calls.first];
      if (action->version == MP_NONE)
        set_hint (edge, mp_hint_value (&options, action->type));
      else if (edge->callee)
        redirect_to_clone (edge, graph->nodes[action->version]);
      else
        promote_later (
            edge,
            { graph
                  ->nodes[plan->cloning.versions.at[action->version].function],
              graph->nodes[action->version] });
    }
  MP_RELEASE (actions);
}

/* Give each version in PLAN, whose nodes GRAPH has, its part of the execution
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
  size_t versions = plan->cloning.versions.length;
  uint32_t *numbers = mp_number_clones (plan);
  for (size_t i = originals; i < versions; i++)
    {
      cgraph_node *original
          = graph->nodes[plan->cloning.versions.at[i].function];
      cgraph_node *clone = original->create_virtual_clone (
          vNULL, NULL, NULL, "memprof", numbers[i]);
      /* A promoted call is not inlined, which must be no error.  */
      DECL_ATTRIBUTES (clone->decl) = remove_attribute (
          "always_inline", copy_list (DECL_ATTRIBUTES (clone->decl)));
      graph->nodes.safe_push (clone);
    }
  free (numbers);
  for (size_t i = 0; i < versions; i++)
    apply_version (graph, plan, i);
  scale_counts (graph, plan);
  for (size_t i = originals; i < versions; i++)
    graph->nodes[i]->expand_all_artificial_thunks ();
}

/* Check and explain PLAN as far as the options ask for it.  */

static void
explain_plan (const mp_plan *plan)
{
  if (char *complaint
      = mp_setting (&options, MP_OPT_VERIFY) ? mp_verify_plan (plan) : NULL)
    internal_error ("memprof: %s", complaint);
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

namespace
{

struct clone_pass : ipa_opt_pass_d
{
  clone_pass ()
      : ipa_opt_pass_d (describe_pass (IPA_PASS, "memprof"), g, NULL,
                        ::write_summary, read_summaries, NULL, NULL, NULL, 0,
                        NULL, NULL)
  {
  }

  unsigned execute (function *) override;
};

unsigned
clone_pass::execute (function *)
{
  disarm_link_warnings ();
  if (!summary.sites.length || seen_error ())
    return 0;
  graph graph;
  mp_plan plan;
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
