/* SPDX-License-Identifier: GPL-3.0-or-later */
/* service.c -- what a service does with data in cold_dir.  The argument names
   a scenario, which asserts what must come of it.  */

#include "../memprof.cold/cold.h"

#include <errno.h>
#include <linux/io_uring.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/uio.h>

enum
{
  NOT_PERMITTED = 77,
  BUSY_POOL = 129
};

/* The data of the scenario.  */
struct data loads[2];

/* Return the number after NAME in the file at PATH, or -1.  */

static long
find_number (const char *path, const char *name)
{
  char line[256];
  long number = -1;
  FILE *file = fopen (path, "re");
  while (file && fgets (line, sizeof line, file))
    if (!strncmp (line, name, strlen (name)))
      number = atol (line + strlen (name));
  if (file)
    fclose (file);
  return number;
}

static long
metric (const char *name)
{
  char path[64];
  snprintf (path, sizeof path, "%d.prom", getpid ());
  return find_number (path, name);
}

/* Load anew, free most of the old load and fork, as a prefork master does.  */

static void
reload (void)
{
  for (int round = 0; round < 5; round++)
    {
      loads[round % 2] = fill (24 * MIB, 16384, MEMPROF_COLD);
      release (loads[1 - round % 2], 64);
      if (!fork ())
        _exit (0);
      reap ();
    }
  WAIT_UNTIL (find_number ("/proc/self/status", "RssAnon:") < 8 * 1024);
  check (loads[0]);
}

/* Print the major faults of a slow pass over evicted data.  */

static void
pass (void)
{
  struct rusage start;
  struct rusage end;
  loads[0] = fill (32 * MIB, 4096, MOSTLY_IDLE);
  must_leave (loads[0]);
  getrusage (RUSAGE_THREAD, &start);
  for (size_t i = 0; i < loads[0].count; i++)
    {
      assert (*loads[0].blocks[i] == 1 + i % 251);
      usleep (i % 16 ? 0 : 1000);
    }
  getrusage (RUSAGE_THREAD, &end);
  assert (loads[0].count);
  printf ("%ld\n",
          (end.ru_majflt - start.ru_majflt) * 100 / (long) loads[0].count);
}

/* Wait for the statistics to show data that left RAM, and came back.  */

static void
watch (void)
{
  loads[0] = fill (8 * MIB, 256, MEMPROF_COLD);
  loads[1] = fill (2 * MIB, 256, BUSY_POOL);
  long pages = 7 * MIB / getpagesize ();
  char evicted[64];
  char read_back[64];
  snprintf (evicted, sizeof evicted, "memprof_evicted_pages_total{pid=\"%d\"}",
            getpid ());
  snprintf (read_back, sizeof read_back,
            "memprof_read_back_pages_total{pid=\"%d\"}", getpid ());
  WAIT_UNTIL (metric (evicted) > pages);
  WAIT_UNTIL ((check (loads[0]), metric (read_back) > pages));
}

/* Print how much of each heap stays in RAM, once that of HINT has left.  */

static void
scope (int hint)
{
  struct data busy = fill (4 * MIB, 256, BUSY_POOL);
  loads[0] = fill (8 * MIB, 256, 128);
  loads[1] = fill (8 * MIB, 256, MEMPROF_COLD);
  must_leave (loads[hint == MEMPROF_COLD]);
  printf ("%zu %zu\n", percent_in_ram (busy), percent_in_ram (loads[0]));
  check (busy), check (loads[0]);
}

/* Allocate more than cold_max.  */

static void
overflow (void)
{
  loads[0] = fill (MIB, 256, MEMPROF_COLD);
  loads[1] = fill (64 * MIB, 256, MEMPROF_COLD);
  must_leave (loads[0]);
  printf ("%zu\n", percent_in_ram (loads[1]));
  check (loads[1]);
}

static void
fork_without_handlers (void)
{
  loads[0] = fill (MIB, 512, MEMPROF_COLD);
  must_leave (loads[0]);
  if (!_Fork ())
    {
      check (loads[0]);
      *loads[0].blocks[0] = 0;
      _exit (0);
    }
  reap ();
  check (loads[0]);
}

/* Register a block that cold_dir has with io_uring.  */

static int
register_buffer (void)
{
  struct io_uring_params parameters = { 0 };
  static char ordinary[4096];
  int ring = (int) syscall (SYS_io_uring_setup, 4, &parameters);
  struct iovec vector = { ordinary, sizeof ordinary };
  if (ring < 0
      || syscall (SYS_io_uring_register, ring, IORING_REGISTER_BUFFERS,
                  &vector, 1))
    return NOT_PERMITTED;
  syscall (SYS_io_uring_register, ring, IORING_UNREGISTER_BUFFERS, NULL, 0);
  loads[0] = fill (MIB, 16000, MEMPROF_COLD);
  must_leave (loads[0]);
  vector = (struct iovec){ loads[0].blocks[3], 16000 };
  if (syscall (SYS_io_uring_register, ring, IORING_REGISTER_BUFFERS, &vector,
               1))
    return errno == EOPNOTSUPP ? NOT_PERMITTED : EXIT_FAILURE;
  check (loads[0]);
  return EXIT_SUCCESS;
}

int
main (int argc, char **argv)
{
  assert (argc > 1);
  if (IS ("reload"))
    reload ();
  else if (IS ("pass"))
    pass ();
  else if (IS ("watch"))
    watch ();
  else if (IS ("scope"))
    scope (atoi (argv[2]));
  else if (IS ("overflow"))
    overflow ();
  else if (IS ("_Fork"))
    fork_without_handlers ();
  else if (IS ("io_uring"))
    return register_buffer ();
  return 0;
}
