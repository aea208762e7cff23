/* SPDX-License-Identifier: GPL-3.0-or-later */
/* paragraphs.c -- labelled paragraphs, which the terminal and the page
   share.  */
#include "tools/support/paragraphs.h"
#include "profile/support/bytes.h"

void
add_paragraph (paragraphs *list, const char *label, const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  MP_PUSH (*list,
           (struct paragraph){ label, mp_vformat (format, arguments), false });
  va_end (arguments);
}

void
release_paragraphs (paragraphs *list)
{
  for (size_t i = 0; i < list->length; i++)
    free (list->at[i].text);
  MP_RELEASE (*list);
}
