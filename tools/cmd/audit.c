/* SPDX-License-Identifier: GPL-3.0-or-later */
/* audit.c -- memprof audit: say whether the hints of a build were right.  */
#include "tools/cmd/command.h"
#include "tools/format/summary.h"
#include "tools/support/diagnostics.h"
#include "tools/support/hint-outcome.h"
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
  [FAIL_ABOVE]
  = { "fail-above", MP_DECIMAL, "PERCENT", NULL, 100,
      "exit 1 if more than this share of the bytes hinted cold was not cold" },
  [TOP] = { "top", MP_NUMBER, "N", "5", UINT32_MAX,
            "list N contexts of each kind, or all for 0" },
  [ALL_FRAMES] = { "all-frames", MP_SWITCH, NULL, NULL, 0,
                   "print whole stacks with whole names" },
};

struct findings
{
  uint64_t bytes[VERDICTS];
  rows contexts[VERDICTS];
};

/* Fill the empty FINDINGS from VIEW.  */

static void
judge (const struct view *view, struct findings *findings)
{
  for (size_t i = 0; i < view->rows.length; i++)
    {
      struct row row = view->rows.at[i];
      struct mp_context context
          = mp_profile_context (view->profile, row.context);
      for (int verdict = 0; verdict < VERDICTS; verdict++)
        {
          uint64_t bytes = verdict_bytes (&context, row.type, verdict);
          findings->bytes[verdict]
              = mp_saturating_add (findings->bytes[verdict], bytes);
          row.key = (double) bytes;
          if (bytes)
            MP_PUSH (findings->contexts[verdict], row);
        }
    }
}

/* Print the FINDINGS of VIEW, with TOP contexts of each kind.  */

static void
print_findings (struct view *view, struct findings *findings, uint64_t top)
{
  const uint64_t *bytes = findings->bytes;
  for (int verdict = 0; verdict < VERDICTS; verdict++)
    {
      bool wrong = verdict == HINTED_WRONGLY;
      char *label = concat (verdict_name (verdict), ":", NULL);
      printf ("%-25s %12" PRIu64 " bytes (%.1f%% of the bytes %s)\n", label,
              bytes[verdict],
              percent (bytes[verdict],
                       wrong ? view->all.counters[MP_COLD_HINTED_BYTES]
                             : view->cold.counters[MP_BYTES]),
              wrong ? "hinted cold" : "that were cold");
      free (label);
    }
  char *rule = describe_rule (view);
  print_paragraph ("Rule:", "%s", rule);
  free (rule);
  if (bytes[HINTED_WRONGLY])
    print_paragraph ("Next:", "Merge this profile with the one that the build "
                              "used, so that training covers this input.");
  else if (bytes[MISSED])
    print_paragraph (
        "Next:", "Add -fopt-info-missed to the build, with -flto. A missed "
                 "context that it does not name was not cold in training.");
  for (int verdict = VERDICTS; verdict-- > 0;)
    print_ranking (view, verdict_name (verdict), &findings->contexts[verdict],
                   top);
}

/* Audit VIEW as VALUES say, and return the exit status.  */

static int
audit (struct view *view, const struct mp_value *values)
{
  if (!view->all.counters[MP_HINTED_BYTES])
    return fail ("%s: no block got a hint; profile a build with both modes, "
                 "'memprof flags --generate --use=PROFILE', "
                 "and if it is one, add -fopt-info-missed to see why",
                 view->path);
  struct findings findings = { 0 };
  view->all_frames = values[ALL_FRAMES].number;
  judge (view, &findings);
  print_findings (view, &findings, values[TOP].number);
  for (int verdict = 0; verdict < VERDICTS; verdict++)
    MP_RELEASE (findings.contexts[verdict]);

  uint64_t wrong = findings.bytes[HINTED_WRONGLY];
  uint64_t hinted = view->all.counters[MP_COLD_HINTED_BYTES];
  if (!values[FAIL_ABOVE].given
      || !mp_exceeds_percentage (wrong, hinted, &values[FAIL_ABOVE]))
    return EXIT_SUCCESS;
  fflush (stdout);
  return fail ("%s: %.2f%% of the bytes hinted cold were not cold, which is "
               "over %s%%; train with this input too",
               view->path, percent (wrong, hinted), values[FAIL_ABOVE].text);
}

/* Run the command with VALUES and the COUNT PATHS.  */

static int
run (const struct mp_value *values, char **paths, size_t count)
{
  if (count != 1)
    return usage_error (
        "name one profile; 'memprof merge' makes one of several");
  struct view view;
  int status = open_view (&view, paths[0], values);
  if (!status)
    status = audit (&view, values);
  close_view (&view);
  return status;
}

const struct command audit_command
    = { "audit",
        " PROFILE",
        "Say whether the hints of a build were right",
        "g++ -O2 -flto $(memprof flags --generate=audit.memprofraw "
        "--use=app.memprof) app.cc\n"
        "  ./a.out && memprof audit --fail-above=5 audit.memprofraw",
        options,
        ARRAY_SIZE (options),
        run };
