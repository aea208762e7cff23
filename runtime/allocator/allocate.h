/* SPDX-License-Identifier: MIT */
/* allocate.h -- serve a request from the heap that its hint names.
 * common/malloc-api.h declares mp_allocate and mp_reallocate.  */
#ifndef MEMPROF_RUNTIME_ALLOCATOR_ALLOCATE_H
#define MEMPROF_RUNTIME_ALLOCATOR_ALLOCATE_H

#include "runtime/common/support/macros.h"
#include <stdbool.h>
#include <stddef.h>

#pragma GCC visibility push(hidden)

/* Where requests go.  init.c fills this in, and it is constant from then
   on.  */
struct mp_dispatch
{
  /* Whether the program's malloc and free are ours.  If not, and until
   * start-up has found out, all hints are ignored.  */
  bool owns_malloc;
  /* Whether start-up is over.  */
  bool initialized;
  /* The fastest way to allocate and to free memory that is not cold.  */
  void *(*malloc) (size_t);
  void (*free) (void *);
};

extern struct mp_dispatch mp_dispatch;

/* The function that serves this thread's unhinted calls of malloc.  It is a
 * slow path until the thread is initialized, and always with stats=1.  */
extern MP_THREAD_LOCAL void *(*mp_thread_malloc) (size_t);

/* Free PTR, which is NULL or not cold, without using jemalloc's free.  */
extern void mp_notcold_release (void *ptr);

#pragma GCC visibility pop

#endif
