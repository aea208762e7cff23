/* Paths through an alias, constructors and destructors, templates, a lambda and
   a function that GCC splits.  Functions that ICF would fold stay apart.
   (LLVM's memprof-dups and memprof-call-site-at-alloc-site.)  */
/* { dg-variants "-O2 -flto" "-O2 -g" "-Os -flto" "-O2 -fPIC -fno-semantic-interposition" } */
#include "check.h"
#include <map>
#include <memory>
#include <vector>

extern "C" NOINLINE char *real (size_t n) { return new char[n]; }
char *other_name (size_t) __attribute__ ((alias ("real")));

struct Base { NOINLINE Base (size_t n) : block (new char[n]) {} char *block; };
struct Derived : virtual Base { NOINLINE Derived (size_t n) : Base (n) {} };
struct Late { NOINLINE ~Late () { *out = new char[50]; } char **out; };

NOINLINE char *twin_a (size_t n) { return new char[n]; }
NOINLINE char *twin_b (size_t n) { return new char[n]; }

static char *
split (size_t n)
{
  if (__builtin_expect (n == 0, 1))
    return nullptr;
  opaque (1), opaque (2), opaque (3), opaque (4), opaque (5), opaque (6), opaque (7);
  return new char[n];
}

template <class T> NOINLINE T *
in_vector (size_t n)
{
  auto *vector = new std::vector<T>;
  vector->resize (n);
  return vector->data ();
}

int
main ()
{
  COLD (other_name (100), 100);
  BUSY (other_name (100), 100);
  COLD ((new Derived (200))->block, 200);
  BUSY (Derived (200).block, 200);
  COLD (twin_a (300), 300);
  BUSY (twin_b (300), 300);
  COLD (split (opaque (400)), 400);
  BUSY (split (opaque (400)), 400);
  COLD (in_vector<long> (64), 512);
  BUSY (in_vector<long> (64), 512);
  char *block;
  { Late late{ &block }; }
  COLD (block, 50);
  { Late late{ &block }; }
  BUSY (block, 50);
}
