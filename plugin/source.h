/* source.h -- functions and calls as the source has them.  The profiling
   build and the hinted one must describe them in the same way.  */
#ifndef MEMPROF_SOURCE_H
#define MEMPROF_SOURCE_H

#include "profile/vec.h"

#ifdef __cplusplus
extern "C"
{
#endif

/* GCC keeps no column beyond this one.  */
#define MP_MAX_COLUMN 4095

  struct mp_source_function
  {
    const char *name, *file;
    /* Where its definition starts.  */
    uint32_t line, column;
    bool local;
    /* Whether a library defines it, though a body is at hand for inlining.  */
    bool library;
    /* Its index in the profile that is in use, or MP_NONE.  */
    uint32_t profiled;
  };

  struct mp_source_frame
  {
    const struct mp_source_function *function;
    const char *file;
    uint32_t line, column;
  };

  /* The frames of a call, innermost first.  */
  struct mp_inline_stack
  {
    MP_VEC (struct mp_source_frame) frames;
    /* Whether inner frames were dropped because they are a library's.  */
    bool in_library;
  };

  struct mp_position
  {
    uint32_t line, column;
  };

  /* Return, in memory that the caller frees, the name by which profiles know
     the function with ASSEMBLER_NAME.  STRUCTOR says that it is a constructor
     or a destructor, whose variants share one name.  */
  extern char *mp_canonical_name (const char *assembler_name, bool structor);

  /* Return whether the function NAME counts as a library's even where the unit
     defines it.  LANGUAGE is the name of the front end.  */
  extern bool mp_belongs_to_library (const char *name, const char *language);

  /* Return whether the function with ASSEMBLER_NAME is a thunk.  */
  extern bool mp_is_thunk (const char *assembler_name);

  /* Make FRAME the outermost one of STACK.  */
  extern void mp_add_outer_frame (struct mp_inline_stack *stack,
                                  const struct mp_source_frame *frame);

  /* Return how many lines FRAME is below the start of its function.  */

  static inline int32_t
  mp_line_offset (const struct mp_source_frame *frame)
  {
    return (int32_t) (frame->line - frame->function->line);
  }

  /* Give each of the COUNT CALLS of FUNCTION a position of its own, by moving
     all but the first call at a position to free columns on its right.  */
  extern void mp_spread_columns (const struct mp_source_function *function,
                                 struct mp_position *calls, size_t count);

#ifdef __cplusplus
}
#endif
#endif
