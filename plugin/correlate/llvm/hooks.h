/* SPDX-License-Identifier: GPL-3.0-or-later */
/* hooks.h -- allow for the ways in which clang's profiles differ from ours. */
#ifndef MEMPROF_PLUGIN_CORRELATE_LLVM_HOOKS_H
#define MEMPROF_PLUGIN_CORRELATE_LLVM_HOOKS_H

#include "plugin/correlate/frame-map.h"

__BEGIN_DECLS

extern const struct mp_profiler_hooks mp_llvm_hooks;

__END_DECLS

#endif
