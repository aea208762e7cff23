/* SPDX-License-Identifier: GPL-3.0-or-later */
/* function-match.h -- find the functions that clang names otherwise than GCC.
 */
#ifndef MEMPROF_PLUGIN_CORRELATE_LLVM_FUNCTION_MATCH_H
#define MEMPROF_PLUGIN_CORRELATE_LLVM_FUNCTION_MATCH_H

#include "plugin/correlate/frame-map.h"

__BEGIN_DECLS

/* Find those of MAP's functions that an LLVM profile has under other names. */
extern void mp_identify_renamed (struct mp_frame_map *map);

__END_DECLS

#endif
