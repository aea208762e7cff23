/* SPDX-License-Identifier: GPL-3.0-or-later */
/* merge.c -- memprof merge: merge profiles into one.  */
#include "profile/import/open.h"
#include "profile/classify/classify.h"
#include "profile/merge/merge.h"
#include "profile/support/demangle.h"
#include "tools/cmd/command.h"
#include "tools/support/diagnostics.h"
#include "tools/support/input-list.h"
#include "tools/support/output-file.h"
#include <inttypes.h>
#include <unistd.h>

enum
{
  OUTPUT,
  SKIP_BAD,
  COLD_BUDGET
};

static const struct mp_option options[] = {
  [OUTPUT] = { "output", MP_TEXT, "FILE", NULL, 0,
               "write the merged profile to FILE; also -o FILE" },
  [SKIP_BAD] = { "skip-bad", MP_SWITCH, NULL, NULL, 0,
                 "leave out the inputs that cannot be read, and list them" },
  [COLD_BUDGET]
  = { "cold-budget", MP_DECIMAL, "PERCENT", "3", 100,
      "the share of heap accesses that may go to cold allocations" },
};

/* Write MERGER to PATH, and return the exit status.  */

static int
write_merged (struct mp_merger *merger, const char *path)
{
  mp_buffer image = { 0 };
  mp_merger_write (merger, &image);
  int status = write_file (path, image.at, image.length);
  MP_RELEASE (image);
  return status;
}

/* Add the file at PATH to MERGER, or fill in *ERROR.  If ATOMIC, a bad one
   leaves MERGER as it was.  */

static bool
add_file (struct mp_merger *merger, const char *path, bool atomic,
          struct mp_error *error)
{
  struct mp_input input;
  if (!mp_input_open (&input, path, error))
    return false;
  if (!atomic)
    return mp_merge_input (merger, &input, error);

  struct mp_profile *profile = mp_profile_convert (&input, error);
  bool valid = profile && mp_merge_profile (merger, profile, error);
  mp_profile_close (profile);
  return valid;
}

/* Show on a terminal that DONE of TOTAL inputs are merged.  The cursor stays
   at the start of the line, so that a message overwrites it.  */

static void
show_progress (size_t done, size_t total)
{
  if (total < 2 || !isatty (STDERR_FILENO))
    return;
  if (done == total)
    fputs ("\033[K", stderr);
  else if (!done || done * 100 / total != (done - 1) * 100 / total)
    fprintf (stderr, "\033[Kmerged %zu of %zu\r", done, total);
}

/* Add the files of LIST to MERGER.  If SKIP_BAD, go on after a bad one.
   Return the exit status.  */

static int
add_files (struct mp_merger *merger, const input_list *list, bool skip_bad)
{
  size_t skipped = 0;
  for (size_t i = 0; i < list->length; i++)
    {
      struct mp_error error;
      show_progress (i, list->length);
      merger->weight = list->at[i].weight;
      if (add_file (merger, list->at[i].path, skip_bad, &error))
        continue;
      if (!skip_bad)
        return profile_error (list->at[i].path, &error);
      note ("skipped %s: %s", list->at[i].path, error.message);
      skipped++;
    }
  show_progress (list->length, list->length);
  if (skipped == list->length)
    return fail ("no input could be read; name at least one valid profile");
  if (skipped)
    note ("skipped %zu of %zu inputs", skipped, list->length);
  return EXIT_SUCCESS;
}

/* Return the path of a unit that MERGER has in two versions, or NULL.  */

static const char *
find_changed_unit (const struct mp_merger *merger)
{
  struct mp_map paths = { 0 };
  const char *changed = NULL;
  for (size_t i = 0; i < merger->units.length && !changed; i++)
    if (mp_map_intern (&paths, merger->units.at[i].path, i) != i)
      changed
          = mp_string_pool_get (&merger->strings, merger->units.at[i].path);
  mp_map_release (&paths);
  return changed;
}

/* Print a note if the inputs of MERGER do not all come from one build of one
   program, or if some are missing.  */

static void
note_differences (const struct mp_merger *merger)
{
  const struct mp_string_pool *strings = &merger->strings;
  const mp_indices *programs = &merger->programs;
  if (programs->length > 1)
    note ("the inputs come from %zu different programs, such as '%s' and "
          "'%s'; the counts of code that they share are added up",
          programs->length, mp_string_pool_get (strings, programs->at[0]),
          mp_string_pool_get (strings, programs->at[1]));
  if (merger->totals.llvm_runs
      && merger->totals.llvm_runs < merger->totals.runs)
    note ("the inputs come from different builds, by GCC and by clang, whose "
          "frames do not add up; merge them separately");
  if (merger->changed_function != MP_NONE)
    {
      char *name = mp_demangle (
          mp_string_pool_get (
              strings, merger->functions.at[merger->changed_function].name),
          true);
      note ("the inputs come from different versions of the source, in which "
            "the calls of '%s' differ; they have been aligned",
            name);
      free (name);
    }
  else if (merger->inputs > 1 && programs->length == 1
           && find_changed_unit (merger))
    note ("the inputs may come from different builds: the functions of %s "
          "differ",
          find_changed_unit (merger));
  if (merger->totals.workers > merger->totals.forked_runs)
    note ("warning: the profiles of %" PRIu64 " of %" PRIu64
          " forked workers are missing, so what only they use looks idle; "
          "name theirs too, and see that they can write them and are not "
          "ended by SIGKILL",
          merger->totals.workers - merger->totals.forked_runs,
          merger->totals.workers);
}

/* Run the command with VALUES and the COUNT OPERANDS.  */

static int
run (const struct mp_value *values, char **operands, size_t count)
{
  if (!values[OUTPUT].given)
    return usage_error ("no output given; add -o FILE");
  if (!count)
    return usage_error (
        "no profiles given; run the profiling build, and name its "
        ".memprofraw files");
  /* "-o *.memprofraw" would destroy the first run.  */
  enum mp_format format;
  if (holds_profile (values[OUTPUT].text, &format) && format == MP_FORMAT_RAW)
    return usage_error (
        "%s: the output is a raw profile, which would be lost; "
        "give -o another name",
        values[OUTPUT].text);

  input_list list = { 0 };
  int status = EXIT_SUCCESS;
  for (size_t i = 0; i < count && !status; i++)
    if (!add_inputs (&list, operands[i], values[OUTPUT].text))
      status = EXIT_FAILURE;
  if (!status && !list.length)
    status = fail ("%s: the list is empty; put one profile on each line",
                   operands[0]);

  struct mp_merger merger;
  mp_merger_init (&merger);
  merger.budget = mp_budget_share (&values[COLD_BUDGET]);
  if (!status)
    status = add_files (&merger, &list, values[SKIP_BAD].number);
  if (!status)
    {
      note_differences (&merger);
      status = write_merged (&merger, values[OUTPUT].text);
    }
  mp_merger_release (&merger);
  release_input_list (&list);
  return status;
}

const struct command merge_command
    = { "merge",
        " -o FILE [WEIGHT,]{PROFILE|DIRECTORY|@LIST}...",
        "Merge profiles of any format into one",
        "memprof merge -o app.memprof *.memprofraw",
        options,
        ARRAY_SIZE (options),
        run };
