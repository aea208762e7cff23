/* SPDX-License-Identifier: GPL-3.0-or-later */
/* audit.h -- judge the cold hints of an audit run by the groups rule.  */
#ifndef MEMPROF_PROFILE_CLASSIFY_AUDIT_H
#define MEMPROF_PROFILE_CLASSIFY_AUDIT_H

#include "profile/indexed/read.h"

/* Return for each context of PROFILE whether the hint that the counter HINTED
   counts was right for it.  The caller frees the array.  */
extern bool *mp_judge_hints (struct mp_profile *profile,
                             enum mp_counter hinted);

#endif
