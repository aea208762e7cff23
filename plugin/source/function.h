/* SPDX-License-Identifier: GPL-3.0-or-later */
/* function.h -- functions and calls as the source has them.  The profiling
   build and the hinted one must describe them in the same way.  */
#ifndef MEMPROF_PLUGIN_SOURCE_FUNCTION_H
#define MEMPROF_PLUGIN_SOURCE_FUNCTION_H

#include "profile/support/map.h"

__BEGIN_DECLS

/* GCC keeps no column beyond this one.  */
#define MP_MAX_COLUMN 4095

struct mp_position
{
  uint32_t line, column;
};

/* A call that may allocate, before any optimization.  */
struct mp_body_call
{
  const char *file;
  /* Where the code has it, which no other call of its function shares.  */
  struct mp_position position;
  /* Where GCC saw it written, and the extent of that expression.  */
  struct mp_position caret, start, finish;
  /* The assembler name of the callee, or NULL for an indirect call.  */
  const char *callee;
  /* The callee, if the unit has its body.  */
  struct mp_source_function *target;
  /* A hash of the names and constants among its operands.  */
  uint64_t detail;
  bool allocator, from_new, constructor, destructor;
  /* Whether its function returns right after it.  */
  bool in_tail;

  /* mp_add_body sets the rest.  Whether its caret is that of a call which
     it is an argument of.  */
  bool nested;
  /* The first call that is written at the same place, with the same
     callee.  */
  uint32_t twin;
  /* Its frame in the profile, or MP_NONE.  */
  uint32_t frame;
};

struct mp_source_function
{
  const char *name, *file;
  /* Its calls, the index of each by its position, and their signature.  */
  MP_VEC (struct mp_body_call) calls;
  struct mp_map positions;
  const char *signature;
  /* Where its definition starts.  */
  uint32_t line, column;
  /* Its index among the matcher's functions.  */
  uint32_t index;
  /* Its index in the profile that is in use, or MP_NONE.  */
  uint32_t profiled;

  bool local, structor, always_inlined, address_taken;
  /* Whether a library defines it, though a body is at hand for inlining.  */
  bool library;
  /* Whether the unit still has a body of it after early inlining.  */
  bool emitted;
  /* Whether its calls have other positions than their frames.  */
  bool aligned;
  /* Whether it has no call for one of its frames.  */
  bool drifted;
  /* Whether contexts may pass through it without a frame.  */
  bool relays;
  /* Whether a call of itself that the profile has was turned into a loop.  */
  bool recursion_eliminated;
};

/* Stands for a function whose source the plugin never saw.  */
extern const struct mp_source_function mp_unknown_function;

/* Return whether profiled contexts may pass through FUNCTION.  */
static inline bool
mp_is_on_contexts (const struct mp_source_function *function)
{
  return !function->library
         && (function->profiled != MP_NONE || function->relays);
}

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

/* Return, in memory that the caller frees, the name by which profiles know
   the function with ASSEMBLER_NAME.  STRUCTOR says that it is a constructor
   or a destructor, whose variants share one name.  */
extern char *mp_canonical_name (const char *assembler_name, bool structor);

/* Return, in memory that the caller frees, the variant DIGIT of the
   constructor or destructor NAME.  */
extern char *mp_structor_name (const char *name, char digit);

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

/* Return HASH with the constant VALUE, an operand of a call on LINE.  */
extern uint64_t mp_hash_constant (uint64_t hash, uint64_t value,
                                  uint32_t line);

/* Give each of the COUNT CALLS of a body a position of its own, by moving
   all but the first call at a position to free columns on its right.  Add
   them to FUNCTION, which has several bodies if it is a constructor or a
   destructor.  */
extern void mp_add_body (struct mp_source_function *function,
                         struct mp_body_call *calls, size_t count);

/* Return the index of the call of FUNCTION at POSITION, or MP_NONE.  */
static inline uint32_t
mp_find_body_call (const struct mp_source_function *function,
                   struct mp_position position)
{
  return mp_map_find (&function->positions,
                      mp_pair (position.line, position.column));
}

/* Free what mp_add_body gave to FUNCTION.  */
extern void mp_release_body (struct mp_source_function *function);

__END_DECLS

#endif
