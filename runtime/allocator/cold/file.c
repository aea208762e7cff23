/* SPDX-License-Identifier: MIT */
/* file.c -- create the unlinked files of cold_dir.

   Another thread may close any descriptor and reuse its number, even just
   after we have opened it.  So a file is opened by a short-lived thread with a
   descriptor table of its own.  The caller waits for it as for vfork.  */
#include "runtime/allocator/cold/file.h"
#include "runtime/common/support/format.h"
#include "runtime/common/support/write.h"
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/close_range.h>
#include <linux/fs.h>
#include <linux/magic.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/vfs.h>
#include <unistd.h>

/* What the thread is to make, and why it failed.  */
struct request
{
  struct mp_cold_file *file;
  size_t size;
  const char *problem;
  int error;
};

static char directory[PATH_MAX];
static const char *_Atomic failure;

void
mp_note_file_failure (const char *problem, int error)
{
  static char buffer[200];
  if (failure)
    return;
  struct mp_text text = { .data = buffer, .size = sizeof buffer };
  mp_append (&text, problem);
  mp_append (&text, error ? ": " : "");
  mp_append (&text, error ? strerrordesc_np (error) : "");
  failure = buffer;
  mp_message ("cold_dir=", directory, ": ", buffer,
              "; new cold data stays in RAM", NULL);
}

const char *
mp_file_failure (void)
{
  return failure;
}

/* The thread runs the functions from here to the next such comment.  It has
   the caller's thread-local data, so it must reach no cancellation point, and
   none of the program's replacements of the C library's functions.  */

/* Record PROBLEM and errno in REQUEST.  */

static void
fail (struct request *request, const char *problem)
{
  request->problem = problem;
  request->error = errno;
}

/* Return a descriptor of a new file that is in no directory, or -1.  */

static long
open_unlinked (void)
{
  long fd = syscall (SYS_openat, AT_FDCWD, directory,
                     O_TMPFILE | O_EXCL | O_RDWR, 0600);
  /* The kernel evicts only for those who may write the file, and the program
     may drop its privileges.  Nobody can open a file that never had a
     name.  */
  if (fd >= 0)
    syscall (SYS_fchmod, fd, 0666);
  if (fd >= 0 || errno != EOPNOTSUPP)
    return fd;

  /* Before Linux 6.10 the overlay file system of containers is such a one.
     NFS and FUSE keep a hidden name for the file, so it stays private.  */
  static char name[PATH_MAX + 64];
  for (int attempt = 0; attempt < 100; attempt++)
    {
      struct mp_text path = { .data = name, .size = sizeof name };
      mp_append (&path, directory);
      mp_append (&path, "/.memprof-cold-");
      mp_append_number (&path, syscall (SYS_gettid) * 100 + attempt);
      fd = syscall (SYS_openat, AT_FDCWD, name, O_CREAT | O_EXCL | O_RDWR,
                    0600);
      if (fd >= 0)
        return syscall (SYS_unlinkat, AT_FDCWD, name, 0) ? -1 : fd;
      if (errno != EEXIST)
        break;
    }
  return -1;
}

/* Return a mapping of SIZE bytes of FD with FLAGS, or NULL.  */

static char *
map (long fd, size_t size, int flags)
{
  long start
      = syscall (SYS_mmap, NULL, size, PROT_READ | PROT_WRITE, flags, fd, 0L);
  if (start == -1)
    return NULL;
  /* Otherwise one touch would read megabytes back.  */
  syscall (SYS_madvise, start, size, MADV_RANDOM);
  return (char *) start;
}

static long
major_faults (void)
{
  struct rusage usage = { 0 };
  syscall (SYS_getrusage, RUSAGE_THREAD, &usage);
  return usage.ru_majflt;
}

/* Prepare SPARE, a private mapping of SIZE bytes of a new file, to be moved
   over the heap.  Return whether the file's pages come from a disk.  */
static bool
prepare_spare (char *spare, size_t size)
{
  /* A core file has a private mapping only if something was once stored in it.
     A page that is in no cache causes a major fault, unless it is tmpfs's.  */
  long faults = major_faults ();
  syscall (SYS_madvise, spare, 1, MADV_POPULATE_WRITE);
  bool from_disk = major_faults () > faults;
  syscall (SYS_madvise, spare, 1, MADV_DONTNEED);
  syscall (SYS_madvise, spare, size, MADV_DONTFORK);
  syscall (SYS_madvise, spare, size, MADV_DONTDUMP);
  return from_disk;
}

/* Serve REQUEST with the empty file FD.  */

