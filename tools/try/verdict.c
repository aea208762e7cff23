/* SPDX-License-Identifier: GPL-3.0-or-later */
/* verdict.c -- say what a comparison has found.  */

#include "tools/try/verdict.h"

#include "tools/support/terminal.h"
#include "tools/support/units.h"

/* Code layout alone moves the time by less than this.  */
#define MIN_CHANGE 0.02

/* The RAM counts as changed from this share and these bytes on.  */
#define MIN_RAM_CHANGE 0.1
#define MIN_RAM_BYTES 2e6

/* A wider interval may hide a gain that matters.  */
#define MAX_MARGIN 0.03

/* A shorter run is mostly the start of its processes.  */
#define MIN_SECONDS 0.05

static bool
is_faster (struct estimate ratio)
{
  return ratio.high < 1 && ratio.value <= 1 - MIN_CHANGE;
}

static bool
is_slower (struct estimate ratio)
{
  return ratio.low > 1 && ratio.value >= 1 + MIN_CHANGE;
}

/* Return whether ARM takes clearly less RAM than OTHER.  */

static bool
is_smaller (const struct arm *arm, const struct arm *other)
{
  double saved = (double) other->peak_bytes - (double) arm->peak_bytes;
  return saved >= MIN_RAM_BYTES
         && saved >= MIN_RAM_CHANGE * (double) other->peak_bytes;
}

/* Print the verdict on the time of the HINTED build, beside the PLAIN one and
   the BEST drop-in allocator, which may be NULL.  */

static void
judge_time (const struct arm *plain, const struct arm *best,
            const struct arm *hinted)
{
  struct estimate ratio = estimate_time (hinted, plain);
  struct estimate over_best = estimate_time (hinted, best ? best : plain);
  double saved = 100 * (1 - ratio.value);
  if (is_slower (ratio))
    print_paragraph (
        "Time:",
        "No gain: the hinted build is %.1f%% slower than the plain one.",
        -saved);
  else if (!is_faster (ratio))
    print_paragraph ("Time:",
                     "No gain: the hinted build takes %.1f%% to %.1f%% of the "
                     "plain one's CPU time.",
                     100 * ratio.low, 100 * ratio.high);
  else if (!best)
    print_paragraph ("Time:", "The hinted build saves %.1f%% of the CPU time.",
                     saved);
  else if (is_faster (over_best))
    print_paragraph ("Time:",
                     "The hinted build saves %.1f%% of the CPU time, and "
                     "%.1f%% against %s, the best drop-in allocator.",
                     saved, 100 * (1 - over_best.value), best->name);
  else
    print_paragraph ("Time:",
                     "The hinted build saves %.1f%% of the CPU time, but a "
                     "drop-in allocator gives as much: %s needs no profile.",
                     saved, best->name);
  if (best && !is_faster (ratio) && is_faster (estimate_time (best, plain)))
    print_paragraph ("", "The drop-in allocator %s saves %.1f%%.", best->name,
                     100 * (1 - estimate_time (best, plain).value));
  if (estimate_time (plain, NULL).value < MIN_SECONDS)
    print_paragraph ("", "The command is so short that this is mostly its "
                         "start. Measure a larger input.");
  else if (ratio.high / ratio.value > 1 + MAX_MARGIN)
    print_paragraph ("", "The intervals are wide. Raise --seconds, or measure "
                         "a shorter command.");
}

/* Print how the outputs of COMPARISON compare.  */

static void
judge_outputs (const struct comparison *comparison)
{
  const struct arm *plain = comparison->arms.at;
  bool same = true;
  for (size_t i = 1; i < comparison->arms.length && comparison->repeats_output;
       i++)
    if (plain[i].digest != plain->digest)
      {
        print_paragraph ("Check:",
                         "The outputs differ between the plain build and %s. "
                         "Compare %s with %s.",
                         i + 1 < comparison->arms.length ? plain[i].name
                                                         : "the hinted one",
                         plain->job.output, plain[i].job.output);
        same = false;
      }
  if (!comparison->repeats_output)
    print_paragraph ("Check:", "The outputs differ even between two runs of "
                               "the plain build, so they show nothing.");
  else if (same)
    print_paragraph ("Check:", "All builds printed the same output.");
}

void
print_verdict (const struct comparison *comparison)
{
  const struct arm *plain = comparison->arms.at;
  const struct arm *hinted = plain + comparison->arms.length - 1;
  const struct arm *best = NULL;
  const struct arm *smallest = plain;
  printf ("%-26s %8s  %-22s %9s\n", "build", "CPU time", "over plain (95%)",
          "peak RAM");
  for (const struct arm *arm = plain; arm <= hinted; arm++)
    {
      struct estimate ratio = estimate_time (arm, plain);
      struct estimate time = estimate_time (arm, NULL);
      bool is_drop_in = arm > plain && arm < hinted;
      char *interval
          = arm == plain ? xasprintf ("(%.3f to %.3f s)", time.low, time.high)
                         : xasprintf ("%.3f (%.3f to %.3f)", ratio.value,
                                      ratio.low, ratio.high);
      printf ("%s%-*s %6.3f s  %-22s %9s\n", is_drop_in ? "plain with " : "",
              is_drop_in ? 15 : 26, arm->name, time.value, interval,
              format_bytes (arm->peak_bytes).text);
      free (interval);
      if (is_drop_in && (!best || estimate_time (arm, best).value < 1))
        best = arm;
      if (arm < hinted && arm->peak_bytes < smallest->peak_bytes)
        smallest = arm;
    }
  printf ("%zu rounds, %s\n\n", plain->seconds.length,
          comparison->in_turns ? "taking turns on one CPU"
                               : "one run after another");
  judge_time (plain, best, hinted);
  double share
      = 100 * (double) hinted->peak_bytes / (double) plain->peak_bytes;
  if (is_smaller (hinted, plain))
    print_paragraph (
        "RAM:", "The hinted build takes %.0f%% of the plain one's peak%s%s.",
        share,
        is_smaller (hinted, smallest)
            ? ""
            : ", and about as little is enough with ",
        is_smaller (hinted, smallest) ? "" : smallest->name);
  else if (is_smaller (plain, hinted))
    print_paragraph (
        "RAM:", "The hinted build takes more: %.0f%% of the plain one's peak.",
        share);
  else
    print_paragraph ("RAM:", "The peak is about the same.");
  judge_outputs (comparison);
}
