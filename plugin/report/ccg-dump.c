/* SPDX-License-Identifier: GPL-3.0-or-later */
/* ccg-dump.c -- show the contexts before and after cloning, as text or for
   dot. Before, a node is a frame and an edge says which kinds of context take
   it. After, a node is a clone of a function, or an allocation in one.  */
#include "plugin/report/clone-remarks.h"
#include "profile/support/demangle.h"
#include "profile/support/atomic-file.h"
#include "plugin/report/ccg-dump.h"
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

struct stage
{
  /* LLVM's name for it.  */
  const char *name;
  void (*build) (struct graph *, const struct mp_plan *);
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
    MP_PUSH (graph->nodes, (struct node){ mp_clone_name (plan, numbers, clone),
                                          0, numbers[clone] != 0 });
  for (uint32_t clone = 0; clone < plan->cloning.clones.length; clone++)
    {
      mp_plan_actions (plan, clone, &actions);
      add_calls (graph, plan, clone, &actions);
    }
  MP_RELEASE (actions);
  free (numbers);
}

static const struct stage stages[]
    = { { "postbuild", build_contexts }, { "cloned", build_clones } };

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

/* Build the graph of PLAN at STAGE, and PRINT it on STREAM.  */

static void
show (const struct mp_plan *plan, const struct stage *stage,
      void (*print) (const struct graph *, const char *, FILE *), FILE *stream)
{
  struct graph graph = { 0 };
  stage->build (&graph, plan);
  print (&graph, stage->name, stream);
  for (size_t i = 0; i < graph.nodes.length; i++)
    free (graph.nodes.at[i].label);
  MP_RELEASE (graph.nodes);
  MP_RELEASE (graph.edges);
  mp_map_release (&graph.known_edges);
}

void
mp_dump_graphs (const struct mp_plan *plan, FILE *stream)
{
  for (size_t i = 0; i < ARRAY_SIZE (stages); i++)
    show (plan, &stages[i], print_text, stream);
}

char *
mp_export_graphs (const struct mp_plan *plan, const char *prefix)
{
  for (size_t i = 0; i < ARRAY_SIZE (stages); i++)
    {
      char *path = xasprintf ("%sccg.%s.dot", prefix, stages[i].name);
      struct mp_atomic_file output;
      if (!mp_atomic_file_open (&output, path))
        return path;
      show (plan, &stages[i], print_dot, output.stream);
      if (!mp_atomic_file_commit (&output))
        return path;
      free (path);
    }
  return NULL;
}
