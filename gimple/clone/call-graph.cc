/* SPDX-License-Identifier: GPL-3.0-or-later */
/* call-graph.cc -- describe GCC's call graph to a planner, and give it the
   plan's clones.  */
#include "gimple/clone/call-graph.h"

#include "gimple/match/inline-asm.h"
#include "gimple/summary/lto-stream.h"
#include "gimple/support/tree-utils.h"
#include "plugin/clone/clones.h"
#include "plugin/report/clone-remarks.h"

/* Return what bears on cloning NODE of GRAPH.  */

static mp_node_flags
describe_node_flags (call_graph *graph, cgraph_node *node)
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
describe_callee (call_graph *graph, cgraph_edge *edge)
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

/* Return the site or the callsite of EDGE, whichever GRAPH is about, or
   MP_NONE.  */

static uint32_t
summary_index (const call_graph *graph, cgraph_edge *edge)
{
  const edge_record *record = record_of (edge);
  return !record             ? MP_NONE
         : graph->for_groups ? record->site
                             : record->callsite;
}

/* Return whether INDEX, as above, is that of an ordinary call.  */

static bool
is_ordinary_call (const call_graph *graph, uint32_t index)
{
  if (graph->for_groups)
    return index == MP_NONE || summary.sites.at[index].kind == MP_SITE_CALL;
  return summary.callsites.at[index].kind == MP_CALLSITE_CALL;
}

/* Return whether EDGE may enter the user's code, though its callee has no body
   here.  A system library is taken to call back only where it did so in the
   profile.  */

static bool
may_call_user (cgraph_edge *edge)
{
  tree decl = edge->callee ? edge->callee->decl : NULL_TREE;
  return !decl
         || !(fndecl_built_in_p (decl) || DECL_IN_SYSTEM_HEADER (decl)
              || DECL_SOURCE_LOCATION (decl) <= BUILTINS_LOCATION
              || mp_is_cxx_runtime (assembler_name (decl)));
}

/* Fill in *CALL for EDGE, and return whether GRAPH is to have it.  */

static bool
describe_call (call_graph *graph, cgraph_edge *edge, mp_program_call *call)
{
  call->callsite = summary_index (graph, edge);
  if (call->callsite == MP_NONE && !graph->for_groups)
    return false;
  call->count = call_count (edge);
  call->dispatched = edge->callee && is_dispatched (edge->callee);
  call->callee = MP_NONE;
  if (is_ordinary_call (graph, call->callsite))
    {
      if (!call->dispatched)
        call->callee = describe_callee (graph, edge);
      return call->callsite != MP_NONE || call->callee < graph->nodes.length ()
             || may_call_user (edge);
    }
  /* GCC may have found the call to be unreachable.  */
  if (!edge->callee
      || !(allocation_function (edge->callee->decl)
           || mp_is_thread_state_function (
               assembler_name (edge->callee->decl))))
    return false;
  call->callee_defined = is_defined (edge->callee);
  return true;
}

/* Add to GRAPH the calls of its function INDEX.  */

static void
describe_calls (call_graph *graph, uint32_t index)
{
  mp_program *program = &graph->program;
  auto_vec<cgraph_edge *> edges;
  all_edges (graph->nodes[index], &edges);
  mp_span calls = { (uint32_t) program->calls.length, 0 };
  for (cgraph_edge *edge : edges)
    {
      mp_program_call call = {};
      call.caller = index;
      if (describe_call (graph, edge, &call))
        {
          bind_edge (edge, call.callsite, graph->for_groups)->call
              = calls.first + calls.count++;
          MP_PUSH (program->calls, call);
        }
      else if (edge_record *record = record_of (edge))
        record->call = MP_NONE;
    }
  program->functions.at[index].calls = calls;
}

/* Return whether GRAPH is to have NODE.  */

static bool
is_wanted (const call_graph *graph, cgraph_node *node)
{
  auto_vec<cgraph_edge *> edges;
  if (graph->for_groups)
    return true;
  recorded_edges (node, &edges);
  for (cgraph_edge *edge : edges)
    if (summary_index (graph, edge) != MP_NONE)
      return true;
  return false;
}

call_graph::call_graph (bool for_groups) : for_groups (for_groups)
{
  cgraph_node *node;
  program.linked = in_lto_p;
  find_asm_symbols (&with_asm_symbols);
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
    {
      if (!DECL_EXTERNAL (node->decl))
        program.size += code_size (node);
      if (!is_wanted (this, node))
        continue;

      mp_program_function function
          = { assembler_name (node->decl),
              describe_location (DECL_SOURCE_LOCATION (node->decl)),
              code_size (node),
              mp_why_not_versionable (describe_node_flags (this, node)),
              node->call_for_symbol_thunks_and_aliases (is_addressable, NULL,
                                                        true),
              { 0, 0 },
              measured (node->count) };
      indices.put (node, nodes.length ());
      nodes.safe_push (node);
      MP_PUSH (program.functions, function);
    }
  for (uint32_t i = 0; i < nodes.length (); i++)
    describe_calls (this, i);
}

call_graph::~call_graph ()
{
  MP_RELEASE (program.functions);
  MP_RELEASE (program.calls);
}

void
call_graph::create_clones (const mp_clones *cloning)
{
  uint32_t *numbers = mp_number_clones (&program, cloning);
  /* A link may have clones of both kinds, whose names must differ.  */
  const char *suffix = for_groups ? MP_MARK_CLONE_SUFFIX : MP_CLONE_SUFFIX;
  for (size_t i = program.functions.length; i < cloning->clones.length; i++)
    {
      cgraph_node *clone
          = nodes[cloning->clones.at[i].function]->create_virtual_clone (
              vNULL, NULL, NULL, suffix, numbers[i]);
      /* A promoted call is not inlined, which must be no error.  */
      DECL_ATTRIBUTES (clone->decl) = remove_attribute (
          "always_inline", copy_list (DECL_ATTRIBUTES (clone->decl)));
      nodes.safe_push (clone);
    }
  free (numbers);
  statistics_counter_event (
      NULL, "memprof clones",
      (int) (nodes.length () - program.functions.length));
}

void
call_graph::clone_edges (const mp_clones *cloning, uint32_t clone,
                         vec<cgraph_edge *> *edges) const
{
  mp_span calls
      = program.functions.at[cloning->clones.at[clone].function].calls;
  auto_vec<cgraph_edge *> recorded;
  recorded_edges (nodes[clone], &recorded);
  edges->truncate (0);
  edges->safe_grow_cleared (calls.count);
  for (cgraph_edge *edge : recorded)
    if (record_of (edge)->call != MP_NONE)
      (*edges)[record_of (edge)->call - calls.first] = edge;
}

void
call_graph::finish_clones (const mp_clones *cloning) const
{
  /* GCC scales a body to the count of its node when it reads it.  */
  uint64_t *counts = mp_estimate_counts (&program, cloning);
  for (unsigned i = 0; i < nodes.length (); i++)
    {
      cgraph_node *node = nodes[i];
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
  for (size_t i = program.functions.length; i < nodes.length (); i++)
    nodes[i]->expand_all_artificial_thunks ();
}
