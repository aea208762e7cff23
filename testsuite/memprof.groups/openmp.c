/* The threads of an OpenMP region inherit the marks of the thread that starts
   it, and lose them at its end.  */
/* { dg-options "-fopenmp" } */
#include "check.h"
#include <stdlib.h>

enum
{
  COUNT = 64
};

static NOINLINE void
load (void **blocks, size_t size)
{
#pragma omp parallel for num_threads(4)
  for (int i = 0; i < COUNT / 2; i++)
    blocks[i] = malloc (size);
#pragma omp parallel for num_threads(4) schedule(dynamic)
  for (int i = COUNT / 2; i < COUNT; i++)
    blocks[i] = malloc (size);
}

int
main (void)
{
  void *idle[COUNT], *busy[COUNT];
  load (idle, opaque (1000));
  load (busy, opaque (100));
  for (int i = 0; i < COUNT; i++)
    {
      COLD (idle[i], 1000);
      BUSY (busy[i], 100);
    }
}
