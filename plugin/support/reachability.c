/* SPDX-License-Identifier: GPL-3.0-or-later */
/* reachability.c -- find the nodes of a graph that can be reached from
   others.  */
#include "plugin/support/reachability.h"
#include "plugin/support/index-lists.h"

void
mp_reach (bool *reached, size_t nodes, const struct mp_arc *arcs, size_t count)
{
  struct mp_lists successors = { 0 };
  mp_indices pending = { 0 };
  for (size_t i = 0; i < count; i++)
    mp_lists_add (&successors, arcs[i].from, arcs[i].to);
  for (uint32_t node = 0; node < nodes; node++)
    if (reached[node])
      MP_PUSH (pending, node);
  while (pending.length)
    {
      uint32_t node = pending.at[--pending.length];
      MP_FOR_EACH_ITEM (next, &successors, node)
        if (!reached[next])
          {
            reached[next] = true;
            MP_PUSH (pending, next);
          }
    }
  mp_lists_release (&successors);
  MP_RELEASE (pending);
}
