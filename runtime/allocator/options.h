/* SPDX-License-Identifier: MIT */
/* options.h -- MEMPROF_ALLOC_OPTIONS.  */
#ifndef MEMPROF_RUNTIME_ALLOCATOR_OPTIONS_H
#define MEMPROF_RUNTIME_ALLOCATOR_OPTIONS_H

#include "runtime/common/support.h"

enum mp_huge_pages
{
  MP_HUGE_AUTO,
  MP_HUGE_ALWAYS,
  MP_HUGE_NEVER
};
enum mp_advice
{
  MP_ADVISE_NONE,
  MP_ADVISE_COLD,
  MP_ADVISE_PAGEOUT
};

#define MP_ANY_NODE UINT64_MAX
#define MP_MAX_NODES 1024

struct mp_options
{
  uint64_t stats, huge_pages, advice, advice_interval_ms, node;
};

extern __attribute__ ((visibility ("hidden"))) struct mp_options mp_options;

/* Set mp_options from the environment.  */
extern void mp_read_allocator_options (void);

#endif
