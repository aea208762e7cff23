/* SPDX-License-Identifier: GPL-3.0-or-later */
/* location-score.c -- judge whether clang's location for a call is GCC's.  */
#include "plugin/correlate/llvm/location-score.h"
#include <ctype.h>
#include <string.h>

enum token
{
  /* The file cannot be read.  */
  UNKNOWN_TOKEN,
  NEW_TOKEN,
  OTHER_TOKEN
};

/* Return what starts AT a location of the file PATH in MAP's unit.  Clang puts
   an allocation at the keyword "new", whose location GCC does not keep.  */

static enum token
token_at (const struct mp_frame_map *map, const char *path,
          struct mp_line_column at)
{
  size_t length;
  if (!map->read_line || !map->read_line (path, 1, &length))
    return UNKNOWN_TOKEN;
  const char *line = map->read_line (path, at.line, &length);
  if (!line || at.column - 1 >= length)
    return OTHER_TOKEN;
  size_t start = at.column - 1;
  while (start < length && line[start] == ':')
    start++;
  size_t end = start;
  while (end < length
         && (isalnum ((unsigned char) line[end]) || line[end] == '_'))
    end++;
  return end - start == strlen ("new")
                 && !memcmp (line + start, "new", end - start)
             ? NEW_TOKEN
             : OTHER_TOKEN;
}

/* Return how well a frame AT a location suits CALL, a new-expression's.  GCC
   puts it at the end of the type, or at a call that the expression is an
   argument of.  */

static enum mp_location_score
location_score_to_new (struct mp_frame_map *map, struct mp_line_column at,
                       const struct mp_body_call *call)
{
  enum token token = token_at (map, call->file, at);
  if (token == OTHER_TOKEN
      || mp_line_column_key (at) > mp_line_column_key (call->finish))
    return MP_ELSEWHERE;
  if (token == NEW_TOKEN)
    return at.line + MP_LONGEST_NEW >= call->caret.line ? MP_AT_CALL
                                                        : MP_ELSEWHERE;
  return at.line >= call->caret.line ? MP_WITHIN_CALL : MP_ELSEWHERE;
}

/* GCC puts a call at its
   parenthesis, or at that of a call which it is an argument of.  Clang puts it
   at the start of the name.  */

enum mp_location_score
mp_location_score_at (struct mp_frame_map *map, struct mp_line_column at,
                      const struct mp_body_call *call)
{
  if (!at.column)
    return !at.line || at.line == call->caret.line ? MP_BEFORE_CALL
                                                   : MP_ELSEWHERE;
  if (mp_line_column_key (at) == mp_line_column_key (call->caret))
    return MP_AT_CALL;
  if (call->from_new)
    {
      enum mp_location_score location_score
          = location_score_to_new (map, at, call);
      if (location_score)
        return location_score;
    }
  if (call->nested
      && mp_line_column_key (at) > mp_line_column_key (call->caret)
      && mp_line_column_key (at) <= mp_line_column_key (call->finish))
    return MP_WITHIN_CALL;
  /* The name may be a lambda, many lines long.  */
  if (mp_line_column_key (at) == mp_line_column_key (call->start)
      && !call->nested)
    return MP_AT_CALL;
  if (at.line != call->caret.line)
    return MP_ELSEWHERE;
  if (mp_line_column_key (at) > mp_line_column_key (call->caret)
      || mp_line_column_key (at) < mp_line_column_key (call->start))
    return MP_SAME_LINE;
  return call->nested ? MP_BEFORE_CALL : MP_WITHIN_CALL;
}

struct mp_line_column
mp_frame_line_column (struct mp_frame_map *map,
                      const struct mp_source_function *function,
                      uint32_t frame)
{
  struct mp_frame record = mp_profile_frame (map->profile, frame);
  return (struct mp_line_column){ function->line + record.line_offset,
                                  record.column };
}
