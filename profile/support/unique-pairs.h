/* SPDX-License-Identifier: GPL-3.0-or-later */
/* unique-pairs.h -- pair off the elements of two lists by their keys.  */
#ifndef MEMPROF_PROFILE_SUPPORT_UNIQUE_PAIRS_H
#define MEMPROF_PROFILE_SUPPORT_UNIQUE_PAIRS_H

#include "profile/support/vec.h"

/* COUNT elements.  Each has a key, and a partner in the other list or
   MP_NONE.  */
struct mp_paired_list
{
  size_t count;
  uint64_t *keys;
  uint32_t *partners;
};

/* Give LIST room for COUNT elements without partners, and free that.  */
extern void mp_paired_list_init (struct mp_paired_list *list, size_t count);
extern void mp_paired_list_release (struct mp_paired_list *list);

/* Among the elements that have no partner, pair those that are alone with
   their key in each of the two LISTS.  */
extern void mp_pair_unique (struct mp_paired_list lists[2]);

#endif
