/* SPDX-License-Identifier: GPL-3.0-or-later */
/* read.h -- read an indexed profile.

   A profile says, for each calling context that allocated memory, how much was
   allocated, how long it lived and how often it was accessed.  The indexed
   format stores this in sorted tables of fixed-size records that refer to each
   other by index.  A context refers to a stack, a stack to a frame and to its
   caller's stack, and a frame to a function.  Contexts that have the same
   outer frames therefore share them.

   Every compilation opens the whole program's profile but needs only a small
   part of it, so nothing is parsed in advance.  There are three stages.

   1) Opening maps the file, checks the header and finds the tables.  A file of
   another format is first converted to an indexed image in memory (see
   merge/merge.h).

   2) The caller finds records by binary search (see lookup.h) and reads them
   with the accessors below, which check only the record that they read.  An
   accessor that finds an invalid record returns a harmless value and notes the
   damage in the profile, so callers need no error path of their own.

   3) Before it relies on what it has read, the caller asks mp_profile_check
   whether there was any damage.  A caller that will read everything calls
   mp_profile_verify first instead.

   Records are returned by value.  Their strings point into the file or image,
   and are valid until mp_profile_close.  Indices have a meaning only in the
   profile that they came from.  Since accessors note damage, threads cannot
   share a profile that has not been verified.  */
#ifndef MEMPROF_PROFILE_INDEXED_READ_H
#define MEMPROF_PROFILE_INDEXED_READ_H

#include "profile/format/indexed.h"
#include "profile/support/bytes.h"
#include "profile/support/error.h"

__BEGIN_DECLS

/* The sums in a profile's header.  */
struct mp_totals
{
  /* The number of runs that were merged, and their total wall-clock time.  */
  uint64_t runs, run_ms;
  /* How many of the runs came in LLVM's formats, which have no
     lifetime-weighted bytes, callsite signatures, files or lines.  */
  uint64_t llvm_runs;
  /* How many have a steady state, which raw version 2 added, and how many of
     those were of forked children.  */
  uint64_t steady_runs, forked_runs;
  /* The logical time that followed loading, in the runs that allocated their
     heap and in the children that inherited it.  */
  uint64_t parent_work, child_work;
  /* The most bytes that were live at once in any run, or 0 if unknown.  */
  uint64_t peak_live_bytes;
  /* The live bytes in the steady state, or 0 if unknown.  This is the
     weighted mean over the runs, where a forked child counts as a part of its
     parent.  */
  uint64_t steady_live_bytes;
  /* The most anonymous memory that any run would have had without the
     profiler, or 0 if unknown.  */
  uint64_t process_bytes;
  /* The accesses that count, of which the cold budget is a percentage.  */
  uint64_t charged_accesses;
  /* A hash of the contents, for compiler caches.  */
  uint64_t digest;
  /* The bytes that the groups rule places outside the default heap.  */
  uint64_t placed_bytes;
  /* A hash of the marks' identities and their numbering.  */
  uint64_t rule_id;
  /* The sum of the weights of the runs that were not forked, the number of
     those that forked, and all the children that should have a profile.  */
  uint64_t weight, forking_runs, workers;
  /* The bytes at the peak of the run whose timeline it has, and a hash of that
     run, or zeros.  */
  uint64_t timeline_bytes, timeline_id;
  /* Whether the weights are there.  Version 2 has none.  */
  bool is_weighted;
  /* Whether the profile has a groups rule.  It has none if a run came in
     LLVM's formats.  */
  bool has_rule;
  /* Whether that rule places a context with MP_CONTEXT_IN_CALLEE.  */
  bool has_regions;
};

/* A translation unit of the profiled program.  Units are sorted by base
   name.  */
struct mp_unit
{
  /* The path of its main source file.  */
  const char *path;
  /* Made from the GUIDs of its functions, to recognize the unit after it has
     moved.  */
  uint64_t fingerprint[MP_FINGERPRINT_LENGTH];
};

