/* Each version of an ifunc or a multiversioned function gets the hints of the one that
   was trained.  */
/* { dg-use-options "-DOTHER_MACHINE" } */
#include "check.h"
#include <cstdlib>

/* Every x86-64 has the second, and hardly any is the first.  */
#ifdef OTHER_MACHINE
#define TARGET "arch=bonnell"
static volatile bool other_machine = true;
#else
#define TARGET "sse2"
static volatile bool other_machine = false;
#endif

static void *volatile idle, *volatile busy;
NOINLINE void *leaf (size_t n) { return malloc (n); }

extern "C"
{
  static void plain (size_t n) { idle = leaf (n); busy = leaf (2 * n); }
  static void
  tuned (size_t n)
  {
    opaque (0);
    idle = leaf (n);
    busy = leaf (2 * n);
  }
  static auto resolve () { return other_machine ? tuned : plain; }
  void chosen (size_t) __attribute__ ((ifunc ("resolve")));
}

#ifdef __x86_64__
__attribute__ ((target_clones (TARGET, "default")))
#endif
void cloned (size_t n) { idle = leaf (n); busy = leaf (2 * n); }

#ifdef __x86_64__
__attribute__ ((target ("sse2"))) void versioned (size_t n) { idle = malloc (n); busy = malloc (2 * n); }
__attribute__ ((target ("default")))
#endif
void versioned (size_t n) { opaque (0); idle = malloc (n); busy = malloc (2 * n); }

#if defined __x86_64__ && defined OTHER_MACHINE
/* The default version, which this machine's resolver would not choose.  */
void fallback (size_t) __asm__ ("_Z9versionedm");
static void (*volatile version) (size_t) = fallback;
#else
static void (*volatile version) (size_t) = versioned;
#endif

int
main ()
{
  chosen (100);
  COLD (idle, 100);
  BUSY (busy, 200);
  cloned (300);
  COLD (idle, 300);
  BUSY (busy, 600);
  version (400);
  COLD (idle, 400);
  BUSY (busy, 800);
}
