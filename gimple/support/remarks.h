/* SPDX-License-Identifier: GPL-3.0-or-later */
/* remarks.h -- give remarks to -fopt-info, the dump file and the optimization
 * record.  */
#ifndef MEMPROF_GIMPLE_SUPPORT_REMARKS_H
#define MEMPROF_GIMPLE_SUPPORT_REMARKS_H

#include "gimple/support/gcc-common.h"

#include "plugin/support/remarks.h"

/* Return what gives remarks to -fopt-info, or NULL if nobody listens.  */
extern mp_remark_sink *remark_sink ();

#endif
