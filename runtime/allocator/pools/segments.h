/* SPDX-License-Identifier: MIT */
/* segments.h -- get empty chunks from the system, and give them back.  Any
   thread may call these functions.  They preserve errno.  */
#ifndef MEMPROF_RUNTIME_ALLOCATOR_POOLS_SEGMENTS_H
#define MEMPROF_RUNTIME_ALLOCATOR_POOLS_SEGMENTS_H

#include "runtime/allocator/options.h"
#include "runtime/allocator/pools/chunk.h"
#include <pthread.h>

#pragma GCC visibility push(hidden)

/* Cold chunks have segments of their own.  */
enum mp_segment_set
{
  MP_BUSY_SEGMENTS,
  MP_COLD_SEGMENTS,
  MP_SEGMENT_SETS
};

/* Sizes in bytes.  */
struct mp_segment_totals
{
  /* The chunks that are taken.  */
  size_t taken;
  /* The free chunks that may be resident.  */
  size_t dirty;
};

/* This is the last lock in the order of locking.  */
extern pthread_mutex_t mp_segments_lock;

/* When segments get huge pages.  Start-up sets this.  */
extern enum mp_huge_pages mp_segment_huge_pages;

/* Return an empty chunk of SET without an owner, or NULL.  DENSE says that it
   follows one that was filled.  */
extern struct mp_chunk *mp_take_chunk (enum mp_segment_set set, bool dense);

/* Take back CHUNK, which has no owner any more.  */
extern void mp_return_chunk (struct mp_chunk *chunk);

/* Give all free chunks of SET back to the system.  */
extern void mp_purge_segments (enum mp_segment_set set);

extern struct mp_segment_totals mp_segment_totals (void);

#pragma GCC visibility pop

#endif
