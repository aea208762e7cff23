/* SPDX-License-Identifier: GPL-3.0-or-later */
/* targets.h -- put untrusted bytes through the readers.  "make fuzz" drives
   these with libFuzzer, and the unit tests with seeded damage.  */
#ifndef MEMPROF_FUZZ_TARGETS_H
#define MEMPROF_FUZZ_TARGETS_H

#include "profile/support/error.h"
#include <stddef.h>

/* Read the SIZE bytes at DATA as a profile of any format, and use it as the
   command and the plugin do.  Return what is wrong with them.  An indexed
   profile is first given a digest that fits, so that its other checks are
   tried.  */
extern enum mp_status fuzz_profile (const unsigned char *data, size_t size);

/* Likewise for the summary in an LTO object.  */
extern enum mp_status fuzz_summary (const unsigned char *data, size_t size);

#endif
