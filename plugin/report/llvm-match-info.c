/* SPDX-License-Identifier: GPL-3.0-or-later */
/* llvm-match-info.c -- LLVM's print-match-info, with its lines, ids and order.
 */
#include "plugin/report/llvm-match-info.h"
#include "profile/indexed/lookup.h"
#include <inttypes.h>

/* The digits of the largest id.  */
enum
{
  ID_DIGITS = 20
};

void
mp_note_allocation (struct mp_matcher *matcher)
{
  if (!mp_setting (matcher->options, MP_OPT_PRINT_MATCHES))
    return;
  for (size_t i = 0; i < matcher->selection.length; i++)
    {
      uint32_t context = matcher->selection.at[i].context;
      MP_PUSH (
          matcher->matches,
          (struct mp_match){ mp_profile_context (matcher->profile, context).id,
                             matcher->frames.length, context });
    }
}

void
mp_note_callsite (struct mp_matcher *matcher)
{
  if (!mp_setting (matcher->options, MP_OPT_PRINT_MATCHES)
      || !matcher->frames.length)
    return;
  /* Padded, the ids sort as text the way that they do as numbers.  */
  size_t size = matcher->frames.length * ID_DIGITS + 1;
  char *line = XNEWVEC (char, size);
  for (size_t i = 0; i < matcher->frames.length; i++)
    snprintf (line + i * ID_DIGITS, ID_DIGITS + 1, "%*" PRIu64, ID_DIGITS,
              mp_frame_id (matcher->profile, matcher->frames.at[i]));
  MP_PUSH (matcher->callsite_lines, line);
}

/* Order the matches LEFT and RIGHT by id, then by depth.  */

static int
compare_matches (const void *left, const void *right)
{
  const struct mp_match *a = left;
  const struct mp_match *b = right;
  if (a->id != b->id)
    return MP_COMPARE (a->id, b->id);
  return a->depth != b->depth ? MP_COMPARE (a->depth, b->depth)
                              : MP_COMPARE (a->context, b->context);
}

/* Order the strings at LEFT and RIGHT.  */

static int
compare_lines (const void *left, const void *right)
{
  return strcmp (*(char *const *) left, *(char *const *) right);
}

/* Print MATCH of MATCHER on STREAM.  */

static void
print_match (struct mp_matcher *matcher, const struct mp_match *match,
             FILE *stream)
{
  struct mp_context context
      = mp_profile_context (matcher->profile, match->context);
  enum mp_type type
      = mp_classify (matcher->options->values,
                     mp_profile_totals (matcher->profile), &context);
  fprintf (stream,
           "MemProf %s context with id %" PRIu64
           " has total profiled size %" PRIu64 " is matched with %" PRIu32
           " frames",
           mp_type_name (type), context.id,
           context.counters[MP_BYTES] - context.counters[MP_REPEATED_BYTES],
           match->depth);
  if (mp_setting (matcher->options, MP_OPT_PRINT_STACKS))
    {
      fputs (" and call stack", stream);
      mp_profile_frames (matcher->profile, context.stack, &matcher->frames);
      for (size_t i = 0; i < matcher->frames.length; i++)
        fprintf (stream, " %" PRIu64,
                 mp_frame_id (matcher->profile, matcher->frames.at[i]));
    }
  fputc ('\n', stream);
}

void
mp_print_matches (struct mp_matcher *matcher, FILE *stream)
{
  MP_SORT (matcher->matches, compare_matches);
  for (size_t i = 0; i < matcher->matches.length; i++)
    if (!i
        || compare_matches (&matcher->matches.at[i - 1],
                            &matcher->matches.at[i]))
      print_match (matcher, &matcher->matches.at[i], stream);

  MP_SORT (matcher->callsite_lines, compare_lines);
  for (size_t i = 0; i < matcher->callsite_lines.length; i++)
    {
      const char *ids = matcher->callsite_lines.at[i];
      if (i && !strcmp (matcher->callsite_lines.at[i - 1], ids))
        continue;
      fputs ("MemProf callsite match for inline call stack", stream);
      for (; *ids; ids += ID_DIGITS)
        {
          int padding = (int) strspn (ids, " ");
          fprintf (stream, " %.*s", ID_DIGITS - padding, ids + padding);
        }
      fputc ('\n', stream);
    }
}
