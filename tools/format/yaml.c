/* SPDX-License-Identifier: GPL-3.0-or-later */
/* yaml.c -- print a profile as LLVM's YAML.
   LLVM files a context under its innermost function and under each one that
   this was inlined into, and likewise each chain of inlined calls.  */
#include "tools/format/yaml.h"
#include "profile/support/map.h"
#include <inttypes.h>

/* Puts a context, or else the chain that starts a stack, under FUNCTION.  */
struct filing
{
  uint32_t function;
  bool is_chain;
  uint32_t index;
};

struct filer
{
  struct mp_profile *profile;
  MP_VEC (struct filing) filings;
  struct mp_map chains;
  mp_indices frames;
};

/* Order the filings LEFT and RIGHT as they are printed.  */

static int
compare_filings (const void *left, const void *right)
{
  const struct filing *a = left;
  const struct filing *b = right;
  if (a->function != b->function)
    return MP_COMPARE (a->function, b->function);
  return MP_COMPARE (mp_pair (a->is_chain, a->index),
                     mp_pair (b->is_chain, b->index));
}

/* Set FILER's frames to those of STACK up to the first that is not inlined,
   and return the rest of STACK.  */

static uint32_t
take_chain (struct filer *filer, uint32_t stack)
{
  bool inlined = true;
  for (filer->frames.length = 0;
       inlined && stack != MP_NONE && filer->frames.length < MP_MAX_DEPTH;)
    {
      struct mp_stack top = mp_profile_stack (filer->profile, stack);
      MP_PUSH (filer->frames, top.frame);
      inlined = top.inlined;
      stack = top.caller;
    }
  return stack;
}

/* File INDEX, a chain if IS_CHAIN, under the functions of FILER's frames from
   FIRST on.  */

static void
file_under_frames (struct filer *filer, size_t first, bool is_chain,
                   uint32_t index)
{
  for (size_t i = first; i < filer->frames.length; i++)
    MP_PUSH (
        filer->filings,
        (struct filing){
            mp_profile_frame (filer->profile, filer->frames.at[i]).function,
            is_chain, index });
}

/* File the context INDEX of FILER, and those of its chains that are new.  */

static void
file_context (struct filer *filer, uint32_t index)
{
  uint32_t stack = mp_profile_context (filer->profile, index).stack;
  for (size_t depth = 0; stack != MP_NONE && depth < MP_MAX_DEPTH;
       depth += filer->frames.length)
    {
      uint32_t chain = stack;
      stack = take_chain (filer, chain);
      if (!depth)
        file_under_frames (filer, 0, false, index);
      uint64_t key = !depth;
      for (size_t i = 0; i < filer->frames.length; i++)
        key = mp_mix (key, filer->frames.at[i]);
      uint32_t next_index = filer->chains.count;
      if (mp_map_intern (&filer->chains, key, next_index) == next_index)
        file_under_frames (filer, !depth, true, chain);
    }
}

/* Print the function INDEX of PROFILE: by its name if YAML and LLVM both read
   that as it stands, and else by its GUID.  */

static void
print_function (struct mp_profile *profile, uint32_t index)
{
  static const char letters[]
      = "0123456789._abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
  struct mp_function function = mp_profile_function (profile, index);
  if (*function.name > '9' && !function.name[strspn (function.name, letters)])
    fputs (function.name, stdout);
  else
    printf ("0x%" PRIx64, function.guid);
}

/* Print the frames of STACK in PROFILE; only its first chain unless WHOLE.  */

static void
print_frames (struct mp_profile *profile, uint32_t stack, bool whole)
{
  for (size_t depth = 0; stack != MP_NONE && depth < MP_MAX_DEPTH; depth++)
    {
      struct mp_stack top = mp_profile_stack (profile, stack);
      struct mp_frame frame = mp_profile_frame (profile, top.frame);
      fputs ("          - { Function: ", stdout);
      print_function (profile, frame.function);
      printf (", LineOffset: %" PRIu32 ", Column: %" PRIu32
              ", IsInlineFrame: %s }%s\n",
              (uint32_t) frame.line_offset, frame.column,
              top.inlined ? "true" : "false",
              top.frame == MP_FRAME_TRUNCATED        ? " # cut"
              : top.frame == MP_FRAME_UNINSTRUMENTED ? " # foreign code"
                                                     : "");
      stack = whole || top.inlined ? top.caller : MP_NONE;
    }
}

