/* SPDX-License-Identifier: GPL-3.0-or-later */
/* phases.c -- programs whose use of the heap changes as they run.  The
   argument names one.  Each prints the blocks that it finds in the cold
   heap.  */

#include <linux/io_uring.h>
#include <memprof.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#define NOIPA __attribute__ ((noipa))
#define SHOW(block) (memprof_is_cold (block) ? printf (#block " ") : 0)

enum
{
  MILLION = 1000000,
  VALUES = 20000,
  STACK_BYTES = 1 << 16
};

char *idle, *first, *second, *scratch, *fiber_stack, *signal_stack, *buffer;
char *values[VALUES];

static NOIPA char *
make (size_t size)
{
  return memset (malloc (size), 1, size);
}

static NOIPA void
use (volatile char *block, size_t size, size_t times)
{
  for (size_t i = 0; i < times; i++)
    block[i * 67 % size]++;
}

static void
serve (size_t times)
{
  use (second = make (40000), 40000, times);
}

/* One table is busy and then idle, and another was only filled.  */

static void
two_phases (void)
{
  idle = make (3000000);
  first = make (2000000);
  use (first, 2000000, 20 * MILLION);
  serve (40 * MILLION);
}

/* A cache, of which USED values are in use.  */

static void
cache (int used)
{
  for (int i = 0; i < VALUES; i++)
    values[i] = make (1000);
  second = make (4000);
  for (int i = 0; i < MILLION; i++)
    {
      use (second, 4000, 8);
      use (values[i % used], 1000, 1);
    }
}

/* A server that frees its scratch data, and then forks a worker or waits.  The
   worker is killed if KILLED.  */

static void
start_up (int forks, int killed)
{
  scratch = make (20 * MILLION);
  idle = make (3000000);
  serve (20 * MILLION);
  free (scratch);
  scratch = NULL;
  if (!forks)
    usleep (1500000);
  else if (!fork ())
    {
      use (second, 40000, 100 * MILLION);
      if (killed)
        raise (SIGKILL);
      exit (0);
    }
  wait (NULL);
}

static ucontext_t fiber, scheduler;

static void
run_fiber (void)
{
  for (;; swapcontext (&fiber, &scheduler))
    use (second, 40000, 10000);
}

/* Blocks whose use no instrumented code shows.  */

static void
unseen (void)
{
  idle = make (3000000);
  signal_stack = malloc (STACK_BYTES);
  sigaltstack (&(stack_t){ .ss_sp = signal_stack, .ss_size = STACK_BYTES },
               NULL);
  struct iovec vector = { buffer = malloc (1 << 20), 1 << 20 };
  /* The call counts even where the kernel refuses it.  */
  syscall (SYS_io_uring_register, -1, IORING_REGISTER_BUFFERS, &vector, 1);
  serve (1);
  getcontext (&fiber);
  fiber.uc_stack = (stack_t){ .ss_sp = fiber_stack = malloc (STACK_BYTES),
                              .ss_size = STACK_BYTES };
  makecontext (&fiber, run_fiber, 0);
  for (int i = 0; i < 2000; i++)
    swapcontext (&scheduler, &fiber);
}

int
main (int argc, char **argv)
{
  const char *name = argc > 1 ? argv[1] : "";
  if (!strcmp (name, "two-phases"))
    two_phases ();
  else if (!strcmp (name, "cache"))
    cache (atoi (argv[2]));
  else if (!strcmp (name, "prefork") || !strcmp (name, "killed"))
    start_up (1, *name == 'k');
  else if (!strcmp (name, "wait"))
    start_up (0, 0);
  else if (!strcmp (name, "unseen"))
    unseen ();
  else
    free (make (10));
  SHOW (idle), SHOW (first), SHOW (second), SHOW (fiber_stack);
  SHOW (signal_stack), SHOW (buffer);
  return 0;
}
