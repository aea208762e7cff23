/* SPDX-License-Identifier: GPL-3.0-or-later */
/* heaps.h -- name the heaps, and say what each is for.  */
#ifndef MEMPROF_TOOLS_EXPLAIN_HEAPS_H
#define MEMPROF_TOOLS_EXPLAIN_HEAPS_H

#include "tools/support/profile-view.h"

struct heap_description
{
  struct mp_heap_name name;
  /* One of "default", "cold", "idle" and "pool".  */
  const char *kind;
  /* What the heap holds, as a phrase.  */
  const char *purpose;
};

/* Return the description of the heap of ROW.  */
extern struct heap_description describe_heap (const struct row *row);

#endif
