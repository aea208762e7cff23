/* SPDX-License-Identifier: GPL-3.0-or-later */
/* input.h -- map a profile's file and tell its format.  */
#ifndef MEMPROF_PROFILE_FORMAT_INPUT_H
#define MEMPROF_PROFILE_FORMAT_INPUT_H

#include "profile/support/bytes.h"
#include "profile/support/error.h"

enum mp_format
{
  MP_FORMAT_RAW,
  MP_FORMAT_INDEXED,
  /* LLVM's indexed format.  */
  MP_FORMAT_LLVM,
  MP_FORMAT_YAML
};

struct mp_input
{
  unsigned char *data;
  size_t size;
  /* Whether DATA came from mmap rather than malloc.  */
  bool mapped;
  enum mp_format format;
};

/* Fill in *INPUT from the file at PATH and identify it.  On failure, fill in
 *ERROR and return false.  */
extern bool mp_input_open (struct mp_input *input, const char *path,
                           struct mp_error *error);

/* Set the format of INPUT.  Of our own formats, check the version and the
   length too.  On failure, fill in *ERROR and return false.  */
extern bool mp_input_identify (struct mp_input *input, struct mp_error *error);

/* Release the memory of INPUT.  */
extern void mp_input_close (struct mp_input *input);

#endif
