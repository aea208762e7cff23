/* SPDX-License-Identifier: GPL-3.0-or-later */
/* importers.h -- add a profile of another format to a merger.  */

#ifndef MEMPROF_PROFILE_IMPORT_IMPORTERS_H
#define MEMPROF_PROFILE_IMPORT_IMPORTERS_H

#include "profile/format/input.h"
#include "profile/merge/merge.h"

/* Add INPUT, which stays open, to MERGER.  On failure fill in *ERROR and
   return false.  The caller must check MERGER's too_deep as well.  */
extern bool mp_merge_raw (struct mp_merger *merger,
                          const struct mp_input *input,
                          struct mp_error *error);

/* Add INPUT, which stays open, to MERGER.  On failure fill in *ERROR and
   return false.  The caller must check MERGER's too_deep as well.  */
extern bool mp_merge_yaml (struct mp_merger *merger,
                           const struct mp_input *input,
                           struct mp_error *error);

/* Add INPUT, which stays open, to MERGER.  On failure fill in *ERROR and
   return false.  The caller must check MERGER's too_deep as well.  */
extern bool mp_merge_llvm (struct mp_merger *merger,
                           const struct mp_input *input,
                           struct mp_error *error);

#endif
