/* SPDX-License-Identifier: GPL-3.0-or-later */
/* ccg-dump.c -- show the contexts before and after cloning, as text or for
   dot. Before, a node is a frame and an edge says which kinds of context take
   it. After, a node is a clone of a function, or an allocation in one.  Under
   the groups rule the frames are only the marked calls and the allocations,
   and an edge from a marked call says that the allocation tests its mark.  */
#include "plugin/report/clone-remarks.h"
#include "profile/support/demangle.h"
#include "profile/support/atomic-file.h"
#include "plugin/report/reports.h"
#include <assert.h>
#include <inttypes.h>

/* Sets of kinds of context.  */
enum
{
  NOTCOLD = 1,
  COLD = 2,
  MIXED = NOTCOLD | COLD
};

struct node
{
  char *label;
  unsigned kinds;
  bool clone;
};

struct edge
{
  uint32_t caller, callee;
  unsigned kinds;
};

struct graph
{
  MP_VEC (struct node) nodes;
  MP_VEC (struct edge) edges;
  struct mp_map known_edges;
};

/* Add to GRAPH that contexts of KINDS go from CALLER to CALLEE.  */

static void
connect (struct graph *graph, uint32_t caller, uint32_t callee, unsigned kinds)
{
  uint32_t fresh = graph->edges.length;
  uint32_t edge
      = mp_map_intern (&graph->known_edges, mp_pair (caller, callee), fresh);
  if (edge == fresh)
    MP_PUSH (graph->edges, (struct edge){ caller, callee, 0 });
  graph->edges.at[edge].kinds |= kinds;
  graph->nodes.at[caller].kinds |= kinds;
  graph->nodes.at[callee].kinds |= kinds;
}

/* Return a label for FRAME of SUMMARY, which the caller frees.  */

static char *
frame_label (const struct mp_summary *summary, uint32_t frame)
{
  const struct mp_summary_frame *record = &summary->frames.at[frame];
  char *name = mp_demangle (
      mp_string_pool_get (&summary->strings, record->function), true);
  if (!record->line)
    return name;
  char *label = xasprintf (
      "%s at %s:%" PRIu32 ":%" PRIu32, name,
      lbasename (mp_string_pool_get (&summary->strings, record->file)),
      record->line, record->column);
  free (name);
  return mp_printable (label);
}

/* Add to GRAPH the FRAMES of SUMMARY as callers of *INNER, a node or MP_NONE,
   for a context of KIND.  Leave the outermost in *INNER.  */

static void
add_frames (struct graph *graph, const struct mp_summary *summary,
            struct mp_span frames, unsigned kind, uint32_t *inner)
{
  for (uint32_t i = 0; i < frames.count; i++)
    {
      uint32_t frame = summary->frame_indices.at[frames.first + i];
      assert (frame < graph->nodes.length);
      graph->nodes.at[frame].kinds |= kind;
      if (*inner != MP_NONE)
        connect (graph, frame, *inner, kind);
      *inner = frame;
    }
}

/* Fill GRAPH with the contexts of PLAN as the profile has them.  */

static void
build_contexts (struct graph *graph, const struct mp_plan *plan)
{
  const struct mp_summary *summary = plan->summary;
  for (uint32_t frame = 0; frame < summary->frames.length; frame++)
    MP_PUSH (graph->nodes,
             (struct node){ frame_label (summary, frame), 0, false });
  for (uint32_t callsite = 0; callsite < summary->callsites.length; callsite++)
    {
      const struct mp_callsite *record = &summary->callsites.at[callsite];
      for (uint32_t suffix = 0;
           plan->callsites[callsite].live && suffix < record->suffixes.count;
           suffix++)
        {
          struct mp_span size_records
              = summary->suffixes.at[record->suffixes.first + suffix]
                    .size_records;
          for (uint32_t i = size_records.first;
               i < size_records.first + size_records.count; i++)
            {
              unsigned kind = summary->size_records.at[i].type == MP_COLD
                                  ? COLD
                                  : NOTCOLD;
              uint32_t inner = MP_NONE;
              add_frames (graph, summary, record->frames, kind, &inner);
              add_frames (graph, summary, summary->size_records.at[i].frames,
                          kind, &inner);
            }
        }
    }
}

