/* SPDX-License-Identifier: GPL-3.0-or-later */
/* summary.h -- what matching leaves for planning.

   The summary has the calls that lie on profiled contexts, and the trimmed
   contexts of each allocation; or under the groups rule the marked calls, and
   the decision tree of each allocation.  It holds all that a link needs, so
   the link reads no profile.  A compilation fills it after early inlining.
   With -flto it is then streamed into the object, and WPA adds up those of all
   objects; without, the same compiler goes on to plan.  It is released once
   the plan has been applied.

   Frames are listed innermost first throughout.  */
#ifndef MEMPROF_PLUGIN_SUMMARY_SUMMARY_H
#define MEMPROF_PLUGIN_SUMMARY_SUMMARY_H

#include "plugin/support/options.h"
#include "plugin/support/remarks.h"
#include "profile/support/string-pool.h"

__BEGIN_DECLS

/* A frame of the profile, as all units of a link know it.  */
struct mp_summary_frame
{
  /* A hash of its function, line offset and column.  */
  uint64_t key;
  /* Offsets into the summary's strings.  */
  uint32_t function, file;
  /* Where its call is today, for remarks.  */
  uint32_t line, column;
  /* Whether its function loops where the profile has it call itself.  Contexts
     that differ in their next frame may then take the same calls.  */
  bool in_loop;
  /* Why this unit has its function but not its call, or MP_REASON_OK.  It is
     not streamed, since another unit of a link may have the call.  */
  enum mp_reason unmatched;
};

enum mp_callsite_kind
{
  /* A call through which contexts pass.  */
  MP_CALLSITE_CALL,
  MP_CALLSITE_ALLOCATION,
  /* The entry to a hint region, around a call into uninstrumented code.  It
     does nothing where it is not cold...  */
  MP_CALLSITE_REGION,
  /* ...unless it can run inside another region, and must not inherit its
     hint.  */
  MP_CALLSITE_NESTED_REGION,
  MP_CALLSITE_KINDS
};

/* How the type of an allocation was decided, in LLVM's terms.  */
enum mp_decision
{
  /* All its contexts have one type.  */
  MP_SINGLE,
  /* A lowered threshold has made it cold.  */
  MP_DOMINANT,
  /* No cold context has a suffix of its own.  */
  MP_INDISTINGUISHABLE,
  /* It was not decided: that takes cloning.  */
  MP_MIXED,
  MP_DECISIONS
};

/* All calls with one inline stack.  Only KIND and FRAMES matter to
   MP_CALLSITE_CALL.  */
struct mp_callsite
{
  enum mp_callsite_kind kind;
  /* Whether its calls have further frames, which the profile lacks, so that no
     cold suffix can be followed from them.  */
  bool detached;
  enum mp_decision decision;
  /* The type that the call has wherever no cold suffix leads to it.  */
  enum mp_type type;
  /* Its inline stack, and the suffixes of its contexts in preorder.  */
  struct mp_span frames, suffixes;
  /* The bytes of the contexts that are neither cold nor under a cold
     suffix.  */
  uint64_t notcold_bytes;
};

enum mp_suffix_kind
{
  /* Every context that ends so is cold.  */
  MP_SUFFIX_COLD,
  /* No context here is cold.  */
  MP_SUFFIX_NOTCOLD,
  /* The cold contexts here have no suffix of their own...  */
  MP_SUFFIX_SHARED,
  /* ...or only one that passes through uninstrumented code.  */
  MP_SUFFIX_UNINSTRUMENTED,
  MP_SUFFIX_KINDS
};

/* The contexts of a callsite that go on with the same frames, like LLVM's
   MIB.  */
struct mp_suffix
{
  enum mp_suffix_kind kind;
  /* Those are the first SHARED frames of the callsite's previous suffix,
     followed by FRAMES.  */
  uint32_t shared;
  struct mp_span frames;
  /* Its contexts.  */
  struct mp_span size_records;
};

/* A context, like LLVM's ContextTotalSize.  Unless mp_wants_all_contexts, only
   cold ones are kept, and without their frames.  */
struct mp_context_size
{
  /* LLVM's full context id, and the bytes that were allocated.  */
  uint64_t id, bytes;
  enum mp_type type;
  /* All its frames beyond the callsite's.  */
  struct mp_span frames;
};

