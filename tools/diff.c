/* diff.c -- memprof diff: say how the contexts of two profiles differ.

   Contexts are paired by their frames.  An edit moves frames, so those that
   are left are paired by their functions alone, where that is unambiguous.  */
#include "profile/lookup.h"
#include "profile/map.h"
#include "tools/command.h"
#include "tools/text.h"
#include <inttypes.h>

enum
{
  TOP = MP_RULE_OPTIONS,
  ALL_FRAMES
};

static const struct mp_option options[] = {
#define MP_OPTION(name, ...) { __VA_ARGS__ },
#include "profile/rule-options.def"
#undef MP_OPTION
  [TOP] = { "top", MP_NUMBER, "N", "10", UINT32_MAX,
            "list N contexts of each kind, or all for 0" },
  [ALL_FRAMES] = { "all-frames", MP_SWITCH, NULL, NULL, 0,
                   "print whole stacks with whole names" },
};

enum change
{
  APPEARED,
  VANISHED,
  BECAME_COLD,
  LEFT_COLD,
  CHANGED_HEAT,
  CHANGES
};

static const char *const change_names[CHANGES]
    = { "Appeared", "Vanished", "Became cold", "No longer cold",
        "Changed between hot and notcold" };

struct side
{
  struct view view;
  /* For each row, the other side's that is the same context, or MP_NONE.  */
  uint32_t *partners;
};

/* Return a hash of the functions of ROW in VIEW, and if EXACT of the positions
   in them too.  */

static uint64_t
identity (struct view *view, const struct row *row, bool exact)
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

/* Pair those rows of the two SIDES that are alone with their identity among
   the unpaired ones.  EXACT is for identity.  */

static void
pair_rows (struct side *sides, bool exact)
{
  struct mp_map firsts[2] = { 0 };
  struct mp_map repeated = { 0 };
  for (int side = 0; side < 2; side++)
    for (uint32_t i = 0; i < sides[side].view.rows.length; i++)
      if (sides[side].partners[i] == MP_NONE)
        {
          uint64_t key = identity (&sides[side].view,
                                   &sides[side].view.rows.at[i], exact);
          if (mp_map_intern (&firsts[side], key, i) != i)
            mp_map_intern (&repeated, key, 0);
        }
  for (uint32_t i = 0; i < sides[0].view.rows.length; i++)
    if (sides[0].partners[i] == MP_NONE)
      {
        uint64_t key
            = identity (&sides[0].view, &sides[0].view.rows.at[i], exact);
        uint32_t partner = mp_map_find (&firsts[1], key);
        if (partner == MP_NONE || mp_map_find (&repeated, key) != MP_NONE)
          continue;
        sides[0].partners[i] = partner;
        sides[1].partners[partner] = i;
      }
  mp_map_release (&firsts[0]);
  mp_map_release (&firsts[1]);
  mp_map_release (&repeated);
}

/* Put each row of the paired SIDES that differs into its list among CHANGES.
 */

static void
find_changes (const struct side *sides, rows *changes)
{
  const rows *before = &sides[0].view.rows;
  const rows *after = &sides[1].view.rows;
  for (size_t i = 0; i < before->length; i++)
    if (sides[0].partners[i] == MP_NONE)
      MP_PUSH (changes[VANISHED], before->at[i]);
  for (size_t i = 0; i < after->length; i++)
    {
      uint32_t partner = sides[1].partners[i];
      enum mp_type type = after->at[i].type;
      if (partner != MP_NONE && before->at[partner].type == type)
        continue;
      enum change change = partner == MP_NONE ? APPEARED
                           : type == MP_COLD  ? BECAME_COLD
                           : before->at[partner].type == MP_COLD
                               ? LEFT_COLD
                               : CHANGED_HEAT;
      MP_PUSH (changes[change], after->at[i]);
    }
}

/* Print how the two SIDES differ, as VALUES say.  */

static void
compare (struct side *sides, const struct mp_value *values)
{
  rows changes[CHANGES] = { 0 };
  for (int side = 0; side < 2; side++)
    {
      struct view *view = &sides[side].view;
      view->all_frames = values[ALL_FRAMES].number;
      sides[side].partners = XNEWVEC (uint32_t, view->rows.length);
      memset (sides[side].partners, 0xff,
              view->rows.length * sizeof (uint32_t));
      print_paragraph (side ? "B:" : "A:",
                       "%s: %" PRIu64 " contexts, %" PRIu64 " bytes, %" PRIu64
                       " of them cold",
                       view->path, view->all.contexts,
                       view->all.counters[MP_BYTES],
                       view->cold.counters[MP_BYTES]);
    }
  pair_rows (sides, true);
  pair_rows (sides, false);
  find_changes (sides, changes);

  putchar ('\n');
  for (int change = 0; change < CHANGES; change++)
    {
      double bytes = 0;
      for (size_t i = 0; i < changes[change].length; i++)
        bytes += changes[change].at[i].key;
      if (change != CHANGED_HEAT || values[MP_RULE_USE_HOT].number)
        printf ("%s: %zu contexts, %.0f bytes\n", change_names[change],
                changes[change].length, bytes);
    }
  for (int change = 0; change < CHANGES; change++)
    {
      print_ranking (&sides[change != VANISHED].view, change_names[change],
                     &changes[change], values[TOP].number);
      MP_RELEASE (changes[change]);
    }
}

/* Run the command with VALUES and the COUNT PATHS.  */

static int
run (const struct mp_value *values, char **paths, size_t count)
{
  if (count != 2)
    return misuse ("name two profiles, the older first");
  struct side sides[2] = { 0 };
  int status = open_view (&sides[0].view, paths[0], values);
  if (!status)
    status = open_view (&sides[1].view, paths[1], values);
  if (!status)
    compare (sides, values);
  for (int side = 0; side < 2; side++)
    {
      close_view (&sides[side].view);
      free (sides[side].partners);
    }
  return status;
}

const struct command diff_command
    = { "diff",
        " A B",
        "List the contexts that appeared, vanished or changed type",
        "memprof diff old.memprof new.memprof",
        options,
        ARRAY_SIZE (options),
        run };
