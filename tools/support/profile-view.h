/* SPDX-License-Identifier: GPL-3.0-or-later */
/* profile-view.h -- a profile prepared for display: verified, classified,
   ranked, and with demangled names.  */
#ifndef MEMPROF_TOOLS_SUPPORT_PROFILE_VIEW_H
#define MEMPROF_TOOLS_SUPPORT_PROFILE_VIEW_H

#include "profile/classify/classify.h"

/* A context in a listing.  */
struct row
{
  /* Its index in the profile.  */
  uint32_t context;
  /* The type that the rule gives it.  */
  enum mp_type type;
  /* The sort key.  */
  double key;
  /* Whether a cold hint on its allocations was right.  */
  bool hint_is_right;
  /* The mp_heap that the rule gives it.  */
  uint32_t heap;
  /* Its live bytes in the steady state, and those of them that are idle.  */
  uint64_t live, idle;
};

typedef MP_VEC (struct row) rows;

/* The sums over a set of contexts.  */
struct sums
{
  /* The number of contexts.  */
  uint64_t contexts;
  /* Their accesses that count against the budget.  */
  uint64_t charged;
  /* As in a row.  */
  uint64_t live, idle;
  /* Their counters.  */
  uint64_t counters[MP_COUNTERS];
};

/* Where the source of a frame comes from.  */
enum frame_origin
{
  IN_PROGRAM,
  IN_STANDARD_LIBRARY,
  /* In any other system header, or in uninstrumented code.  */
  IN_OTHER_LIBRARY
};

/* A profile, and how to display it.  */
struct profile_view
{
  /* Its path, as the user gave it.  */
  const char *path;
  /* The profile.  It is verified, so its accessors cannot fail.  */
  struct mp_profile *profile;
  /* The sums from its header.  */
  const struct mp_totals *totals;
  /* The options that choose what is cold.  */
  const struct mp_value *rule;
  /* Whether to show every frame, with full names.  */
  bool all_frames;
  /* The contexts to show.  At first these are all of them, sorted by
     bytes.  */
  rows rows;
  /* The sums over the whole profile, and over the contexts in the cold heap,
     in the mostly idle heap, and in pools.  */
  struct sums all, cold, mostly_idle, pooled;
  /* Whether the profile says what is live and idle in the steady state.  */
  bool has_steady_state;
  /* The origin of each frame.  */
  enum frame_origin *origins;
  /* The cache of identify_context, or NULL.  */
  struct key_frames *key_frames;
  /* A cache of each function's demangled name, filled on demand.  */
  char **names;
  /* The result of the last collapse_stack.  */
  mp_indices frames;
};

/* Open VIEW on the profile at PATH, classified by RULE.  Print any error, and
   return the exit status.  VIEW must be closed either way.  */
extern int open_view (struct profile_view *view, const char *path,
                      const struct mp_value *rule);
extern void close_view (struct profile_view *view);

/* Return the mp_heap that the rule of VIEW gives to CONTEXT.  */
extern uint32_t heap_of (const struct profile_view *view,
                         const struct mp_context *context);

/* Return whether VIEW has COUNTER.  LLVM's formats may leave any out.  */
extern bool has_counter (const struct profile_view *view,
                         enum mp_counter counter);

/* Sort LIST by its keys, the greatest first.  */
extern void rank_rows (rows *list);

/* Return the demangled name of FUNCTION.  VIEW owns the string.  */
extern const char *function_name (struct profile_view *view,
                                  uint32_t function);

/* Return whether VIEW hides the innermost frame of STACK.  Unless all_frames
   is set, consecutive frames in the standard library are collapsed into the
   outermost, which is the one that the program called.  */
extern bool is_collapsed (const struct profile_view *view, uint32_t stack);

/* Set VIEW's frames to those of STACK that it shows, innermost first.  They
   stop before END, which is one of its callers or MP_NONE.  */
extern void collapse_stack (struct profile_view *view, uint32_t stack,
                            uint32_t end);

/* Return the mean lifetime of CONTEXT in seconds, and its mean accesses per
   byte and second.  */
extern double mean_lifetime (const struct mp_context *context);
extern double mean_density (const struct mp_context *context);

/* Return the option VALUE as a number.  */
static inline double
decimal_value (const struct mp_value *value)
{
  return (double) value->number / (double) value->denominator;
}

/* Return PART as a percentage of WHOLE.  */
static inline double
percent (uint64_t part, uint64_t whole)
{
  return whole ? 100 * (double) part / (double) whole : 0;
}

#endif
