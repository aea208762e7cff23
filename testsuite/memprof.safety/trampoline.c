#include <stdlib.h>

void *table;

long
trampoline (void (*before) (void), long (*next) (long), long n)
{
  if (!table)
    table = malloc (50000);
  before ();
  return n ? next (n - 1) : 3;
}
