/* SPDX-License-Identifier: GPL-3.0-or-later */
/* mark-remarks.c -- tell the user how each mark is carried.  */
#include "plugin/report/clone-remarks.h"

#define IN_WORD "the thread-local word, since "

static const char *const carriers[MP_MARK_OUTCOMES] = {
  [MP_MARK_STATIC] = "clones",
  [MP_MARK_SHARED] = IN_WORD "other units may have its call too",
  [MP_MARK_ESCAPES]
  = IN_WORD "a call under it has a callee that is not known here",
  [MP_MARK_NOT_VERSIONABLE] = IN_WORD "a function under it cannot be cloned",
  [MP_MARK_OVER_LIMIT] = IN_WORD "its clones would exceed the growth limit",
  [MP_MARK_DROPPED] = "nothing, since it is beyond the transform-limit"
};

void
mp_report_marks (const struct mp_mark_plan *plan, mp_remark_sink *sink)
{
  const struct mp_program *program = plan->program;
  uint64_t reported = 0;
  for (size_t i = 0; i < program->calls.length; i++)
    {
      const struct mp_group_site *site
          = mp_site_of (plan, &program->calls.at[i]);
      if (site->kind != MP_SITE_SET_MARKS || site->frame == MP_NONE)
        continue;
      for (unsigned mark = 0; mark < MP_MAX_MARKS; mark++)
        if ((site->marks & ~reported) >> mark & 1)
          mp_remark (sink, MP_OPTIMIZED,
                     mp_summary_location (plan->summary, site->frame),
                     "mark %u is carried by %s", mark,
                     carriers[plan->outcomes[mark]]);
      reported |= site->marks;
    }

  uint32_t *numbers = mp_number_clones (program, &plan->cloning);
  for (size_t i = program->functions.length; i < plan->cloning.clones.length;
       i++)
    {
      char *name = mp_clone_name (program, &plan->cloning, numbers, i,
                                  MP_MARK_CLONE_SUFFIX);
      mp_remark (
          sink, MP_OPTIMIZED,
          program->functions.at[plan->cloning.clones.at[i].function].location,
          "created clone %s", name);
      free (name);
    }
  free (numbers);
  mp_remark_growth (program, &plan->cloning, plan->transformations, sink);
}
