/* These recursions fit the stack only as jumps.  */
#include <stdio.h>
#include <stdlib.h>

__attribute__ ((noinline)) int odd (const long *limit, long n);
__attribute__ ((noinline)) int even (const long *limit, long n) { return n == *limit ? 1 : odd (limit, n + 1); }
__attribute__ ((noinline)) int odd (const long *limit, long n) { return n == *limit ? 0 : even (limit, n + 1); }
__attribute__ ((noinline)) long count (const volatile long *limit, long n) { return n == *limit ? n : count (limit, n + 1); }

int
main (void)
{
  long *limit = malloc (sizeof *limit);
  *limit = 100000000;
  printf ("even %d\n", even (limit, 0) && count (limit, 0) == *limit);
  return 0;
}
