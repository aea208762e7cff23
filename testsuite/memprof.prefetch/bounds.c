/* Usage: bounds guarded|heap Walk arrays of every short length in many ways.
   A guarded array has an inaccessible page right after it or right before it.
   One on the heap has just its size.  */
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define WALK(name)                                                            \
  static __attribute__ ((noipa)) long name (long **array, long length)

struct pair
{
  long key, *value;
};
struct vector
{
  long length, **items;
};

WALK (by_index)
{
  long sum = 0;
  for (long i = 0; i < length; i++)
    sum += *array[i];
  return sum;
}
WALK (by_int)
{
  long sum = 0;
  for (int i = 0; i <= (int) length - 1; i++)
    sum += *array[i];
  return sum;
}
WALK (by_pointer)
{
  long sum = 0;
  for (long **at = array; at != array + length; at++)
    sum += **at;
  return sum;
}
WALK (backwards)
{
  long sum = 0;
  for (long i = length - 1; i >= 0; i--)
    sum += *array[i];
  return sum;
}
WALK (counting_down)
{
  long sum = 0;
  for (size_t left = length; left; left--)
    sum += **array++;
  return sum;
}
WALK (from_the_end)
{
  long sum = 0;
  for (size_t i = length; i--;)
    sum += *array[i];
  return sum;
}
WALK (every_third)
{
  long sum = 0;
  for (long i = 0; i < length; i += 3)
    sum += *array[i];
  return sum;
}
WALK (with_neighbour)
{
  long sum = 0;
  for (long i = 0; i + 1 < length; i++)
    sum += *array[i] - *array[i + 1];
  return sum;
}
WALK (from_both_ends)
{
  long sum = 0;
  for (long i = 0, j = length - 1; i < j; i++, j--)
    sum += *array[i] * *array[j];
  return sum;
}

WALK (in_pairs)
{
  long sum = 0;
  for (const struct pair *pair = (void *) array, *end = pair + length / 2;
       pair < end; pair++)
    sum += *pair->value;
  return sum;
}

static __attribute__ ((noipa)) long *
get (const struct vector *vector, long index)
{
  return index >= 0 && index < vector->length ? vector->items[index] : NULL;
}

WALK (by_accessor)
{
  long sum = 0;
  for (long i = 0, *item; (item = get (&(struct vector){ length, array }, i));
       i++)
    sum += *item;
  return sum;
}

/* The last element points to -1.  These have a limit that says nothing of the
   array.  */
WALK (until_flag)
{
  long i = 0;
  /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference) */
  for (; length && *array[i] >= 0; i++)
    continue;
  return i;
}

WALK (until_null)
{
  long sum = 0, *last = length ? array[length - 1] : NULL;
  if (!length)
    return 0;
  array[length - 1] = NULL;
  for (long i = 0; i < 1000000 && array[i]; i++)
    sum += *array[i];
  array[length - 1] = last;
  return sum;
}

WALK (in_volatile)
{
  long sum = 0;
  for (long i = 0; i < length; i++)
    sum += *((long *volatile *) array)[i];
  return sum;
}
WALK (in_atomic)
{
  long sum = 0;
  for (long i = 0; i < length; i++)
    sum += *atomic_load ((long *_Atomic *) array + i);
  return sum;
}

static long
walk (long **array, long length)
{
  static long values[2000], flag = -1;
  for (long i = 0; i < length; i++)
    array[i] = i == length - 1 ? &flag : &values[i], values[i] = i;
  return by_index (array, length) + by_int (array, length)
         + by_pointer (array, length) + backwards (array, length)
         + counting_down (array, length) + from_the_end (array, length)
         + every_third (array, length) + with_neighbour (array, length)
         + from_both_ends (array, length) + in_pairs (array, length)
         + by_accessor (array, length) + until_flag (array, length)
         + until_null (array, length) + in_volatile (array, length)
         + in_atomic (array, length);
}

int
main (int argc, char **argv)
{
  long page = getpagesize (), room = 4 * page, sum = 0;
  char *start = (char *) mmap (NULL, room + 2 * page, PROT_NONE,
                               MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
                + page;
  mprotect (start, room, PROT_READ | PROT_WRITE);
  for (long length = 0; length < 2000; length += length < 70 ? 1 : 147)
    if (!strcmp (argv[argc - 1], "guarded"))
      sum += walk ((long **) start, length)
             + walk ((long **) (start + room) - length, length);
    else
      {
        /* NOLINTNEXTLINE(clang-analyzer-optin.portability.UnixAPI) */
        long **array = malloc (length * sizeof *array);
        sum += walk (array, length);
        free (array);
      }
  printf ("%ld\n", sum);
}
