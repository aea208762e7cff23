/* SPDX-License-Identifier: MIT */
/* stats-file.c -- write the option stats_file, in Prometheus's text
   format.  */

#include "runtime/allocator/stats/stats-file.h"

#include "runtime/allocator/cold/evict.h"
#include "runtime/allocator/cold/private-thread.h"
#include "runtime/allocator/cold/regions.h"
#include "runtime/allocator/foreign.h"
#include "runtime/allocator/heap/blocks.h"
#include "runtime/allocator/heap/page-heap.h"
#include "runtime/allocator/options.h"
#include "runtime/common/support/format.h"
#include "runtime/common/support/mmap.h"
#include "runtime/common/support/write.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static char pattern[PATH_MAX];

struct report
{
  struct mp_text text;
  /* The files of several processes must not have the same series.  */
  bool has_pid;
  /* Why it could not be written, or 0.  */
  int error;
};

void
mp_choose_stats_file (void)
{
  struct mp_text path = { .data = pattern, .size = sizeof pattern };
  if (*mp_options.stats_file && *mp_options.stats_file != '/'
      && getcwd (pattern, sizeof pattern))
    {
      path.length = strlen (pattern);
      mp_append (&path, "/");
    }
  mp_append (&path, mp_options.stats_file);
}

/* Add to RESIDENT the bytes that each heap has in RAM in the huge page's worth
   of addresses at START, outside the regions.  *SPAN is the one that reaches
   into them, or NULL.  Return whether the kernel told.  */

static bool
count_slice (const char *start, const struct mp_span **span,
             uint64_t *resident)
{
  struct mp_mapped_pages pages;
  bool known = false;
  size_t per_window = MP_WINDOW_BYTES / mp_page_size ();
  for (size_t i = 0; i < MP_SLICE_BYTES / mp_page_size (); i++)
    {
      const char *page = start + i * mp_page_size ();
      if (!*span || (size_t) (page - (*span)->start) >= (*span)->size)
        *span = mp_span_at (page);
      if (!*span || ((*span)->page_heap->cold && mp_uses_regions))
        continue;
      if (!known
          && !(known = mp_read_page_table (start, MP_SLICE_BYTES, &pages)))
        return false;
      unsigned present = pages.file.windows[i / per_window]
                         | pages.anonymous.windows[i / per_window];
      resident[(*span)->state > MP_SPAN_DIRTY ? (*span)->heap
                                              : MP_DEFAULT_HEAP]
          += (present >> i % per_window & 1) * mp_page_size ();
    }
  return true;
}

/* Likewise for all addresses.  Other threads may be changing the spans, which
   can only cost a wrong count.  */

static bool
count_resident (uint64_t *resident)
{
  const size_t leaf_bytes = (size_t) 1
                            << (MP_MAP_LEAF_BITS + MP_MAP_UNIT_BITS);
  const struct mp_span *span = NULL;
  for (size_t leaf = 0; leaf < MP_COUNT_OF (mp_map_root); leaf++)
    for (size_t offset = 0; mp_map_root[leaf] && offset < leaf_bytes;
         offset += MP_SLICE_BYTES)
      if (!count_slice ((const char *) (leaf * leaf_bytes + offset), &span,
                        resident))
        return false;
  return true;
}

/* Append the STRINGS, up to a NULL, to REPORT.  */

static void
append_all (struct report *report, const char *const *strings)
{
  while (*strings)
    mp_append (&report->text, *strings++);
}

#define APPEND(report, ...)                                                   \
  append_all (report, (const char *const[]){ __VA_ARGS__, NULL })

/* Add to REPORT the VALUE of the metric NAME, for HEAP unless that is
   NULL.  */

static void
add_sample (struct report *report, const char *name, const char *heap,
            uint64_t value)
{
  APPEND (report, "memprof_", name, heap || report->has_pid ? "{" : "");
  if (heap)
    APPEND (report, "heap=\"", heap, report->has_pid ? "\"," : "\"");
  if (report->has_pid)
    {
      APPEND (report, "pid=\"");
      mp_append_number (&report->text, getpid ());
      APPEND (report, "\"");
    }
  APPEND (report, heap || report->has_pid ? "} " : " ");
  mp_append_number (&report->text, value);
  APPEND (report, "\n");
}

