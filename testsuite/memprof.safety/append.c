/* Two calls take turns to grow a buffer.  In training each buffer ends after one turn,
   which makes the second call cold.  Print how many bytes were moved.  */
#include "check.h"
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct buffer { char *bytes; size_t size; };
static size_t moved;

NOINLINE void
append (struct buffer *buffer, size_t size)
{
  uintptr_t before = (uintptr_t) buffer->bytes;
  buffer->bytes = realloc (buffer->bytes, buffer->size + size);
  moved += (uintptr_t) buffer->bytes == before ? 0 : buffer->size;
  memset (buffer->bytes + buffer->size, 1, size);
  buffer->size += size;
}

int
main (int argc, char **argv)
{
  struct buffer buffer;
  for (int i = argc > 1 ? 1 : 500; i > 0; i--)
    {
      buffer = (struct buffer){ 0 };
      for (long turns = argc > 1 ? atol (argv[1]) : 1; turns > 0; turns--)
        {
          append (&buffer, 60);
          append (&buffer, 1);
        }
    }
  COLD (buffer.bytes, buffer.size);
  printf ("moved %zu of %zu\n", moved, buffer.size);
}
