/* SPDX-License-Identifier: MIT */
/* timer.h -- call a function at intervals.  */
#ifndef MEMPROF_RUNTIME_COMMON_SUPPORT_TIMER_H
#define MEMPROF_RUNTIME_COMMON_SUPPORT_TIMER_H

#include <stdint.h>

#pragma GCC visibility push(hidden)

struct mp_timer
{
  /* The time between calls, or 0 for no calls.  */
  uint64_t interval_ms;
  /* The function to call.  */
  void (*action) (void);
};

/* Start a thread that runs TIMER, which must outlive it, unless the interval
 * is 0.  */
extern void mp_start_timer (struct mp_timer *timer);

#pragma GCC visibility pop

#endif
