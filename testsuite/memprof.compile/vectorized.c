/* Counting comes after vectorization, and does not prevent it.  A sweep is counted
   before its loop, and a chase of pointers inside.  */
/* { dg-options "-O3 -fopt-info-vec @dump" } */
struct node { struct node *next; };

void add (int *restrict a, const int *restrict b) { for (int i = 0; i < 4000; i++) a[i] += b[i]; }
struct node *chase (struct node *node) { for (int i = 0; i < 4000; i++) node = node->next; return node; }

/* { dg-final { scan-messages {loop vectorized} } } */
/* { dg-final { scan-dump memprof-instrument {^0 counters and 1 loops in add} } } */
/* { dg-final { scan-dump memprof-instrument {^1 counters and . loops in chase} } } */
