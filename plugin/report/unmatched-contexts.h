/* SPDX-License-Identifier: GPL-3.0-or-later */
/* unmatched-contexts.h -- find the contexts that a unit should have matched.
 */
#ifndef MEMPROF_PLUGIN_REPORT_UNMATCHED_CONTEXTS_H
#define MEMPROF_PLUGIN_REPORT_UNMATCHED_CONTEXTS_H

#include "plugin/correlate/frame-map.h"

/* Return why MAP's unit has not matched the context with FRAMES, and set
   *FRAME to where it was lost.  Return MP_REASON_OK if it is another unit's to
   match.  */
extern enum mp_reason mp_why_unmatched (struct mp_frame_map *map,
                                        const mp_indices *frames,
                                        uint32_t *frame);

#endif
