/* SPDX-License-Identifier: GPL-3.0-or-later */
/* unit-lookup.h -- decide whether a translation unit is one that was profiled.
 */
#ifndef MEMPROF_PLUGIN_CORRELATE_UNIT_LOOKUP_H
#define MEMPROF_PLUGIN_CORRELATE_UNIT_LOOKUP_H

#include "plugin/match/match-calls.h"

__BEGIN_DECLS

/* Return whether MATCHER's profile was made with the unit at PATH, whose
   MP_FINGERPRINT_LENGTH SAMPLES come from mp_sample_function.  If the unit
   belongs to another program, its functions stop matching the profile's.  The
   bodies must have been added, and not yet matched.  */
extern bool mp_match_unit (struct mp_matcher *matcher, const char *path,
                           const uint64_t *samples);

/* Return a function of MATCHER's unit, which was not profiled, that was called
   on the way to an allocation in the training run, or NULL.  This reads all
   the profile's functions.  */
extern const struct mp_source_function *
mp_find_uninstrumented_callee (struct mp_matcher *matcher);

__END_DECLS

#endif