/* A function that is on some context.  Functions are sorted by GUID.  */
struct mp_function
{
  /* LLVM's hash of the linkage name.  */
  uint64_t guid;
  /* The linkage name, or the GUID in hexadecimal if that is unknown, and the
     source file or "".  */
  const char *name, *file;
  /* A set of mp_function_flags.  */
  uint32_t flags;
  /* The callsite signature, which lists all its calls so that they can be
     matched after an edit, or "" if unknown.  See
     plugin/source/callsite-signature.h.  */
  const char *signature;
};

/* A call in the source.  Frames are sorted by the first three fields, which
   identify them.  */
struct mp_frame
{
  /* The index of the function that contains the call.  */
  uint32_t function;
  /* The call's line, relative to the function's.  */
  int32_t line_offset;
  /* Its column.  */
  uint32_t column;
  /* Its absolute line, or 0 if unknown.  */
  uint32_t line;
  /* Its source file, or "" if unknown.  */
  const char *file;
};

/* A call graph edge that is on some context.  Arcs are sorted by frame.  */
struct mp_profile_arc
{
  /* The index of the frame that makes the call.  */
  uint32_t frame;
  /* The index of the function that it calls.  */
  uint32_t callee;
};

/* A frame and, through CALLER, all the frames outside it.  Stacks are sorted
   by their frames, innermost first.  */
struct mp_stack
{
  /* The index of the innermost frame.  */
  uint32_t frame;
  /* The index of the stack without that frame, or MP_NONE.  */
  uint32_t caller;
  /* Whether the frame's function was inlined into its caller.  */
  bool inlined;
};

/* The allocations that were made from one call stack.  Contexts are sorted by
   stack.  */
struct mp_context
{
  /* The index of that stack.  */
  uint32_t stack;
  /* A set of mp_context_flags.  */
  uint32_t flags;
  /* LLVM's full context id.  */
  uint64_t id;
  /* With MP_WHY_OVER_BUDGET, the smallest budget at which it is cold, in
     accesses.  */
  uint64_t budget_needed;
  /* Indexed by mp_counter.  */
  uint64_t counters[MP_COUNTERS];
  /* The mp_heap of its group.  */
  uint32_t heap;
  /* Why it has that heap.  */
  enum mp_heap_reason reason;
};

/* The decision tree of the groups rule for one innermost frame.  Rules are
   sorted by frame.  */
struct mp_frame_rule
{
  /* The index of that frame.  */
  uint32_t frame;
  /* The index of the tree's root.  */
  uint32_t root;
  /* Whether the frame's large blocks are filled and busy, so that huge pages
     pay.  */
  bool filled;
};

/* A node of a decision tree.  An inner node tests whether a mark is on the
   stack, and a leaf is a group.  */
struct mp_rule_node
{
  /* The number of the mark, or MP_NONE in a leaf.  */
  uint32_t mark;
  /* The node to go on with if the mark is not on the stack, and if it is.
     Both indices are greater than this node's, or MP_NONE in a leaf.  */
  uint32_t absent, present;
  /* In a leaf, the group's mp_heap.  */
  uint32_t heap;
  /* The bytes placed outside the default heap at or below this node.  */
  uint64_t bytes;
};

/* What identifies a load.  */
struct mp_load_name
{
  /* Its inline stack, innermost first, and then MP_NONE.  */
  uint32_t frames[MP_LOAD_DEPTH];
  /* As in a struct mp_table_load.  */
  uint32_t field;
};

/* A load that the profiler has traced, as a struct mp_raw_load describes it.
   Loads are sorted by their innermost frame, their field and their other
   frames.  Several may have one name.  */
struct mp_load
{
  struct mp_load_name name;
  uint32_t bounded, source;
  struct mp_load_pattern pattern;
  uint64_t counters[MP_LOAD_COUNTERS];
};

/* A record of one of the tables from MP_FIRST_ENTRY_TABLE on, which are sorted
   by their keys.  */
struct mp_entry
{
  /* The first key is a STRING or a NUMBER, as the table's kind says.  */
  const char *string;
  uint32_t number, key;
  uint64_t values[2];
};

