/* SPDX-License-Identifier: GPL-3.0-or-later */
/* vec.c -- growable arrays.  */
#include "profile/support/vec.h"

void *
mp_vec_grow (void *data, size_t *capacity, size_t needed, size_t size)
{
  size_t doubled = *capacity ? 2 * *capacity : 8;
  *capacity = needed > doubled ? needed : doubled;
  return xrealloc (data, *capacity * size);
}
