/* SPDX-License-Identifier: GPL-3.0-or-later */
/* terminal.c -- print text and stacks to fit a terminal.  */
#include "tools/support/terminal.h"
#include "profile/support/demangle.h"
#include "tools/support/key-frames.h"
#include "tools/support/names.h"
#include <assert.h>
#include <inttypes.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum
{
  /* A stack with more frames than this is shortened.  */
  MAX_FRAMES = 6,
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

void
print_paragraphs (paragraphs *list)
{
  for (const struct paragraph *each = list->at; each < list->at + list->length;
       each++)
    if (each->is_command)
      printf ("%-*s%s\n", LABEL_WIDTH, each->label, each->text);
    else
      print_paragraph (each->label, "%s", each->text);
  release_paragraphs (list);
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

char *
describe_frame (struct profile_view *view, uint32_t index)
{
  struct mp_frame frame = mp_profile_frame (view->profile, index);
  const char *symbol
      = mp_profile_function (view->profile, frame.function).name;
  char *name = view->all_frames
                   ? xstrdup (function_name (view, frame.function))
                   : listed_name (symbol);
  char *text = index < MP_PSEUDO_FRAMES ? xstrdup (name)
               : frame.line
                   ? xasprintf ("%s at %s:%" PRIu32, name,
                                view->all_frames ? frame.file
                                                 : lbasename (frame.file),
                                frame.line)
                   : xasprintf ("%s at line %+" PRId32 ", column %" PRIu32,
                                name, frame.line_offset, frame.column);
  free (name);
  return mp_printable (text);
}

void
print_frame (struct profile_view *view, uint32_t index, size_t width)
{
  char *line = describe_frame (view, index);
  printf ("%*s", FRAME_INDENT, "");
  print_elided (line, width - FRAME_INDENT);
  putchar ('\n');
  free (line);
}

/* Print the frames of VIEW from STACK up to END, which is one of its callers
   or MP_NONE, in lines of at most WIDTH columns.  If they are more than LIMIT,
   print only their number.  */

static void
print_frames (struct profile_view *view, uint32_t stack, uint32_t end,
              size_t limit, size_t width)
{
  collapse_stack (view, stack, end);
  if (view->frames.length > limit)
    printf ("%*s<%zu more frames>\n", FRAME_INDENT, "", view->frames.length);
  else
    for (size_t i = 0; i < view->frames.length; i++)
      print_frame (view, view->frames.at[i], width);
}

void
print_stack (struct profile_view *view, uint32_t context)
{
  struct mp_context record = mp_profile_context (view->profile, context);
  size_t width = view->all_frames ? SIZE_MAX : terminal_width ();
  if (record.flags & MP_CONTEXT_IN_CALLEE)
    printf ("%*s<inside the callee>\n", FRAME_INDENT, "");
  collapse_stack (view, record.stack, MP_NONE);
  if (view->all_frames || view->frames.length <= MAX_FRAMES)
    {
      print_frames (view, record.stack, MP_NONE, SIZE_MAX, width);
      return;
    }

  /* A single frame takes no more room than a line that hides it.  */
  mp_indices chosen = { 0 };
  uint32_t rest = record.stack;
  identify_context (view, context, &chosen);
  for (size_t i = 0; i < chosen.length; i++)
    {
      struct mp_stack top = mp_profile_stack (view->profile, chosen.at[i]);
      print_frames (view, rest, chosen.at[i], 1, width);
      print_frame (view, top.frame, width);
      rest = top.caller;
    }
  print_frames (view, rest, MP_NONE, 1, width);
  MP_RELEASE (chosen);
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
      printf ("  %.0f bytes, %s", row->key, mp_type_name (row->type));
      if (has_counter (view, MP_ACCESSES))
        printf (", %" PRIu64 " accesses",
                mp_profile_context (view->profile, row->context)
                    .counters[MP_ACCESSES]);
      putchar ('\n');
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
  return (char *) word.at;
}
