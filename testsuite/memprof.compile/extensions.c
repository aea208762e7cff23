/* So do nested functions, other address spaces and functions with their own
   options.  A naked function is left alone.  */
/* { dg-options "@dump" } */
#include <stdlib.h>

int segment (int __seg_gs *far) { return *far; }
__attribute__ ((naked)) void naked (void) { asm ("ret"); }
__attribute__ ((optimize ("O3"), target ("avx2"))) void *tuned (int which) { return which ? malloc (1) : malloc (1); }

void *
nested (size_t *size)
{
  __label__ out;
  __attribute__ ((noinline)) void *inner (void) { if (!*size) goto out; return malloc (*size); }
  return inner ();
out:
  return NULL;
}

/* { dg-final { scan-dump memprof-instrument {^0 counters and 0 loops in segment} } } */
/* { dg-final { scan-dump memprof-instrument {loops in naked} 0 } } */
/* { dg-final { scan-dump memprof-instrument {^callsite in tuned} 2 } } */
/* { dg-final { scan-dump memprof-instrument {^callsite in inner} } } */
