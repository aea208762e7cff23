/* SPDX-License-Identifier: GPL-3.0-or-later */
/* yaml.c -- print a profile as LLVM's YAML.

   LLVM has a record for each function.  It lists a context in the record of
   its innermost function, and in that of each function that this was inlined
   into.  It lists the inline stack of each callsite in the same way.  */
#include "tools/format/writers.h"
#include "profile/support/map.h"
#include <inttypes.h>

/* An item of AllocSites or CallSites in a function's record.  */
struct item
{
  /* The index of that function.  */
  uint32_t function;
  /* Whether the item belongs in CallSites.  */
  bool is_callsite;
  /* The context, or for a callsite a stack that starts with its inline
     stack.  */
  uint32_t index;
};

/* The items to print.  */
struct collector
{
  /* Where they come from.  */
  struct mp_profile *profile;
  /* The items so far.  */
  MP_VEC (struct item) items;
  /* The set of callsites so far, by a hash of their frames.  */
  struct mp_map callsites;
  /* The result of the last take_inline_stack.  */
  mp_indices frames;
};

/* Order the items LEFT and RIGHT as they are printed.  */

static int
compare_items (const void *left, const void *right)
{
  const struct item *a = left;
  const struct item *b = right;
  if (a->function != b->function)
    return MP_COMPARE (a->function, b->function);
  return MP_COMPARE (mp_pair (a->is_callsite, a->index),
                     mp_pair (b->is_callsite, b->index));
}

/* Set COLLECTOR's frames to those of STACK up to the first that is not
   inlined, and return the rest of STACK.  */

static uint32_t
take_inline_stack (struct collector *collector, uint32_t stack)
{
  bool inlined = true;
  for (collector->frames.length = 0;
       inlined && stack != MP_NONE && collector->frames.length < MP_MAX_DEPTH;)
    {
      struct mp_stack top = mp_profile_stack (collector->profile, stack);
      MP_PUSH (collector->frames, top.frame);
      inlined = top.inlined;
      stack = top.caller;
    }
  return stack;
}

/* Add an item with IS_CALLSITE and INDEX for the function of each of
   COLLECTOR's frames from FIRST on.  */

static void
add_items (struct collector *collector, size_t first, bool is_callsite,
           uint32_t index)
{
  for (size_t i = first; i < collector->frames.length; i++)
    MP_PUSH (collector->items,
             (struct item){
                 mp_profile_frame (collector->profile, collector->frames.at[i])
                     .function,
                 is_callsite, index });
}

/* Add to COLLECTOR the context INDEX, and those of its callsites that are
   new.  */

static void
collect_context (struct collector *collector, uint32_t index)
{
  uint32_t stack = mp_profile_context (collector->profile, index).stack;
  for (size_t depth = 0; stack != MP_NONE && depth < MP_MAX_DEPTH;
       depth += collector->frames.length)
    {
      uint32_t callsite = stack;
      stack = take_inline_stack (collector, callsite);
      if (!depth)
        add_items (collector, 0, false, index);
      uint64_t key = !depth;
      for (size_t i = 0; i < collector->frames.length; i++)
        key = mp_mix (key, collector->frames.at[i]);
      uint32_t next_index = collector->callsites.count;
      if (mp_map_intern (&collector->callsites, key, next_index) == next_index)
        add_items (collector, !depth, true, callsite);
    }
}

/* Print the function INDEX of PROFILE.  Use its name if both YAML and LLVM
   read that unchanged, and otherwise its GUID.  */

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

/* Print the frames of STACK in PROFILE: all if WHOLE, and otherwise only its
   first inline stack.  */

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

/* Print LLVM's summary comment for VIEW.  */

static void
print_comment (const struct profile_view *view)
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
print_yaml (struct profile_view *view)
{
  struct collector collector = { .profile = view->profile };
  for (size_t i = 0; i < view->rows.length; i++)
    collect_context (&collector, view->rows.at[i].context);
  MP_SORT (collector.items, compare_items);

  print_comment (view);
  puts (collector.items.length ? "---\nHeapProfileRecords:"
                               : "---\nHeapProfileRecords: []");
  for (size_t i = 0; i < collector.items.length; i++)
    {
      const struct item *item = &collector.items.at[i];
      bool new_function = !i || item[-1].function != item->function;
      if (!new_function && !compare_items (item - 1, item))
        continue;
      if (new_function)
        {
          fputs ("  - GUID:            ", stdout);
          print_function (view->profile, item->function);
          putchar ('\n');
        }
      if (new_function || item[-1].is_callsite != item->is_callsite)
        puts (item->is_callsite ? "    CallSites:" : "    AllocSites:");
      if (item->is_callsite)
        {
          puts ("      - Frames:");
          print_frames (view->profile, item->index, false);
        }
      else
        print_context (view->profile, item->index);
    }
  puts ("...");
  MP_RELEASE (collector.items);
  MP_RELEASE (collector.frames);
  mp_map_release (&collector.callsites);
}
