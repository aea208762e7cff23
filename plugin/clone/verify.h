/* SPDX-License-Identifier: GPL-3.0-or-later */
/* verify.h -- replay every context through a plan.  */
#ifndef MEMPROF_PLUGIN_CLONE_VERIFY_H
#define MEMPROF_PLUGIN_CLONE_VERIFY_H

#include "plugin/clone/clones.h"

__BEGIN_DECLS

/* Replay every context through PLAN.  Return NULL if each gets what PLAN
   says that it does, or else a message that the caller frees.  */
extern char *mp_verify_plan (const struct mp_plan *plan);

__END_DECLS

#endif
