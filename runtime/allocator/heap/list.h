/* SPDX-License-Identifier: MIT */
/* list.h -- circular lists, each known by a pointer to its first link.  */
#ifndef MEMPROF_RUNTIME_ALLOCATOR_HEAP_LIST_H
#define MEMPROF_RUNTIME_ALLOCATOR_HEAP_LIST_H
#include <stddef.h>

struct mp_link
{
  struct mp_link *next, *previous;
};

/* Run the next statement with LINK set to each link of LIST.  */
#define MP_FOR_EACH_LINK(link, list)                                          \
  for (struct mp_link *link = (list); link;                                   \
       link = link->next == (list) ? NULL : link->next)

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
      *list = link;
    }
}

/* Add LINK at the start of LIST.  */
static inline void
mp_list_prepend (struct mp_link **list, struct mp_link *link)
{
  mp_list_append (list, link);
  *list = link;
}

/* Take LINK out of LIST.  */
static inline void
mp_list_remove (struct mp_link **list, struct mp_link *link)
{
  link->previous->next = link->next;
  link->next->previous = link->previous;
  if (*list == link)
    *list = link->next == link ? NULL : link->next;
}

#endif
