/* SPDX-License-Identifier: GPL-3.0-or-later */
/* tagged.h -- the tagged tables at the end of a raw or an indexed profile.  */

#ifndef MEMPROF_PROFILE_FORMAT_TAGGED_H
#define MEMPROF_PROFILE_FORMAT_TAGGED_H

#include "profile/format/raw.h"
#include "profile/support/bytes.h"
#include "profile/support/error.h"

/* Where the records of a tagged table are.  All zeros is an absent table.  */
struct mp_tagged_table
{
  size_t offset;
  uint32_t record_bytes, count;
};

/* Set *TABLE to the one with TAG among the tables that fill the rest of
   CURSOR.  Its records must have at least RECORD_BYTES.  If any table is
   damaged, fill in *ERROR and return false.  */
extern bool mp_find_tagged_table (struct mp_cursor cursor, const char *tag,
                                  size_t record_bytes,
                                  struct mp_tagged_table *table,
                                  struct mp_error *error);

/* Append to IMAGE the header of the table TAG, with COUNT records of
   RECORD_BYTES.  */
extern void mp_write_tagged_header (mp_buffer *image, const char *tag,
                                    uint32_t record_bytes, uint32_t count);

/* Read a load's pattern into *PATTERN and its counters into COUNTERS, from
   CURSOR.  Both formats store them alike.  */
extern void mp_read_load_counts (struct mp_cursor *cursor,
                                 struct mp_load_pattern *pattern,
                                 uint64_t *counters);

#endif
