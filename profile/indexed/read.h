/* SPDX-License-Identifier: GPL-3.0-or-later */
/* read.h -- read an indexed profile.
   The file is mapped, and only what is asked for is read and checked.  An
   accessor that meets damage returns a harmless value and remembers the fault
   for mp_profile_check.  Strings last as long as the profile.  */
#ifndef MEMPROF_PROFILE_INDEXED_READ_H
#define MEMPROF_PROFILE_INDEXED_READ_H

#include "profile/format/indexed.h"
#include "profile/support/bytes.h"
#include "profile/support/error.h"

__BEGIN_DECLS

struct mp_totals
{
  uint64_t runs, run_ms;
  /* How many of the runs came in LLVM's formats, which have no residencies,
     outlines, files or lines.  */
  uint64_t llvm_runs;
  /* The accesses of which the budget rule takes its share.  */
  uint64_t charged_accesses;
  /* A hash of the contents, for compiler caches.  */
  uint64_t digest;
};

struct mp_unit
{
  const char *path;
  uint64_t fingerprint[MP_FINGERPRINT_LENGTH];
};

struct mp_function
{
  uint64_t guid;
  const char *name, *file;
  uint32_t flags;
  /* All its calls, as plugin/source/callsite-signature.h spells them, or "" if
   * unknown.  */
  const char *signature;
};

struct mp_frame
{
  uint32_t function;
  int32_t line_offset;
  uint32_t column, line;
  const char *file;
};

/* On some context, the call at FRAME enters the function CALLEE.  */
struct mp_profile_arc
{
  uint32_t frame, callee;
};

/* A frame and, through CALLER, all the frames outside it.  Stacks are sorted
   by their frames, innermost first, and contexts by their stacks.  */
struct mp_stack
{
  uint32_t frame, caller;
  bool inlined;
};

struct mp_context
{
  uint32_t stack, flags;
  /* LLVM's full context id.  */
  uint64_t id;
  /* The least budget, in accesses, under which the context is cold, or
     UINT64_MAX if it never is.  */
  uint64_t budget_needed;
  uint64_t counters[MP_COUNTERS];
};

struct mp_input;
struct mp_profile;

/* Open the profile at PATH, of any format.  Return NULL after filling in
 *ERROR if it is not usable.  */
extern struct mp_profile *mp_profile_open (const char *path,
                                           struct mp_error *error);

/* Likewise for the indexed profile in *IMAGE, whose memory it takes
   over.  */
extern struct mp_profile *mp_profile_adopt (mp_buffer *image,
                                            struct mp_error *error);

/* Likewise for INPUT, an indexed profile.  INPUT is closed on failure.  */
extern struct mp_profile *mp_profile_from_input (struct mp_input *input,
                                                 struct mp_error *error);

/* Release PROFILE, which may be NULL.  */
extern void mp_profile_close (struct mp_profile *profile);

/* Return whether all that was read of PROFILE so far was sound, or fill in
 *ERROR.  */
extern bool mp_profile_check (const struct mp_profile *profile,
                              struct mp_error *error);

/* Likewise, but for every byte of it.  No accessor can fail after that.  */
extern bool mp_profile_verify (struct mp_profile *profile,
                               struct mp_error *error);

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

/* Set *FRAMES to the frames of STACK in PROFILE, innermost first.  */
extern void mp_profile_frames (struct mp_profile *profile, uint32_t stack,
                               mp_indices *frames);

/* Return the value, not MP_NONE, of a stack that has TOP and whose caller
   has the value OUTER.  That is MP_NONE for an outermost frame.  */
typedef uint32_t mp_stack_fold_fn (void *data, struct mp_stack top,
                                   uint32_t outer);

/* Return the value that EXTEND, which gets DATA, gives each stack of
   PROFILE, in an array that the caller frees.  Damage leaves some as
   MP_NONE.  */
extern uint32_t *mp_fold_stacks (struct mp_profile *profile,
                                 mp_stack_fold_fn *extend, void *data);

__END_DECLS

#endif
