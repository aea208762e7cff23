/* SPDX-License-Identifier: GPL-3.0-or-later */
/* layout.c -- read the layouts of types.  */

#include "profile/format/layout.h"

#include <string.h>

bool
mp_read_layout_item (const char **text, struct mp_layout_item *item)
{
  for (size_t i = 0; i < ARRAY_SIZE (item->numbers); i++)
    {
      char *end;
      item->numbers[i] = strtoull (*text, &end, 10);
      if (*end != ',')
        return false;
      *text = end + 1;
    }
  item->name = *text;
  item->name_length = (int) strcspn (*text, "\t");
  *text += item->name_length + ((*text)[item->name_length] != '\0');
  return true;
}

uint32_t
mp_layout_size (const char *layout)
{
  struct mp_layout_item type;
  return mp_read_layout_item (&layout, &type)
                 && type.numbers[0] <= MP_MAX_TYPE_BYTES
             ? type.numbers[0]
             : 0;
}

bool
mp_layout_repeats (const char *layout, uint64_t bytes)
{
  struct mp_layout_item type;
  return mp_read_layout_item (&layout, &type) && type.numbers[0]
         && !type.numbers[2] && bytes % type.numbers[0] == 0;
}
