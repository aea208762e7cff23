/* A server with the heap that its argument names:
     archive   values that are never read
     cache     values of which one in 200 is read
     index     values that are all read
     lists     two lists that are walked, and many blocks that die young
     private   the archive, but in memory from mmap  */
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { COUNT = 40000, SIZE = 1024 };

struct node { struct node *next; long value[3]; };

static volatile char *values[COUNT];
static void *volatile kept;

static __attribute__ ((noinline)) long
walk_lists (void)
{
  struct node *list = NULL;
  long sum = 0;
  for (int i = 0; i < COUNT; i++)
    {
      struct node *node = calloc (1, sizeof *node);
      node->next = list;
      kept = list = node;
    }
  for (int pass = 0; pass < 200; pass++)
    for (volatile struct node *node = list; node; node = node->next)
      if (!(sum += node->value[0] + 1, sum % 64))
        free (kept = malloc (24));
  return sum;
}

int
main (int argc, char **argv)
{
  if (!strcmp (argv[1], "lists"))
    return !walk_lists ();
  char *private = strcmp (argv[1], "private") ? NULL
    : mmap (NULL, COUNT * SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  for (int i = 0; i < COUNT; i++)
    values[i] = memset (private ? private + i * SIZE : malloc (SIZE), 1, SIZE);
  volatile char *config = kept = calloc (1, 200000);
  volatile char *request = malloc (256);
  int step = !strcmp (argv[1], "index") ? 1 : !strcmp (argv[1], "cache") ? 200 : 0;
  for (long i = 0; i < 30000000; i++)
    request[i % 256] = step ? values[i * step % COUNT][0] : 0;
  return config[0];
}
