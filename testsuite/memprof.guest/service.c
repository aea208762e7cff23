/* SPDX-License-Identifier: GPL-3.0-or-later */
/* service.c -- use each heap as a service would, with threads, a fork and idle
   time.  An argument makes O_TMPFILE fail as it does on FUSE, or asks for a
   core file.  */

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <malloc.h>
#include <memprof.h>
#include <pthread.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum
{
  COUNT = 3000
};

/* Have the system call NUMBER return ERROR, if its third argument has all of
   FLAGS.  */

static void
refuse (unsigned number, unsigned flags, unsigned error)
{
  struct sock_filter code[]
      = { BPF_STMT (BPF_LD | BPF_W | BPF_ABS,
                    offsetof (struct seccomp_data, nr)),
          BPF_JUMP (BPF_JMP | BPF_JEQ | BPF_K, number, 0, 4),
          BPF_STMT (BPF_LD | BPF_W | BPF_ABS,
                    offsetof (struct seccomp_data, args[2])),
          BPF_STMT (BPF_ALU | BPF_AND | BPF_K, flags),
          BPF_JUMP (BPF_JMP | BPF_JEQ | BPF_K, flags, 0, 1),
          BPF_STMT (BPF_RET | BPF_K, SECCOMP_RET_ERRNO | error),
          BPF_STMT (BPF_RET | BPF_K, SECCOMP_RET_ALLOW) };
  struct sock_fprog program = { sizeof code / sizeof *code, code };
  assert (!prctl (PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
          && !prctl (PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program));
}

static void *
serve (void *unused)
{
  static const uint8_t hints[]
      = { MEMPROF_COLD, MEMPROF_NOTCOLD, 129, 156, MEMPROF_HOT };
  char *blocks[COUNT];
  for (int i = 0; i < COUNT; i++)
    {
      size_t size = i % 101 ? 16 + i % 500 : 700000;
      blocks[i]
          = memset (memprof_malloc (size, hints[i % sizeof hints]), 1, size);
    }
  usleep (100000);
  malloc_trim (0);
  for (int i = 0; i < COUNT; i++)
    free (realloc (blocks[i], i % 101 ? 600 : 3000000));
  return unused;
}

int
main (int argc, char **argv)
{
  const char *scenario = argc > 1 ? argv[1] : "";
  if (!strcmp (scenario, "no-tmpfile"))
    {
      refuse (SYS_openat, O_TMPFILE, EOPNOTSUPP);
      return execl (argv[0], argv[0], NULL);
    }
  volatile char *kept = memprof_malloc (100000, MEMPROF_COLD);
  for (int i = 0; i < 100; i++)
    kept[50000 + i] = 'K';
  pthread_t threads[2];
  for (int i = 0; i < 2; i++)
    pthread_create (&threads[i], NULL, serve, NULL);
  for (int i = 0; i < 2; i++)
    pthread_join (threads[i], NULL);
  int status;
  if (!fork ())
    _exit (serve (NULL) != NULL);
  assert (wait (&status) > 0 && !status);
  if (!strcmp (scenario, "abort"))
    abort ();
}
