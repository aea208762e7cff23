/* SPDX-License-Identifier: GPL-3.0-or-later */
/* llvm.h -- match a profile that clang has made.  */

#ifndef MEMPROF_PLUGIN_CORRELATE_LLVM_LLVM_H
#define MEMPROF_PLUGIN_CORRELATE_LLVM_LLVM_H

#include "plugin/correlate/frame-map.h"
#include "plugin/correlate/llvm/match-problem.h"
#include "profile/support/vec.h"

__BEGIN_DECLS

extern const struct mp_profiler_hooks mp_llvm_hooks;

/* Find those of MAP's functions that an LLVM profile has under other names. */
extern void mp_identify_renamed (struct mp_frame_map *map);

typedef MP_VEC (char *) mp_names;

/* Return whether NAME mentions the type of a lambda.  */
extern bool mp_has_lambda (const char *name);

/* Return whether clang may have another name for the function NAME.  */
extern bool mp_name_may_differ (const char *name);

/* Add to NAMES clang's likely ones for the function NAME.  The caller frees
   each.  */
extern void mp_clang_names (const char *name, mp_names *names);

/* Replace the MATCHES of PROBLEM's frames by those of an alignment, if that
   finds more frames their very callee.  */
extern void mp_match_by_order (const struct mp_match_problem *problem,
                               uint32_t *matches);

__END_DECLS

#endif
