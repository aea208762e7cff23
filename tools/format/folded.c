/* SPDX-License-Identifier: GPL-3.0-or-later */
/* folded.c -- print a profile as folded stacks, the input of flame graph
   tools.  Each line has the functions of a stack, outermost first, and its
   bytes or another measure.  */
#include "tools/format/writers.h"
#include "profile/support/string-pool.h"
#include <inttypes.h>

/* A line of output.  */
struct line
{
  /* The offset of its stack in the string pool.  */
  uint32_t text;
  /* The bytes of all the contexts with that stack.  */
  uint64_t bytes;
};

/* Set TEXT to the functions of VIEW's frames.  */

static void
format_stack (struct profile_view *view, mp_buffer *text)
{
  text->length = 0;
  for (size_t i = view->frames.length; i-- > 0;)
    {
      uint32_t function
          = mp_profile_frame (view->profile, view->frames.at[i]).function;
      for (const char *c = function_name (view, function); *c; c++)
        MP_PUSH (*text, *c == ';' ? ',' : *c);
      MP_PUSH (*text, i ? ';' : '\0');
    }
}

void
print_folded (struct profile_view *view, const char *measure)
{
  /* Contexts that differ only in their lines add up.  */
  struct mp_string_pool texts = { 0 };
  struct mp_map known = { 0 };
  MP_VEC (struct line) lines = { 0 };
  mp_buffer text = { 0 };
  for (size_t i = 0; i < view->rows.length; i++)
    {
      struct mp_context context = row_context (view, &view->rows.at[i]);
      double key = view->rows.at[i].key;
      collapse_stack (view, context.stack, stack_end (view, &context));
      format_stack (view, &text);
      uint32_t offset = mp_string_pool_intern (&texts, (const char *) text.at);
      uint32_t index = mp_map_intern (&known, offset, lines.length);
      if (index >= lines.length)
        MP_PUSH (lines, (struct line){ offset, 0 });
      lines.at[index].bytes = mp_saturating_add (
          lines.at[index].bytes, !measure       ? context.counters[MP_BYTES]
                                 : key < 0x1p64 ? (uint64_t) key
                                                : UINT64_MAX);
    }
  for (size_t i = 0; i < lines.length; i++)
    if (lines.at[i].bytes || !measure)
      printf ("%s %" PRIu64 "\n",
              mp_string_pool_get (&texts, lines.at[i].text),
              lines.at[i].bytes);
  mp_string_pool_release (&texts);
  mp_map_release (&known);
  MP_RELEASE (lines);
  MP_RELEASE (text);
}
