/* SPDX-License-Identifier: GPL-3.0-or-later */
/* reachability.h -- find the nodes of a graph that can be reached from
   others.  */
#ifndef MEMPROF_PLUGIN_SUPPORT_REACHABILITY_H
#define MEMPROF_PLUGIN_SUPPORT_REACHABILITY_H

#include "profile/support/vec.h"

__BEGIN_DECLS

struct mp_arc
{
  uint32_t from, to;
};

/* REACHED marks some of NODES nodes.  Extend it to all that the COUNT ARCS
   lead to from those.  */
extern void mp_reach (bool *reached, size_t nodes, const struct mp_arc *arcs,
                      size_t count);

__END_DECLS

#endif
