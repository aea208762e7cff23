/* Usage: failures WHAT all|first|none
   Allocate, let WHAT happen, and allocate more.  The second argument says which data must
   leave RAM.  A seccomp filter stands in for a disk that
   has no room, and for a file system without O_TMPFILE.  */
#include "cold.h"
#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <malloc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>

/* Make the system call NUMBER fail with ERROR, if the bits MASK of its third argument are VALUE.  */
static void
refuse (int number, unsigned mask, unsigned value, int error)
{
  struct sock_filter code[] = {
    BPF_STMT (BPF_LD | BPF_W | BPF_ABS, offsetof (struct seccomp_data, nr)),
    BPF_JUMP (BPF_JMP | BPF_JEQ, number, 0, 4),
    BPF_STMT (BPF_LD | BPF_W | BPF_ABS, offsetof (struct seccomp_data, args[2])),
    BPF_STMT (BPF_ALU | BPF_AND, mask),
    BPF_JUMP (BPF_JMP | BPF_JEQ, value, 0, 1),
    BPF_STMT (BPF_RET, SECCOMP_RET_ERRNO | error),
    BPF_STMT (BPF_RET, SECCOMP_RET_ALLOW),
  };
  if (prctl (PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
      || prctl (PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){ sizeof code / sizeof *code, code }))
    exit (77);
}

static _Atomic int stop;

/* Keep closing every descriptor and reusing the first.  The allocator must not take that, or touch its file.  */
static void *
reuse_descriptors (void *unused)
{
  struct stat status;
  while (!stop)
    {
      closefrom (3);
      assert (open ("own", O_RDWR | O_CREAT, 0600) == 3 && !fstat (3, &status) && !status.st_size);
    }
  return unused;
}

int
main (int argc, char **argv)
{
  struct data first[] = { fill (4 * MIB, 512, MEMPROF_COLD), fill (4 * MIB, 65536, MEMPROF_COLD) };
  pthread_t thread;
  if (IS ("full") || IS ("quota"))
    refuse (SYS_fallocate, 0, 0, IS ("full") ? ENOSPC : EDQUOT);
  else if (IS ("read-only"))
    refuse (SYS_openat, O_RDWR, O_RDWR, EROFS);
  else if (IS ("no-tmpfile"))
    refuse (SYS_openat, O_TMPFILE, O_TMPFILE, EOPNOTSUPP);
  else if (IS ("full-on-reuse"))
    {
      release (first[0], 2048), release (first[1], 16);
      malloc_trim (0);
      refuse (SYS_madvise, -1, MADV_POPULATE_WRITE, EFAULT);
    }
  else if (IS ("file-size"))
    assert (!setrlimit (RLIMIT_FSIZE, &(struct rlimit){ MIB, MIB }));
  else if (IS ("removed"))
    assert (!rmdir ("cold"));
  else if (IS ("descriptors"))
    pthread_create (&thread, NULL, reuse_descriptors, NULL);
  else if (IS ("chdir"))
    assert (!chdir ("cold"));
  else if ((IS ("chroot") && chroot ("cold")) || (IS ("setuid") && setuid (65534))
           || (IS ("mlockall") && (geteuid () || mlockall (MCL_FUTURE))))
    return 77;

  errno = 0;
  struct data second[] = { fill (8 * MIB, 512, MEMPROF_COLD), fill (8 * MIB, 65536, MEMPROF_COLD) };
  assert (!errno && memprof_is_cold (second[1].blocks[100]));
  stop = 1;
  if (!fork ())
    check (first[0]), check (second[1]), *second[0].blocks[0] = 0, _exit (0);
  reap ();
  for (int i = 0; i < 2; i++)
    {
      if (!strcmp (argv[2], "all"))
        must_leave (second[i]);
      if (strcmp (argv[2], "none"))
        must_leave (first[i]);
    }
  for (int i = 0; i < 2; i++)
    check (first[i]), check (second[i]);
}
