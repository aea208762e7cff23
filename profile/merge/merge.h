/* SPDX-License-Identifier: GPL-3.0-or-later */
/* merge.h -- merge profiles, and write the result as an indexed profile.

   A merger is the form of a profile that can be changed.  It serves "memprof
   merge", and also converts a single profile of another format when that is
   opened.  There are three stages.

   1) For each input, an importer (see import/) calls mp_merge_runs and then
   adds the records one by one: functions before their frames, frames before
   their stacks, and stacks before their contexts.  Each record is looked up by
   its identity, so one that several inputs have is stored once.  Nothing
   refers to an input afterwards, so memory grows with the number of distinct
   records and not with the number of inputs.

   2) mp_merger_write computes what needs all the inputs: the groups rule, the
   context ids and the arcs.  It sorts each table, renumbers the references and
   writes an image in the indexed format.

   3) The caller releases the merger, and saves or opens the image.

   The indices that stage 1 returns count records in order of arrival.  They
   are valid as long as the merger, and are not those of the image.

   The image does not depend on the order or the grouping of the inputs, so
   many profiles can be merged in a tree.  To that end, counters are summed,
   flags are ORed, the greatest peak and the name or file that sorts first are
   kept, and so is the timeline of the run with that peak.  The exception is a
   function that has been edited between the runs.  Its calls keep the
   locations of the version that comes first.  */
#ifndef MEMPROF_PROFILE_MERGE_MERGE_H
#define MEMPROF_PROFILE_MERGE_MERGE_H

#include "profile/format/signature.h"
#include "profile/indexed/read.h"
#include "profile/support/string-pool.h"

/* These records mirror those of indexed/read.h, except that a string is an
   offset into the merger's pool.  */

/* A unit, identified by both of its fields.  */
struct mp_merged_unit
{
  /* The path of its main source file.  */
  uint32_t path;
  /* As in mp_unit.  */
  uint64_t fingerprint[MP_FINGERPRINT_LENGTH];
};

/* A function, identified by mp_function_key.  */
struct mp_merged_function
{
  /* LLVM's hash of the linkage name.  */
  uint64_t guid;
  /* The linkage name, the source file and the callsite signature.  */
  uint32_t name, file, signature;
  /* A set of mp_function_flags.  */
  uint32_t flags;
  /* The first program that had it.  */
  uint32_t program;
  /* The number of the last input that had it, and its signature there.  */
  uint64_t input;
  uint32_t input_signature;
};

/* A frame, identified by its function, line offset and column.  */
struct mp_merged_frame
{
  /* The index of the function that contains the call.  */
  uint32_t function;
  /* The call's line, relative to the function's.  */
  int32_t line_offset;
  /* Its column.  */
  uint32_t column;
  /* The lowest absolute line that an input gave, or 0, and the source
     file.  */
  uint32_t line, file;
};

/* A stack, identified by its frame and caller.  */
struct mp_merged_stack
{
  /* The index of the innermost frame.  */
  uint32_t frame;
  /* The index of the stack without that frame, which is lower than this one's,
     or MP_NONE.  */
  uint32_t caller;
  /* The context that has exactly this stack, or MP_NONE.  */
  uint32_t context;
  /* The number of frames.  */
  uint16_t depth;
  /* Whether the innermost frame was inlined in any input.  */
  bool inlined;
  /* Whether the outermost frame is a pseudo-frame.  */
  bool partial;
};

/* An entry, identified by its keys.  */
struct mp_merged_entry
{
  uint32_t keys[2];
  uint64_t values[2];
};

/* The sum of the inputs so far.  */
struct mp_merger
{
  /* The sums for the header.  What describes the runs is merged in stage 1,
     and digest is not used.  The rest is set in stage 2.  */
  struct mp_totals totals;
  /* All the strings of the records.  */
  struct mp_string_pool strings;
  /* The names of the profiled programs, as offsets into STRINGS.  */
  mp_indices programs;
  /* The records, in order of arrival.  */
  MP_VEC (struct mp_merged_unit) units;
  MP_VEC (struct mp_merged_function) functions;
  MP_VEC (struct mp_merged_frame) frames;
  MP_VEC (struct mp_merged_stack) stacks;
  /* Likewise.  Their id and budget_needed are set in stage 2.  */
  MP_VEC (struct mp_context) contexts;
  /* A load is identified by all but its counters.  */
  MP_VEC (struct mp_load) loads;
  /* The tables from MP_FIRST_ENTRY_TABLE on.  */
  MP_VEC (struct mp_merged_entry) entries[MP_TABLES];
  /* For each table, a map from a record's identity to its index.  */
  struct mp_map known[MP_TABLES];
  /* Whether a stack was rejected for having over MP_MAX_DEPTH frames.  */
  bool too_deep;
  /* The factor for the counters of the next input, which the caller may
     set.  */
  uint64_t weight;
  /* The cold budget, as a share of the accesses.  The caller may set it.  */
  double budget;
  /* The number of inputs so far, including the current one.  */
  uint64_t inputs;
  /* The current input's totals and program, and whether its timeline is the
     one to keep.  */
  struct mp_totals input;
  uint32_t program;
  bool takes_timeline;
  /* Where the calls of the current input's edited functions go: a map from a
     frame's identity to an index in LOCATIONS.  */
  struct mp_map moved;
  mp_signature_calls locations;
  /* The first function that was aligned, or MP_NONE.  */
  uint32_t changed_function;
};

/* Initialize MERGER with only the pseudo-frames, and free its memory.  */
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
extern uint32_t mp_merge_context (struct mp_merger *merger,
                                  const struct mp_context *context);
extern void mp_merge_entry (struct mp_merger *merger, enum mp_table table,
                            struct mp_entry entry);

extern void mp_merge_load (struct mp_merger *merger,
                           const struct mp_load *load);

/* Replace each frame of LOAD by its element of FRAMES.  */
extern void mp_renumber_load (struct mp_load *load, const uint32_t *frames);

/* Start a new input of MERGER, and add the runs in TOTALS.  */
extern void mp_merge_runs (struct mp_merger *merger,
                           const struct mp_totals *totals);

/* Write MERGER into the empty IMAGE, in the indexed format.  */
extern void mp_merger_write (struct mp_merger *merger, mp_buffer *image);

#endif
