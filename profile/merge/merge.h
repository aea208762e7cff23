/* SPDX-License-Identifier: GPL-3.0-or-later */
/* merge.h -- add profiles up, and write the sum as an indexed profile.
   The result depends neither on the order nor on the grouping of the inputs:
   counters are summed, flags joined, of two spellings the least wins, and
   outlines that differ are dropped.  */
#ifndef MEMPROF_PROFILE_MERGE_MERGE_H
#define MEMPROF_PROFILE_MERGE_MERGE_H

#include "profile/indexed/read.h"
#include "profile/support/string-pool.h"

/* In these records a string is an offset into the merger's pool.  */

struct mp_merged_unit
{
  uint32_t path;
  uint64_t fingerprint[MP_FINGERPRINT_LENGTH];
};

struct mp_merged_function
{
  uint64_t guid;
  uint32_t name, file, signature, flags;
  /* The input that brought it.  */
  uint64_t input;
};

struct mp_merged_frame
{
  uint32_t function;
  int32_t line_offset;
  uint32_t column, line, file;
};

struct mp_merged_stack
{
  uint32_t frame, caller;
  /* The context that has just this stack, or MP_NONE.  */
  uint32_t context;
  uint16_t depth;
  bool inlined;
  /* Whether the outermost frame is a pseudo frame.  */
  bool partial;
};

struct mp_merger
{
  struct mp_totals totals;
  struct mp_string_pool strings;
  mp_indices programs;
  MP_VEC (struct mp_merged_unit) units;
  MP_VEC (struct mp_merged_function) functions;
  MP_VEC (struct mp_merged_frame) frames;
  MP_VEC (struct mp_merged_stack) stacks;
  MP_VEC (struct mp_context) contexts;
  /* For each table, the index of every record by its identity.  */
  struct mp_map known[MP_TABLES];
  /* Whether a stack was refused for having over MP_MAX_DEPTH frames.  */
  bool too_deep;
  /* How many times the next input counts.  */
  uint64_t weight;
  /* How many inputs were begun.  */
  uint64_t inputs;
  /* The first function whose calls differed between inputs, or MP_NONE.  */
  uint32_t changed_function;
};

/* Make MERGER empty, and free its memory.  */
extern void mp_merger_init (struct mp_merger *merger);
extern void mp_merger_release (struct mp_merger *merger);

/* Add PROFILE, which stays open, to MERGER.  On failure add nothing, fill
   in *ERROR and return false.  */
extern bool mp_merge_profile (struct mp_merger *merger,
                              struct mp_profile *profile,
                              struct mp_error *error);

/* Add one record to MERGER, and return its index there if others can refer to
   it.  A stack is FRAME called from the stack CALLER, which may be
   MP_NONE.  */
extern void mp_merge_program (struct mp_merger *merger, const char *name);
extern void mp_merge_unit (struct mp_merger *merger,
                           const struct mp_unit *unit);
extern uint32_t mp_merge_function (struct mp_merger *merger,
                                   const struct mp_function *function);
extern uint32_t mp_merge_frame (struct mp_merger *merger,
                                const struct mp_frame *frame);
extern uint32_t mp_merge_stack (struct mp_merger *merger, uint32_t frame,
                                uint32_t caller, bool inlined);
extern void mp_merge_context (struct mp_merger *merger,
                              const struct mp_context *context);

/* Begin an input of MERGER that has the runs of TOTALS.  */
extern void mp_merge_runs (struct mp_merger *merger,
                           const struct mp_totals *totals);

/* Fill the empty IMAGE with the indexed form of MERGER.  */
extern void mp_merger_write (struct mp_merger *merger, mp_buffer *image);

#endif
