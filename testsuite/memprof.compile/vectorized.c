/* Counting comes after vectorization, and does not prevent it.  */
/* { dg-options "-O3 -fopt-info-vec" } */
void add (int *restrict a, const int *restrict b, int n) { for (int i = 0; i < n; i++) a[i] += b[i]; }

/* { dg-final { scan-messages {loop vectorized} } } */
/* { dg-final { scan-assembler {^\tmemprof_att} } } */
