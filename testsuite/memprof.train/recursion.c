/* Direct, mutual and tail recursion, told apart by depth; and a helper that is
   inlined three times into one context.  (LLVM's recursive, fixup,
   funcassigncloningrecursion and memprof_direct_recursion.)  */
#include "check.h"
#include <stdlib.h>

static NOINLINE void *
tail (size_t depth, size_t size)
{
  if (!depth)
    return malloc (size);
  return tail (depth - 1, size);
}

static NOINLINE void *odd (size_t depth);
static NOINLINE void *even (size_t depth) { return depth ? odd (depth - 1) : malloc (64); }
static NOINLINE void *odd (size_t depth) { return depth ? even (depth - 1) : malloc (64); }

static NOINLINE void *any_depth (size_t depth) { return depth ? any_depth (depth - 1) : malloc (32); }

static NOINLINE void *again (size_t depth);
static INLINE void *helper (size_t depth) { return again (depth); }
static NOINLINE void *again (size_t depth) { return depth ? helper (depth - 1) : malloc (16); }

int
main (void)
{
  COLD (tail (opaque (0), 100), 100);
  BUSY (tail (opaque (1), 200), 200);
  COLD (tail (opaque (2), 300), 300);
  BUSY (tail (opaque (2), 400), 400);
  for (size_t depth = 0; depth < 6; depth++)
    expect_block (even (opaque (depth)), 64, depth % 3 ? BUSY_BLOCK : depth ? CLONED_BLOCK : COLD_BLOCK, __LINE__);
  for (size_t depth = 0; depth < 10; depth++)
    {
      COLD (any_depth (opaque (depth)), 32);
      BUSY (any_depth (opaque (depth)), 32);
    }
  COLD (helper (opaque (2)), 16);
  BUSY (helper (opaque (2)), 16);
}
