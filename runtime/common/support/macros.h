/* SPDX-License-Identifier: MIT */
/* macros.h -- attributes and small macros for the run-time libraries.  */
#ifndef MEMPROF_RUNTIME_COMMON_SUPPORT_MACROS_H
#define MEMPROF_RUNTIME_COMMON_SUPPORT_MACROS_H

/* The libraries are compiled with hidden visibility.  This exports a name.  */
#define MP_EXPORT __attribute__ ((visibility ("default")))

/* The other TLS models can call malloc on a thread's first access.  */
#define MP_THREAD_LOCAL                                                       \
  _Thread_local __attribute__ ((tls_model ("initial-exec")))

/* This makes a function's tail calls jumps, whatever the build's flags.  */
#if __has_attribute(optimize)
#define MP_TAIL_CALLS                                                         \
  __attribute__ ((optimize ("O2", "optimize-sibling-calls")))
#else
#define MP_TAIL_CALLS
#endif

#define MP_LIKELY(condition) __builtin_expect (!!(condition), 1)
#define MP_UNLIKELY(condition) __builtin_expect (!!(condition), 0)
/* A checking build, with -DMP_CHECKING=1, stops if CONDITION is false.  */
#ifndef MP_CHECKING
#define MP_CHECKING 0
#endif
#define MP_ASSERT(condition)                                                  \
  (MP_CHECKING && !(condition)                                                \
       ? mp_assertion_failed (__FILE__, __func__, #condition)                 \
       : (void) 0)
extern _Noreturn __attribute__ ((visibility ("hidden"))) void
mp_assertion_failed (const char *file, const char *function,
                     const char *condition);

/* Return the number of bits in BITS.  Without an instruction for that, GCC's
   built-in would be a call.  */
static inline unsigned
mp_count_bits (unsigned long bits)
{
  bits -= bits >> 1 & 0x5555555555555555U;
  bits = (bits & 0x3333333333333333U) + (bits >> 2 & 0x3333333333333333U);
  return ((bits + (bits >> 4)) & 0x0f0f0f0f0f0f0f0fU) * 0x0101010101010101U
         >> 56;
}

/* Return the index of the lowest bit in BITS, which has one.  */
static inline unsigned long
mp_lowest_bit (unsigned long bits)
{
#ifdef __x86_64__
  /* GCC would clear the register first, and extend the result.  */
  unsigned long index;
  __asm__("rep bsf %1, %0" : "=r"(index) : "r"(bits) : "cc");
  return index;
#else
  return __builtin_ctzl (bits);
#endif
}

/* This removes the parentheses from a list.  */
#define MP_UNWRAP(...) __VA_ARGS__

#define MP_COUNT_OF(array) (sizeof (array) / sizeof *(array))

#endif
