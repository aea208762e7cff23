/* SPDX-License-Identifier: GPL-3.0-or-later */
/* vec.h -- growable arrays.  Running out of memory ends the process, as it
   does everywhere in GCC.  */
#ifndef MEMPROF_PROFILE_SUPPORT_VEC_H
#define MEMPROF_PROFILE_SUPPORT_VEC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/cdefs.h>

/* Inside the compiler, GCC's own copy of libiberty is already declared.  */
#ifndef LIBIBERTY_H
#define HAVE_DECL_BASENAME 1
#include <libiberty/libiberty.h>
#endif

__BEGIN_DECLS

/* The index that names no element.  */
#define MP_NONE UINT32_MAX

/* An array of TYPE.  All zeros is the empty array.  */
#define MP_VEC(type)                                                          \
  struct                                                                      \
  {                                                                           \
    type *at;                                                                 \
    size_t length, capacity;                                                  \
  }

/* Return DATA, an array of *CAPACITY elements of SIZE bytes, with room for
   NEEDED of them.  */
extern void *mp_vec_grow (void *data, size_t *capacity, size_t needed,
                          size_t size);

#define MP_RESERVE(vec, needed)                                               \
  ((needed) > (vec).capacity                                                  \
       ? (void) ((vec).at = (__typeof__ ((vec).at)) mp_vec_grow (             \
                     (vec).at, &(vec).capacity, (needed), sizeof *(vec).at))  \
       : (void) 0)

/* Append a value, which must not refer to VEC's elements or length.  */
#define MP_PUSH(vec, ...)                                                     \
  (MP_RESERVE (vec, (vec).length + 1),                                        \
   (void) ((vec).at[(vec).length++] = (__VA_ARGS__)))

#define MP_RELEASE(vec)                                                       \
  (free ((vec).at), (vec).at = NULL,                                          \
   (void) ((vec).length = (vec).capacity = 0))

#define MP_SORT(vec, compare)                                                 \
  ((vec).length ? qsort ((vec).at, (vec).length, sizeof *(vec).at, compare)   \
                : (void) 0)

/* -1, 0 or 1 as A is less than, equal to or greater than B.  */
#define MP_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

typedef MP_VEC (uint32_t) mp_indices;

/* COUNT consecutive elements of an array, starting at the index FIRST.  */
struct mp_span
{
  uint32_t first, count;
};

/* Return A + B, or UINT64_MAX if that overflows.  */

static inline uint64_t
mp_saturating_add (uint64_t a, uint64_t b)
{
  return a + b < a ? UINT64_MAX : a + b;
}

__END_DECLS

#endif
