/* SPDX-License-Identifier: MIT */
/* format.c -- build text without stdio.  */
#include "runtime/common/support/format.h"

void
mp_append_bytes (struct mp_text *text, const char *string, size_t length)
{
  for (size_t i = 0; i < length && string[i]; i++)
    if (text->length + 1 < text->size)
      text->data[text->length++] = string[i];
    else
      text->overflowed = true;
  text->data[text->length] = '\0';
}

void
mp_append (struct mp_text *text, const char *string)
{
  mp_append_bytes (text, string, SIZE_MAX);
}

/* Append NUMBER to TEXT in BASE.  */
static void
append_digits (struct mp_text *text, uint64_t number, unsigned base)
{
  char digits[sizeof "18446744073709551615"] = "";
  size_t first = sizeof digits - 1;
  do
    digits[--first] = "0123456789abcdef"[number % base];
  while (number /= base);
  mp_append (text, digits + first);
}

void
mp_append_number (struct mp_text *text, uint64_t number)
{
  append_digits (text, number, 10);
}

void
mp_append_hex (struct mp_text *text, uint64_t number)
{
  mp_append (text, "0x");
  append_digits (text, number, 16);
}
