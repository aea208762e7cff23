/* The C functions are hinted, and keep what GCC knows of them: the size of the
   result, and that malloc with memset is calloc.  */
/* { dg-final { scan-symbols { w __memprof_forward_(malloc|calloc|realloc|aligned_alloc|posix_memalign)@} 5 } } */
#include "check.h"
#include <stdlib.h>
#include <string.h>

static NOINLINE void *
grow (void *block, size_t size)
{
  return realloc (block, size);
}

static NOINLINE void *
make (int form, size_t size)
{
  void *block = NULL;
  switch (form)
    {
    case 0: return malloc (size);
    case 1: return calloc (size, 1);
    case 2: return aligned_alloc (64, size);
    case 3: return posix_memalign (&block, 64, size) ? NULL : block;
    case 4: return memset (malloc (size), 0, size);
    case 5: return grow (NULL, size);
    default:
      block = malloc (640);
      if (__builtin_object_size (block, 0) != 640)
        abort ();
      return block;
    }
}

int
main (void)
{
  for (int form = 0; form < 7; form++)
    {
      COLD (make (opaque (form), opaque (640)), 640);
      BUSY (make (opaque (form), opaque (640)), 640);
    }
  char *text = realloc (strdup ("kept"), 4000);
  COLD (text, 4000);
  return strcmp (text, "kept");
}
