/* Chains of tail calls that allocate on their way, and fit the stack only as jumps or
   loops.  The argument says how long they are.  */
#include "check.h"
#include <stdio.h>
#include <stdlib.h>

static void *volatile kept;
#define STEP(n) ((n) % 1000 ? 0 : (kept = malloc (24)))

/* This is built without the plugin.  It allocates once, calls BEFORE, and jumps to NEXT.  */
long trampoline (void (*before) (void), long (*next) (long), long n);

NOINLINE long itself (long n) { STEP (n); return n ? itself (n - 1) : 0; }
NOINLINE long summed (long n) { STEP (n); return n ? 1 + summed (n - 1) : 0; }

struct pair { long n, sum; };
NOINLINE long by_value (struct pair p, long a, long b, long c, long d, long e, long f)
{ STEP (p.n); return p.n ? by_value ((struct pair){ p.n - 1, p.sum + a }, f, a, b, c, d, e) : p.sum; }

NOINLINE long odd (long n);
NOINLINE long even (long n) { STEP (n); return n ? odd (n - 1) : 1; }
NOINLINE long odd (long n) { return n ? even (n - 1) : 0; }

/* These two become one function, and then a loop.  */
static long count_odd (long n);
NOINLINE long count_even (long n) { STEP (n); return n ? 1 + count_odd (n - 1) : 0; }
static long count_odd (long n) { STEP (n + 1); return n ? 1 + count_even (n - 1) : 0; }

static long (*volatile operations[2]) (long);
NOINLINE void *wrapper (size_t size) { return malloc (size); }
NOINLINE long add (long n) { if (n % 1000 == 0) kept = wrapper (32); return n ? operations[n % 2] (n - 1) : 2; }
NOINLINE long skip (long n) { return n ? operations[n / 2 % 2] (n - 1) : 2; }

NOINLINE void *nested (size_t size) { return wrapper (size); }
NOINLINE void other_chain (void) { free (nested (40)); }
NOINLINE long bounce (long n) { return trampoline (other_chain, bounce, n); }

int
main (int argc, char **argv)
{
  long n = argc > 1 ? atol (argv[1]) : 3000;
  operations[0] = add;
  operations[1] = skip;
  printf ("%ld %ld %ld %ld %ld %ld %ld\n", itself (n), summed (n), by_value ((struct pair){ n, 0 }, 1, 2, 3, 4, 5, 6),
          even (n), count_even (n), add (n), bounce (n));
  /* Tail calls have their frames again once a chain is over.  */
  COLD (nested (100), 100);
  BUSY (nested (200), 200);
}
