/* SPDX-License-Identifier: GPL-3.0-or-later */
/* summary-builder.h -- copy a profile's frames into the summary of a unit.  */
#ifndef MEMPROF_PLUGIN_MATCH_SUMMARY_BUILDER_H
#define MEMPROF_PLUGIN_MATCH_SUMMARY_BUILDER_H

#include "plugin/correlate/frame-map.h"
#include "plugin/summary/summary.h"

__BEGIN_DECLS

/* Set the first two members, and the last to zero.  */
struct mp_summary_builder
{
  struct mp_frame_map *map;
  struct mp_summary *summary;
  /* The summary's frame for each of the profile's.  */
  struct mp_map frames;
};

/* Return the frame in BUILDER's summary for the profile's FRAME.  */
extern uint32_t mp_summarize_frame (struct mp_summary_builder *builder,
                                    uint32_t frame);

/* Add the profile's FRAMES from FIRST on to the summary of BUILDER, and return
   where they are among its frame indices.  */
extern struct mp_span mp_summarize_frames (struct mp_summary_builder *builder,
                                           const mp_indices *frames,
                                           size_t first);

__END_DECLS

#endif
