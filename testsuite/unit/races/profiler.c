/* SPDX-License-Identifier: GPL-3.0-or-later */
/* profiler.c -- the profiler's allocations, contexts, samples and dumps, under
   the traffic of several threads.  */
#include "profile/format/raw.h"
#include "runtime/common/malloc-api.h"
#include "runtime/common/support/write.h"
#include "runtime/profiler/contexts/raw-tables.h"
#include "runtime/profiler/contexts/modules.h"
#include "runtime/profiler/contexts/unwind.h"
#include "runtime/profiler/dump/dump-file.h"
#include "runtime/profiler/dump/dump.h"
#include "runtime/profiler/heap/allocations.h"
#include "runtime/profiler/heap/real-malloc.h"
#include "runtime/profiler/heap/sample.h"
#include "runtime/profiler/state/containers.h"
#include "runtime/profiler/state/options.h"
#include "runtime/profiler/state/threads.h"
#include "runtime/profiler/state/tls.h"
#include "testsuite/unit/races/traffic.h"
#include <inttypes.h>
#include <malloc.h>
#include <stdio.h>

enum
{
  CALLSITES = 500
};

/* A module whose calls have no frames.  */
static struct
{
  struct mp_table_callsite callsites[CALLSITES];
  uint32_t code[CALLSITES];
} module;

static _Thread_local void *return_address;

/* What the last dump had.  */
static uint64_t dumped_allocations, dumped_accesses;
static size_t dumped_contexts;

/* With this the profiler takes the next malloc for jemalloc's and uses it.  It
   is ThreadSanitizer's, which so sees the reuse of memory.  */

int
mallctl (const char *name, void *old_value, size_t *old_size, void *new_value,
         size_t new_size)
{
  (void) name, (void) old_value, (void) old_size, (void) new_value,
      (void) new_size;
  return -1;
}

/* Stubs for the files that start the profiler and talk to the system.  */

const char mp_library_name[] = "profiler";
struct mp_options mp_options = { .max_depth = 8, .sample_period = 1 };

void
mp_backtrace (mp_frame_fn *visit, void *data)
{
  visit (data, return_address, NULL);
}

bool
mp_write_profile (const struct mp_array *pieces, size_t count)
{
  (void) count;
  const struct mp_array *table = &pieces[MP_RAW_TABLES + 1];
  const struct mp_raw_context *contexts = (void *) table->data;
  uint64_t before = dumped_allocations;
  dumped_contexts = table->length / sizeof *contexts;
  dumped_allocations = dumped_accesses = 0;
  for (size_t i = 0; i < dumped_contexts; i++)
    {
      dumped_allocations += contexts[i].count;
      dumped_accesses += contexts[i].accesses;
    }
  return dumped_allocations >= before;
}

void *
test_allocate (void *old, size_t size, uint32_t random)
{
  return_address = &module.code[random % CALLSITES];
  __memprof_thread_v1[MP_TLS_CONTEXT_HASH]
      = module.callsites[random % CALLSITES].increment;
  char *ptr
      = old ? mp_reallocate (old, size, MP_NO_HINT)
            : mp_allocate (size, random % 7 ? 1 : 64, MP_NO_HINT, random % 2);
  mp_sample_bytes ((uintptr_t) ptr + size - 1, 0, -1);
  return ptr;
}

void
test_free (void *ptr)
{
  mp_release (ptr);
}

void
test_background_work (void)
{
  require (mp_with_world_stopped (mp_write_dump),
           "no dump loses an allocation");
}

int
main (void)
{
  static const uint64_t fingerprint[MP_FINGERPRINT_LENGTH];
  for (int i = 0; i < CALLSITES; i++)
    module.callsites[i] = (struct mp_table_callsite){
      .return_address
      = (int32_t) ((char *) &module.code[i] - (char *) &module.callsites[i]),
      .increment = 2 * i + 1
    };
  __memprof_register_v1 (module.callsites, module.callsites + CALLSITES,
                         "unit.c", fingerprint, "");

  uint64_t allocations = run_traffic ();
  test_background_work ();
  require (dumped_allocations == allocations, "each allocation counts once");
  require (dumped_accesses == allocations, "each access counts once");
  require (dumped_contexts == CALLSITES, "each callsite has one context");
  printf ("%" PRIu64 " blocks\n", allocations);
}
