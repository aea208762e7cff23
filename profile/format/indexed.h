/* SPDX-License-Identifier: GPL-3.0-or-later */
/* indexed.h -- the layout of an indexed profile, which
   docs/formats.md describes.  */
#ifndef MEMPROF_PROFILE_FORMAT_INDEXED_H
#define MEMPROF_PROFILE_FORMAT_INDEXED_H

#include "profile/indexed/read.h"

#define MP_INDEXED_MAGIC "\211MPROF\r\n"
#define MP_INDEXED_VERSION 1

enum
{
  MP_FILE_SIZE_OFFSET = 16,
  MP_DIGEST_OFFSET = 24,
  /* The digest covers all from here on.  */
  MP_DIGESTED_OFFSET = 32
};

/* The bit of a stack's frame word which says that the frame was inlined.  */
#define MP_STACK_INLINED 0x80000000U

/* Return the size of a record of TABLE.  */

static inline size_t
mp_record_size (enum mp_table table)
{
  static const unsigned char sizes[MP_TABLES] = {
    [MP_STRINGS] = 1,
    [MP_PROGRAMS] = 4,
    [MP_UNITS] = 4 + 8 * MP_FINGERPRINT_LENGTH,
    [MP_FUNCTIONS] = 24,
    [MP_FRAMES] = 20,
    [MP_ARCS] = 8,
    [MP_STACKS] = 8,
    [MP_CONTEXTS] = 24 + 8 * MP_COUNTERS,
  };
  return sizes[table];
}

#endif
