/* SPDX-License-Identifier: GPL-3.0-or-later */
/* profile-view.h -- a profile prepared for display: verified, classified,
   ranked, and with demangled names.  */
#ifndef MEMPROF_TOOLS_SUPPORT_PROFILE_VIEW_H
#define MEMPROF_TOOLS_SUPPORT_PROFILE_VIEW_H

#include "profile/classify/classify.h"
#include "profile/classify/prefetches.h"

/* A context in a listing.  */
struct row
{
  /* Its index in the profile.  */
  uint32_t context;
  /* The type that the rule gives it.  */
  enum mp_type type;
  /* The sort key.  */
  double key;
  /* Whether a cold hint on its allocations was right, and a mostly idle
     one.  */
  bool hint_is_right, mostly_idle_is_right;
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
  enum mp_rule selected;
  /* Whether to show every frame, with full names.  */
  bool all_frames;
  /* The prefetches that a build gets.  */
  struct mp_prefetches prefetches;
  /* The contexts to show.  At first these are all of them, sorted by
     bytes.  */
  rows rows;
  /* The sums over the whole profile, and over the contexts in the cold heap,
     in the mostly idle heap, and in pools.  */
  struct sums all, cold, mostly_idle, pooled;
  /* Whether the profile says what is live and idle in the steady state.  */
  bool has_steady_state;
  /* Whether it has a timeline, and so knows the peak and the leaks.  */
  bool has_timeline;
  /* Once the rows are rolled up by site, the sums for each row's context, and
     else NULL.  */
  struct mp_context *sites;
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

/* Return whether VIEW has COUNTER.  LLVM's formats may leave any out.  */
extern bool has_counter (const struct profile_view *view,
                         enum mp_counter counter);

/* Return the context of ROW in VIEW, or the sums of its site.  */
extern struct mp_context row_context (const struct profile_view *view,
                                      const struct row *row);

/* Return the caller at which the frames of CONTEXT in VIEW end, or MP_NONE.  A
   site has only one frame.  */
extern uint32_t stack_end (const struct profile_view *view,
                           const struct mp_context *context);

/* Return the part of STACK in VIEW that starts with its innermost frame in the
   program's own files, or else its outermost frame.  */
extern uint32_t find_site (const struct profile_view *view, uint32_t stack);

/* Replace the rows of VIEW by one for the source line of each site.  */
extern void roll_up_by_site (struct profile_view *view);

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
