/* SPDX-License-Identifier: MIT */
/* options.c -- MEMPROF_ALLOC_OPTIONS.  */
#include "runtime/allocator/options.h"
#include "runtime/common/support/macros.h"
#include "runtime/common/support/options.h"
#include <limits.h>

struct mp_options mp_options = { .hints = 1,
                                 .pools = 1,
                                 .cold_max = UINT64_MAX,
                                 .stats_file = "",
                                 .advice_interval_ms = 10000,
                                 .node = MP_ANY_NODE };

void
mp_read_allocator_options (void)
{
  static char cold_dir[PATH_MAX];
  struct mp_text path = { .data = cold_dir, .size = sizeof cold_dir };
  static char stats_file[PATH_MAX];
  struct mp_text pattern = { .data = stats_file, .size = sizeof stats_file };
  mp_options.cold_dir = cold_dir;
  mp_options.stats_file = stats_file;
  const struct mp_option options[] = {
    { "stats", &mp_options.stats, .choices = "0|1" },
    { "stats_file", .text = &pattern },
    { "hints", &mp_options.hints, .choices = "0|1" },
    { "pools", &mp_options.pools, .choices = "0|1" },
    { "huge_pages", &mp_options.huge_pages, .choices = "auto|always|never" },
    { "advise", &mp_options.advice, .choices = "none|cold|pageout" },
    { "advise_interval_ms", &mp_options.advice_interval_ms,
      .maximum = UINT32_MAX },
    { "node", &mp_options.node, .maximum = MP_MAX_NODES - 1 },
    { "cold_dir", .text = &path },
    { "cold_scope", &mp_options.all_in_files, .choices = "idle|all" },
    { "cold_max", &mp_options.cold_max, .maximum = (uint64_t) 1 << 60,
      .is_size = true },
  };
  mp_parse_options ("MEMPROF_ALLOC_OPTIONS", options, MP_COUNT_OF (options));
}
