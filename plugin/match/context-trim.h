/* trim.h -- reduce the contexts of an allocation to what cloning needs.  */
#ifndef MEMPROF_TRIM_H
#define MEMPROF_TRIM_H

#include "plugin/match.h"

/* Settle the type of SITE from MATCHER's selection, or else add the tails of
   those contexts to the summary.  */
extern void mp_trim (struct mp_matcher *matcher, struct mp_site *site);

#endif
