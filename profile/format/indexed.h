/* SPDX-License-Identifier: GPL-3.0-or-later */
/* indexed.h -- the layout of an indexed profile, which
   docs/formats.md describes.  */
#ifndef MEMPROF_PROFILE_FORMAT_INDEXED_H
#define MEMPROF_PROFILE_FORMAT_INDEXED_H

#include "profile/format/raw.h"
#include <stddef.h>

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

/* The most frames in a context, inlined ones included.  */
#define MP_MAX_DEPTH 16384

/* Every profile starts with two frames that are not in the source, each with
   a function of the same index.  */
enum mp_pseudo_frame
{
  /* Callers beyond the profiler's depth limit.  */
  MP_FRAME_TRUNCATED,
  /* Code that was built without the plugin.  */
  MP_FRAME_UNINSTRUMENTED,
  MP_PSEUDO_FRAMES
};

/* Each counter is a sum over the blocks of a context.  */
enum mp_counter
{
  MP_COUNT,
  MP_BYTES,
  MP_ACCESSES,
  MP_LIFETIME_MS,
  /* 100 times the accesses per byte and second.  */
  MP_DENSITY,
  /* Size times the share of the run for which the block lived, with the run
     measured in work done and in wall-clock time.  */
  MP_LOGICAL_WEIGHTED_BYTES,
  MP_WALL_WEIGHTED_BYTES,
  /* The bytes that got any hint, and a cold one.  */
  MP_HINTED_BYTES,
  MP_COLD_HINTED_BYTES,
  /* The bytes that LLVM's reports leave out, as they take only the largest
     record of a context.  */
  MP_REPEATED_BYTES,
  MP_COUNTERS
};

enum mp_context_flags
{
  /* The blocks were allocated inside the innermost frame's callee.  */
  MP_CONTEXT_IN_CALLEE = 1,
  /* The stack was cut, or has no frame in instrumented code.  */
  MP_CONTEXT_PARTIAL = 2
};

enum mp_table
{
  MP_STRINGS,
  MP_PROGRAMS,
  MP_UNITS,
  MP_FUNCTIONS,
  MP_FRAMES,
  MP_ARCS,
  MP_STACKS,
  MP_CONTEXTS,
  MP_TABLES
};

/* Return the size of a record of TABLE.  */

static inline size_t
mp_record_size (enum mp_table table)
{
  switch (table)
    {
    case MP_PROGRAMS:
      return 4;
    case MP_UNITS:
      return 4 + 8 * MP_FINGERPRINT_LENGTH;
    case MP_FUNCTIONS:
      return 24;
    case MP_FRAMES:
      return 20;
    case MP_ARCS:
    case MP_STACKS:
      return 8;
    case MP_CONTEXTS:
      return 24 + 8 * MP_COUNTERS;
    case MP_STRINGS:
    default:
      return 1;
    }
}

#endif
