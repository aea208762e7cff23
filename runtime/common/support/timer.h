/* SPDX-License-Identifier: MIT */
/* timer.h -- call a function at intervals.  */
#ifndef MEMPROF_RUNTIME_COMMON_SUPPORT_TIMER_H
#define MEMPROF_RUNTIME_COMMON_SUPPORT_TIMER_H

#include <stdbool.h>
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
   is 0.  */
extern void mp_start_timer (struct mp_timer *timer);

/* Start a thread that calls RUN with DATA, and return whether that worked.  It
   takes no signals.  The timer ends the process when only such threads are
   left.  */
extern bool mp_start_own_thread (void *(*run) (void *), void *data);

/* Note that those threads are gone, since this is a forked child.  */
extern void mp_forget_own_threads (void);

#pragma GCC visibility pop

#endif
