/* SPDX-License-Identifier: MIT */
/* dump.c -- put a raw profile together, while the world is stopped.  */
#include "runtime/profiler/dump/dump.h"
#include "profile/format/raw.h"
#include "runtime/common/public-api.h"
#include "runtime/common/support/macros.h"
#include "runtime/common/support/mmap.h"
#include "runtime/common/support/write.h"
#include "runtime/profiler/contexts/context-tree.h"
#include "runtime/profiler/contexts/raw-tables.h"
#include "runtime/profiler/dump/parts.h"
#include "runtime/profiler/dump/dump-file.h"
#include "runtime/profiler/dump/usage.h"
#include "runtime/profiler/heap/allocations.h"
#include "runtime/profiler/heap/live-heap.h"
#include "runtime/profiler/state/clock.h"
#include "runtime/profiler/state/containers.h"
#include "runtime/profiler/state/counters.h"
#include "runtime/profiler/state/process.h"
#include "runtime/profiler/state/threads.h"
#include <errno.h>
#include <unistd.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "the raw format is little-endian");
_Static_assert(
    sizeof (struct mp_raw_header) == 88 && sizeof (struct mp_raw_unit) == 40
        && sizeof (struct mp_raw_function) == 16
        && sizeof (struct mp_raw_frame) == 24
        && sizeof (struct mp_raw_call) == 12
        && sizeof (struct mp_raw_context) == 128
        && sizeof (struct mp_raw_load) == 96,
    "the records have the sizes that docs/internals/formats.md gives");

/* The sums of a dump.  */
struct sums
{
  /* The time of the dump, and the length of the run.  */
  struct mp_time now, length;
  /* The counters of each context.  */
  struct mp_counters *counters;
  /* What the steady state had.  */
  struct mp_steady_sums usage;
  /* The tagged tables.  */
  struct mp_array tagged[MP_RAW_TAGS];
};

/* Return A + B, or UINT64_MAX if that overflows.  */

static uint64_t
add (uint64_t a, uint64_t b)
{
  return a + b < a ? UINT64_MAX : a + b;
}

/* Add to SUMS the counters of THREAD.  */

static void
add_thread (struct mp_counters *sums, const struct mp_thread *thread)
{
  for (uint32_t id = mp_first_own_context; id < mp_context_count; id++)
    {
      const struct mp_counters *chunk = thread->counters[id / MP_CHUNK_LENGTH];
      if (!chunk)
        continue;
      const struct mp_counters *counters = &chunk[id % MP_CHUNK_LENGTH];
      sums[id].count += counters->count;
      sums[id].bytes = add (sums[id].bytes, counters->bytes);
      sums[id].accesses = add (sums[id].accesses, counters->accesses);
      sums[id].lifetime_ms = add (sums[id].lifetime_ms, counters->lifetime_ms);
      sums[id].density = add (sums[id].density, counters->density);
      sums[id].reallocated_bytes
          = add (sums[id].reallocated_bytes, counters->reallocated_bytes);
      sums[id].byte_ticks += counters->byte_ticks;
      sums[id].byte_ms += counters->byte_ms;
    }
}

/* Return the lifetime-weighted bytes of allocations whose size times lifetime
   sums to BYTE_TIME, in a run of LENGTH.  */

static uint64_t
weighted_bytes (mp_uint128 byte_time, uint64_t length)
{
  /* If a signal handler dumps in the middle of an allocation, its start time
     may have been subtracted without its end time being added.  */
  bool negative = byte_time >> 127;
  mp_uint128 scaled
      = length && !negative ? byte_time * MP_WEIGHTED_BYTES_SCALE / length : 0;
  return scaled >> 64 ? UINT64_MAX : (uint64_t) scaled;
}

/* Add the live allocation with HEADER to the struct sums at DATA.  */

static void
add_live_allocation (struct mp_header *header, void *data)
{
  struct sums *sums = data;
  if (mp_context_of (header) < mp_first_own_context)
    return;
  mp_count_as_freed (&sums->counters[mp_context_of (header)], header,
                     sums->now);
  mp_add_live_usage (&sums->usage, header);
}

/* Append to TABLE the record of each context that SUMS show in use.  Return
   false if memory is out.  */

static bool
write_contexts (struct mp_array *table, struct sums *sums)
{
  for (uint32_t id = 1; id < mp_context_count; id++)
    {
      const struct mp_context *context = mp_context (id);
      const struct mp_counters *sum = &sums->counters[id];
      struct mp_raw_context record
          = { context->call,
              context->hint,
              sum->count,
              sum->bytes,
              add (sum->accesses, context->other_accesses),
              sum->lifetime_ms,
              sum->density,
              weighted_bytes (sum->byte_ticks, sums->length.logical),
              weighted_bytes (sum->byte_ms, sums->length.ms),
              sum->reallocated_bytes,
              mp_usage_record (&sums->usage, id) };
      if ((record.count || record.accesses)
          && !(
              mp_add_timeline (sums->tagged, id, table->length / sizeof record)
              && mp_array_append (table, &record, sizeof record)))
        return false;
    }
  return true;
}

/* Fill in SUMS, of which the times are set, and append the records of the
   contexts to TABLE.  Return false if memory is out.  */

