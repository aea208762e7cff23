/* SPDX-License-Identifier: GPL-3.0-or-later */
/* prefetches.h -- choose the prefetches for a profile.

   A stride prefetch suits a load that walks over nodes in about the order of
   their addresses.  It fetches the memory a fixed distance further on.  A
   look-ahead suits a load that steps through an array of pointers which are
   then followed.  It reads an element further on, and fetches what that points
   to.  */

#ifndef MEMPROF_PROFILE_CLASSIFY_PREFETCHES_H
#define MEMPROF_PROFILE_CLASSIFY_PREFETCHES_H

#include "profile/indexed/read.h"

__BEGIN_DECLS

enum mp_prefetch_kind
{
  MP_STRIDE,
  MP_LOOK_AHEAD,
  MP_PREFETCH_KINDS
};

struct mp_prefetch
{
  /* It is for the loads with this field whose inline stacks start with these
     frames.  */
  struct mp_load_name name;
  enum mp_prefetch_kind kind;
  /* How many bytes it looks beyond the address of the load.  */
  int32_t distance;
  /* For a look-ahead, as in a struct mp_load_pattern.  */
  int32_t pointer_offset, pointee_offset;
  /* If it fetches a second cache line, the distance from the first.  */
  int32_t second;
  /* The traced executions of its loads, and the misses that it covers.  */
  double executions, covered;
};

/* The prefetches of a profile, those that gain most for their cost first.  */
struct mp_prefetches
{
  MP_VEC (struct mp_prefetch) chosen;
  /* The traced executions of all accesses, and the misses of all loads.  */
  double executions, misses;
};

/* Return the prefetches for PROFILE.  The caller releases their array.  */
extern struct mp_prefetches mp_choose_prefetches (struct mp_profile *profile);

/* Return whether PREFETCH is for a load with NAME, which has DEPTH frames in
   this build.  With less inlining than in training, that may be fewer than
   PREFETCH has.  */
extern bool mp_is_prefetch_for (const struct mp_prefetch *prefetch,
                                const struct mp_load_name *name, int depth);

/* Return how many misses a stride prefetch at LOAD would cover.  */
extern double mp_ordered_misses (const struct mp_load *load);

/* Return the name of KIND.  */
extern const char *mp_prefetch_name (enum mp_prefetch_kind kind);

__END_DECLS

#endif
