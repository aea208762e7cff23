/* The cold heap takes the addresses that it uses, and no others.  The argument
   says what to try.  */
#include "memory.h"
#include <memprof.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>
#include <sys/wait.h>
#include <unistd.h>

static char *
cold (size_t size)
{
  char *ptr = memprof_malloc (size, MEMPROF_COLD);
  assert (memprof_is_cold (ptr) && memprof_is_cold (ptr + size - 1));
  return ptr;
}

/* VmSize counts for ulimit -v, mlockall and core files, and VmData for ulimit
   -d.  */
static void
must_have_at_most (long size)
{
  assert (STATUS ("VmSize") <= size && STATUS ("VmData") <= size);
}

static void
growth (void)
{
  long start = STATUS ("VmSize");
  cold (100);
  must_have_at_most (start + 8 * MIB);
  /* Large allocations give their addresses back, also after shrinking.  */
  start = STATUS ("VmSize");
  for (int i = 0; i < 100; i++)
    {
      char *ptr = cold ((100 + i) * MIB);
      free (ptr);
      assert (!memprof_is_cold (ptr));
    }
  must_have_at_most (start + 24 * MIB);
  for (int i = 0; i < 100; i++)
    free (realloc (cold (96 * MIB), 5 * MIB));
  must_have_at_most (start + 24 * MIB);

  for (int i = 0; i < 50000; i++)
    cold (4096);
  must_have_at_most (start + 224 * MIB);
}

/* Under a limit that is set late, either heap can have all that is left.  */
static void
limit (int resource, const char *field)
{
  cold (100);
  rlim_t most = STATUS (field) + 400 * MIB;
  assert (most < 500 * MIB
          && !setrlimit (resource, &(struct rlimit){ most, most }));
  free (cold (320 * MIB));
  assert (!memprof_malloc (448 * MIB, MEMPROF_COLD) && malloc (256 * MIB));
}

/* Together these are more than the machine has, which fork would refuse to
   promise.  */
static void
forking (void)
{
  struct sysinfo system;
  int status;
  sysinfo (&system);
  for (int i = 0; i < 5; i++)
    *cold ((system.totalram + system.totalswap) * system.mem_unit / 4) = 1;
  pid_t child = fork ();
  if (!child)
    _exit (!cold (100));
  assert (child > 0 && wait (&status) == child && !status);
}

static void
locking (void)
{
  if (mlockall (MCL_CURRENT | MCL_FUTURE))
    exit (77);
  long start = RESIDENT ();
  cold (10000);
  assert (start < 32 * MIB && RESIDENT () < start + 16 * MIB);
}

int
main (int argc, char **argv)
{
  if (!strcmp (argv[1], "growth"))
    growth ();
  else if (!strcmp (argv[1], "RLIMIT_AS"))
    limit (RLIMIT_AS, "VmSize");
  else if (!strcmp (argv[1], "RLIMIT_DATA"))
    limit (RLIMIT_DATA, "VmData");
  else if (!strcmp (argv[1], "fork"))
    forking ();
  else
    locking ();
  return 0;
}
