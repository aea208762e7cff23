/* Usage: forks writers | growth | locked | all-locked | handlers | raw  */
#include "cold.h"
#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/syscall.h>

/* A writer counts in a cold block, and then here.  It keeps moving to new blocks.  */
static struct writer
{
  pthread_t thread;
  _Atomic long *_Atomic cold, count;
} writers[2];
static _Atomic int stop;

static void *
write_on (void *data)
{
  struct writer *writer = data;
  for (long count = 1; !stop; count++)
    {
      if (count % 20000 == 0)
        {
          _Atomic long *next = memprof_malloc (count % 40000 ? 512 : 100000, MEMPROF_COLD);
          *next = count - 1;
          writer->cold = next;
        }
      assert (++*writer->cold == count);
      writer->count = count;
    }
  return NULL;
}

static void
fork_beside_writers (void)
{
  for (int i = 0; i < 2; i++)
    {
      writers[i].cold = memprof_calloc (1, sizeof (long), MEMPROF_COLD);
      pthread_create (&writers[i].thread, NULL, write_on, &writers[i]);
    }
  for (int round = 0; round < 100; round++)
    {
      if (!fork ())
        {
          usleep (1000);
          for (int i = 0; i < 2; i++)
            {
              assert (*writers[i].cold - writers[i].count + 0UL <= 1);
              *writers[i].cold = -1;
            }
          check (fill (MIB / 4, 512, MEMPROF_COLD));
          _exit (0);
        }
      reap ();
    }
  stop = 1;
  for (int i = 0; i < 2; i++)
    pthread_join (writers[i].thread, NULL);
}

/* Each generation has its own copy, and what each allocates later can leave RAM.  */
static void
fork_and_grow (int depth)
{
  struct data rounds[12];
  for (int i = 0; i < 12; i++)
    {
      rounds[i] = fill (MIB / 2, i % 2 ? 512 : 65536, MEMPROF_COLD);
      if (!fork ())
        {
          for (int j = 0; j <= i; j++)
            check (rounds[j]), memset (rounds[j].blocks[0], 0, 512), release (rounds[j], 0);
          malloc_trim (0);
          if (depth && i == 11)
            fork_and_grow (depth - 1);
          _exit (0);
        }
      reap ();
    }
  for (int i = 0; i < 12; i++)
    WAIT_UNTIL (percent_in_ram (rounds[i]) < 15);
  for (int i = 0; i < 12; i++)
    check (rounds[i]);
  /* The file still has the old bytes, which calloc must not show.  */
  for (int i = 0; i < 12; i++)
    release (rounds[i], 7);
  malloc_trim (0);
  for (int i = 0; i < 40; i++)
    {
      char *zeros = memprof_calloc (1, 65536, MEMPROF_COLD);
      assert (!*zeros && !memcmp (zeros, zeros + 1, 65535));
    }
}

static int
is_locked (unsigned char *address)
{
  return msync ((void *) ((uintptr_t) address & -getpagesize ()), 1, MS_INVALIDATE) && errno == EBUSY;
}

int
main (int argc, char **argv)
{
  if (IS ("writers"))
    fork_beside_writers ();
  else if (IS ("growth"))
    fork_and_grow (1);
  else if (IS ("locked") || IS ("all-locked"))
    {
      struct data data = fill (MIB, MIB, MEMPROF_COLD);
      unsigned char *block = data.blocks[0];
      *block = 0;
      if (IS ("locked") ? mlock (block + MIB / 3, 1) : mlockall (MCL_CURRENT))
        return 77;
      *block = 1;
      if (!fork ())
        check (data), _exit (0);
      reap ();
      check (data);
      assert (is_locked (block + MIB / 3) && is_locked (block) == IS ("all-locked"));
    }
  else if (IS ("raw"))
    {
      struct data data = fill (MIB, 512, MEMPROF_COLD);
      int status;
      if (!syscall (SYS_clone, SIGCHLD, 0, 0, 0, 0))
        *data.blocks[0] = 0, _exit (0);
      assert (wait (&status) > 0);
      check (data);
    }
  else
    {
      /* See handlers.c.  */
      for (int round = 0; round < 5; round++)
        {
          extern void check_handlers (void);
          fill (MIB / 4, 65536, MEMPROF_COLD);
          pid_t child = fork ();
          if (child)
            reap ();
          check_handlers ();
          if (!child)
            _exit (0);
        }
    }
}
