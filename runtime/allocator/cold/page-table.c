/* SPDX-License-Identifier: MIT */
/* page-table.c -- ask the kernel which pages are mapped.

   mincore would be simpler, but systemd's set of system calls for services
   lacks it.  A process that has dropped its privileges cannot open its own
   pagemap, so that is opened early and kept.  A child of such a process has to
   use move_pages, which containers often refuse.  */
#include "runtime/allocator/cold/page-table.h"
#include "runtime/allocator/cold/private-thread.h"
#include "runtime/allocator/heap/span.h"
#include "runtime/common/support/mmap.h"
#include <fcntl.h>
#include <sys/syscall.h>

#define PAGE_IS_PRESENT ((uint64_t) 1 << 63)
#define PAGE_IS_FILE ((uint64_t) 1 << 61)

enum
{
  MAX_PAGES = MP_SLICE_BYTES >> MP_MAP_UNIT_BITS
};

struct request
{
  const char *start;
  size_t count;
  /* As in pagemap.  */
  uint64_t entries[MAX_PAGES];
  bool done;
};

/* The descriptor in the private thread, or -1.  */
static _Atomic long pagemap = -1;

static void
open_pagemap (void *unused)
{
  (void) unused;
  pagemap = syscall (SYS_openat, AT_FDCWD, "/proc/thread-self/pagemap",
                     O_RDONLY | O_CLOEXEC);
}

void
mp_open_page_table (void)
{
  if (pagemap < 0)
    mp_call_in_private_thread (open_pagemap, NULL);
}

void
mp_forget_page_table (void)
{
  pagemap = -1;
}

static void
read_pagemap (void *data)
{
  struct request *request = data;
  long size = request->count * sizeof *request->entries;
  request->done = syscall (SYS_pread64, pagemap, request->entries, size,
                           (uintptr_t) request->start / mp_page_size ()
                               * sizeof *request->entries)
                  == size;
}

/* Serve REQUEST by asking for the NUMA node of each page.  */
static void
query_nodes (struct request *request)
{
  int nodes[MAX_PAGES];
  for (size_t i = 0; i < request->count; i++)
    request->entries[i] = (uintptr_t) request->start + i * mp_page_size ();
  request->done = !syscall (SYS_move_pages, 0, request->count,
                            request->entries, NULL, nodes, 0);
  for (size_t i = 0; request->done && i < request->count; i++)
    request->entries[i] = nodes[i] >= 0 ? PAGE_IS_PRESENT | PAGE_IS_FILE : 0;
}

bool
mp_read_page_table (const char *start, size_t size,
                    struct mp_mapped_pages *pages)
{
  struct request request = { .start = start, .count = size / mp_page_size () };
  if (pagemap < 0)
    query_nodes (&request);
  else
    mp_call_in_private_thread (read_pagemap, &request);
  *pages = (struct mp_mapped_pages){ 0 };
  size_t per_window = MP_WINDOW_BYTES / mp_page_size ();
  for (size_t i = 0; request.done && i < request.count; i++)
    if (request.entries[i] & PAGE_IS_PRESENT)
      (request.entries[i] & PAGE_IS_FILE ? &pages->file : &pages->anonymous)
          ->windows[i / per_window]
          |= 1U << i % per_window;
  return request.done;
}
