/* Usage: walks SCALE [threads] Walk a list in the order of its allocation, an
   array of pointers, and a shuffled list.  With a scale of 0 they all fit the
   cache.  This is both C and C++.  */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#ifndef INLINING
#define INLINING __attribute__ ((noinline))
#endif

/* With TIGHT, the loop over the array does next to nothing.  */
#ifdef TIGHT
#define TIGHT_OR(work) 0
#else
#define TIGHT_OR(work) (work)
#endif

struct node
{
  struct node *next;
  long value, rest[6];
};

/* log.c defines this.  */
extern void report_fetched (const char *walk, struct node **nodes,
                            size_t count) __attribute__ ((weak));

static size_t count;
static long passes;

static INLINING long
sum_list (const struct node *node)
{
  long sum = 0;
  for (; node; node = node->next)
    sum += node->value;
  return sum;
}

static INLINING long
sum_array (struct node **nodes, size_t length)
{
  long sum = 0;
  for (size_t i = 0; i < length; i++)
    sum += nodes[i]->value
           + TIGHT_OR (nodes[i]->rest[0] + nodes[i]->rest[2]
                       + nodes[i]->rest[4]);
  return sum;
}

static INLINING long
sum_shuffled (const struct node *node)
{
  long sum = 0;
  for (; node; node = node->next)
    sum ^= node->value;
  return sum;
}

static struct node **
make_nodes (int shuffled)
{
  struct node **nodes = (struct node **) calloc (count + 1, sizeof *nodes);
  unsigned seed = 1;
  for (size_t i = 0; i < count; i++)
    {
      size_t other = shuffled ? rand_r (&seed) % (i + 1) : i;
      nodes[i] = nodes[other];
      nodes[other] = (struct node *) calloc (1, sizeof (struct node));
      nodes[other]->value = i;
    }
  for (size_t i = 0; i < count; i++)
    nodes[i]->next = nodes[i + 1];
  return nodes;
}

static void
report (const char *walk, struct node **nodes)
{
  if (report_fetched)
    report_fetched (walk, nodes, count);
}

static void *
work (void *result)
{
  struct node **ordered = make_nodes (0),
              **pointers = make_nodes (TIGHT_OR (1)),
              **shuffled = make_nodes (1);
  long sum = 0;
  for (long pass = 0; pass < passes; pass++)
    sum += sum_list (ordered[pass]);
  report ("list", ordered);
  for (long pass = 0; pass < passes; pass++)
    sum += sum_array (pointers, count - pass);
  report ("array", pointers);
  for (long pass = 0; pass < passes / 4; pass++)
    sum += sum_shuffled (shuffled[pass]);
  report ("shuffled", shuffled);
  free (ordered);
  free (pointers);
  free (shuffled);
  *(long *) result = sum;
  return NULL;
}

int
main (int argc, char **argv)
{
  count = 200 + 100000 * atoi (argv[1]);
  passes = atoi (argv[1]) ? 40 : 200;
  long sums[3] = { 0 };
  pthread_t threads[3];
  for (int i = 0; i < 3 && argc > 2; i++)
    pthread_create (&threads[i], NULL, work, &sums[i]);
  for (int i = 0; i < 3 && argc > 2; i++)
    pthread_join (threads[i], NULL);
  if (argc == 2)
    work (sums);
  printf ("%ld\n", sums[0] + sums[1] + sums[2]);
}
