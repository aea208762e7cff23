/* SPDX-License-Identifier: GPL-3.0-or-later */
/* versions.h -- align two versions of a function.  */

#ifndef MEMPROF_PROFILE_MERGE_VERSIONS_H
#define MEMPROF_PROFILE_MERGE_VERSIONS_H

#include "profile/format/signature.h"

/* Align the calls of the signature OTHER with those of KEPT.  Return a
   signature with the calls of both, which the caller frees.  Set *CALLS to
   those of OTHER, each matched with its index in *MERGED, the calls of the
   result.  */
extern char *mp_align_versions (const char *kept, const char *other,
                                mp_signature_calls *calls,
                                mp_signature_calls *merged);

#endif