/* Add to GRAPH the calls of CLONE in PLAN, which has ACTIONS.  */

static void
add_calls (struct graph *graph, const struct mp_plan *plan, uint32_t clone,
           const mp_actions *actions)
{
  static const unsigned kinds[MP_TYPES] = { NOTCOLD, COLD, NOTCOLD, MIXED };
  const struct mp_program *program = plan->program;
  const struct mp_summary *summary = plan->summary;
  for (const struct mp_action *action = actions->at;
       action < actions->at + actions->length; action++)
    if (action->clone != MP_NONE)
      connect (graph, clone, action->clone, COLD);
    else
      {
        struct mp_span frames
            = summary->callsites.at[program->calls.at[action->call].callsite]
                  .frames;
        char *frame
            = frame_label (summary, summary->frame_indices.at[frames.first]);
        MP_PUSH (graph->nodes,
                 (struct node){ xasprintf ("%s hint in %s",
                                           mp_type_name (action->type), frame),
                                0, false });
        connect (graph, clone, graph->nodes.length - 1, kinds[action->type]);
        free (frame);
      }

  struct mp_span calls
      = program->functions.at[plan->cloning.clones.at[clone].function].calls;
  for (uint32_t call = calls.first; call < calls.first + calls.count; call++)
    {
      uint32_t callee = program->calls.at[call].callee;
      if (callee < MP_INDIRECT
          && !mp_find_redirection (&plan->cloning, clone, call, callee))
        connect (graph, clone, callee, NOTCOLD);
    }
}

/* Fill GRAPH with the clones of PLAN.  */

static void
build_clones (struct graph *graph, const struct mp_plan *plan)
{
  uint32_t *numbers = mp_number_clones (plan->program, &plan->cloning);
  mp_actions actions = { 0 };
  for (uint32_t clone = 0; clone < plan->cloning.clones.length; clone++)
    MP_PUSH (graph->nodes,
             (struct node){ mp_clone_name (plan->program, &plan->cloning,
                                           numbers, clone, MP_CLONE_SUFFIX),
                            0, numbers[clone] != 0 });
  for (uint32_t clone = 0; clone < plan->cloning.clones.length; clone++)
    {
      mp_plan_actions (plan, clone, &actions);
      add_calls (graph, plan, clone, &actions);
    }
  MP_RELEASE (actions);
  free (numbers);
}

/* Return the kinds of context that TREE has.  */

static unsigned
tree_kinds (const char *tree)
{
  uint32_t heaps = mp_tree_heaps (tree);
  return (heaps >> MP_COLD_HEAP & 1 ? COLD : 0)
         | (heaps & ~(1U << MP_COLD_HEAP) ? NOTCOLD : 0);
}

/* Add to GRAPH the allocation at SITE of PLAN, which has TREE, with an edge
   from each mark that it tests.  Return its node.  */

static uint32_t
add_allocation (struct graph *graph, const struct mp_mark_plan *plan,
                const struct mp_group_site *site, const char *tree)
{
  char *frame = frame_label (plan->summary, site->frame);
  char *heaps = mp_describe_tree (tree);
  uint32_t node = graph->nodes.length;
  MP_PUSH (graph->nodes, (struct node){ xasprintf ("%s in %s", heaps, frame),
                                        tree_kinds (tree), false });
  for (uint32_t mark = 0; mark < MP_MAX_MARKS; mark++)
    if (mp_tree_marks (tree) >> mark & 1)
      {
        char *under
            = mp_specialize_tree (tree, UINT64_C (1) << mark, UINT64_MAX);
        connect (graph, mark, node, tree_kinds (under));
        free (under);
      }
  free (frame);
  free (heaps);
  return node;
}

