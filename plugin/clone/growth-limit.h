/* SPDX-License-Identifier: GPL-3.0-or-later */
/* growth-limit.h -- choose the paths whose clones fit the growth limit.  */
#ifndef MEMPROF_PLUGIN_CLONE_GROWTH_LIMIT_H
#define MEMPROF_PLUGIN_CLONE_GROWTH_LIMIT_H

#include "plugin/clone/context-paths.h"

/* Set the plan and the paths, and the other members to zero.  */
struct mp_path_selection
{
  struct mp_plan *plan;
  struct mp_paths paths;
  /* The starts of the paths that are in.  */
  mp_transitions starts;
  /* The bytes that clones may add, and the transitions taken in all
     attempts.  */
  uint64_t limit, work;
};

/* Give an outcome to each path of SELECTION that is beyond a limit.  Return
   whether the plan has the clones for all the others.  */
extern bool mp_select_paths (struct mp_path_selection *selection);

/* Give the plan of SELECTION the clones for the paths that are still
   needed.  */
extern void mp_clone_selected_paths (struct mp_path_selection *selection);

#endif
