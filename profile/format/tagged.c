/* SPDX-License-Identifier: GPL-3.0-or-later */
/* tagged.c -- the tagged tables at the end of a raw or an indexed profile.  */

#include "profile/format/tagged.h"

#include <libiberty/safe-ctype.h>

enum
{
  TAG_BYTES = sizeof (struct mp_tagged_header){ 0 }.tag,
  /* The profiler reports no step or offset beyond this.  */
  MAX_PATTERN_BYTES = 1 << 12
};

bool
mp_find_tagged_table (struct mp_cursor cursor, const char *tag,
                      size_t record_bytes, struct mp_tagged_table *table,
                      struct mp_error *error)
{
  *table = (struct mp_tagged_table){ 0 };
  while (cursor.offset < cursor.size)
    {
      size_t start = cursor.offset;
      const unsigned char *bytes = mp_read_bytes (&cursor, TAG_BYTES);
      char name[TAG_BYTES + 1] = "";
      for (size_t i = 0; bytes && i < TAG_BYTES; i++)
        name[i] = (char) (ISGRAPH (bytes[i]) ? bytes[i] : '?');
      struct mp_tagged_table found;
      found.record_bytes = mp_read_u32 (&cursor);
      found.count = mp_read_u32 (&cursor);
      found.offset = cursor.offset;
      mp_read_bytes (&cursor, (uint64_t) found.record_bytes * found.count);
      bool wanted = !strncmp (name, tag, TAG_BYTES);
      const char *problem = cursor.failed   ? "runs past the end of the file"
                            : !wanted       ? NULL
                            : table->offset ? "occurs twice"
                            : found.record_bytes < record_bytes
                                ? "has records that are too short"
                                : NULL;
      if (problem)
        return mp_fail (
            error, MP_DAMAGED,
            "the profile is damaged: its table '%s' at byte %zu %s", name,
            start, problem);
      if (wanted)
        *table = found;
    }
  return true;
}

void
mp_write_tagged_header (mp_buffer *image, const char *tag,
                        uint32_t record_bytes, uint32_t count)
{
  mp_write_bytes (image, tag, TAG_BYTES);
  mp_write_u32 (image, record_bytes);
  mp_write_u32 (image, count);
}

void
mp_read_load_counts (struct mp_cursor *cursor, struct mp_load_pattern *pattern,
                     uint64_t *counters)
{
  int32_t *fields[] = { &pattern->block_bytes, &pattern->step,
                        &pattern->pointer_offset, &pattern->pointee_offset };
  for (size_t i = 0; i < ARRAY_SIZE (fields); i++)
    {
      *fields[i] = (int32_t) mp_read_u32 (cursor);
      cursor->failed
          |= *fields[i] < -MAX_PATTERN_BYTES || *fields[i] > MAX_PATTERN_BYTES;
    }
  for (int i = 0; i < MP_LOAD_COUNTERS; i++)
    counters[i] = mp_read_u64 (cursor);
}
