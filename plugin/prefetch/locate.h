/* SPDX-License-Identifier: GPL-3.0-or-later */
/* locate.h -- carry the prefetches of a profile to the loads that they are
   for.

   Prefetches are inserted after all other optimizations, when a link has no
   profile.  So while the source is at hand, each function that has a frame of
   some prefetch gets a table, which goes wherever the function is inlined.  It
   says where those frames are today, and lists the prefetches whose innermost
   frame is among them.  */

#ifndef MEMPROF_PLUGIN_PREFETCH_LOCATE_H
#define MEMPROF_PLUGIN_PREFETCH_LOCATE_H

#include "plugin/correlate/frame-map.h"
#include "profile/classify/prefetches.h"

__BEGIN_DECLS

/* A prefetch, and its number for the transform-limit.  */
struct mp_numbered_prefetch
{
  struct mp_prefetch prefetch;
  uint64_t number;
};

typedef MP_VEC (struct mp_numbered_prefetch) mp_numbered_prefetches;

/* The bytes of a function's table, which need not be aligned.  */
struct mp_prefetch_table
{
  const char *bytes;
  size_t size;
};

/* Find the loads of FUNCTION in the profile of MAP, and return whether one of
   the PREFETCHES has a frame among them.  */
extern bool mp_has_prefetch_frames (struct mp_frame_map *map,
                                    const struct mp_prefetches *prefetches,
                                    struct mp_source_function *function);

/* Set *TABLE to that for such a FUNCTION, whose loads have been described.
   Tell SINK of the prefetches that an edit has lost.  */
extern void mp_locate_prefetches (struct mp_frame_map *map,
                                  const struct mp_prefetches *prefetches,
                                  const struct mp_source_function *function,
                                  mp_buffer *table, mp_remark_sink *sink);

/* Return the profile's frame that TABLE has at WHERE, or MP_NONE.  */
extern uint32_t mp_frame_in_table (struct mp_prefetch_table table,
                                   struct mp_line_column where);

/* Set *FOUND to the prefetches in TABLE for a load with NAME, as far as
   OPTIONS allow them.  */
extern void mp_prefetches_in_table (struct mp_prefetch_table table,
                                    const struct mp_load_name *name, int depth,
                                    const struct mp_options *options,
                                    mp_numbered_prefetches *found);

/* Tell SINK that the load at WHERE in FUNCTION has got PREFETCH, or that it
   has not because of OBSTACLE.  */
extern void mp_remark_prefetch (mp_remark_sink *sink, struct mp_location where,
                                const char *function,
                                const struct mp_prefetch *prefetch,
                                const char *obstacle);

__END_DECLS

#endif