/* Print the context INDEX of PROFILE.  */

static void
print_context (struct mp_profile *profile, uint32_t index)
{
  struct mp_context context = mp_profile_context (profile, index);
  /* LLVM's count has 32 bits.  Keep the means, by which it classifies.  */
  uint64_t divisor
      = context.counters[MP_COUNT] / ((uint64_t) UINT32_MAX + 1) + 1;
  context.counters[MP_COUNT] /= divisor;
  context.counters[MP_LIFETIME_MS] /= divisor;
  context.counters[MP_DENSITY] /= divisor;
  puts ("      - Callstack:");
  print_frames (profile, context.stack, true);
  printf ("        MemInfoBlock:\n"
          "          AllocCount:      %" PRIu64 "\n"
          "          TotalAccessCount: %" PRIu64 "\n"
          "          TotalSize:       %" PRIu64 "\n"
          "          TotalLifetime:   %" PRIu64 "\n"
          "          TotalLifetimeAccessDensity: %" PRIu64 "\n",
          context.counters[MP_COUNT], context.counters[MP_ACCESSES],
          context.counters[MP_BYTES], context.counters[MP_LIFETIME_MS],
          context.counters[MP_DENSITY]);
}

/* Print the comment with which LLVM sums up VIEW.  */

static void
print_comment (const struct view *view)
{
  uint64_t counts[MP_TYPES] = { 0 };
  uint64_t largest[MP_TYPES] = { 0 };
  for (size_t i = 0; i < view->rows.length; i++)
    {
      struct mp_context context
          = mp_profile_context (view->profile, view->rows.at[i].context);
      enum mp_type type = view->rows.at[i].type;
      counts[type]++;
      if (context.counters[MP_BYTES] > largest[type])
        largest[type] = context.counters[MP_BYTES];
    }
  printf ("---\n# MemProfSummary:\n#   Total contexts: %zu\n#   Total cold "
          "contexts: %" PRIu64 "\n#   Total hot contexts: %" PRIu64
          "\n#   Maximum cold context total size: %" PRIu64
          "\n#   Maximum warm context total size: %" PRIu64
          "\n#   Maximum hot context total size: %" PRIu64 "\n",
          view->rows.length, counts[MP_COLD], counts[MP_HOT], largest[MP_COLD],
          largest[MP_NOTCOLD], largest[MP_HOT]);
}

void
print_yaml (struct view *view)
{
  struct filer filer = { .profile = view->profile };
  for (size_t i = 0; i < view->rows.length; i++)
    file_context (&filer, view->rows.at[i].context);
  MP_SORT (filer.filings, compare_filings);

  print_comment (view);
  puts (filer.filings.length ? "---\nHeapProfileRecords:"
                             : "---\nHeapProfileRecords: []");
  for (size_t i = 0; i < filer.filings.length; i++)
    {
      const struct filing *filing = &filer.filings.at[i];
      bool new_function = !i || filing[-1].function != filing->function;
      if (!new_function && !compare_filings (filing - 1, filing))
        continue;
      if (new_function)
        {
          fputs ("  - GUID:            ", stdout);
          print_function (view->profile, filing->function);
          putchar ('\n');
        }
      if (new_function || filing[-1].is_chain != filing->is_chain)
        puts (filing->is_chain ? "    CallSites:" : "    AllocSites:");
      if (filing->is_chain)
        {
          puts ("      - Frames:");
          print_frames (view->profile, filing->index, false);
        }
      else
        print_context (view->profile, filing->index);
    }
  puts ("...");
  MP_RELEASE (filer.filings);
  MP_RELEASE (filer.frames);
  mp_map_release (&filer.chains);
}
