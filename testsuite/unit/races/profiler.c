/* SPDX-License-Identifier: GPL-3.0-or-later */
/* profiler.c -- the profiler's blocks, contexts, fingerprint and dumps, under
   the traffic of several threads.  */
#include "runtime/profiler/profiler.h"
#include "runtime/profiler/heap/libc-malloc.h"
#include "testsuite/unit/races/traffic.h"
#include <inttypes.h>
#include <malloc.h>
#include <stdio.h>

enum
{
  SITES = 500
};

/* A module whose calls have no frames.  */
static struct
{
  struct mp_table_callsite sites[SITES];
  uint32_t code[SITES];
} module;

static _Thread_local void *return_address;

/* What the last dump had.  */
static uint64_t dumped_blocks, dumped_accesses;
static size_t dumped_contexts;

/* In place of glibc's heap, one whose reuse of memory the checker sees.  */

void *
__libc_malloc (size_t size)
{
  return malloc (size);
}

void *
__libc_calloc (size_t count, size_t size)
{
  return calloc (count, size);
}

void *
__libc_realloc (void *block, size_t size)
{
  return realloc (block, size);
}

void *
__libc_memalign (size_t alignment, size_t size)
{
  return memalign (alignment, size);
}

void
__libc_free (void *block)
{
  free (block);
}

/* In place of the files that start the profiler and talk to the system.  */

const char mp_library_name[] = "profiler";
struct mp_settings mp_settings = { .max_depth = 8, .sample_period = 1 };
bool mp_forked;

void
mp_handle_signal (int signal)
{
  require (!signal, "no signal comes");
}

size_t
mp_backtrace (void **addresses, size_t most)
{
  addresses[0] = return_address;
  return most > 0;
}

bool
mp_write_profile (const struct mp_array *pieces, size_t count)
{
  const struct mp_raw_context *contexts = (void *) pieces[count - 1].data;
  uint64_t before = dumped_blocks;
  dumped_contexts = pieces[count - 1].length / sizeof *contexts;
  dumped_blocks = dumped_accesses = 0;
  for (size_t i = 0; i < dumped_contexts; i++)
    {
      dumped_blocks += contexts[i].count;
      dumped_accesses += contexts[i].accesses;
    }
  return dumped_blocks >= before;
}

void *
obtain (void *old, size_t size, uint32_t random)
{
  return_address = &module.code[random % SITES];
  __memprof_thread_v1[MP_TLS_CONTEXT_HASH]
      = module.sites[random % SITES].increment;
  char *block = old ? mp_reallocate (old, size, MP_RAW_NO_HINT)
                    : mp_allocate (size, random % 7 ? 1 : 64, MP_RAW_NO_HINT,
                                   random % 2);
  mp_sample ((uintptr_t) block + size - 1, -1);
  return block;
}

void
give_back (void *block)
{
  mp_release (block);
}

void
interfere (void)
{
  require (mp_with_world_stopped (mp_write_dump), "no dump loses a block");
}

int
main (void)
{
  static const uint64_t fingerprint[MP_FINGERPRINT_LENGTH];
  for (int i = 0; i < SITES; i++)
    module.sites[i] = (struct mp_table_callsite){
      .return_address
      = (int32_t) ((char *) &module.code[i] - (char *) &module.sites[i]),
      .increment = 2 * i + 1
    };
  __memprof_register_v1 (module.sites, module.sites + SITES, "unit.c",
                         fingerprint, "");

  uint64_t blocks = run_traffic ();
  interfere ();
  require (dumped_blocks == blocks, "each block counts once");
  require (dumped_accesses == blocks, "each access counts once");
  require (dumped_contexts == SITES, "each site has one context");
  printf ("%" PRIu64 " blocks\n", blocks);
}
