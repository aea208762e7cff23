/* SPDX-License-Identifier: MIT */
/* list.h -- circular lists, each known by a pointer to its first link.  */
#ifndef MEMPROF_RUNTIME_ALLOCATOR_POOLS_LIST_H
#define MEMPROF_RUNTIME_ALLOCATOR_POOLS_LIST_H

#include <stdbool.h>
#include <stddef.h>

struct mp_link
{
  struct mp_link *next, *previous;
};

/* Return whether LIST seems empty.  This alone needs no lock.  */

static inline bool
mp_list_looks_empty (struct mp_link *const *list)
{
  return !__atomic_load_n (list, __ATOMIC_RELAXED);
}

/* Add LINK at the end of LIST.  */

static inline void
mp_list_append (struct mp_link **list, struct mp_link *link)
{
  struct mp_link *first = *list;
  if (first)
    {
      *link = (struct mp_link){ first, first->previous };
      first->previous->next = link;
      first->previous = link;
    }
  else
    {
      *link = (struct mp_link){ link, link };
      __atomic_store_n (list, link, __ATOMIC_RELAXED);
    }
}

/* Take LINK out of LIST.  */

static inline void
mp_list_remove (struct mp_link **list, struct mp_link *link)
{
  link->previous->next = link->next;
  link->next->previous = link->previous;
  if (*list == link)
    __atomic_store_n (list, link->next == link ? NULL : link->next,
                      __ATOMIC_RELAXED);
}

#endif
