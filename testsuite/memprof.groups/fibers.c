/* A fiber that yields under a mark keeps it, and lends it to no other.  */
#include "check.h"
#include <stdlib.h>
#include <ucontext.h>

static ucontext_t scheduler, fibers[2];
static char stacks[2][65536];

__attribute__ ((noipa)) void *
get (int fiber)
{
  swapcontext (&fibers[fiber], &scheduler);
  void *block = malloc (1000);
  swapcontext (&fibers[fiber], &scheduler);
  return block;
}

static void archive (void) { COLD (get (0), 1000); }
static void serve (void) { BUSY (get (1), 1000); }

int
main (void)
{
  for (int i = 0; i < 2; i++)
    {
      getcontext (&fibers[i]);
      fibers[i].uc_stack = (stack_t){ .ss_sp = stacks[i], .ss_size = sizeof stacks[i] };
      fibers[i].uc_link = &scheduler;
      makecontext (&fibers[i], i ? serve : archive, 0);
    }
  for (int turn = 0; turn < 6; turn++)
    swapcontext (&scheduler, &fibers[turn % 2]);
}
