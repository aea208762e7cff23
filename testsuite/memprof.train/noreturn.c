/* A call keeps its frame if it never returns, or allocates only on a path that does
   not.  GCC takes such a callee for a const or pure one.  */
/* { dg-use-options "-fopt-info-ipa-missed" } */
/* { dg-final { scan-messages {missed: memprof} 0 } } */
#include "check.h"
#include <setjmp.h>
#include <stdlib.h>

static jmp_buf handler;
static void *volatile block;

NOINLINE void *leaf (size_t n) { return malloc (n); }
static NOINLINE __attribute__ ((noreturn)) void fail (size_t n) { block = leaf (n); longjmp (handler, 1); }
static NOINLINE size_t require (size_t n) { if (n) fail (n); return n; }
static NOINLINE void attempt (size_t n) { if (!setjmp (handler)) fail (n); }
static NOINLINE void validate (size_t n) { if (!setjmp (handler)) opaque (require (n)); }

static NOINLINE void
serve (size_t n, size_t last)
{
  for (;; n++)
    {
      block = leaf (n);
      if (n == last)
        longjmp (handler, 1);
    }
}

int
main (void)
{
  attempt (opaque (100));
  COLD (block, 100);
  attempt (opaque (200));
  BUSY (block, 200);
  validate (opaque (300));
  COLD (block, 300);
  validate (opaque (400));
  BUSY (block, 400);
  if (!setjmp (handler))
    serve (opaque (500), opaque (500));
  COLD (block, 500);
  if (!setjmp (handler))
    serve (opaque (600), opaque (600));
  BUSY (block, 600);
}
