/* SPDX-License-Identifier: GPL-3.0-or-later */
/* verify-marks.c -- check a plan of marks.

   This uses none of the planner's work but its result.  It follows the calls
   of the clones, and finds for each clone the marks that may be on the stack
   when it is entered, and those that may be absent.  An allocation that tests
   a static mark must then be in a clone where just one of the two holds, and
   where the plan says so.  */

#include "plugin/clone/mark-plan.h"

/* The static marks that may be on the stack, and those that may not be.  */
struct entry
{
  uint64_t present, absent;
};

/* Pass on ENTRIES from CLONE of PLAN to its callees.  Add those that change to
   PENDING.  */

static void
follow_calls (const struct mp_mark_plan *plan, uint32_t clone,
              struct entry *entries, mp_indices *pending)
{
  const struct mp_program *program = plan->program;
  struct mp_span calls
      = program->functions.at[plan->cloning.clones.at[clone].function].calls;
  for (uint32_t i = calls.first; i < calls.first + calls.count; i++)
    {
      const struct mp_program_call *call = &program->calls.at[i];
      if (call->callee >= program->functions.length)
        continue;
      const struct mp_redirection *redirection
          = mp_find_redirection (&plan->cloning, clone, i, call->callee);
      uint32_t callee = redirection ? redirection->clone : call->callee;
      uint64_t marks = mp_site_of (plan, call)->marks & plan->static_marks;
      struct entry joined
          = { entries[callee].present | entries[clone].present | marks,
              entries[callee].absent | (entries[clone].absent & ~marks) };
      if (joined.present != entries[callee].present
          || joined.absent != entries[callee].absent)
        MP_PUSH (*pending, callee);
      entries[callee] = joined;
    }
}

char *
mp_verify_mark_plan (const struct mp_mark_plan *plan)
{
  const struct mp_program *program = plan->program;
  size_t count = plan->cloning.clones.length;
  struct entry *entries = XCNEWVEC (struct entry, count);
  mp_indices pending = { 0 };
  /* An original may have callers that are not known.  */
  for (uint32_t i = 0; i < program->functions.length; i++)
    {
      entries[i].absent = plan->static_marks;
      MP_PUSH (pending, i);
    }
  while (pending.length)
    follow_calls (plan, pending.at[--pending.length], entries, &pending);

  char *message = NULL;
  for (uint32_t clone = 0; clone < count && !message; clone++)
    {
      const struct mp_program_function *function
          = &program->functions.at[plan->cloning.clones.at[clone].function];
      uint64_t state = plan->states.at[clone];
      uint64_t wrong = (entries[clone].present & ~state)
                       | (entries[clone].absent & state);
      for (uint32_t i = 0; i < function->calls.count && !message; i++)
        {
          const struct mp_group_site *site = mp_site_of (
              plan, &program->calls.at[function->calls.first + i]);
          uint64_t tested
              = mp_has_tree (site->kind) ? mp_tree_marks (
                    mp_string_pool_get (&plan->summary->strings, site->tree))
                                         : 0;
          if (tested & wrong)
            message = xasprintf (
                "an allocation in %s sees mark %d wrongly after cloning",
                function->name, __builtin_ctzll (tested & wrong));
        }
      if (!message && clone >= program->functions.length
          && function->not_versionable)
        message = xasprintf ("%s has a clone, but cannot be cloned",
                             function->name);
    }
  MP_RELEASE (pending);
  free (entries);
  return message;
}
