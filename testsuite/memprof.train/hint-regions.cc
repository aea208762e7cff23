/* What libraries allocate is hinted through a hint region, which ends on return, on an
   exception and on longjmp, and does not reach a callback's own blocks.  */
/* { dg-variants "-O2 -flto -std=c++17" "-O2 -g -std=c++17" "-Os -flto -std=c++11" "-O3 -flto -std=c++20" "-O2 -std=c++17 -D_FORTIFY_SOURCE=2" } */
#include "check.h"
#include <csetjmp>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <search.h>
#include <stdexcept>
#include <string>

static std::string strings[4];
static const char text[] = "longer than any string that fits in the object";
static jmp_buf escape;
static enum { RETURN, THROW, JUMP } leaving;
static void *tree;
static char *(*volatile unprofiled) (const char *) = strdup;

NOINLINE char *copy (const char *source) { return strdup (source); }
NOINLINE void append (std::string &to) { to.append (text); }
NOINLINE std::string duplicate (const std::string &from) { return from; }

static int
compare (const void *a, const void *b)
{
  BUSY (malloc (100), 100);
  BUSY (strdup (text), sizeof text);
  if (leaving == THROW)
    throw 1;
  if (leaving == JUMP)
    longjmp (escape, 1);
  return a < b ? -1 : a > b;
}

/* tsearch allocates a node, and calls back.  */
NOINLINE void *insert (const void *key) { return tsearch (key, &tree, compare); }

/* This allocates deeper in the stack than the hint region was, and says nothing.  */
NOINLINE void
check_scope_is_over ()
{
  volatile char padding[4096];
  padding[0] = 0;
  BUSY (unprofiled (text + padding[0]), sizeof text);
}

int
main ()
{
  COLD (copy (text), sizeof text);
  BUSY (copy (text), sizeof text);
  append (strings[0]);
  append (strings[1]);
  strings[2] = duplicate (strings[1]);
  strings[3] = duplicate (strings[1]);
  COLD (strings[0].data (), sizeof text);
  BUSY (strings[1].data (), sizeof text);
  COLD (strings[2].data (), sizeof text);
  BUSY (strings[3].data (), sizeof text);
  /* Leaked, since the blocks are read at exit.  */
  for (std::string &each : strings)
    new (&each) std::string;

  for (volatile size_t i = 0; i < 4; i = i + 1)
    {
      leaving = i == 2 ? THROW : i == 3 ? JUMP : RETURN;
      try
        {
          if (!setjmp (escape))
            CLONED (insert (text + i), 8);
        }
      catch (int) {}
      check_scope_is_over ();
    }
}
