/* SPDX-License-Identifier: GPL-3.0-or-later */
/* llvm-indexed.h -- read LLVM's indexed format into a merger.  */
#ifndef MEMPROF_PROFILE_IMPORT_LLVM_INDEXED_H
#define MEMPROF_PROFILE_IMPORT_LLVM_INDEXED_H

#include "profile/format/input.h"
#include "profile/merge/merge.h"

/* Add INPUT, which stays open, to MERGER.  On failure fill in *ERROR and
   return false.  The caller must check MERGER's too_deep as well.  */
extern bool mp_merge_llvm (struct mp_merger *merger,
                           const struct mp_input *input,
                           struct mp_error *error);

#endif
