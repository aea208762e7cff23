/* SPDX-License-Identifier: GPL-3.0-or-later */
/* function-lookup.h -- find a unit's functions in a profile, by name.  */
#ifndef MEMPROF_PLUGIN_CORRELATE_FUNCTION_LOOKUP_H
#define MEMPROF_PLUGIN_CORRELATE_FUNCTION_LOOKUP_H

#include "plugin/correlate/frame-map.h"

__BEGIN_DECLS

/* Return the function of MAP's profile with NAME, which is LOCAL to FILE or
   not, or MP_NONE.  */
extern uint32_t mp_find_named_function (struct mp_frame_map *map,
                                        const char *name, bool local,
                                        const char *file);

/* Likewise for the one with GUID.  */
extern uint32_t mp_find_function (struct mp_frame_map *map, uint64_t guid,
                                  bool local, const char *file);

/* Note that FUNCTION of MAP is the profile's PROFILED, which may be
   MP_NONE.  */
extern void mp_set_profiled (struct mp_frame_map *map,
                             struct mp_source_function *function,
                             uint32_t profiled);

/* Tell MAP that the unit defines FUNCTION, which must outlive it, and look for
   that in the profile.  */
extern void mp_match_function (struct mp_frame_map *map,
                               struct mp_source_function *function);

/* Return the function of MAP's profile that CALL calls, or MP_NONE.  */
extern uint32_t mp_profiled_callee (struct mp_frame_map *map,
                                    const struct mp_body_call *call);

__END_DECLS

#endif
