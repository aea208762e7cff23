/* SPDX-License-Identifier: GPL-3.0-or-later */
/* remarks.h -- give remarks to -fopt-info, the dump file and the optimization
   record.  */
#ifndef MEMPROF_GIMPLE_SUPPORT_REMARKS_H
#define MEMPROF_GIMPLE_SUPPORT_REMARKS_H

#include "gimple/support/gcc-common.h"

#include "plugin/support/remarks.h"

/* Return what gives remarks to -fopt-info, or NULL if nobody listens.  */
extern mp_remark_sink *remark_sink ();

/* Give the warning TEXT under -Wmissing-profile, unless it is NULL, and free
   it.  */
extern void warn_of_profile (char *text);

#endif
