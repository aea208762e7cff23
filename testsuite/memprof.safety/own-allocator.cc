/* Allocation functions that put a header before each block, and abort on a block
   without it.  */
#include <cstdlib>
#include <new>

long live_bytes;

static void *
add_header (void *chunk, size_t size)
{
  long *header = static_cast<long *> (chunk);
  header[0] = 0x5afe;
  live_bytes += header[1] = size;
  return header + 8;
}

static void *
remove_header (void *block)
{
  long *header = static_cast<long *> (block) - 8;
  if (header[0] != 0x5afe)
    abort ();
  live_bytes -= header[1];
  return header;
}

#ifdef WRAP
extern "C"
{
void *__real_aligned_alloc (size_t, size_t);
void __real_free (void *);
void *__wrap_malloc (size_t size) { return add_header (__real_aligned_alloc (64, size + 64), size); }
void *__wrap_calloc (size_t count, size_t size) { return __wrap_malloc (count * size); }
void *__wrap_aligned_alloc (size_t, size_t size) { return __wrap_malloc (size); }
int __wrap_posix_memalign (void **block, size_t, size_t size) { return !(*block = __wrap_malloc (size)); }
void __wrap_free (void *block) { if (block) __real_free (remove_header (block)); }
void *__wrap_realloc (void *block, size_t size) { __wrap_free (block); return __wrap_malloc (size); }
}
#else
void *operator new (size_t size) { return add_header (aligned_alloc (64, size + 64), size); }
void *operator new (size_t size, std::align_val_t) { return operator new (size); }
void *operator new (size_t size, const std::nothrow_t &) noexcept { return operator new (size); }
void *operator new[] (size_t size) { return operator new (size); }
void operator delete (void *block) noexcept { free (remove_header (block)); }
void operator delete (void *block, size_t) noexcept { operator delete (block); }
void operator delete (void *block, size_t, std::align_val_t) noexcept { operator delete (block); }
void operator delete[] (void *block) noexcept { operator delete (block); }
#endif
