/* SPDX-License-Identifier: GPL-3.0-or-later */
/* function.h -- functions and calls as the source has them.  The profiling
   build and the hinted one must describe them in the same way.  */
#ifndef MEMPROF_PLUGIN_SOURCE_FUNCTION_H
#define MEMPROF_PLUGIN_SOURCE_FUNCTION_H

#include "profile/support/map.h"

__BEGIN_DECLS

/* GCC keeps no column beyond this one.  */
#define MP_MAX_COLUMN 4095

struct mp_line_column
{
  uint32_t line, column;
};

/* Return WHERE as one number, which sorts as locations do.  */

static inline uint64_t
mp_line_column_key (struct mp_line_column where)
{
  return mp_pair (where.line, where.column);
}

/* The result or an argument of a call: a constant, or else the hash of a name,
   or 0.  */
struct mp_operand
{
  uint64_t value;
  bool constant;
};

/* A call that may allocate, before any optimization.  */
struct mp_body_call
{
  const char *file;
  /* Its location in the code, which no other call of its function shares.  */
  struct mp_line_column location;
  /* Where GCC saw it written, and the extent of that expression.  */
  struct mp_line_column caret, start, finish;
  /* The assembler name of the callee, or NULL for an indirect call.  */
  const char *callee;
  /* The callee, if the unit has its body.  */
  struct mp_source_function *target;
  /* Its operands, whose memory mp_add_body takes over.  */
  MP_VEC (struct mp_operand) operands;
  /* Whether it calls an allocation function, and does so for a
     new-expression.  */
  bool allocator, from_new;
  /* Whether it calls a constructor, or a destructor.  */
  bool constructor, destructor;
  /* Whether its function returns right after it.  */
  bool in_tail;

  /* mp_add_body sets the rest.  Whether its caret is that of a call which it
     is an argument of.  */
  bool nested;
  /* The first call that is written at the same location, with the same callee.
     Often that is this one.  */
  uint32_t duplicate_of;
  /* Its frame in the profile, MP_ELIDED_FRAME or MP_NONE.  */
  uint32_t frame;
};

struct mp_source_function
{
  /* The name by which profiles know it, and the file that defines it.  */
  const char *name, *file;
  /* Its calls, the index of each by its location, and their signature.  */
  MP_VEC (struct mp_body_call) calls;
  struct mp_map calls_by_location;
  const char *signature;
  /* In a profiling build, NULL or the lines that follow the signature; see
     profile/format/layout.h.  */
  char *results;
  /* Where its definition starts.  */
  uint32_t line, column;
  /* Whether other units can have another function of its name.  */
  bool local;
  /* Whether it is a constructor or a destructor.  */
  bool cdtor;
  bool always_inlined, address_taken;
  /* Whether a library defines it, though a body is available for inlining.  */
  bool library;
  /* Whether this stands for the loads of a function.  Its calls are then all
     the statements that a load's inline stack may pass through.  */
  bool for_loads;
  /* For any other function, that description, or NULL.  */
  struct mp_source_function *loads;

  /* The rest is valid only while a profile is in use.  Its index among the
     frame map's functions, and among the profile's or else MP_NONE.  */
  uint32_t index, profiled;
  /* If training ran another version of it, that version.  */
  const struct mp_source_function *trained_version;
  /* Whether the unit still has a body of it after early inlining.  */
  bool emitted;
  /* Whether its calls have other locations than their frames.  */
  bool remapped;
  /* Whether it has no call for one of its frames.  */
  bool stale;
  /* Whether contexts may pass through it without a frame.  */
  bool has_elided_frames;
  /* Whether a call of itself that the profile has was turned into a loop.  */
  bool recursion_eliminated;
};

/* Return whether profiled contexts may pass through FUNCTION.  */

static inline bool
mp_is_on_contexts (const struct mp_source_function *function)
{
  return !function->library
         && (function->profiled != MP_NONE || function->has_elided_frames);
}

/* Return the index of the call of FUNCTION at LOCATION, or MP_NONE.  */

static inline uint32_t
mp_find_body_call (const struct mp_source_function *function,
                   struct mp_line_column location)
{
  return mp_map_find (&function->calls_by_location,
                      mp_line_column_key (location));
}

__END_DECLS

#endif
