/* Work whose cost while profiling must grow like the plain one.  */
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

static void *volatile kept;
static long count;

static void
grow (void)
{
  char *buffer = NULL;
  for (long size = 64; size <= 64 * count; size += 64)
    (buffer = realloc (buffer, size))[size - 1] = 1;
  for (long size = 64 * count; size > 64 * count / 2; size -= 64)
    buffer = realloc (buffer, size);
  kept = buffer;
}

static __attribute__ ((noipa)) void
descend (int depth)
{
  if (depth)
    descend (depth - 1);
  else
    for (long i = 0; i < count; i++)
      free (kept = malloc (32));
  kept = NULL;
}

static void thread (void) { descend (20); kept = NULL; }

static void
fiber (void)
{
  static char stack[1 << 18];
  ucontext_t home, away;
  getcontext (&away);
  away.uc_stack = (stack_t){ .ss_sp = stack, .ss_size = sizeof stack };
  away.uc_link = &home;
  makecontext (&away, thread, 0);
  swapcontext (&home, &away);
}

static __attribute__ ((noipa)) void
branch (int depth)
{
  if (!depth)
    kept = malloc (32);
  else
    {
      branch (depth - 1);
      branch (depth - 1);
    }
  kept = NULL;
}

static void
child (void)
{
  branch (count);
  if (!fork ())
    _exit (!(kept = malloc (5)));
  wait (NULL);
}

int
main (int argc, char **argv)
{
#define CASE(name) if (!strcmp (argv[1], #name)) name ();
  count = atol (argv[argc - 1]);
  CASE (grow) CASE (thread) CASE (fiber) CASE (child)
}