/* Add to REPORT the metric NAME with HELP.  VALUES has one for each heap if
   BY_HEAP, and else only one.  */

static void
add_metric (struct report *report, const char *name, const char *help,
            const uint64_t *values, bool by_heap)
{
  APPEND (report, "# HELP memprof_", name, " ", help, "\n# TYPE memprof_",
          name, strstr (name, "_total") ? " counter\n" : " gauge\n");
  add_sample (report, name, by_heap ? "default" : NULL, *values);
  if (!by_heap)
    return;
  uint64_t pools = 0;
  for (int heap = MP_FIRST_POOL; heap < MP_MOSTLY_IDLE_HEAP; heap++)
    pools += values[heap];
  add_sample (report, name, "cold", values[MP_COLD_HEAP]);
  add_sample (report, name, "mostly_idle", values[MP_MOSTLY_IDLE_HEAP]);
  add_sample (report, name, "pools", pools);
}

/* Replace the file with the report DATA, in the private thread.  */

static void
replace_file (void *data)
{
  static char name[PATH_MAX];
  static char temporary[PATH_MAX];
  struct report *report = data;
  struct mp_text path = { .data = name, .size = sizeof name };
  for (const char *rest = pattern; *rest; rest++)
    if (rest[0] == '%' && rest[1] == 'p' && rest++)
      mp_append_number (&path, getpid ());
    else
      mp_append_bytes (&path, rest, 1);
  struct mp_text other = { .data = temporary, .size = sizeof temporary };
  mp_append (&other, name);
  mp_append (&other, ".tmp");
  mp_append_number (&other, getpid ());

  unlink (temporary);
  int fd = other.overflowed
               ? -1
               : (int) syscall (SYS_openat, AT_FDCWD, temporary,
                                O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0644);
  int error = other.overflowed ? ENAMETOOLONG
              : fd < 0
                  ? errno
                  : mp_write_all (fd, report->text.data, report->text.length);
  if (fd >= 0
      && (syscall (SYS_close, fd) || (!error && rename (temporary, name))))
    error = errno;
  if (error)
    unlink (temporary);
  report->error = error;
}

void
mp_write_stats_file (void)
{
  if (!*pattern)
    return;
  char buffer[4096];
  struct report report = { { .data = buffer, .size = sizeof buffer },
                           strstr (pattern, "%p"),
                           0 };
  mp_open_page_table ();
  struct mp_heap_totals heaps = mp_heap_totals ();
  struct mp_eviction_totals cold = mp_eviction_totals ();
  mp_refresh_jemalloc_stats ();
  heaps.live[MP_DEFAULT_HEAP] += mp_ask_jemalloc ("stats.allocated", true);
  cold.resident[MP_DEFAULT_HEAP] += mp_ask_jemalloc ("stats.resident", true);
  add_metric (&report, "live_bytes", "Bytes in live blocks.", heaps.live,
              true);
  if (!cold.blind && count_resident (cold.resident))
    add_metric (&report, "resident_bytes", "Bytes in RAM.", cold.resident,
                true);
  add_metric (&report, "evicted_pages_total", "Pages that have left RAM.",
              &(uint64_t){ cold.evicted / mp_page_size () }, false);
  add_metric (&report, "read_back_pages_total",
              "Evicted pages that have come back.",
              &(uint64_t){ cold.returned / mp_page_size () }, false);
  add_metric (&report, "disk_bytes", "Disk space of the files in cold_dir.",
              &(uint64_t){ mp_file_bytes () }, false);
  if (!mp_call_in_private_thread (replace_file, &report))
    report.error = EAGAIN;
  static _Atomic bool warned;
  if (report.error && !atomic_exchange (&warned, true))
    mp_message ("MEMPROF_ALLOC_OPTIONS: cannot write stats_file=", pattern,
                ": ", strerrordesc_np (report.error),
                "; name a file in a directory that the program may write",
                NULL);
}
