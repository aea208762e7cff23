/* SPDX-License-Identifier: MIT */
/* loads.c -- the table of loads for the raw profile.  */

#include "runtime/profiler/dump/parts.h"

#include "runtime/profiler/contexts/raw-tables.h"
#include "runtime/profiler/heap/trace.h"

struct mp_array mp_raw_loads;

/* Maps a hash of all but its counters to the offset of a record.  */
static struct mp_map offsets;

/* Add the counters of LOAD to the record that is otherwise the same.  */

static void
add_record (struct mp_raw_load load)
{
  const uint32_t words[] = { load.frame,
                             load.field,
                             load.bounded,
                             load.source,
                             load.pattern.block_bytes,
                             load.pattern.step,
                             load.pattern.pointer_offset,
                             load.pattern.pointee_offset };
  uint64_t key = 0;
  for (size_t i = 0; i < sizeof words / sizeof *words; i++)
    key = (key ^ key >> 32 ^ words[i]) * 0x9e3779b97f4a7c15U;
  const uint64_t *offset = mp_map_find (&offsets, key | 1);
  if (offset)
    for (int i = 0; i < MP_LOAD_COUNTERS; i++)
      ((struct mp_raw_load *) (mp_raw_loads.data + *offset))->counters[i]
          += load.counters[i];
  else if (mp_array_append (&mp_raw_loads, &load, sizeof load))
    mp_map_put (&offsets, key | 1, mp_raw_loads.length - sizeof load);
}

static void
add_traced (const struct mp_traced_load *traced)
{
  const struct mp_table_load *source = (const void *) traced->source.value;
  struct mp_raw_load load
      = { .frame = mp_intern_frames (&traced->load->frame),
          .field = traced->load->field,
          .source = source ? mp_intern_frames (&source->frame) : MP_RAW_NONE,
          .pattern = mp_pattern_of (traced) };
  load.bounded = (traced->load->bounds
                  & (load.pattern.step > 0 ? MP_FORWARD : MP_BACKWARD))
                 != 0;
  for (int i = 0; i < MP_LOAD_COUNTERS; i++)
    load.counters[i] = traced->counters[i];
  add_record (load);
}

void
mp_collect_loads (void)
{
  uint64_t others = mp_drain_loads (add_traced);
  if (others)
    add_record ((struct mp_raw_load){ .frame = MP_RAW_NONE,
                                      .source = MP_RAW_NONE,
                                      .counters[MP_EXECUTIONS] = others });
}

void
mp_clear_loads (void)
{
  /* A fork may have interrupted a change to the map, so it is not freed.  */
  mp_drain_loads (NULL);
  mp_raw_loads.length = 0;
  offsets = (struct mp_map){ 0 };
}
