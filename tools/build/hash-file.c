/* SPDX-License-Identifier: GPL-3.0-or-later */
/* hash-file.c -- hash the contents of a file.  */

#include "tools/build/hash-file.h"

#include "profile/support/hash.h"
#include "profile/support/map.h"

#include <stdio.h>

uint64_t
hash_file (const char *path)
{
  FILE *stream = fopen (path, "re");
  uint64_t hash = 0;
  char chunk[BUFSIZ];
  for (size_t size; stream && (size = fread (chunk, 1, sizeof chunk, stream));)
    hash = mp_mix (hash, mp_hash_bytes (chunk, size));
  if (stream)
    fclose (stream);
  return hash;
}