static void
prepare_file (struct request *request, long fd)
{
  struct statfs system = { 0 };
  if (!syscall (SYS_fstatfs, fd, &system)
      && (system.f_type == TMPFS_MAGIC || system.f_type == RAMFS_MAGIC))
    {
      request->problem = "the directory is on tmpfs or ramfs, not on a disk";
      return;
    }
  /* A reservation does not cover the copies that Btrfs would write.  */
  if (system.f_type == BTRFS_SUPER_MAGIC)
    syscall (SYS_ioctl, fd, FS_IOC_SETFLAGS, &(int){ FS_NOCOW_FL });

  /* Without this, a full disk would turn a store into SIGBUS.  */
  struct mp_cold_file *file = request->file;
  if (syscall (SYS_fallocate, fd, 0, 0L, request->size))
    fail (request, "cannot reserve disk space");
  else if (!(file->spare
             = map (fd, request->size, MAP_PRIVATE | MAP_NORESERVE)))
    fail (request, "cannot map a file");
  else if (!(file->handle = map (fd, 1, MAP_SHARED)))
    {
      fail (request, "cannot map a file");
      syscall (SYS_munmap, file->spare, request->size);
    }
  /* An overlay does not say what it lies on.  */
  else if (!prepare_spare (file->spare, request->size)
           && system.f_type == OVERLAYFS_SUPER_MAGIC)
    {
      request->problem = "the directory is an overlay on tmpfs, not on a disk";
      syscall (SYS_munmap, file->spare, request->size);
      syscall (SYS_munmap, file->handle, 1);
    }
}

/* Serve the request DATA, and return 0.  */

static int
serve (void *data)
{
  long fd;
  if (syscall (SYS_close_range, 0, UINT_MAX, CLOSE_RANGE_UNSHARE))
    fail (data, "cannot get a descriptor table");
  else if ((fd = open_unlinked ()) < 0)
    fail (data, "cannot create a file");
  else
    {
      prepare_file (data, fd);
      syscall (SYS_close, fd);
    }
  return 0;
}

/* The remaining functions run in the program's threads.  */

/* Serve REQUEST in a new thread, which takes no signal.  */

static void
serve_in_thread (struct request *request)
{
  static _Alignas(16) char stack[16384];
  uint64_t all = UINT64_MAX;
  uint64_t before;
  syscall (SYS_rt_sigprocmask, SIG_SETMASK, &all, &before, sizeof all);
  if (clone (serve, stack + sizeof stack,
             CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND | CLONE_THREAD
                 | CLONE_SYSVSEM | CLONE_VFORK,
             request)
      < 0)
    fail (request, "cannot start a thread");
  syscall (SYS_rt_sigprocmask, SIG_SETMASK, &before, NULL, sizeof before);
}

bool
mp_create_cold_file (struct mp_cold_file *file, size_t size, size_t total)
{
  struct mp_cold_file made;
  struct request request = { .file = &made, .size = size };
  struct rlimit limit;
  if (!getrlimit (RLIMIT_FSIZE, &limit) && total + size > limit.rlim_cur)
    request.problem = "the files would exceed the limit of ulimit -f";
  else
    serve_in_thread (&request);
  if (request.problem)
    mp_note_file_failure (request.problem, request.error);
  else
    *file = made;
  return !request.problem;
}

char *
mp_map_cold_file (const struct mp_cold_file *file, char *start, size_t size)
{
  /* The duplicate would inherit what mlockall has done to the handle.  */
  munlock (file->handle, 1);
  char *mapping = mremap (file->handle, 0, size,
                          MREMAP_MAYMOVE | (start ? MREMAP_FIXED : 0), start);
  if (mapping == MAP_FAILED)
    return NULL;
  /* A child that bypasses the fork handlers must not share it.  */
  madvise (mapping, size, MADV_DONTFORK);
  return mapping;
}

bool
mp_use_cold_dir (const char *name)
{
  /* The program may change its working directory.  */
  struct mp_text path = { .data = directory, .size = sizeof directory };
  if (*name != '/' && getcwd (directory, sizeof directory))
    {
      path.length = strlen (directory);
      mp_append (&path, path.length > 1 ? "/" : "");
    }
  mp_append (&path, name);

  struct mp_cold_file trial;
  size_t page = getpagesize ();
  if (path.overflowed)
    mp_note_file_failure ("cannot create a file", ENAMETOOLONG);
  else if (madvise (NULL, 0, MADV_POPULATE_WRITE))
    mp_note_file_failure ("it needs Linux 5.14", 0);
  else if (mp_create_cold_file (&trial, page, 0))
    {
      munmap (trial.handle, page);
      munmap (trial.spare, page);
    }
  return !failure;
}
