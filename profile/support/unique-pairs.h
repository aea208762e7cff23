/* SPDX-License-Identifier: GPL-3.0-or-later */
/* unique-pairs.h -- match the elements of two lists by unique keys.  */
#ifndef MEMPROF_PROFILE_SUPPORT_UNIQUE_PAIRS_H
#define MEMPROF_PROFILE_SUPPORT_UNIQUE_PAIRS_H

#include "profile/support/vec.h"

/* One of the two lists.  */
struct mp_paired_list
{
  /* The number of elements.  */
  size_t count;
  /* The key of each element, which the caller fills in.  */
  uint64_t *keys;
  /* For each element, the index of its match in the other list, or
     MP_NONE.  */
  uint32_t *matches;
};

/* Allocate LIST with COUNT unmatched elements, and free it.  */
extern void mp_paired_list_init (struct mp_paired_list *list, size_t count);
extern void mp_paired_list_release (struct mp_paired_list *list);

/* Among the unmatched elements of the two LISTS, match those whose key occurs
   exactly once in each.  */
extern void mp_pair_unique (struct mp_paired_list lists[2]);

#endif
