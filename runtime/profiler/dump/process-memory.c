/* SPDX-License-Identifier: MIT */
/* process-memory.c -- how much memory the program takes by itself.  */
#include "runtime/profiler/dump/parts.h"
#include "runtime/profiler/contexts/context-tree.h"
#include "runtime/profiler/contexts/raw-tables.h"
#include "runtime/profiler/dump/descriptors.h"
#include "runtime/profiler/heap/live-heap.h"
#include "runtime/profiler/heap/sample-log.h"
#include "runtime/profiler/heap/trace.h"
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

enum
{
  STATUS_BYTES = 4096
};

/* Return the bytes that the line of STATUS with LABEL gives, or 0.  The C
   library's string functions would count as the program's accesses.  */

static uint64_t
status_bytes (const char *status, const char *label)
{
  const char *wanted = label;
  for (; *status && *wanted; status++)
    wanted = *status == *wanted ? wanted + 1 : label;
  uint64_t kibibytes = 0;
  for (; *status && *status != '\n'; status++)
    if (*status >= '0' && *status <= '9')
      kibibytes = 10 * kibibytes + (*status - '0');
  return kibibytes * 1024;
}

/* Return about how many bytes the profiler has added to the process.  */

static uint64_t
overhead_bytes (void)
{
  uint64_t headers = mp_peak_allocations * sizeof (struct mp_header);
  uint64_t bytes = headers + ((mp_peak_bytes + 2 * headers) >> MP_MARK_BITS)
                   + mp_map_bytes + mp_log_bytes () + mp_trace_bytes ()
                   + mp_context_count * sizeof (struct mp_context);
  for (int table = 0; table < MP_RAW_TABLES; table++)
    bytes += mp_raw_tables[table].length;
  /* The context tree has about twice as much for each call.  */
  bytes += 2 * mp_raw_tables[MP_RAW_CALLS].length;
  for (const struct mp_thread *thread = mp_threads; thread;
       thread = thread->next)
    bytes += thread->checkpoints.length;
  /* Most contexts are used by one thread only.  */
  return bytes + mp_context_count * sizeof (struct mp_counters);
}

/* Read the process's status into the STATUS_BYTES at DATA, and return 0.
   Unlike their wrappers, the system calls are no cancellation points.  */

static int
read_status (void *data)
{
  char *status = data;
  long length = 0;
  long fd = syscall (SYS_openat, AT_FDCWD, "/proc/self/status",
                     O_RDONLY | O_CLOEXEC);
  if (fd >= 0)
    {
      length = syscall (SYS_read, fd, status, STATUS_BYTES - 1);
      syscall (SYS_close, fd);
    }
  status[length > 0 ? length : 0] = '\0';
  return 0;
}

uint64_t
mp_process_bytes (void)
{
  /* A signal handler's stack may be small.  */
  static char status[STATUS_BYTES];
  mp_call_with_own_descriptors (read_status, status);
  uint64_t peak = status_bytes (status, "VmHWM:");
  uint64_t other = status_bytes (status, "RssFile:")
                   + status_bytes (status, "RssShmem:") + overhead_bytes ();
  return peak > other ? peak - other : 0;
}
