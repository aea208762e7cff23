/* SPDX-License-Identifier: GPL-3.0-or-later */
/* lto-stream.h -- the summary, and the record on each call that lies on a
 * context.  */
#ifndef MEMPROF_GIMPLE_SUMMARY_LTO_STREAM_H
#define MEMPROF_GIMPLE_SUMMARY_LTO_STREAM_H

#include "gimple/support/gcc-common.h"

#include "plugin/summary/summary.h"

/* Valid from the match pass, or from reading the objects, until cloning.  */
extern mp_summary summary;

/* A call through a pointer runs CLONE if the pointer is ORIGINAL.  */
struct promotion
{
  cgraph_node *original, *clone;
};

struct edge_record
{
  /* The call's index in the summary's callsites, and in the program's
     calls.  */
  uint32_t callsite = MP_NONE, call = MP_NONE;
  /* What the promote pass is to do with an indirect call.  */
  auto_vec<promotion> promotions;
};

/* Return the record of EDGE, or NULL.  It follows the edge into clones.  */
extern edge_record *record_of (cgraph_edge *edge);

/* Tie EDGE to CALLSITE of the summary.  */
extern void bind_edge (cgraph_edge *edge, uint32_t callsite);

/* Set *EDGES to the calls of NODE that have a record, one for each
   statement.  */
extern void recorded_edges (cgraph_node *node, vec<cgraph_edge *> *edges);

/* Stream the summary and the records, as an IPA pass's hooks.  */
extern void write_summary ();
extern void read_summaries ();

#endif
