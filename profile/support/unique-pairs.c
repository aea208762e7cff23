/* SPDX-License-Identifier: GPL-3.0-or-later */
/* unique-pairs.c -- match the elements of two lists by unique keys.  */
#include "profile/support/unique-pairs.h"
#include "profile/support/map.h"

void
mp_paired_list_init (struct mp_paired_list *list, size_t count)
{
  *list = (struct mp_paired_list){ count, XNEWVEC (uint64_t, count),
                                   XNEWVEC (uint32_t, count) };
  for (size_t i = 0; i < count; i++)
    list->matches[i] = MP_NONE;
}

void
mp_paired_list_release (struct mp_paired_list *list)
{
  free (list->keys);
  free (list->matches);
}

void
mp_pair_unique (struct mp_paired_list lists[2])
{
  struct mp_map firsts[2] = { 0 };
  struct mp_map repeated = { 0 };
  for (int side = 0; side < 2; side++)
    for (uint32_t i = 0; i < lists[side].count; i++)
      if (lists[side].matches[i] == MP_NONE
          && mp_map_intern (&firsts[side], lists[side].keys[i], i) != i)
        mp_map_intern (&repeated, lists[side].keys[i], 0);

  for (uint32_t i = 0; i < lists[0].count; i++)
    if (lists[0].matches[i] == MP_NONE
        && mp_map_find (&repeated, lists[0].keys[i]) == MP_NONE)
      {
        uint32_t match = mp_map_find (&firsts[1], lists[0].keys[i]);
        lists[0].matches[i] = match;
        if (match != MP_NONE)
          lists[1].matches[match] = i;
      }
  mp_map_release (&firsts[0]);
  mp_map_release (&firsts[1]);
  mp_map_release (&repeated);
}
