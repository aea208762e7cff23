/* SPDX-License-Identifier: GPL-3.0-or-later */
/* open.c -- read a profile of any format.  */
#include "profile/import/open.h"
#include "profile/import/importers.h"

bool
mp_merge_input (struct mp_merger *merger, struct mp_input *input,
                struct mp_error *error)
{
  if (input->format == MP_FORMAT_INDEXED)
    {
      struct mp_profile *profile = mp_profile_from_input (input, error);
      bool valid = profile && mp_merge_profile (merger, profile, error);
      mp_profile_close (profile);
      return valid;
    }
  bool valid = (input->format == MP_FORMAT_RAW ? mp_merge_raw
                : input->format == MP_FORMAT_LLVM
                    ? mp_merge_llvm
                    : mp_merge_yaml) (merger, input, error);
  mp_input_close (input);
  if (valid && merger->too_deep)
    return mp_fail (error, MP_TOO_DEEP, "a context has more than %d frames",
                    MP_MAX_DEPTH);
  return valid;
}

struct mp_profile *
mp_profile_convert (struct mp_input *input, struct mp_error *error)
{
  if (input->format == MP_FORMAT_INDEXED
      && input->version > MP_OLDEST_INDEXED_VERSION)
    return mp_profile_from_input (input, error);

  struct mp_merger merger;
  mp_buffer image = { 0 };
  mp_merger_init (&merger);
  bool valid = mp_merge_input (&merger, input, error);
  if (valid)
    mp_merger_write (&merger, &image);
  mp_merger_release (&merger);
  return valid ? mp_profile_from_image (&image, error) : NULL;
}

struct mp_profile *
mp_profile_open (const char *path, struct mp_error *error)
{
  struct mp_input input;
  return mp_input_open (&input, path, error)
             ? mp_profile_convert (&input, error)
             : NULL;
}
