/* SPDX-License-Identifier: GPL-3.0-or-later */
/* summary.h -- what matching leaves for planning: the calls that lie on
   profiled contexts, and the trimmed contexts of each allocation.  It holds
   all that a link needs, so the link reads no profile.  */
#ifndef MEMPROF_PLUGIN_SUMMARY_SUMMARY_H
#define MEMPROF_PLUGIN_SUMMARY_SUMMARY_H

#include "plugin/support/options.h"
#include "profile/support/string-pool.h"

__BEGIN_DECLS

/* A frame, as all units of a link know it.  */
struct mp_place
{
  uint64_t key;
  /* Offsets into the summary's strings.  */
  uint32_t function, file;
  uint32_t line, column;
  /* Whether its function loops where the profile has it call itself.  Contexts
     that differ in their next frame may then take the same calls.  */
  bool in_loop;
};

enum mp_site_kind
{
  /* A call through which contexts pass.  */
  MP_SITE_CALL,
  MP_SITE_ALLOCATION,
  /* The entry to a scope around a call into foreign code.  It does nothing
     where it is not cold...  */
  MP_SITE_SCOPE,
  /* ...unless it can run inside another scope, and must not inherit.  */
  MP_SITE_NESTED_SCOPE,
  MP_SITE_KINDS
};

/* How an allocation's type was settled, in LLVM's terms.  */
enum mp_verdict
{
  MP_SINGLE,
  MP_DOMINANT,
  MP_INDISTINGUISHABLE,
  /* It was not: that takes cloning.  */
  MP_MIXED,
  MP_VERDICTS
};

/* All calls with one inline stack.  Only FRAMES matters to MP_SITE_CALL.  */
struct mp_site
{
  enum mp_site_kind kind;
  /* Whether its calls have further frames, which the profile lacks, so that
     no pattern can be followed from them.  */
  bool detached;
  enum mp_verdict verdict;
  /* The type that the call has wherever no pattern makes it cold.  */
  enum mp_type type;
  struct mp_span frames, tails;
  /* The bytes of the contexts that are neither cold nor under a pattern.  */
  uint64_t warm_bytes;
};

enum mp_tail_kind
{
  /* Every path that ends so is cold.  */
  MP_TAIL_PATTERN,
  /* No context here is cold.  */
  MP_TAIL_WARM,
  /* The cold contexts here have no tail of their own...  */
  MP_TAIL_SHARED,
  /* ...or only one that passes through foreign code.  */
  MP_TAIL_FOREIGN,
  MP_TAIL_KINDS
};

/* The contexts of a site that go on with the same frames.  Those are the
   first SHARED frames of the site's previous tail, followed by FRAMES.  */
struct mp_tail
{
  enum mp_tail_kind kind;
  uint32_t shared;
  struct mp_span frames, entries;
};

/* A context.  Unless mp_wants_all_contexts, only cold ones are kept, and
   without FRAMES, which are all of those beyond the site's.  */
struct mp_entry
{
  uint64_t id, bytes;
  enum mp_type type;
  struct mp_span frames;
};

/* All zeros is the empty summary.  Frames are listed innermost first.  */
struct mp_summary
{
  struct mp_string_pool strings;
  MP_VEC (struct mp_place) places;
  /* Indices of places, for the spans named "frames".  */
  mp_indices frames;
  MP_VEC (struct mp_site) sites;
  MP_VEC (struct mp_tail) tails;
  MP_VEC (struct mp_entry) entries;
  struct mp_map known_places, known_sites;
};

/* Ties a call statement of an object file to a site.  */
struct mp_binding
{
  uint32_t function, statement, site;
};

typedef MP_VEC (struct mp_binding) mp_bindings;

/* Return the index in SUMMARY of the place with KEY, which is at LINE and
   COLUMN of FILE, in FUNCTION.  */
extern uint32_t mp_summary_place (struct mp_summary *summary, uint64_t key,
                                  const char *function, const char *file,
                                  uint32_t line, uint32_t column);

/* Set *FRAMES to those of TAIL in SUMMARY, given that they were those of the
   tail before it.  */
extern void mp_tail_frames (const struct mp_summary *summary,
                            const struct mp_tail *tail, mp_indices *frames);

/* Return the bytes of the cold contexts under TAIL of SUMMARY.  */
extern uint64_t mp_tail_cold_bytes (const struct mp_summary *summary,
                                    const struct mp_tail *tail);

/* Append SUMMARY, the link-time part of OPTIONS and BINDINGS to BYTES.  */
extern void mp_summary_write (const struct mp_summary *summary,
                              const struct mp_options *options,
                              const mp_bindings *bindings, mp_buffer *bytes);

/* Add the SIZE bytes at DATA, which mp_summary_write made, to SUMMARY.  Set
 *BINDINGS, and those of OPTIONS that are not given yet.  On failure, fill in
 *ERROR and return false; SUMMARY is then fit only for release.  */
extern bool mp_summary_read (struct mp_summary *summary,
                             struct mp_options *options, mp_bindings *bindings,
                             const void *data, size_t size,
                             struct mp_error *error);

/* Empty SUMMARY and free its memory.  */
extern void mp_summary_release (struct mp_summary *summary);

__END_DECLS

#endif
