/* SPDX-License-Identifier: GPL-3.0-or-later */
/* open.c -- open a profile of any format as an indexed one.  */
#include "profile/format/input.h"
#include "profile/merge/merge.h"

struct mp_profile *
mp_profile_adopt (mp_buffer *image, struct mp_error *error)
{
  struct mp_input input = { .data = image->at, .size = image->length };
  *image = (mp_buffer){ 0 };
  if (mp_input_identify (&input, error))
    return mp_profile_from_input (&input, error);
  mp_input_close (&input);
  return NULL;
}

struct mp_profile *
mp_profile_convert (struct mp_input *input, struct mp_error *error)
{
  if (input->format == MP_FORMAT_INDEXED)
    return mp_profile_from_input (input, error);

  struct mp_merger merger;
  mp_buffer image = { 0 };
  mp_merger_init (&merger);
  bool sound = mp_merge_input (&merger, input, error);
  if (sound)
    mp_merger_write (&merger, &image);
  mp_merger_release (&merger);
  return sound ? mp_profile_adopt (&image, error) : NULL;
}

struct mp_profile *
mp_profile_open (const char *path, struct mp_error *error)
{
  struct mp_input input;
  return mp_input_open (&input, path, error)
             ? mp_profile_convert (&input, error)
             : NULL;
}
