/* A call is tracked if it may reach an allocation.  */
/* { dg-options "@dump" } */
#include <stdlib.h>
#include <string.h>

static int counter;
__attribute__ ((noinline)) static void count (void) { counter++; }
void *allocating (size_t n) { return malloc (n); }
void unknown (void (*function) (void)) { function (); }
size_t harmless (char *text) { count (); memset (text, 1, counter); free (text + 1); return strlen (text) + counter; }

/* { dg-final { scan-dump memprof-instrument {^callsite in allocating: 1 frames} 1 } } */
/* { dg-final { scan-dump memprof-instrument {^callsite in unknown} 1 } } */
/* { dg-final { scan-dump memprof-instrument {^callsite in harmless} 0 } } */
