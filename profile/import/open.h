/* SPDX-License-Identifier: GPL-3.0-or-later */
/* open.h -- read a profile of any format.  */
#ifndef MEMPROF_PROFILE_IMPORT_OPEN_H
#define MEMPROF_PROFILE_IMPORT_OPEN_H

#include "profile/format/input.h"
#include "profile/merge/merge.h"

__BEGIN_DECLS

/* Open the profile at PATH, of any format.  On failure fill in *ERROR and
   return NULL.  */
extern struct mp_profile *mp_profile_open (const char *path,
                                           struct mp_error *error);

/* Add INPUT to MERGER, and close INPUT.  On failure fill in *ERROR and return
   false; MERGER may then hold a part of INPUT.  */
extern bool mp_merge_input (struct mp_merger *merger, struct mp_input *input,
                            struct mp_error *error);

/* Return INPUT as an indexed profile, converting it in memory if necessary.
   The caller no longer owns INPUT.  On failure fill in *ERROR and return
   NULL.  */
extern struct mp_profile *mp_profile_convert (struct mp_input *input,
                                              struct mp_error *error);

__END_DECLS

#endif
