/* Two tables are loaded.  The argument says which of them the run then uses, and with
   a second argument there is a third table.  */
#include <stdlib.h>
#include <string.h>

static char *volatile kept;

static __attribute__ ((noinline)) char *
load (size_t size)
{
  return kept = malloc (size);
}

int
main (int argc, char **argv)
{
  char *prices = load (4000);
  char *archive = load (90000);
  char *notes = load (10000);
  if (argc > 2)
    load (700);
  volatile char *busy = strcmp (argv[1], "archive") ? prices : archive;
  for (int i = 0; i < 400000; i++)
    busy[i % 4000] = 1;
  return !notes;
}
