/* SPDX-License-Identifier: GPL-3.0-or-later */
/* lto-stream.h -- the summary, and the record on each call that lies on a
   context.  */
#ifndef MEMPROF_GIMPLE_SUMMARY_LTO_STREAM_H
#define MEMPROF_GIMPLE_SUMMARY_LTO_STREAM_H

#include "gimple/support/gcc-common.h"

#include "plugin/summary/summary.h"

/* Valid from the match pass, or from reading the objects, until cloning.  */
extern mp_summary summary;

/* Return whether the summary has any call.  */

static inline bool
has_summary ()
{
  return summary.callsites.length || summary.sites.length;
}

/* A call through a pointer runs CLONE if the pointer is ORIGINAL.  */
struct promotion
{
  cgraph_node *original, *clone;
};

struct edge_record
{
  /* The call's index in the summary's callsites or in its sites, and in the
     program's calls.  */
  uint32_t callsite = MP_NONE, site = MP_NONE, call = MP_NONE;
  /* What the promote pass is to do with an indirect call.  */
  auto_vec<promotion> promotions;
};

/* Return the record of EDGE, or NULL.  It follows the edge into clones.  */
extern edge_record *record_of (cgraph_edge *edge);

/* Tie EDGE to INDEX, which may be MP_NONE, among the summary's sites if
   IS_SITE, and else among its callsites.  Return its record.  */
extern edge_record *bind_edge (cgraph_edge *edge, uint32_t index,
                               bool is_site);

/* Set *EDGES to the calls of NODE.  A speculative call has an edge for each
   target, and counts as its indirect one.  */
extern void all_edges (cgraph_node *node, vec<cgraph_edge *> *edges);

/* Set *EDGES to the calls of NODE that have a record, one for each
   statement.  */
extern void recorded_edges (cgraph_node *node, vec<cgraph_edge *> *edges);

/* Stream the summary and the records, as an IPA pass's hooks.  */
extern void write_summary ();
extern void read_summaries ();

#endif
