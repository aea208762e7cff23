/* SPDX-License-Identifier: GPL-3.0-or-later */
/* raw-run.h -- add the contexts of a raw profile to a merger, with what its
   tagged tables say of them.  */

#ifndef MEMPROF_PROFILE_IMPORT_RAW_RUN_H
#define MEMPROF_PROFILE_IMPORT_RAW_RUN_H

#include "profile/merge/merge.h"

/* The blocks of a context have the type with LAYOUT at OFFSET, unless that is
   NULL.  */
struct mp_block_type
{
  const char *layout;
  uint64_t offset;
};

/* What raw.c has read.  */
struct mp_raw_contents
{
  /* The contexts, with the merger's stacks.  */
  MP_VEC (struct mp_context) contexts;
  /* For each, its type.  */
  MP_VEC (struct mp_block_type) types;
  /* Copies of the records of the tagged tables, and their numbers.  */
  void *records[MP_RAW_TAGS];
  uint32_t counts[MP_RAW_TAGS];
};

/* Return whether the tagged tables of CONTENTS fit its COUNT contexts, and its
   strings of STRING_BYTES.  */
extern bool mp_check_raw_tables (const struct mp_raw_contents *contents,
                                 uint32_t count, uint32_t string_bytes);

/* Add to TOTALS what the tagged tables of CONTENTS say of the run, whose file
   has the hash ID.  */
extern void mp_describe_raw_run (const struct mp_raw_contents *contents,
                                 uint64_t id, struct mp_totals *totals);

/* Add CONTENTS, which has STRINGS, to MERGER, whose current input it is.  */
extern void mp_merge_raw_contents (struct mp_merger *merger,
                                   struct mp_raw_contents *contents,
                                   const char *strings);

#endif
