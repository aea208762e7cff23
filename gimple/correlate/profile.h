/* SPDX-License-Identifier: GPL-3.0-or-later */
/* profile.h -- open and close the profile that a unit is compiled with.  */
#ifndef MEMPROF_GIMPLE_CORRELATE_PROFILE_H
#define MEMPROF_GIMPLE_CORRELATE_PROFILE_H

#include "gimple/support/gcc-common.h"

#include "plugin/correlate/frame-map.h"

/* Its profile is NULL except from open_profile until close_profile.  */
extern mp_frame_map frame_map;

/* Open the profile that the options name, or stop.  */
extern void open_profile ();

/* Close it, and stop if any damage was met.  */
extern void close_profile ();

#endif
