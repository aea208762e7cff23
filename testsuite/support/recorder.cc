/* SPDX-License-Identifier: GPL-3.0-or-later */
/* recorder.cc -- a stand-in for tcmalloc or a user's allocator, which prints
   the hint and the size of each hinted request.  It has tcmalloc's symbols,
   and with CUSTOM the C functions too.  */
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <new>

enum class __hot_cold_t : uint8_t;

/* Print that SIZE bytes were asked for with HINT, and return SIZE.  */

template <class Hint>
static size_t
note (size_t size, Hint hint)
{
  fprintf (stderr, "hint %u for %zu bytes\n", static_cast<unsigned> (hint),
           size);
  return size;
}

#define HINTED(name)                                                          \
  void *name (size_t size, __hot_cold_t hint)                                 \
  {                                                                           \
    return name (note (size, hint));                                          \
  }                                                                           \
  void *name (size_t size, const std::nothrow_t &tag,                         \
              __hot_cold_t hint) noexcept                                     \
  {                                                                           \
    return name (note (size, hint), tag);                                     \
  }                                                                           \
  void *name (size_t size, std::align_val_t alignment, __hot_cold_t hint)     \
  {                                                                           \
    return name (note (size, hint), alignment);                               \
  }                                                                           \
  void *name (size_t size, std::align_val_t alignment,                        \
              const std::nothrow_t &tag, __hot_cold_t hint) noexcept          \
  {                                                                           \
    return name (note (size, hint), alignment, tag);                          \
  }

HINTED (operator new)
HINTED (operator new[])

#ifdef CUSTOM
extern "C" void *
memprof_malloc (size_t size, uint8_t hint)
{
  return malloc (note (size, hint));
}
#endif
