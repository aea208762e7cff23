/* When a block is used, and how much of it, decides.  With an argument, the
   program frees everything before it ends.  */
#include "serve.h"

enum
{
  SIZE = 1 << 20,
  SPARSE = 32 << 20,
  LOGS = 1000,
  STEPS = 16,
  STEP = 120
};

static NOIPA char *
get (size_t size)
{
  return calloc (size, 1);
}

int
main (int argc, char **argv)
{
  static char *logs[LOGS];
  char *loaded = get (SIZE);
  volatile char *index = get (SIZE);
  volatile char *sparse = get (SPARSE);
  scan (loaded, SIZE);
  for (int i = 0; i < LOGS; i++)
    for (int step = 0; step < STEPS; step++)
      {
        logs[i] = realloc (logs[i], (step + 1) * STEP);
        memset (logs[i] + step * STEP, 1, STEP);
      }
  for (int i = 0; i < REQUESTS; i++)
    {
      (void) index[request () % SIZE];
      (void) sparse[request () % SPARSE];
    }
  SHOW ("loaded", loaded);
  SHOW ("index", index);
  SHOW ("sparse", sparse);
  SHOW ("grown", logs[LOGS - 1]);
  if (argc > 1)
    {
      free ((void *) sparse);
      free ((void *) index);
      for (int i = 0; i < LOGS; i++)
        {
          scan (logs[i], STEPS * STEP);
          free (logs[i]);
        }
      free (loaded);
    }
}
