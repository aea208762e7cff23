/* SPDX-License-Identifier: GPL-3.0-or-later */
/* unit-lookup.h -- decide whether a translation unit is one that was
   profiled.  */
#ifndef MEMPROF_PLUGIN_CORRELATE_UNIT_LOOKUP_H
#define MEMPROF_PLUGIN_CORRELATE_UNIT_LOOKUP_H

#include "plugin/correlate/frame-map.h"

__BEGIN_DECLS

/* Return whether FUNCTION is defined in the main file of MAP's unit, where a
   header cannot have given it to the profiled program too.  */
extern bool mp_is_in_main_file (const struct mp_frame_map *map,
                                const struct mp_source_function *function);

/* Note that FUNCTION of MAP is another program's, and stop matching it.  */
extern void mp_unmatch_function (struct mp_frame_map *map,
                                 struct mp_source_function *function);

/* Decide whether MAP's unit, which is at PATH and has FINGERPRINT, is among
   those that the profile lists.  If it belongs to another program, its
   functions stop matching the profile's.  */
extern void mp_match_listed_unit (struct mp_frame_map *map, const char *path,
                                  const uint64_t *fingerprint);

/* Return a function of MAP's unit, which was not profiled, that was called
   on the way to an allocation in the training run, or NULL.  This reads all
   the profile's functions.  */
extern const struct mp_source_function *
mp_find_uninstrumented_callee (struct mp_frame_map *map);

__END_DECLS

#endif
