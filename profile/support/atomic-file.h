/* output.h -- replace a file whole or not at all.  */
#ifndef MEMPROF_OUTPUT_H
#define MEMPROF_OUTPUT_H

#include <stdbool.h>
#include <stdio.h>

struct mp_output
{
  FILE *stream;
  /* TEMPORARY is NULL for a device or a pipe, which is written in place.  */
  char *path, *temporary;
};

/* Open OUTPUT for the new contents of PATH.  On failure set errno and return
   false.  */
extern bool mp_output_open (struct mp_output *output, const char *path);

/* Close OUTPUT and put it in place.  On failure leave the old file, set errno
   and return false.  */
extern bool mp_output_commit (struct mp_output *output);

#endif
