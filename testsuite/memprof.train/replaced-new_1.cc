#include <cstdlib>

void *
operator new[] (size_t size)
{
  long *header = static_cast<long *> (malloc (size + 16));
  *static_cast<volatile long *> (header) = 12345;
  return header + 2;
}

void
operator delete[] (void *block) noexcept
{
  long *header = static_cast<long *> (block) - 2;
  if (*header != 12345)
    abort ();
  free (header);
}
