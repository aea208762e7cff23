/* Kernels for the profiler.  Usage: kernels NAME [SCALE]  */
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <thread>
#include <vector>

static long scale = 1;

/* Replace the entries of a map of strings, DEPTH calls down.  */
__attribute__ ((noinline)) static long
churn (int depth)
{
  if (depth)
    return churn (depth - 1) ^ depth;
  std::map<long, std::string> map;
  for (long i = 0; i < 8000000 * scale; i++)
    {
      map[i * 7919 % 1009] = std::string (20 + i % 64, 'x');
      map.erase ((i + 500) * 7919 % 1009);
    }
  return static_cast<long> (map.size ());
}

/* Nothing but malloc and free, DEPTH calls down.  */
__attribute__ ((noinline)) static long
bare (int depth)
{
  static void *volatile kept;
  if (depth)
    return bare (depth - 1) ^ depth;
  for (long i = 0; i < 30000000 * scale; i++)
    free (kept = malloc (24));
  return 0;
}

/* Sweep arrays that fit the second-level cache.  */
__attribute__ ((noinline)) static long
sweep ()
{
  std::vector<int> a (1 << 14, 1), b (1 << 14, 2);
  for (long round = 0; round < 200000 * scale; round++)
    {
      for (size_t i = 0; i < a.size (); i++)
        a[i] ^= b[i];
      asm volatile("" : : "r"(a.data ()) : "memory");
    }
  return a[0];
}

/* Look up one table from two threads.  */
static long
shared ()
{
  std::vector<unsigned> table (1 << 12, 3);
  long sums[2];
  auto probe = [&] (long *result) {
    unsigned state = 1;
    long sum = 0;
    for (long i = 0; i < 500000000 * scale; i++)
      sum += table[(state = state * 1664525 + 1013904223) >> 20];
    *result = sum;
  };
  std::thread other (probe, &sums[1]);
  probe (&sums[0]);
  other.join ();
  return sums[0] + sums[1];
}

int
main (int argc, char **argv)
{
  const std::string name = argv[1];
  if (argc > 2)
    scale = atol (argv[2]);
  printf ("%ld\n", name == "churn"   ? churn (20)
                   : name == "bare"  ? bare (50)
                   : name == "sweep" ? sweep ()
                                     : shared ());
}
