/* SPDX-License-Identifier: MIT */
/* stats.h -- what stats=1 prints.  */
#ifndef MEMPROF_RUNTIME_ALLOCATOR_STATS_STATS_H
#define MEMPROF_RUNTIME_ALLOCATOR_STATS_STATS_H

#include "profile/format/abi.h"
#include <stddef.h>

#pragma GCC visibility push(hidden)

/* Why a hint was ignored.  */
enum mp_ignore_reason
{
  /* Another allocator owns malloc and free.  */
  MP_MALLOC_REPLACED,
  /* The program's operator new did not pass the request on to malloc.  */
  MP_NEW_REPLACED,
  /* The cold heap could not grow.  */
  MP_NO_COLD_MEMORY,
  /* A block that is aligned to a page stays out of the cold files.  */
  MP_PAGE_ALIGNED,
  /* The process has only libmemprof-fallback.  */
  MP_IGNORE_REASONS
};

/* Count an allocation of SIZE bytes in HEAP.  */
extern void mp_count_allocation (size_t size, enum mp_heap heap);

/* Count a request of SIZE bytes that is too large for its pool.  */
extern void mp_count_oversize (size_t size);

/* Count a request for HEAP, if cold, that was ignored because of REASON.  */
extern void mp_count_ignored (enum mp_heap heap, enum mp_ignore_reason reason);

/* Make the statistics list REASON even if no cold hint is ignored for it.  */
extern void mp_note_ignore_reason (enum mp_ignore_reason reason);

/* Return NUMBER as text in DIGITS.  */
extern const char *mp_format_count (uint64_t number, char digits[static 24]);

/* Print the counts, and set them to zero.  */
extern void mp_print_stats (void);
extern void mp_clear_stats (void);

#pragma GCC visibility pop

#endif
