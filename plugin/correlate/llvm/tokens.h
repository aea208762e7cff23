/* SPDX-License-Identifier: GPL-3.0-or-later */
/* tokens.h -- look at the text of source files.  */
#ifndef MEMPROF_PLUGIN_CORRELATE_LLVM_TOKENS_H
#define MEMPROF_PLUGIN_CORRELATE_LLVM_TOKENS_H

#include "plugin/source/function.h"
#include "profile/support/bytes.h"
#include "profile/support/map.h"

enum mp_token
{
  /* The file cannot be read.  */
  MP_TOKEN_UNKNOWN,
  MP_TOKEN_NEW,
  MP_TOKEN_OTHER
};

struct mp_text_file
{
  mp_buffer text;
  /* The offset of each line.  */
  mp_indices lines;
};

/* The files that were read.  All zeros is none.  */
struct mp_texts
{
  MP_VEC (struct mp_text_file) files;
  struct mp_map by_path;
};

/* Return what starts at POSITION of the file at PATH, which TEXTS keep.  */
extern enum mp_token mp_token_at (struct mp_texts *texts, const char *path,
                                  struct mp_position position);

/* Free the memory of TEXTS.  */
extern void mp_texts_release (struct mp_texts *texts);

#endif
