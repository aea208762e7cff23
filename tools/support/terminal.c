/* SPDX-License-Identifier: GPL-3.0-or-later */
/* terminal.c -- print text and stacks to fit a terminal.  */
#include "tools/support/terminal.h"
#include "profile/support/demangle.h"
#include <assert.h>
#include <inttypes.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum
{
  /* A shortened stack keeps this many frames at each end.  */
  KEPT_FRAMES = 4,
  LABEL_WIDTH = 7,
  FRAME_INDENT = 8,
  MIN_WIDTH = 40
};

size_t
terminal_width (void)
{
  struct winsize size = { 0 };
  const char *columns = getenv ("COLUMNS");
  size_t width = columns ? strtoul (columns, NULL, 10) : 0;
  if (!width && !ioctl (STDOUT_FILENO, TIOCGWINSZ, &size))
    width = size.ws_col;
  return !width ? SIZE_MAX : width < MIN_WIDTH ? MIN_WIDTH : width;
}

void
print_paragraph (const char *label, const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  char *text = mp_printable (mp_vformat (format, arguments));
  va_end (arguments);
  size_t room = terminal_width () - LABEL_WIDTH;
  for (const char *rest = text; *rest; label = "")
    {
      size_t length = strlen (rest);
      const char *space = length > room ? memrchr (rest, ' ', room + 1) : NULL;
      if (length > room)
        length = space ? (size_t) (space - rest) : strcspn (rest, " ");
      printf ("%-*s%.*s\n", LABEL_WIDTH, label, (int) length, rest);
      rest += length + strspn (rest + length, " ");
    }
  free (text);
}

/* Print TEXT in at most ROOM columns, leaving out its middle if need be.  */

static void
print_elided (const char *text, size_t room)
{
  static const char gap[] = "...";
  assert (room > strlen (gap));
  size_t length = strlen (text);
  if (length <= room)
    {
      fputs (text, stdout);
      return;
    }
  /* Do not split a UTF-8 character.  */
  size_t head = (room - strlen (gap)) / 3;
  const char *tail = text + length - (room - strlen (gap) - head);
  while (head && (text[head] & 0xc0) == 0x80)
    head--;
  while ((*tail & 0xc0) == 0x80)
    tail++;
  printf ("%.*s%s%s", (int) head, text, gap, tail);
}

/* Print the frame INDEX of VIEW in a line of at most WIDTH columns.  */

static void
print_frame (struct profile_view *view, uint32_t index, size_t width)
{
  struct mp_frame frame = mp_profile_frame (view->profile, index);
  const char *name = function_name (view, frame.function);
  char *line = index < MP_PSEUDO_FRAMES ? xstrdup (name)
               : frame.line
                   ? xasprintf ("%s at %s:%" PRIu32, name,
                                view->all_frames ? frame.file
                                                 : lbasename (frame.file),
                                frame.line)
                   : xasprintf ("%s at line %+" PRId32 ", column %" PRIu32,
                                name, frame.line_offset, frame.column);
  printf ("%*s", FRAME_INDENT, "");
  print_elided (mp_printable (line), width - FRAME_INDENT);
  putchar ('\n');
  free (line);
}

void
print_stack (struct profile_view *view, uint32_t context)
{
  struct mp_context record = mp_profile_context (view->profile, context);
  size_t width = view->all_frames ? SIZE_MAX : terminal_width ();
  collapse_stack (view, record.stack);
  size_t count = view->frames.length;
  if (record.flags & MP_CONTEXT_IN_CALLEE)
    printf ("%*s<inside the callee>\n", FRAME_INDENT, "");
  for (size_t i = 0; i < count; i++)
    if (view->all_frames || count <= 2 * KEPT_FRAMES + 1 || i < KEPT_FRAMES
        || i >= count - KEPT_FRAMES)
      print_frame (view, view->frames.at[i], width);
    else if (i == KEPT_FRAMES)
      printf ("%*s<%zu more frames>\n", FRAME_INDENT, "",
              count - 2 * (size_t) KEPT_FRAMES);
}

void
print_marks (struct profile_view *view)
{
  uint32_t count = mp_profile_count (view->profile, MP_MARKS);
  if (count)
    puts ("\nMarked calls:");
  for (uint32_t i = 0; i < count; i++)
    print_frame (view, mp_profile_mark (view->profile, i),
                 view->all_frames ? SIZE_MAX : terminal_width ());
}

void
print_ranking (struct profile_view *view, const char *title, rows *list,
               uint64_t top)
{
  if (!list->length)
    return;
  rank_rows (list);
  printf ("\n%s:\n", title);
  size_t shown = top && top < list->length ? top : list->length;
  for (const struct row *row = list->at; row < list->at + shown; row++)
    {
      printf ("  %.0f bytes, %s, %" PRIu64 " accesses\n", row->key,
              mp_type_name (row->type),
              mp_profile_context (view->profile, row->context)
                  .counters[MP_ACCESSES]);
      print_stack (view, row->context);
    }
  if (shown < list->length)
    printf ("  %zu more; --top=0 lists them all.\n", list->length - shown);
}

char *
shell_quote (const char *text)
{
  static const char plain[]
      = "%+,-./"
        "0123456789:=@ABCDEFGHIJKLMNOPQRSTUVWXYZ_abcdefghijklmnopqrstuvwxyz";
  if (*text && !text[strspn (text, plain)])
    return xstrdup (text);
  mp_buffer word = { 0 };
  MP_PUSH (word, '\'');
  for (; *text; text++)
    mp_write_bytes (&word, *text == '\'' ? "'\\''" : text,
                    *text == '\'' ? 4 : 1);
  mp_write_string (&word, "'");
  return mp_printable ((char *) word.at);
}
