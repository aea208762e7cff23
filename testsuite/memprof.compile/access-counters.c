/* Accesses through one pointer share a counter, and variables have none.  */
/* { dg-options "@dump" } */
struct node { long a; int b; short c; };
long table[100];

long fields (struct node *node) { return node->a + node->b + node->c; }
long pair (long *a, int *b) { return *a + *b; }
long variable (int i) { return table[i]; }

/* { dg-final { scan-dump memprof-instrument {^1 counters and 0 loops in fields} } } */
/* { dg-final { scan-dump memprof-instrument {^2 counters and 0 loops in pair} } } */
/* { dg-final { scan-dump memprof-instrument {^0 counters and 0 loops in variable} } } */
