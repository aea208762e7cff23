/* SPDX-License-Identifier: GPL-3.0-or-later */
/* entropy.c -- the measure by which decision trees are split.  */
#include "profile/classify/learning/entropy.h"

double
mp_logarithm (double x)
{
  static const double ln_2 = 0.6931471805599453;
  int exponent = 0;
  for (; x >= 256; exponent += 8)
    x /= 256;
  for (; x >= 1.5; exponent++)
    x /= 2;
  /* This is the series of 2 artanh (Y).  */
  double y = (x - 1) / (x + 1);
  double sum = 0;
  for (int i = 13; i > 0; i -= 2)
    sum = sum * y * y + 1.0 / i;
  return exponent * ln_2 + 2 * y * sum;
}

double
mp_entropy (const double *weights, size_t count)
{
  double sum = 0;
  for (size_t i = 0; i < count; i++)
    if (weights[i] >= 0.5)
      sum += weights[i];
  double entropy = 0;
  for (size_t i = 0; i < count; i++)
    if (weights[i] >= 0.5)
      entropy += weights[i] * mp_logarithm (sum / weights[i]);
  return entropy;
}
