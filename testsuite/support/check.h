/* SPDX-License-Identifier: GPL-3.0-or-later */
/* check.h -- state in a test which blocks are cold.
   In a training run, these make the blocks so: at exit each busy one is
   written many times, and no cold one is touched.  With CHECK_HINTS in the
   environment they ask the allocator instead, and the program fails on a wrong
   answer; CHECK_HINTS=lenient only counts a cold block without its hint.  The
   blocks must stay allocated.  */
#ifndef MEMPROF_CHECK_H
#define MEMPROF_CHECK_H

#include <stddef.h>

#ifdef __cplusplus
extern "C"
{
#endif

  enum expectation
  {
    BUSY_BLOCK,
    COLD_BLOCK,
    /* Cold in training, but the build cannot hint it so.  */
    MISSED_BLOCK,
    /* Cold in training, and hinted so unless PLANNER in the environment is
       "exact".  */
    MARKED_BLOCK,
    /* Cold in training, and hinted so only if it is.  */
    CLONED_BLOCK,
    /* Busy in training, but a lowered threshold hints it cold.  */
    SWEPT_BLOCK
  };

  /* Expect BLOCK, of SIZE bytes and allocated for LINE, to be as EXPECTED.  */
  extern void expect_block (const void *block, size_t size,
                            enum expectation expected, int line);

  /* Return VALUE, which the optimizer cannot see through.  */
  extern size_t opaque (size_t value);

#ifdef __cplusplus
}
#endif

#define BUSY(block, size) expect_block (block, size, BUSY_BLOCK, __LINE__)
#define COLD(block, size) expect_block (block, size, COLD_BLOCK, __LINE__)
#define MISSED(block, size) expect_block (block, size, MISSED_BLOCK, __LINE__)
#define MARKED(block, size) expect_block (block, size, MARKED_BLOCK, __LINE__)
#define CLONED(block, size) expect_block (block, size, CLONED_BLOCK, __LINE__)
#define SWEPT(block, size) expect_block (block, size, SWEPT_BLOCK, __LINE__)

#define NOINLINE __attribute__ ((noinline))
#define INLINE inline __attribute__ ((always_inline))

#endif
