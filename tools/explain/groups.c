/* SPDX-License-Identifier: GPL-3.0-or-later */
/* groups.c -- arrange the contexts of a listing by group.  */
#include "tools/explain/groups.h"
#include "profile/indexed/lookup.h"
#include "profile/support/map.h"

/* Return whether FRAME is on STACK of PROFILE.  */

uint32_t
find_leaf (struct profile_view *view, uint32_t context, mp_indices *present)
{
  present->length = 0;
  return view->selected == MP_GROUPS_RULE
             ? mp_find_leaf (view->profile,
                             mp_profile_context (view->profile, context).stack,
                             present)
             : MP_NONE;
}

/* Order the groups LEFT and RIGHT by their keys, the greatest first.  */

static int
compare_groups (const void *left, const void *right)
{
  const struct group *a = left;
  const struct group *b = right;
  int order = MP_COMPARE (b->key, a->key);
  return order ? order
               : MP_COMPARE (a->rows.at[0].context, b->rows.at[0].context);
}

groups
group_rows (struct profile_view *view)
{
  groups list = { 0 };
  struct mp_map known = { 0 };
  mp_indices present = { 0 };
  for (size_t i = 0; i < view->rows.length; i++)
    {
      struct row row = view->rows.at[i];
      uint32_t stack = mp_profile_context (view->profile, row.context).stack;
      uint64_t key
          = mp_mix (mp_pair (mp_profile_stack (view->profile, stack).frame,
                             find_leaf (view, row.context, &present)),
                    mp_pair (row.heap, row.type));
      uint32_t index = mp_map_intern (&known, key, list.length);
      if (index >= list.length)
        MP_PUSH (list, (struct group){ 0 });
      MP_PUSH (list.at[index].rows, row);
      list.at[index].key += row.key;
    }
  MP_SORT (list, compare_groups);
  mp_map_release (&known);
  MP_RELEASE (present);
  return list;
}

void
release_groups (groups *list)
{
  for (size_t i = 0; i < list->length; i++)
    MP_RELEASE (list->at[i].rows);
  MP_RELEASE (*list);
}
