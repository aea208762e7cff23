/* SPDX-License-Identifier: GPL-3.0-or-later */
/* all-cold.c -- preloaded before the allocator, this runs each thread in a
   cold hint region.  That puts the whole heap in the files of cold_dir.  */
#include "runtime/memprof.h"
#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>

extern uint64_t __memprof_enter (int hint);
extern void __memprof_leave (uint64_t entered);

typedef int main_function (int, char **, char **);
typedef int start_function (main_function *, int, char **, void *, void *,
                            void *, void *);
extern start_function __libc_start_main;

struct thread
{
  void *(*function) (void *);
  void *argument;
};

static main_function *real_main;

static int
run_main (int count, char **arguments, char **environment)
{
  uint64_t region = __memprof_enter (MEMPROF_COLD);
  int status = real_main (count, arguments, environment);
  __memprof_leave (region);
  return status;
}

int
__libc_start_main (main_function *function, int count, char **arguments,
                   void *init, void *fini, void *loader_fini, void *stack_end)
{
  start_function *next = (start_function *) dlsym (RTLD_NEXT, __func__);
  real_main = function;
  return next (run_main, count, arguments, init, fini, loader_fini, stack_end);
}

static void *
run_thread (void *data)
{
  struct thread thread = *(struct thread *) data;
  free (data);
  uint64_t region = __memprof_enter (MEMPROF_COLD);
  void *result = thread.function (thread.argument);
  __memprof_leave (region);
  return result;
}

int
pthread_create (pthread_t *id, const pthread_attr_t *attributes,
                void *(*function) (void *), void *argument)
{
  __typeof__ (pthread_create) *next
      = (__typeof__ (pthread_create) *) dlsym (RTLD_NEXT, __func__);
  struct thread *thread = malloc (sizeof *thread);
  *thread = (struct thread){ function, argument };
  return next (id, attributes, run_thread, thread);
}
