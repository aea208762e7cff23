/* SPDX-License-Identifier: GPL-3.0-or-later */
/* audit.c -- memprof audit: check whether the hints of a build were right.  */
#include "tools/cmd/command.h"
#include "tools/explain/findings.h"
#include "tools/explain/rule.h"
#include "tools/support/diagnostics.h"
#include "tools/support/terminal.h"
#include <inttypes.h>

enum
{
  FAIL_ABOVE = MP_RULE_OPTIONS,
  TOP,
  ALL_FRAMES
};

static const struct mp_option options[] = {
#define MP_OPTION(name, ...) { __VA_ARGS__ },
#include "profile/classify/options.def"
#undef MP_OPTION
  [FAIL_ABOVE] = { "fail-above", MP_DECIMAL, "PERCENT", NULL, 100,
                   "exit 1 if more than this share of the cold or the mostly "
                   "idle hints, by bytes, was wrong" },
  [TOP] = { "top", MP_NUMBER, "N", "5", UINT32_MAX,
            "list N contexts of each kind; 0 lists all" },
  [ALL_FRAMES] = { "all-frames", MP_SWITCH, NULL, NULL, 0,
                   "print every frame, with full names and paths" },
};

/* Print the RESULTS of VIEW, with TOP contexts of each kind.  */

static void
print_audit (struct profile_view *view, struct audit_results *results,
             uint64_t top)
{
  const uint64_t *bytes = results->bytes;
  uint64_t cold
      = mp_saturating_add (bytes[COLD_AND_HINTED], bytes[COLD_NOT_HINTED]);
  for (int outcome = 0; outcome <= HINTED_NOT_COLD; outcome++)
    {
      bool wrong = outcome == HINTED_NOT_COLD;
      char *label = concat (outcome_name (outcome), ":", NULL);
      printf (
          "%-25s %12" PRIu64 " bytes (%.1f%% of the bytes %s)\n", label,
          bytes[outcome],
          percent (bytes[outcome],
                   wrong ? view->all.counters[MP_COLD_HINTED_BYTES] : cold),
          wrong ? "hinted cold" : "that were cold");
      free (label);
    }
  paragraphs advice = { 0 };
  MP_PUSH (advice, (struct paragraph){ "Rule:", describe_rule (view), false });
  add_audit_advice (&advice, view, results);
  print_paragraphs (&advice);
  static const enum hint_outcome order[HINT_OUTCOMES]
      = { HINTED_NOT_COLD, COLD_NOT_HINTED, COLD_AND_HINTED,
          MOSTLY_IDLE_BUT_USED, IDLE_NOT_COLD };
  for (int i = 0; i < HINT_OUTCOMES; i++)
    print_ranking (view, outcome_name (order[i]), &results->contexts[order[i]],
                   top);
}

/* Fail if WRONG of the HINTED bytes of VIEW is over LIMIT.  They were hinted
   as PROBLEM says.  */

static int
check_share (const struct profile_view *view, uint64_t wrong, uint64_t hinted,
             const struct mp_value *limit, const char *problem)
{
  if (!limit->given || !mp_exceeds_percentage (wrong, hinted, limit))
    return EXIT_SUCCESS;
  fflush (stdout);
  return fail ("%s: %.2f%% of the bytes hinted %s, which is over %s%%; train "
               "with this input too",
               view->path, percent (wrong, hinted), problem, limit->text);
}

/* Audit VIEW as VALUES say, and return the exit status.  */

static int
audit (struct profile_view *view, const struct mp_value *values)
{
  if (!view->all.counters[MP_HINTED_BYTES])
    return fail ("%s: no allocation got a hint; profile a build made with "
                 "'memprof flags --generate --use=PROFILE', or if this was "
                 "one, add -fopt-info-missed to it to see why",
                 view->path);
  struct audit_results results = { 0 };
  view->all_frames = values[ALL_FRAMES].number;
  collect_audit_results (view, &results);
  print_audit (view, &results, values[TOP].number);
  release_audit_results (&results);

  return check_share (view, results.bytes[HINTED_NOT_COLD],
                      view->all.counters[MP_COLD_HINTED_BYTES],
                      &values[FAIL_ABOVE], "cold were not cold")
         | check_share (view, results.bytes[MOSTLY_IDLE_BUT_USED],
                        results.mostly_idle_bytes, &values[FAIL_ABOVE],
                        "mostly idle were in use");
}

/* Run the command with VALUES and the COUNT PATHS.  */

static int
run (const struct mp_value *values, char **paths, size_t count)
{
  if (count != 1)
    return usage_error ("name one profile; 'memprof merge' combines several");
  struct profile_view view;
  int status = open_view (&view, paths[0], values);
  if (!status)
    status = audit (&view, values);
  close_view (&view);
  return status;
}

const struct command audit_command
    = { "audit",
        " PROFILE",
        "Check whether the hints of a build were right",
        "g++ -O2 $(memprof flags --generate=audit.memprofraw "
        "--use=app.memprof) app.cc\n"
        "  ./a.out && memprof audit --fail-above=5 audit.memprofraw",
        options,
        ARRAY_SIZE (options),
        run };
