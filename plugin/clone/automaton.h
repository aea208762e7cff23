/* SPDX-License-Identifier: GPL-3.0-or-later */
/* automaton.h -- turn paths into clones of functions.  */
#ifndef MEMPROF_PLUGIN_CLONE_AUTOMATON_H
#define MEMPROF_PLUGIN_CLONE_AUTOMATON_H

#include "plugin/clone/context-paths.h"

/* Replace CLONING by the clones that PROGRAM needs for those of PATHS that
   begin with STARTS.  Give up and return false if they grow it by more than
   LIMIT.  Add the transitions that were taken to *WORK.  */
extern bool mp_build_clones (struct mp_clones *cloning,
                             const struct mp_program *program,
                             const struct mp_paths *paths,
                             const mp_transitions *starts, uint64_t limit,
                             uint64_t *work);

#endif
