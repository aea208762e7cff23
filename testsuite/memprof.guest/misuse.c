/* SPDX-License-Identifier: GPL-3.0-or-later */
/* misuse.c -- do what the first argument says with blocks of the size and the
   hint in the others.  */

#include <assert.h>
#include <malloc.h>
#include <memprof.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

static void
check_calloc (uint8_t hint)
{
  for (size_t size = 1; size < 200000; size += 1 + size / 8)
    for (int round = 0; round < 200; round++)
      {
        char *block = memprof_calloc (1, size, hint);
        size_t usable = malloc_usable_size (block);
        assert (!*block && !memcmp (block, block + 1, usable - 1));
        free (memset (block, 1, usable));
      }
}

int
main (int argc, char **argv)
{
  assert (argc == 4);
  size_t size = strtoul (argv[2], NULL, 10);
  uint8_t hint = strtoul (argv[3], NULL, 10);
  if (!strcmp (argv[1], "calloc"))
    {
      check_calloc (hint);
      return 0;
    }
  setrlimit (RLIMIT_CORE, &(struct rlimit){ 0 });
  char *blocks[100];
  for (int i = 0; i < 100; i++)
    blocks[i] = memprof_malloc (size, hint);
  /* NOLINTBEGIN(clang-analyzer-unix.Malloc) */
  char *volatile victim = blocks[50];
  free (strcmp (argv[1], "inside") ? victim : victim + 16);
  for (int i = 0; !strcmp (argv[1], "later") && i < 40; i++)
    free (blocks[i]);
  if (!strcmp (argv[1], "realloc"))
    return !realloc (victim, 2 * size);
  free (victim);
  /* NOLINTEND(clang-analyzer-unix.Malloc) */
}