struct mp_input;

struct mp_profile;

/* Open the indexed profile in *IMAGE, which is left empty.  On failure fill in
 *ERROR and return NULL.  */
extern struct mp_profile *mp_profile_from_image (mp_buffer *image,
                                                 struct mp_error *error);

/* Likewise for INPUT, an indexed profile.  INPUT is closed on failure.  */
extern struct mp_profile *mp_profile_from_input (struct mp_input *input,
                                                 struct mp_error *error);

/* Release PROFILE, which may be NULL.  */
extern void mp_profile_close (struct mp_profile *profile);

/* Return whether everything read from PROFILE so far was valid.  If not, fill
   in *ERROR.  */
extern bool mp_profile_check (const struct mp_profile *profile,
                              struct mp_error *error);

/* Likewise, but check every byte of it.  No accessor can fail after that.  */
extern bool mp_profile_verify (struct mp_profile *profile,
                               struct mp_error *error);

/* Return the sums in the profile's header.  */
extern const struct mp_totals *mp_profile_totals (const struct mp_profile *);

/* Return the number of records in TABLE of PROFILE.  */
extern uint32_t mp_profile_count (const struct mp_profile *profile,
                                  enum mp_table table);

/* Return the record at INDEX of one of PROFILE's tables.  */
extern const char *mp_profile_program (struct mp_profile *profile,
                                       uint32_t index);
extern struct mp_unit mp_profile_unit (struct mp_profile *profile,
                                       uint32_t index);
extern struct mp_function mp_profile_function (struct mp_profile *profile,
                                               uint32_t index);
extern struct mp_frame mp_profile_frame (struct mp_profile *profile,
                                         uint32_t index);
extern struct mp_profile_arc mp_profile_arc (struct mp_profile *profile,
                                             uint32_t index);
extern struct mp_stack mp_profile_stack (struct mp_profile *profile,
                                         uint32_t index);
extern struct mp_context mp_profile_context (struct mp_profile *profile,
                                             uint32_t index);
extern struct mp_rule_node mp_profile_rule_node (struct mp_profile *profile,
                                                 uint32_t index);
extern struct mp_frame_rule mp_profile_rule (struct mp_profile *profile,
                                             uint32_t index);

extern struct mp_load mp_profile_load (struct mp_profile *profile,
                                       uint32_t index);

extern struct mp_entry mp_profile_entry (struct mp_profile *profile,
                                         enum mp_table table, uint32_t index);

/* Let PROFILE have the TOTALS, CONTEXTS and rule NODES that another rule has
   made of its own.  It takes over both arrays.  */
extern void mp_profile_amend (struct mp_profile *profile,
                              const struct mp_totals *totals,
                              struct mp_context *contexts,
                              struct mp_rule_node *nodes);

/* Return the frame of PROFILE's mark NUMBER.  Marks are sorted by frame.  */
extern uint32_t mp_profile_mark (struct mp_profile *profile, uint32_t number);

/* Return whether the nodes of PROFILE from ROOT on form a tree of at most
   MP_MAX_TREE_NODES nodes.  If not, note the damage.  */
extern bool mp_profile_check_tree (struct mp_profile *profile, uint32_t root);

/* Set *FRAMES to the frames of STACK in PROFILE, innermost first.  */
extern void mp_profile_frames (struct mp_profile *profile, uint32_t stack,
                               mp_indices *frames);

/* Compute a value for the stack TOP from OUTER, the value of its caller, or
   MP_NONE if it has none.  The result must not be MP_NONE.  */
typedef uint32_t mp_stack_fold_fn (void *data, struct mp_stack top,
                                   uint32_t outer);

/* Call EXTEND with DATA for each stack of PROFILE, callers first.  Return the
   values in an array that the caller frees.  If the profile is damaged, some
   may be MP_NONE.  */
extern uint32_t *mp_fold_stacks (struct mp_profile *profile,
                                 mp_stack_fold_fn *extend, void *data);

__END_DECLS

#endif
