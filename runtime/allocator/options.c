/* SPDX-License-Identifier: MIT */
/* options.c -- MEMPROF_ALLOC_OPTIONS.  */
#include "runtime/allocator/options.h"

struct mp_settings mp_settings
    = { .advice_interval_ms = 10000, .node = MP_ANY_NODE };

void
mp_read_allocator_settings (void)
{
  const struct mp_setting settings[] = {
    { "stats", &mp_settings.stats, .words = "0|1" },
    { "huge_pages", &mp_settings.huge_pages, .words = "auto|always|never" },
    { "advise", &mp_settings.advice, .words = "none|cold|pageout" },
    { "advise_interval_ms", &mp_settings.advice_interval_ms,
      .maximum = UINT32_MAX },
    { "node", &mp_settings.node, .maximum = MP_MOST_NODES - 1 },
  };
  mp_read_settings ("MEMPROF_ALLOC_OPTIONS", settings, MP_COUNT_OF (settings));
}