/* Start GRAPH with a node for each mark of PLAN.  */

static void
add_marks (struct graph *graph, const struct mp_mark_plan *plan)
{
  for (int mark = 0; mark < MP_MAX_MARKS; mark++)
    {
      char *frame = NULL;
      for (const struct mp_group_site *site = plan->summary->sites.at;
           !frame
           && site < plan->summary->sites.at + plan->summary->sites.length;
           site++)
        if (site->marks >> mark & 1 && site->frame != MP_NONE)
          frame = frame_label (plan->summary, site->frame);
      MP_PUSH (graph->nodes,
               (struct node){ xasprintf ("mark %d in %s", mark,
                                         frame ? frame : "another unit"),
                              0, false });
      free (frame);
    }
}

/* Fill GRAPH with the marks and the allocations of PLAN.  */

static void
build_groups (struct graph *graph, const struct mp_mark_plan *plan)
{
  const struct mp_summary *summary = plan->summary;
  add_marks (graph, plan);
  for (const struct mp_group_site *site = summary->sites.at;
       site < summary->sites.at + summary->sites.length; site++)
    if (mp_has_tree (site->kind))
      add_allocation (graph, plan, site,
                      mp_string_pool_get (&summary->strings, site->tree));
}

/* Fill GRAPH with the clones of PLAN, and what is left of their trees.  */

static void
build_mark_clones (struct graph *graph, const struct mp_mark_plan *plan)
{
  const struct mp_program *program = plan->program;
  uint32_t *numbers = mp_number_clones (program, &plan->cloning);
  add_marks (graph, plan);
  for (uint32_t clone = 0; clone < plan->cloning.clones.length; clone++)
    MP_PUSH (graph->nodes,
             (struct node){ mp_clone_name (program, &plan->cloning, numbers,
                                           clone, MP_MARK_CLONE_SUFFIX),
                            0, numbers[clone] != 0 });
  for (uint32_t clone = 0; clone < plan->cloning.clones.length; clone++)
    {
      struct mp_span calls
          = program->functions.at[plan->cloning.clones.at[clone].function]
                .calls;
      for (uint32_t i = calls.first; i < calls.first + calls.count; i++)
        {
          const struct mp_program_call *call = &program->calls.at[i];
          const struct mp_redirection *redirection
              = mp_find_redirection (&plan->cloning, clone, i, call->callee);
          if (redirection)
            connect (graph, MP_MAX_MARKS + clone,
                     MP_MAX_MARKS + redirection->clone, MIXED);
          if (!mp_has_tree (mp_site_of (plan, call)->kind))
            continue;
          enum mp_reason reason;
          char *tree = mp_planned_tree (plan, clone, call, &reason);
          connect (graph, MP_MAX_MARKS + clone,
                   add_allocation (graph, plan, mp_site_of (plan, call), tree),
                   tree_kinds (tree));
          free (tree);
        }
    }
  free (numbers);
}

/* Print GRAPH, which is at STAGE, on STREAM as text.  */

static void
print_text (const struct graph *graph, const char *stage, FILE *stream)
{
  static const char *const names[]
      = { "None", "NotCold", "Cold", "NotColdCold" };
  fprintf (stream, "Callsite Context Graph (%s):\n", stage);
  for (size_t i = 0; i < graph->nodes.length; i++)
    if (graph->nodes.at[i].kinds)
      fprintf (stream, "Node %zu: %s: %s\n", i,
               names[graph->nodes.at[i].kinds], graph->nodes.at[i].label);
  for (const struct edge *edge = graph->edges.at;
       edge < graph->edges.at + graph->edges.length; edge++)
    fprintf (stream, "Edge %" PRIu32 " -> %" PRIu32 ": %s\n", edge->caller,
             edge->callee, names[edge->kinds]);
}

