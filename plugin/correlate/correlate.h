/* SPDX-License-Identifier: GPL-3.0-or-later */
/* correlate.h -- give each call in the source its frame in the profile.  Call
   mp_begin_correlation, then mp_match_function for each function of the unit,
   then mp_add_body for those that mp_wants_body names, and mp_correlate.  */
#ifndef MEMPROF_PLUGIN_CORRELATE_CORRELATE_H
#define MEMPROF_PLUGIN_CORRELATE_CORRELATE_H

#include "plugin/correlate/function-lookup.h"

__BEGIN_DECLS

/* Make ready MAP, whose first members have been set.  */
extern void mp_begin_correlation (struct mp_frame_map *map);

/* Note that a resolver chooses one of the COUNT VERSIONS, all of which have
   been looked up.  The user's machine may choose another than the one that was
   trained, so those that the profile lacks take the frames of one that it
   has.  */
extern void mp_match_versions (struct mp_source_function **versions,
                               size_t count);

/* Return whether MAP needs to know the calls of FUNCTION.  */

static inline bool
mp_wants_body (const struct mp_frame_map *map,
               const struct mp_source_function *function)
{
  return map->hooks->renames_functions || function->profiled != MP_NONE
         || function->trained_version;
}

/* Complete MAP, whose unit a profile would list at PATH and with
   FINGERPRINT.  */
extern void mp_correlate (struct mp_frame_map *map, const char *path,
                          const uint64_t *fingerprint);

__END_DECLS

#endif
