/* SPDX-License-Identifier: GPL-3.0-or-later */
/* index-lists.h -- many short lists of indices in two arrays.  */
#ifndef MEMPROF_PLUGIN_SUPPORT_INDEX_LISTS_H
#define MEMPROF_PLUGIN_SUPPORT_INDEX_LISTS_H

#include "profile/support/vec.h"

struct mp_link
{
  uint32_t item, next;
};

/* All zeros is a set of empty lists.  A link is an index plus one.  */
struct mp_lists
{
  mp_indices heads;
  MP_VEC (struct mp_link) links;
};

/* Put ITEM at the front of LIST among LISTS.  */

static inline void
mp_lists_add (struct mp_lists *lists, uint32_t list, uint32_t item)
{
  while (lists->heads.length <= list)
    MP_PUSH (lists->heads, 0);
  MP_PUSH (lists->links, (struct mp_link){ item, lists->heads.at[list] });
  lists->heads.at[list] = lists->links.length;
}

/* Return the first link of LIST among LISTS, or 0 if it is empty.  */

static inline uint32_t
mp_lists_head (const struct mp_lists *lists, uint32_t list)
{
  return list < lists->heads.length ? lists->heads.at[list] : 0;
}

/* Set *ITEM from *LINK of LISTS and advance that, unless the list is over.  */

static inline bool
mp_lists_next (const struct mp_lists *lists, uint32_t *link, uint32_t *item)
{
  if (!*link)
    return false;
  *item = lists->links.at[*link - 1].item;
  *link = lists->links.at[*link - 1].next;
  return true;
}

/* Free the memory of LISTS.  */

static inline void
mp_lists_release (struct mp_lists *lists)
{
  MP_RELEASE (lists->heads);
  MP_RELEASE (lists->links);
}

/* Declare ITEM, and loop with it over LIST among LISTS.  */
#define MP_FOR_EACH_ITEM(item, lists, list)                                   \
  for (uint32_t item = 0, item##_link = mp_lists_head (lists, list);          \
       mp_lists_next (lists, &item##_link, &(item));)

#endif