static bool
sum_contexts (struct mp_array *table, struct sums *sums)
{
  size_t counters_size = mp_context_count * sizeof *sums->counters;
  size_t usage_size = mp_context_count * sizeof *sums->usage.contexts;
  sums->counters = mp_alloc_pages (counters_size);
  sums->usage.contexts = mp_alloc_pages (usage_size);
  bool summed = sums->counters && sums->usage.contexts;
  if (summed)
    {
      /* A child that has not allocated need not read its parent's heap.  */
      if (mp_first_own_context < mp_context_count)
        mp_visit_allocations (add_live_allocation, sums);
      for (const struct mp_thread *thread = mp_threads; thread;
           thread = thread->next)
        add_thread (sums->counters, thread);
      summed = mp_begin_timeline (sums->tagged, sums->length)
               && mp_add_past_usage (&sums->usage)
               && write_contexts (table, sums)
               && mp_add_variables (&sums->tagged[MP_RAW_VARIABLES]);
      mp_end_timeline ();
    }
  mp_free_pages (sums->counters, counters_size);
  mp_free_pages (sums->usage.contexts, usage_size);
  return summed;
}

/* Write TABLES, CONTEXTS and the TAGGED tables as a profile.  HEADER describes
   the run.  */

static bool
write_tables (const struct mp_array *tables, const struct mp_array *contexts,
              const struct mp_array *tagged, struct mp_raw_header header)
{
  header.string_bytes = tables[MP_RAW_STRINGS].length;
  header.units = tables[MP_RAW_UNITS].length / sizeof (struct mp_raw_unit);
  header.functions
      = tables[MP_RAW_FUNCTIONS].length / sizeof (struct mp_raw_function);
  header.frames = tables[MP_RAW_FRAMES].length / sizeof (struct mp_raw_frame);
  header.calls = tables[MP_RAW_CALLS].length / sizeof (struct mp_raw_call);
  header.contexts = contexts->length / sizeof (struct mp_raw_context);
  __builtin_memcpy (header.magic, MP_RAW_MAGIC, sizeof header.magic);
  struct mp_array pieces[2 + MP_RAW_TABLES + 2 * MP_RAW_TAGS]
      = { { .data = (char *) &header, .length = sizeof header } };
  struct mp_array *piece = pieces + 1;
  for (int table = 0; table < MP_RAW_TABLES; table++)
    *piece++ = tables[table];
  *piece++ = *contexts;
  struct mp_tagged_header headers[MP_RAW_TAGS];
  for (int table = 0; table < MP_RAW_TAGS; table++)
    {
      headers[table] = mp_raw_tagged_header (table);
      headers[table].count
          = tagged[table].length / headers[table].record_bytes;
      *piece++ = (struct mp_array){ .data = (char *) &headers[table],
                                    .length = sizeof *headers };
      *piece++ = tagged[table];
    }
  for (size_t i = 0; i < MP_COUNT_OF (pieces); i++)
    header.file_size += pieces[i].length;
  return mp_write_profile (pieces, MP_COUNT_OF (pieces));
}

bool
mp_write_dump (void)
{
  struct sums sums = { .now = mp_now () };
  for (struct mp_thread *thread = mp_threads; thread; thread = thread->next)
    mp_check_peak (thread, sums.now);
  sums.length = (struct mp_time){ sums.now.ms - mp_epoch.ms,
                                  sums.now.logical - mp_epoch.logical };
  sums.usage.steady = mp_find_steady_state (sums.length);
  struct mp_raw_header header
      = { .version = MP_RAW_VERSION,
          .run_ms = sums.length.ms,
          .origin = !mp_forked                              ? MP_NOT_FORKED
                    : mp_initial_bytes >= mp_peak_bytes / 2 ? MP_INHERITED_HEAP
                                                            : MP_OWN_HEAP,
          .work = sums.length.logical - sums.usage.steady.loaded,
          .peak_live_bytes = mp_peak_bytes,
          .process_bytes = mp_process_bytes () };
  struct mp_array contexts = { 0 };
  bool written = sum_contexts (&contexts, &sums);

  struct mp_raw_run run = { 0 };
  if (mp_forks)
    run = (struct mp_raw_run){ mp_forks->workers,
                               sums.now.logical - mp_forks->logical };
  struct mp_array tables[MP_RAW_TABLES] = { 0 };
  /* A child that only forked to exec has nothing to report.  */
  if (written && !contexts.length && mp_forked && !run.workers)
    mp_report_no_work ();
  else
    {
      mp_collect_loads ();
      header.program = mp_intern_units (mp_program_name);
      written = written
                && mp_array_append (&sums.tagged[MP_RAW_RUN], &run, sizeof run)
                && mp_compact_tables (tables, &contexts, sums.tagged,
                                      &header.program);
      if (written)
        written = write_tables (tables, &contexts, sums.tagged, header);
      else
        mp_message ("cannot write the profile: out of memory", NULL);
    }
  for (int table = 0; table < MP_RAW_TABLES; table++)
    mp_free_pages (tables[table].data, tables[table].capacity);
  for (int table = 0; table < MP_RAW_TAGS; table++)
    mp_free_pages (sums.tagged[table].data, sums.tagged[table].capacity);
  mp_free_pages (contexts.data, contexts.capacity);
  return written;
}

/* Start the profile afresh, and return true.  The world must be stopped.  */

static bool
reset_profile (void)
{
  mp_start_history ();
  mp_clear_loads ();
  for (uint32_t id = 1; id < mp_context_count; id++)
    mp_context (id)->other_accesses = 0;
  mp_restart_live_allocations (mp_epoch);
  return true;
}

bool
mp_dump (void)
{
  return mp_profiled_pid == getpid () && mp_with_world_stopped (mp_write_dump);
}

int
memprof_dump (void)
{
  return mp_dump () ? 0 : -1;
}

void
mp_reset (void)
{
  if (mp_profiled_pid == getpid () && !mp_is_busy ())
    mp_with_world_stopped (reset_profile);
}

void
memprof_reset (void)
{
  mp_reset ();
}
