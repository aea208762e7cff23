/* text.c -- build text and print messages without stdio.  */
#include "runtime/support.h"
#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <sys/syscall.h>
#include <unistd.h>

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

void
mp_append_number (struct mp_text *text, uint64_t number)
{
  char digits[sizeof "18446744073709551615"] = "";
  size_t first = sizeof digits - 1;
  do
    digits[--first] = (char) ('0' + number % 10);
  while (number /= 10);
  mp_append (text, digits + first);
}

void
mp_message (const char *first, ...)
{
  char line[1024];
  struct mp_text text = { .data = line, .size = sizeof line };
  int saved_errno = errno;
  va_list parts;
  mp_append (&text, mp_library_name);
  mp_append (&text, ": ");
  va_start (parts, first);
  for (const char *part = first; part; part = va_arg (parts, const char *))
    mp_append (&text, part);
  va_end (parts);
  line[text.length] = '\n';
  /* Not write, which is a cancellation point.  */
  syscall (SYS_write, STDERR_FILENO, line, text.length + 1);
  errno = saved_errno;
}
