/* SPDX-License-Identifier: GPL-3.0-or-later */
/* entropy.h -- the measure by which decision trees are split.  */
#ifndef MEMPROF_PROFILE_CLASSIFY_LEARNING_ENTROPY_H
#define MEMPROF_PROFILE_CLASSIFY_LEARNING_ENTROPY_H

#include <stddef.h>

/* Return the natural logarithm of X, which is at least 1.  The C library's
   result may depend on the processor, and a profile must not.  */
extern double mp_logarithm (double x);

/* Return the entropy of a set whose COUNT classes have WEIGHTS, times its
   weight.  A weight under one half is taken as an error of rounding.  */
extern double mp_entropy (const double *weights, size_t count);

#endif
