/* SPDX-License-Identifier: MIT */
/* stats.h -- what stats=1 prints.  */
#ifndef MEMPROF_STATS_H
#define MEMPROF_STATS_H

#include "runtime/common/support.h"

/* Why a hint was ignored.  */
enum mp_ignore_reason
{
  MP_MALLOC_REPLACED,
  MP_NEW_REPLACED,
  MP_NO_COLD_MEMORY,
  MP_THREAD_EXITING,
  MP_NOT_LOADED,
  MP_IGNORE_REASONS
};

/* Count an allocation of SIZE bytes, which is COLD or not.  */
extern void mp_count_allocation (size_t size, bool cold);

/* Count a request whose HINT was ignored because of REASON.  */
extern void mp_count_ignored (unsigned hint, enum mp_ignore_reason reason);

/* Have the statistics give REASON even if no hint is ignored for it.  */
extern void mp_note_ignore_reason (enum mp_ignore_reason reason);

/* Print the counts, and set them to zero.  */
extern void mp_print_stats (void);
extern void mp_clear_stats (void);

#endif
