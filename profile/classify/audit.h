/* SPDX-License-Identifier: GPL-3.0-or-later */
/* audit.h -- judge the cold hints of an audit run by the groups rule.  */
#ifndef MEMPROF_PROFILE_CLASSIFY_AUDIT_H
#define MEMPROF_PROFILE_CLASSIFY_AUDIT_H

#include "profile/indexed/read.h"

/* Return for each context of the verified PROFILE whether a cold hint on its
   allocations was right, in an array that the caller frees.  */
extern bool *mp_judge_cold_hints (struct mp_profile *profile);

#endif