enum mp_site_kind
{
  /* A call through which contexts pass, or that is marked.  */
  MP_SITE_CALL,
  /* The call of __memprof_set_marks before a marked call.  */
  MP_SITE_SET_MARKS,
  MP_SITE_ALLOCATION,
  /* The entry to a hint region.  */
  MP_SITE_REGION,
  MP_SITE_KINDS
};

/* Return whether a site of KIND has a decision tree.  */

static inline bool
mp_has_tree (enum mp_site_kind kind)
{
  return kind == MP_SITE_ALLOCATION || kind == MP_SITE_REGION;
}

/* What the groups rule has in place of an mp_callsite.  */
struct mp_group_site
{
  enum mp_site_kind kind;
  /* The frame that it is reported at, or MP_NONE.  */
  uint32_t frame;
  /* Its profile's tag and, for a marked call, the marks on its inline
     stack.  */
  uint64_t marks;
  /* Those of them that another binary or unit may have a copy of.  */
  uint64_t shared_marks;
  /* Whether profiled contexts go on in its callee.  */
  bool profiled;
  /* For an allocation or a region, the offset of its decision tree in the
     summary's strings, and the bytes that its frame places.  */
  uint32_t tree;
  uint64_t bytes;
  /* The flags that its hints may have, such as MP_HINT_ALIGN_8.  */
  uint32_t hint_flags;
  /* Whether it calls operator new, and whether it was compiled for an
     allocator that leaves the thread-local word to the objects.  */
  bool is_new, own_marks;
};

/* A context of an allocation site, for report-hinted-sizes under the groups
   rule.  */
struct mp_site_context
{
  uint64_t id, bytes;
  /* The frame of the site, and the context's mp_heap.  */
  uint32_t frame, heap;
};

/* All zeros is the empty summary.  */
struct mp_summary
{
  struct mp_string_pool strings;
  MP_VEC (struct mp_summary_frame) frames;
  /* Indices of frames, which the spans named "frames" refer to.  */
  mp_indices frame_indices;
  MP_VEC (struct mp_callsite) callsites;
  MP_VEC (struct mp_suffix) suffixes;
  MP_VEC (struct mp_context_size) size_records;
  MP_VEC (struct mp_group_site) sites;
  MP_VEC (struct mp_site_context) site_contexts;
  /* The bytes that the whole profile places, if any of them are here.  */
  uint64_t placed_bytes;
  /* The number of its prefetches, which the transform-limit counts first.  */
  uint32_t prefetches;
  /* The index of each frame by its key, of each callsite and site by a hash,
     and of each site's context by its id.  */
  struct mp_map known_frames, known_callsites, known_sites, known_contexts;
};

/* Ties a call statement of an object file to a callsite or a site.  */
struct mp_binding
{
  /* The function's index in the LTO symbol table, and the statement's uid.  */
  uint32_t function, statement;
  /* Its index among the sites if IS_SITE, and else among the callsites.  */
  uint32_t callsite;
  uint32_t is_site;
};

typedef MP_VEC (struct mp_binding) mp_bindings;

/* Return the index in SUMMARY of the frame with KEY, which is at LINE and
   COLUMN of FILE, in FUNCTION.  */
extern uint32_t mp_intern_summary_frame (struct mp_summary *summary,
                                         uint64_t key, const char *function,
                                         const char *file, uint32_t line,
                                         uint32_t column);

/* Return where FRAME of SUMMARY is.  */
extern struct mp_location
mp_summary_location (const struct mp_summary *summary, uint32_t frame);

/* Return the index in SUMMARY of SITE.  */
extern uint32_t mp_intern_site (struct mp_summary *summary,
                                struct mp_group_site site);

/* Add CONTEXT to SUMMARY, unless that has it.  */
extern void mp_add_site_context (struct mp_summary *summary,
                                 struct mp_site_context context);

/* Set *FRAMES to those of SUFFIX in SUMMARY, given that they were those of the
   suffix before it.  */
extern void mp_suffix_frames (const struct mp_summary *summary,
                              const struct mp_suffix *suffix,
                              mp_indices *frames);

/* Return the bytes of the cold contexts under SUFFIX of SUMMARY.  */
extern uint64_t mp_suffix_cold_bytes (const struct mp_summary *summary,
                                      const struct mp_suffix *suffix);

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
