/* Contexts that differ only above uninstrumented code need marks, and the exact planner
   reports them.  Those that differ below it can, in a thread and in OpenMP too.  */
/* { dg-options "-pthread -fopenmp" } */
/* { dg-use-options "-fopt-info-ipa-missed @report-hinted-sizes" } */
/* { dg-exact { scan-messages {missed: memprof} 1 } } */
/* { dg-exact { scan-messages {of 111 bytes .* indistinguishable .* uninstrumented code that calls compare} } } */
/* { dg-exact { scan-messages {and indistinguishable alloc type notcold: 111$} 1 } } */
#include "check.h"
#include <cstdlib>
#include <thread>

static char *block;
NOINLINE char *leaf (size_t n) { return new char[n]; }
static int compare (const void *a, const void *) { block = new char[*(const int *) a]; return 0; }

int
main ()
{
  int idle[] = { 111, 111 }, busy[] = { 222, 222 };
  qsort (idle, opaque (2), sizeof (int), compare);
  MARKED (block, 111);
  qsort (busy, opaque (2), sizeof (int), compare);
  BUSY (block, 222);

  std::thread ([] { COLD (leaf (300), 300); BUSY (leaf (400), 400); }).join ();
#pragma omp parallel num_threads (1)
  {
    COLD (leaf (500), 500);
    BUSY (leaf (600), 600);
  }
}
