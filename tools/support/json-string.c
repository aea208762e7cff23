/* SPDX-License-Identifier: GPL-3.0-or-later */
/* json-string.c -- write a string for JSON.  */

#include "tools/support/json-string.h"

#include <string.h>

/* Return the length of the UTF-8 character at the start of TEXT, or 0 if it is
   invalid.  */

static size_t
character_length (const unsigned char *text)
{
  size_t length = *text < 0x80   ? 1
                  : *text < 0xc2 ? 0
                  : *text < 0xe0 ? 2
                  : *text < 0xf0 ? 3
                  : *text < 0xf5 ? 4
                                 : 0;
  /* These bounds exclude overlong encodings, surrogates and values beyond
     Unicode.  */
  unsigned char low = *text == 0xe0 ? 0xa0 : *text == 0xf0 ? 0x90 : 0x80;
  unsigned char high = *text == 0xed ? 0x9f : *text == 0xf4 ? 0x8f : 0xbf;
  for (size_t i = 1; i < length; i++, low = 0x80, high = 0xbf)
    if (text[i] < low || text[i] > high)
      return 0;
  return length;
}

void
write_json_string (FILE *stream, const char *text)
{
  putc ('"', stream);
  for (const unsigned char *c = (const unsigned char *) text; *c;)
    {
      size_t length = character_length (c);
      if (!length || *c < ' ' || strchr ("\"\\<", *c))
        fprintf (stream, "\\u%04x", length ? *c : 0xfffd);
      else
        fwrite (c, 1, length, stream);
      c += length ? length : 1;
    }
  putc ('"', stream);
}
