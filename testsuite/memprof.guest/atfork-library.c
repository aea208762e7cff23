/* SPDX-License-Identifier: GPL-3.0-or-later */
/* atfork-library.c -- a library that holds its mutex across fork, and
   allocates under it.  */

#include <pthread.h>
#include <stdlib.h>

void library_work (void);
/* The library is built without the flags, so that it is initialized before the
   allocator.  */
void *memprof_malloc (size_t size, unsigned char hint);

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static void
churn (void)
{
  void *blocks[200];
  for (int i = 0; i < 200; i++)
    blocks[i] = memprof_malloc (i % 10 ? 400 : 100000, 129);
  for (int i = 0; i < 200; i++)
    free (blocks[i]);
}

static void
lock (void)
{
  pthread_mutex_lock (&mutex);
  churn ();
}

static void
unlock (void)
{
  churn ();
  pthread_mutex_unlock (&mutex);
}

void
library_work (void)
{
  lock ();
  unlock ();
}

static __attribute__ ((constructor)) void
start (void)
{
  pthread_atfork (lock, unlock, unlock);
}
