/* SPDX-License-Identifier: GPL-3.0-or-later */
/* match-info.c -- LLVM's print-match-info, with its lines, ids and order.  */
#include "plugin/report/reports.h"
#include "profile/indexed/lookup.h"
#include <inttypes.h>

/* The digits of the largest id.  */
enum
{
  ID_DIGITS = 20
};

struct match
{
  uint64_t id;
  uint32_t depth, context;
};

/* Order the matches LEFT and RIGHT by id, then by depth.  */

static int
compare_matches (const void *left, const void *right)
{
  const struct match *a = left;
  const struct match *b = right;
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

/* Print MATCH of MAP on STREAM.  */

static void
print_match (const struct mp_frame_map *map, const struct match *match,
             FILE *stream)
{
  struct mp_context context;
  enum mp_type type = mp_context_type (map, match->context, &context);
  fprintf (stream,
           "MemProf %s context with id %" PRIu64
           " has total profiled size %" PRIu64 " is matched with %" PRIu32
           " frames",
           mp_type_name (type), context.id,
           context.counters[MP_BYTES] - context.counters[MP_REPEATED_BYTES],
           match->depth);
  if (mp_setting (map->options, MP_OPT_PRINT_STACKS))
    {
      mp_indices frames = { 0 };
      fputs (" and call stack", stream);
      mp_profile_frames (map->profile, context.stack, &frames);
      for (size_t i = 0; i < frames.length; i++)
        fprintf (stream, " %" PRIu64,
                 mp_frame_id (map->profile, frames.at[i]));
      MP_RELEASE (frames);
    }
  fputc ('\n', stream);
}

/* Print on STREAM the contexts of MAP that LOG lists.  */

static void
print_contexts (const struct mp_frame_map *map, const struct mp_match_log *log,
                FILE *stream)
{
  MP_VEC (struct match) matches = { 0 };
  for (const struct mp_logged_context *logged = log->contexts.at;
       logged < log->contexts.at + log->contexts.length; logged++)
    if (logged->listed)
      MP_PUSH (matches,
               (struct match){
                   mp_profile_context (map->profile, logged->context).id,
                   logged->depth, logged->context });
  MP_SORT (matches, compare_matches);
  for (size_t i = 0; i < matches.length; i++)
    if (!i || compare_matches (&matches.at[i - 1], &matches.at[i]))
      print_match (map, &matches.at[i], stream);
  MP_RELEASE (matches);
}

/* Print on STREAM the calls of MAP that LOG has.  */

static void
print_calls (const struct mp_frame_map *map, const struct mp_match_log *log,
             FILE *stream)
{
  /* Padded, the ids sort as text the way that they do as numbers.  */
  MP_VEC (char *) lines = { 0 };
  for (const struct mp_span *call = log->calls.at;
       call < log->calls.at + log->calls.length; call++)
    {
      char *line = XNEWVEC (char, (size_t) call->count *ID_DIGITS + 1);
      for (size_t i = 0; i < call->count; i++)
        snprintf (line + i * ID_DIGITS, ID_DIGITS + 1, "%*" PRIu64, ID_DIGITS,
                  mp_frame_id (map->profile, log->frames.at[call->first + i]));
      MP_PUSH (lines, line);
    }
  MP_SORT (lines, compare_lines);
  for (size_t i = 0; i < lines.length; i++)
    {
      if (i && !strcmp (lines.at[i - 1], lines.at[i]))
        continue;
      fputs ("MemProf callsite match for inline call stack", stream);
      for (const char *ids = lines.at[i]; *ids; ids += ID_DIGITS)
        {
          int padding = (int) strspn (ids, " ");
          fprintf (stream, " %.*s", ID_DIGITS - padding, ids + padding);
        }
      fputc ('\n', stream);
    }
  for (size_t i = 0; i < lines.length; i++)
    free (lines.at[i]);
  MP_RELEASE (lines);
}

void
mp_print_matches (const struct mp_frame_map *map,
                  const struct mp_match_log *log, FILE *stream)
{
  print_contexts (map, log, stream);
  print_calls (map, log, stream);
}
