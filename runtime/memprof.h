/* SPDX-License-Identifier: MIT */
/* memprof.h -- hinted allocation, and control of the profiler.
   The profiler and the allocator each define all of this, so one source links
   in either mode.  Every function may be called from any thread.  */
#ifndef MEMPROF_H
#define MEMPROF_H

#include <stddef.h>
#include <stdint.h>
#include <sys/cdefs.h>

#ifdef __cplusplus
#include <new>
#endif
#ifdef __cpp_aligned_new
#define MEMPROF_ALIGNMENT_TYPE std::align_val_t
#else
#define MEMPROF_ALIGNMENT_TYPE size_t
#endif

/* A hint runs from 0, the coldest, to 255.  Those below 128 are cold.  */
#define MEMPROF_COLD 1
#define MEMPROF_NOTCOLD 128
#define MEMPROF_AMBIGUOUS 222
#define MEMPROF_HOT 254

__BEGIN_DECLS

/* These behave like the standard functions, but take a HINT.  Plain free
   releases what they return.  memprof_realloc moves an allocation to the heap
   that HINT names, while plain realloc leaves it in its heap.  */
extern void *memprof_malloc (size_t size, uint8_t hint)
    __attribute__ ((__malloc__, __alloc_size__ (1)));
extern void *memprof_calloc (size_t count, size_t size, uint8_t hint)
    __attribute__ ((__malloc__, __alloc_size__ (1, 2)));
extern void *memprof_realloc (void *pointer, size_t size, uint8_t hint)
    __attribute__ ((__alloc_size__ (2)));
extern void *memprof_aligned_alloc (size_t alignment, size_t size,
                                    uint8_t hint)
    __attribute__ ((__malloc__, __alloc_align__ (1), __alloc_size__ (2)));
extern int memprof_posix_memalign (void **pointer, size_t alignment,
                                   size_t size, uint8_t hint);

/* Return nonzero if POINTER is in the cold heap or, under the profiler, in a
   live allocation that got a cold hint.  */
extern int memprof_is_cold (const void *pointer);

/* Write the profile so far, replacing this process's earlier one.  Return 0,
   or -1 if it could not be written.  Without the profiler, do nothing.  */
extern int memprof_dump (void);

/* Start the profile afresh, as if each live allocation were allocated now.
   Without the profiler, do nothing.  */
extern void memprof_reset (void);

/* Size-returning new, as LLVM and tcmalloc have it.  These fail as operator
   new does, and return the block P with its capacity N.  Sized delete takes
   any size from the request up to N.  */
typedef struct __sized_ptr_t
{
  void *p;
  size_t n;
} __sized_ptr_t;

extern __sized_ptr_t __size_returning_new (size_t size);
extern __sized_ptr_t __size_returning_new_hot_cold (size_t size, uint8_t hint);
extern __sized_ptr_t
__size_returning_new_aligned (size_t size, MEMPROF_ALIGNMENT_TYPE alignment);
extern __sized_ptr_t __size_returning_new_aligned_hot_cold (
    size_t size, MEMPROF_ALIGNMENT_TYPE alignment, uint8_t hint);

__END_DECLS

#if defined __cplusplus && __cplusplus >= 201103L

/* The hinted operators of LLVM and tcmalloc.  Plain delete releases what they
   return.  */
enum class __hot_cold_t : uint8_t;

void *operator new (size_t, __hot_cold_t);
void *operator new[] (size_t, __hot_cold_t);
void *operator new (size_t, const std::nothrow_t &, __hot_cold_t) noexcept;
void *operator new[] (size_t, const std::nothrow_t &, __hot_cold_t) noexcept;
#ifdef __cpp_aligned_new
void *operator new (size_t, std::align_val_t, __hot_cold_t);
void *operator new[] (size_t, std::align_val_t, __hot_cold_t);
void *operator new (size_t, std::align_val_t, const std::nothrow_t &,
                    __hot_cold_t) noexcept;
void *operator new[] (size_t, std::align_val_t, const std::nothrow_t &,
                      __hot_cold_t) noexcept;
#endif

inline __sized_ptr_t
__size_returning_new_hot_cold (size_t size, __hot_cold_t hint)
{
  return __size_returning_new_hot_cold (size, static_cast<uint8_t> (hint));
}

inline __sized_ptr_t
__size_returning_new_aligned_hot_cold (size_t size,
                                       MEMPROF_ALIGNMENT_TYPE alignment,
                                       __hot_cold_t hint)
{
  return __size_returning_new_aligned_hot_cold (size, alignment,
                                                static_cast<uint8_t> (hint));
}
#endif

#endif
