/* Print what the run-time libraries could disturb, in the way that the argument
   names.  Every build must print the same.  */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <unistd.h>

extern int memprof_dump (void) __attribute__ ((weak));

static void *volatile kept;
static atomic_int go;

/* Allocate from a new context for each DEPTH, on stack pages of its own.  */
static __attribute__ ((noipa)) void
allocate (int depth)
{
  volatile char padding[5000];
  padding[0] = 0;
  if (depth)
    allocate (depth - 1);
  else
    kept = malloc (10);
  padding[1] = padding[0];
}

static void
descriptors (void)
{
  char text[100];
  allocate (0);
  for (int fd = 3; fd < 256; fd++)
    close (fd);
  int in = open ("input", O_RDONLY), out = open ("output", O_WRONLY | O_CREAT | O_TRUNC, 0644);
  allocate (10);
  printf ("%d %d: read %zd, wrote %ld\n", in, out, read (in, text, sizeof text), (long) lseek (out, 0, SEEK_END));
}

/* The libraries' timers dump and advise meanwhile.  */
static void
lowest_descriptor (void)
{
  int first = open ("input", O_RDONLY), others = 0;
  for (int i = 0; i < 200000; i++)
    {
      close (first);
      int fd = open ("input", O_RDONLY);
      if (fd != first && ++others)
        close (fd);
    }
  printf ("%d times another number\n", others);
}

/* The profile cannot be written, and the allocator has statistics to print.  */
static void
reused_stderr (void)
{
  close (STDERR_FILENO);
  printf ("data is in %d\n", open ("output", O_WRONLY | O_CREAT | O_TRUNC, 0644));
}

static void
broken_stderr (void)
{
  int ends[2];
  if (pipe (ends) || dup2 (ends[1], STDERR_FILENO) < 0 || fcntl (STDERR_FILENO, F_SETFL, O_APPEND))
    abort ();
  close (ends[0]);
  if (memprof_dump)
    memprof_dump ();
  puts ("alive");
}

static void *
allocate_while_cancelled (void *progress)
{
  while (!go)
    ;
  allocate (3);
  free (realloc (kept, 1 << 20));
  if (memprof_dump)
    memprof_dump ();
  *(int *) progress = 1;
  pthread_testcancel ();
  return NULL;
}

static void
cancellation (void)
{
  pthread_t thread;
  int progress = 0;
  void *result;
  pthread_create (&thread, NULL, allocate_while_cancelled, &progress);
  pthread_cancel (thread);
  go = 1;
  pthread_join (thread, &result);
  printf ("progress %d, cancelled %d\n", progress, result == PTHREAD_CANCELED);
}

static void
errors (void)
{
  void (*volatile release) (void *) = free;
  printf ("errno %d, dlerror %s, locale %s\n", errno, dlerror () ? "set" : "clear", setlocale (LC_ALL, NULL));
  char *locked = malloc (16 << 20);
  /* Pages that are locked cannot be given back.  */
  mlock (locked + 8192, 4096);
  errno = EDOM;
  allocate (5);
  release (locked);
  printf ("errno %d\n", errno);
}

static void nothing (int number) { (void) number; }

static void
print_action (int number)
{
  struct sigaction action;
  sigaction (number, NULL, &action);
  printf ("%s %x %d\n", action.sa_handler == SIG_DFL ? "default" : action.sa_handler == nothing ? "ours" : "another",
          action.sa_flags & (SA_RESTART | SA_RESETHAND | SA_NODEFER | SA_SIGINFO), sigismember (&action.sa_mask, number));
}

static void
actions (void)
{
  sighandler_t (*const installers[]) (int, sighandler_t) = { signal, sysv_signal, ssignal, sigset };
  for (int interrupt = 0; interrupt < 2; interrupt++)
    for (size_t i = 0; i < sizeof installers / sizeof *installers; i++)
      {
        siginterrupt (SIGTERM, interrupt);
        printf ("was default: %d\n", installers[i] (SIGTERM, nothing) == SIG_DFL);
        print_action (SIGTERM);
        raise (SIGTERM);
        print_action (SIGTERM);
        printf ("was ours: %d\n", installers[i] (SIGTERM, SIG_DFL) == nothing);
        print_action (SIGTERM);
      }
}

/* The signal is blocked again as soon as a handler returns.  */
static void
suspended (void)
{
  sigset_t set;
  sigemptyset (&set);
  sigaddset (&set, SIGTERM);
  sigprocmask (SIG_BLOCK, &set, NULL);
  raise (SIGTERM);
  sigemptyset (&set);
  sigsuspend (&set);
  puts ("survived");
}

int
main (int argc, char **argv)
{
#define CASE(name) if (!strcmp (argv[argc - 1], #name)) return name (), 0;
  CASE (descriptors) CASE (lowest_descriptor) CASE (reused_stderr) CASE (broken_stderr)
  CASE (cancellation) CASE (errors) CASE (actions) CASE (suspended)
  allocate (1);
}
