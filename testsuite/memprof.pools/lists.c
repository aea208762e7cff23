/* Interleave the allocations of three lists and of a temporary, all of one size, and say
   how far apart most neighbours in each list are.  All are busy.  */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NOINLINE __attribute__ ((noinline))

struct node { struct node *next; long value, unused; };

static void *other (size_t size) { void *block = malloc (size); __asm__ volatile (""); return block; }
void *(__attribute__ ((alloc_size (1))) *allocate) (size_t) = malloc;

static NOINLINE void *xmalloc (size_t size) { void *block = malloc (size); if (!block) abort (); return block; }

static NOINLINE struct node *
push (struct node *node, struct node *list)
{
  node->next = list;
  node->value = 1;
  return node;
}

static NOINLINE struct node *
typed_node (void)
{
#ifdef __cplusplus
  return new node;
#else
  struct node *node = malloc (sizeof *node);
  node->unused = 0;
  return node;
#endif
}

static NOINLINE struct node *
indirect_node (void)
{
  struct node *node = (struct node *) allocate (sizeof *node);
  node->unused = 0;
  return node;
}

static NOINLINE long
walk (struct node *list)
{
  long sum = 0;
  for (; list; list = list->next)
    sum += ((volatile struct node *) list)->value;
  return sum;
}

static void
report (const char *name, struct node *list, int count)
{
  int distances[65] = { 0 }, usual = 0;
  for (; list->next; list = list->next)
    {
      long distance = labs ((char *) list - (char *) list->next);
      if (distance <= 64 && ++distances[distance] > count * 9 / 10)
        usual = distance;
    }
  printf ("%s %d\n", name, usual);
}

int
main (int argc, char **argv)
{
  int count = atoi (argv[1]);
  struct node *wrapped = 0, *typed = 0, *indirect = 0, *batch[64];
  long sum = 0;
  if (argc > 2)
    allocate = other;
  for (int i = 0; i < count; i++)
    {
      wrapped = push ((struct node *) xmalloc (sizeof (struct node)), wrapped);
      batch[i % 64] = push ((struct node *) xmalloc (sizeof (struct node)), 0);
      if (i % 64 == 63)
        for (int j = 0; j < 64; j++)
          sum += walk (batch[j]) - 1, free (batch[j]);
      typed = push (typed_node (), typed);
      indirect = push (indirect_node (), indirect);
    }
  for (int round = 0; round < 20; round++)
    sum += walk (wrapped) + walk (typed) + walk (indirect);
  report ("wrapped", wrapped, count);
  report ("typed", typed, count);
  report ("indirect", indirect, count);
  printf ("%ld\n", sum / count);
}
