/* SPDX-License-Identifier: GPL-3.0-or-later */
/* libfuzzer.c -- libFuzzer's way into the readers.  */
#include "testsuite/fuzz/targets.h"

extern int LLVMFuzzerTestOneInput (const unsigned char *data, size_t size);

/* Try the SIZE bytes at DATA.  A summary has no magic number, so both readers
   get them.  */

int
LLVMFuzzerTestOneInput (const unsigned char *data, size_t size)
{
  fuzz_profile (data, size);
  fuzz_summary (data, size);
  return 0;
}
