/* SPDX-License-Identifier: MIT */
/* embedded-math.c -- the three functions of libm that the copy of jemalloc
   calls, to draw and weigh the samples of its profiler.  With these, a program
   needs no other library than libc.  */

#include <math.h>

#pragma GCC visibility push(hidden)
extern double mp_embedded_log (double x);
extern double mp_embedded_exp (double x);
extern double mp_embedded_round (double x);
#pragma GCC visibility pop

enum
{
  TERMS = 24,
  LEAST_EXPONENT = -746
};

double
mp_embedded_log (double x)
{
  if (x <= 0)
    return -HUGE_VAL;
  int exponent = 0;
  double fraction = x < 1.5 && x > 0.75 ? x : frexp (x, &exponent);
  double ratio = (fraction - 1) / (fraction + 1);
  double sum = 0;
  for (int i = TERMS; i >= 0; i--)
    sum = sum * ratio * ratio + 1.0 / (2 * i + 1);
  return 2 * ratio * sum + exponent * M_LN2;
}

double
mp_embedded_exp (double x)
{
  if (x < LEAST_EXPONENT)
    return 0;
  int exponent = (int) (x / M_LN2);
  double sum = 1;
  for (int i = TERMS; i > 0; i--)
    sum = 1 + sum * (x - exponent * M_LN2) / i;
  return ldexp (sum, exponent);
}

double
mp_embedded_round (double x)
{
  return x >= 0 && x < 0x1p52 ? (double) (long) (x + 0.5) : x;
}
