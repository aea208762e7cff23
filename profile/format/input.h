/* SPDX-License-Identifier: GPL-3.0-or-later */
/* input.h -- load a file and identify its profile format.  */
#ifndef MEMPROF_PROFILE_FORMAT_INPUT_H
#define MEMPROF_PROFILE_FORMAT_INPUT_H

#include "profile/support/bytes.h"
#include "profile/support/error.h"

enum mp_format
{
  /* What a profiled program writes.  */
  MP_FORMAT_RAW,
  /* What "memprof merge" writes.  */
  MP_FORMAT_INDEXED,
  /* LLVM's indexed format.  */
  MP_FORMAT_LLVM,
  /* LLVM's YAML, or any other text.  */
  MP_FORMAT_YAML
};

/* The contents of a profile file.  */
struct mp_input
{
  /* The bytes, which this owns.  */
  unsigned char *data;
  /* Their number.  */
  size_t size;
  /* Whether DATA came from mmap rather than malloc.  */
  bool mapped;
  /* Valid after mp_input_identify.  */
  enum mp_format format;
  /* Likewise, for our own formats.  */
  uint32_t version;
};

/* Load the file at PATH into *INPUT and identify its format.  On failure, fill
   in *ERROR and return false.  */
extern bool mp_input_open (struct mp_input *input, const char *path,
                           struct mp_error *error);

/* Set the format of INPUT.  For our own formats, check the version and the
   length too.  On failure, fill in *ERROR and return false.  */
extern bool mp_input_identify (struct mp_input *input, struct mp_error *error);

/* Release the memory of INPUT.  */
extern void mp_input_close (struct mp_input *input);

#endif
