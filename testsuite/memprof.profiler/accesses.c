/* Each allocation has its own size, and the program prints how many accesses the
   profile must show for it.  */
#include "check.h"
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static NOINLINE char *
expect (size_t size, size_t accesses)
{
  printf ("%zu %zu\n", size, accesses);
  return calloc (opaque (size), 1);
}

static void
poke (char *ptr, size_t offset, size_t times)
{
  for (size_t i = 0; i < times; i++)
    ((volatile char *) ptr)[offset] = 1;
}

static void *volatile kept;
#define KEEP(value) (kept = (void *) (size_t) (value))

int
main (void)
{
  volatile int *numbers = (int *) expect (40, 20);
  for (int i = 0; i < 10; i++)
    numbers[i] = numbers[i] + 1;

  /* Neighbours, and the next allocation at the same address.  */
  KEEP (expect (17, 0));
  char *busy = expect (18, 2000);
  KEEP (expect (19, 0));
  poke (busy, 0, 1000);
  poke (busy, 17, 1000);
  free (busy);
  KEEP (expect (20, 0));

  /* Two arrays in one loop.  */
  long *sums = (long *) expect (8000, 2000), *terms = (long *) expect (8008, 1000);
  for (size_t i = 0, count = opaque (1000); i < count; i++)
    sums[i] += terms[i];
  KEEP (sums);

  /* More than any narrow counter holds, far into large allocations.  */
  poke (expect (21, 70000), 3, 70000);
  poke (expect (60000, 5), 59999, 5);
  poke (expect (3000000, 7), 2000000, 7);

  char *filled = expect (101, 2);
  KEEP (memset (filled, 1, 10));
  char *source = expect (102, 13 + 1);
  char *target = expect (103, 13 + 1);
  KEEP (memcpy (target, source, opaque (100)));
  KEEP (memcmp (target, source, 5));
  KEEP (memmove (expect (104, 2), "0123456789", opaque (9)));

  char *text = expect (105, 3 + 3 + 3 + 1 + 2);
  static char sixteen[] = "0123456789abcdef";
  KEEP (strcpy (text, (char *) opaque ((size_t) sixteen)));
  text = (char *) opaque ((size_t) text);
  KEEP (strlen (text));
  KEEP (strcmp (text, sixteen));
  KEEP (strncmp (text, "01x", opaque (16)));
  KEEP (strchr (text, '9'));

  int zero = open ("/dev/zero", O_RDWR);
  KEEP (read (zero, expect (106, 13), 100));
  KEEP (write (zero, expect (107, 2), 9));
  KEEP (read (-1, expect (108, 0), 100));
  __atomic_fetch_add ((int *) expect (109, 1), 1, __ATOMIC_SEQ_CST);

  struct words { long word[4]; } *pair = (struct words *) expect (110, 8);
  pair[1] = *(struct words *) opaque ((size_t) pair);
  KEEP (pair);
  for (size_t size = 111; size < 118; size++)
    switch (size)
      {
#define CASE(n) case n: poke (expect (n, n), n - 1, n); break;
        CASE (111) CASE (112) CASE (113) CASE (114) CASE (115) CASE (116) CASE (117)
      }
  return 0;
}