/* Likewise for dot, in LLVM's colours.  */

static void
print_dot (const struct graph *graph, const char *stage, FILE *stream)
{
  static const char *const colours[]
      = { "gray", "brown1", "cyan", "mediumorchid1" };
  fprintf (stream, "digraph \"%s\" {\n  node [shape=box];\n", stage);
  for (size_t i = 0; i < graph->nodes.length; i++)
    {
      const struct node *node = &graph->nodes.at[i];
      if (!node->kinds)
        continue;
      fprintf (stream, "  n%zu [label=\"", i);
      for (const char *c = node->label; *c; c++)
        if (*c == '&')
          fputs ("&amp;", stream);
        else
          fprintf (stream, "%s%c", *c == '"' || *c == '\\' ? "\\" : "", *c);
      fprintf (stream, "\", fillcolor=%s, %s];\n", colours[node->kinds],
               node->clone ? "color=blue, style=\"filled,bold,dashed\""
                           : "style=filled");
    }
  for (const struct edge *edge = graph->edges.at;
       edge < graph->edges.at + graph->edges.length; edge++)
    fprintf (stream, "  n%" PRIu32 " -> n%" PRIu32 " [color=%s];\n",
             edge->caller, edge->callee, colours[edge->kinds]);
  fputs ("}\n", stream);
}

/* Return whether OPTIONS ask for graphs.  */

static bool
wants_graphs (const struct mp_options *options)
{
  return mp_setting (options, MP_OPT_DUMP_GRAPH)
         || mp_setting (options, MP_OPT_EXPORT_DOT);
}

/* Show the two GRAPHS as mp_show_graphs does with OPTIONS, UNIT and STREAM,
   and free their memory.  */

static char *
show (struct graph *graphs, const struct mp_options *options, const char *unit,
      FILE *stream)
{
  /* These are LLVM's names.  */
  static const char *const stages[] = { "postbuild", "cloned" };
  const char *prefix = options->values[MP_OPT_DOT_PREFIX].text;
  char *unwritten = NULL;
  for (size_t stage = 0; stage < ARRAY_SIZE (stages); stage++)
    {
      struct graph *graph = &graphs[stage];
      if (mp_setting (options, MP_OPT_DUMP_GRAPH))
        print_text (graph, stages[stage], stream);
      if (mp_setting (options, MP_OPT_EXPORT_DOT) && !unwritten)
        {
          unwritten = xasprintf ("%s%sccg.%s.dot",
                                 prefix ? prefix
                                 : unit ? lbasename (unit)
                                        : "",
                                 !prefix && unit ? "." : "", stages[stage]);
          struct mp_atomic_file output;
          bool opened = mp_atomic_file_open (&output, unwritten);
          if (opened)
            print_dot (graph, stages[stage], output.stream);
          if (opened && mp_atomic_file_commit (&output))
            {
              free (unwritten);
              unwritten = NULL;
            }
        }
      for (size_t i = 0; i < graph->nodes.length; i++)
        free (graph->nodes.at[i].label);
      MP_RELEASE (graph->nodes);
      MP_RELEASE (graph->edges);
      mp_map_release (&graph->known_edges);
    }
  return unwritten;
}

char *
mp_show_graphs (const struct mp_plan *plan, const char *unit, FILE *stream)
{
  struct graph graphs[2] = { 0 };
  if (!wants_graphs (plan->options))
    return NULL;
  build_contexts (&graphs[0], plan);
  build_clones (&graphs[1], plan);
  return show (graphs, plan->options, unit, stream);
}

char *
mp_show_group_graphs (const struct mp_mark_plan *plan, const char *unit,
                      FILE *stream)
{
  struct graph graphs[2] = { 0 };
  if (!wants_graphs (plan->options))
    return NULL;
  build_groups (&graphs[0], plan);
  build_mark_clones (&graphs[1], plan);
  return show (graphs, plan->options, unit, stream);
}
