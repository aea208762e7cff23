/* SPDX-License-Identifier: GPL-3.0-or-later */
/* diff.c -- memprof diff: compare the contexts of two profiles.

   Contexts are first matched by their frames.  Editing the source moves
   frames, so the remaining contexts are then matched by their functions alone,
   where that is unambiguous.  */
#include "profile/indexed/lookup.h"
#include "profile/support/map.h"
#include "profile/support/unique-pairs.h"
#include "tools/cmd/command.h"
#include "tools/support/diagnostics.h"
#include "tools/support/terminal.h"
#include "tools/support/units.h"
#include <inttypes.h>

enum
{
  TOP = MP_RULE_OPTIONS,
  ALL_FRAMES
};

static const struct mp_option options[] = {
#define MP_OPTION(name, ...) { __VA_ARGS__ },
#include "profile/classify/options.def"
#undef MP_OPTION
  [TOP] = { "top", MP_NUMBER, "N", "10", UINT32_MAX,
            "list N contexts of each kind; 0 lists all" },
  [ALL_FRAMES] = { "all-frames", MP_SWITCH, NULL, NULL, 0,
                   "print every frame, with full names and paths" },
};

enum change
{
  APPEARED,
  VANISHED,
  BECAME_COLD,
  NO_LONGER_COLD,
  BECAME_MOSTLY_IDLE,
  NO_LONGER_MOSTLY_IDLE,
  CHANGED_HOTNESS,
  CHANGES
};

static const char *const change_names[CHANGES]
    = { "Appeared",
        "Vanished",
        "Became cold",
        "No longer cold",
        "Became mostly idle",
        "No longer mostly idle",
        "Changed between hot and notcold" };

/* Return a hash of the functions on the stack of ROW in VIEW.  If EXACT,
   include the line offsets and columns.  */

static uint64_t
context_key (struct profile_view *view, const struct row *row, bool exact)
{
  uint64_t hash = 0;
  mp_profile_frames (view->profile,
                     mp_profile_context (view->profile, row->context).stack,
                     &view->frames);
  for (size_t i = 0; i < view->frames.length; i++)
    {
      struct mp_frame frame
          = mp_profile_frame (view->profile, view->frames.at[i]);
      struct mp_function function
          = mp_profile_function (view->profile, frame.function);
      hash = exact ? mp_mix (mp_mix (hash, mp_function_key (&function)),
                             mp_pair (frame.line_offset, frame.column))
                   : mp_mix (hash, function.guid);
    }
  return hash;
}

/* Match the rows of the two VIEWS that are unmatched in LISTS and have a
   unique context_key.  EXACT is passed to that.  */

static void
match_rows (struct profile_view *views, struct mp_paired_list *lists,
            bool exact)
{
  for (int side = 0; side < 2; side++)
    for (size_t i = 0; i < lists[side].count; i++)
      if (lists[side].matches[i] == MP_NONE)
        lists[side].keys[i]
            = context_key (&views[side], &views[side].rows.at[i], exact);
  mp_pair_unique (lists);
}

/* Add to CHANGES each row of the two VIEWS that has no match in LISTS, or
   whose match has another type, or differs in being mostly idle.  */

static void
find_changes (const struct profile_view *views,
              const struct mp_paired_list *lists, rows *changes)
{
  const rows *before = &views[0].rows;
  const rows *after = &views[1].rows;
  for (size_t i = 0; i < before->length; i++)
    if (lists[0].matches[i] == MP_NONE)
      MP_PUSH (changes[VANISHED], before->at[i]);
  for (size_t i = 0; i < after->length; i++)
    {
      uint32_t match = lists[1].matches[i];
      enum mp_type type = after->at[i].type;
      bool idle = after->at[i].heap == MP_MOSTLY_IDLE_HEAP;
      if (match != MP_NONE
          && idle != (before->at[match].heap == MP_MOSTLY_IDLE_HEAP))
        MP_PUSH (changes[idle ? BECAME_MOSTLY_IDLE : NO_LONGER_MOSTLY_IDLE],
                 after->at[i]);
      if (match != MP_NONE && before->at[match].type == type)
        continue;
      enum change change = match == MP_NONE  ? APPEARED
                           : type == MP_COLD ? BECAME_COLD
                           : before->at[match].type == MP_COLD
                               ? NO_LONGER_COLD
                               : CHANGED_HOTNESS;
      MP_PUSH (changes[change], after->at[i]);
    }
}

/* Print how the two VIEWS differ, as VALUES say.  */

static void
compare (struct profile_view *views, const struct mp_value *values)
{
  rows changes[CHANGES] = { 0 };
  struct mp_paired_list lists[2];
  for (int side = 0; side < 2; side++)
    {
      struct profile_view *view = &views[side];
      view->all_frames = values[ALL_FRAMES].number;
      mp_paired_list_init (&lists[side], view->rows.length);
      print_paragraph (
          side ? "B:" : "A:",
          "%s: %s, %" PRIu64 " bytes, %" PRIu64 " of them cold", view->path,
          format_count (view->all.contexts, "context").text,
          view->all.counters[MP_BYTES], view->cold.counters[MP_BYTES]);
    }
  match_rows (views, lists, true);
  match_rows (views, lists, false);
  find_changes (views, lists, changes);
  mp_paired_list_release (&lists[0]);
  mp_paired_list_release (&lists[1]);

  putchar ('\n');
  for (int change = 0; change < CHANGES; change++)
    {
      double bytes = 0;
      for (size_t i = 0; i < changes[change].length; i++)
        bytes += changes[change].at[i].key;
      if (change != CHANGED_HOTNESS || values[MP_RULE_USE_HOT].number)
        printf ("%s: %s, %.0f bytes\n", change_names[change],
                format_count (changes[change].length, "context").text, bytes);
    }
  for (int change = 0; change < CHANGES; change++)
    {
      print_ranking (&views[change != VANISHED], change_names[change],
                     &changes[change], values[TOP].number);
      MP_RELEASE (changes[change]);
    }
}

/* Run the command with VALUES and the COUNT PATHS.  */

static int
run (const struct mp_value *values, char **paths, size_t count)
{
  if (count != 2)
    return usage_error ("name two profiles, the older first");
  struct profile_view views[2] = { 0 };
  int status = open_view (&views[0], paths[0], values);
  if (!status)
    status = open_view (&views[1], paths[1], values);
  if (!status)
    compare (views, values);
  for (int side = 0; side < 2; side++)
    close_view (&views[side]);
  return status;
}

const struct command diff_command
    = { "diff",
        " A B",
        "List the contexts that appeared, vanished or changed heap",
        "memprof diff old.memprof new.memprof",
        options,
        ARRAY_SIZE (options),
        run };
