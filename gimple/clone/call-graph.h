/* SPDX-License-Identifier: GPL-3.0-or-later */
/* call-graph.h -- describe GCC's call graph to a planner, and give it the
   plan's clones.  */
#ifndef MEMPROF_GIMPLE_CLONE_CALL_GRAPH_H
#define MEMPROF_GIMPLE_CLONE_CALL_GRAPH_H

#include "gimple/support/gcc-common.h"

#include "plugin/clone/clones.h"

/* The program, with the node of each function and then of each clone.  */
struct call_graph
{
  /* Describe the functions that have calls with callsites, and those calls; or
     FOR_GROUPS all functions, and the calls that have sites or may lead to
     one.  */
  explicit call_graph (bool for_groups);
  ~call_graph ();

  /* Make the nodes of the clones in CLONING, from originals that are still
     unchanged.  */
  void create_clones (const mp_clones *cloning);

  /* Set *EDGES to the calls of CLONE in CLONING, in the order that the program
     has them.  */
  void clone_edges (const mp_clones *cloning, uint32_t clone,
                    vec<cgraph_edge *> *edges) const;

  /* Divide the execution counts among the clones in CLONING, once their calls
     have been redirected, and give bodies to their thunks.  */
  void finish_clones (const mp_clones *cloning) const;

  const bool for_groups;
  mp_program program = {};
  auto_vec<cgraph_node *> nodes;
  /* The function of each original.  */
  hash_map<cgraph_node *, uint32_t> indices;
  /* The nodes whose clones might repeat an asm label.  */
  hash_set<cgraph_node *> with_asm_symbols;
};

#endif
