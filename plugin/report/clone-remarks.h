/* SPDX-License-Identifier: GPL-3.0-or-later */
/* clone-remarks.h -- explain a plan.  */
#ifndef MEMPROF_PLUGIN_REPORT_CLONE_REMARKS_H
#define MEMPROF_PLUGIN_REPORT_CLONE_REMARKS_H

#include "plugin/clone/mark-plan.h"

__BEGIN_DECLS

/* What follows the name of a function in that of a clone by the exact planner,
   and of one that carries marks.  */
#define MP_CLONE_SUFFIX "memprof"
#define MP_MARK_CLONE_SUFFIX "memprof_marks"

/* Return, for each clone in CLONING of PROGRAM, the N of its name
   NAME.memprof.N, or 0 for an original.  The caller frees the array.  */
extern uint32_t *mp_number_clones (const struct mp_program *program,
                                   const struct mp_clones *cloning);

/* Return the name of CLONE in CLONING of PROGRAM, whose clones have NUMBERS
   and SUFFIX, as people read it.  The caller frees it.  */
extern char *mp_clone_name (const struct mp_program *program,
                            const struct mp_clones *cloning,
                            const uint32_t *numbers, uint32_t clone,
                            const char *suffix);

/* Tell SINK how many TRANSFORMATIONS are possible, and what CLONING adds to
   PROGRAM.  */
extern void mp_remark_growth (const struct mp_program *program,
                              const struct mp_clones *cloning,
                              uint64_t transformations, mp_remark_sink *sink);

/* Tell SINK of each clone, each redirected call and each cold context that
 gets no hint in PLAN.  */
extern void mp_report_plan (const struct mp_plan *plan, mp_remark_sink *sink);

/* Tell SINK of each marked call and each clone in PLAN.  */
extern void mp_report_marks (const struct mp_mark_plan *plan,
                             mp_remark_sink *sink);

__END_DECLS

#endif
