/* Allocations at the end of unusual stacks.  */
#include "check.h"
#include <csetjmp>
#include <cstdlib>
#include <cstring>
#include <pthread.h>
#include <string>
#include <ucontext.h>

#define KEEP(ptr) opaque ((size_t) (ptr))

static jmp_buf escape;
static char text[101];

NOINLINE void by_strdup () { memset (text, 'x', 100); KEEP (strdup (text)); }
NOINLINE void by_string () { std::string s; s.reserve (101); KEEP (s.data ()); }
static int compare (const void *, const void *) { KEEP (malloc (103)); return 0; }
NOINLINE void by_qsort () { qsort (text, opaque (2), 1, compare); }
NOINLINE void leave (bool jump) { if (jump) longjmp (escape, 1); throw 1; }
NOINLINE void after_exception () { try { leave (false); } catch (int) {} KEEP (malloc (104)); }
NOINLINE void after_longjmp () { if (!setjmp (escape)) leave (true); KEEP (malloc (105)); }
static void in_fiber () { KEEP (malloc (106)); }
static void at_thread_exit (void *) { KEEP (malloc (107)); }
static __attribute__ ((constructor)) void before_main () { KEEP (malloc (108)); }
NOINLINE void *deep (size_t depth, size_t size) { return depth ? deep (depth - 1, size) : malloc (size); }

/* Its first allocation is inside pthread_getattr_np.  */
static void *
thread_main (void *)
{
  pthread_attr_t attributes;
  pthread_key_t key;
  pthread_getattr_np (pthread_self (), &attributes);
  pthread_key_create (&key, at_thread_exit);
  pthread_setspecific (key, text);
  return nullptr;
}

int
main ()
{
  static ucontext_t home, fiber;
  static char fiber_stack[1 << 16];
  by_strdup ();
  by_string ();
  by_qsort ();
  after_exception ();
  after_longjmp ();
  getcontext (&fiber);
  fiber.uc_stack = { fiber_stack, 0, sizeof fiber_stack };
  fiber.uc_link = &home;
  makecontext (&fiber, in_fiber, 0);
  swapcontext (&home, &fiber);
  pthread_t thread;
  pthread_create (&thread, nullptr, thread_main, nullptr);
  pthread_join (thread, nullptr);
  COLD (deep (opaque (300), 201), 201);
  MISSED (deep (opaque (5000), 202), 202);
}
