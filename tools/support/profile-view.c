/* SPDX-License-Identifier: GPL-3.0-or-later */
/* profile-view.c -- classify and rank a profile for display.  */
#include "tools/support/profile-view.h"
#include "profile/classify/audit.h"
#include "profile/classify/budget.h"
#include "profile/support/demangle.h"
#include "tools/support/diagnostics.h"
#include "profile/import/open.h"

/* Add CONTEXT to SUMS.  */

static void
add_context (struct sums *sums, const struct mp_context *context)
{
  sums->contexts++;
  sums->charged
      = mp_saturating_add (sums->charged, mp_charged_accesses (context));
  for (int i = 0; i < MP_COUNTERS; i++)
    sums->counters[i]
        = mp_saturating_add (sums->counters[i], context->counters[i]);
}

/* Judge the hints in VIEW by the groups rule.  */

static void
judge_groups (struct profile_view *view)
{
  bool *right = mp_judge_cold_hints (view->profile);
  for (size_t i = 0; i < view->rows.length; i++)
    view->rows.at[i].hint_is_right |= right[view->rows.at[i].context];
  free (right);
}

int
open_view (struct profile_view *view, const char *path,
           const struct mp_value *rule)
{
  struct mp_error error;
  *view = (struct profile_view){ .path = path, .rule = rule };
  if (mp_rule_conflict (rule, NULL))
    return usage_error ("%s", mp_rule_conflict (rule, NULL));
  view->profile = mp_profile_open (path, &error);
  if (!view->profile || !mp_profile_verify (view->profile, &error))
    return profile_error (path, &error);
  view->totals = mp_profile_totals (view->profile);
  if (mp_rule_conflict (rule, view->totals))
    return usage_error ("%s: %s", path, mp_rule_conflict (rule, view->totals));

  view->names
      = XCNEWVEC (char *, mp_profile_count (view->profile, MP_FUNCTIONS));
  for (uint32_t i = 0; i < mp_profile_count (view->profile, MP_CONTEXTS); i++)
    {
      struct mp_context context = mp_profile_context (view->profile, i);
      enum mp_type type = mp_classify (rule, view->totals, &context);
      add_context (&view->all, &context);
      if (type == MP_COLD)
        add_context (&view->cold, &context);
      MP_PUSH (view->rows,
               (struct row){ i, type, (double) context.counters[MP_BYTES],
                             type == MP_COLD });
    }
  if (view->all.counters[MP_COLD_HINTED_BYTES]
      && mp_rule_is_groups (rule, view->totals))
    judge_groups (view);
  rank_rows (&view->rows);
  return EXIT_SUCCESS;
}

void
close_view (struct profile_view *view)
{
  for (uint32_t i = 0;
       view->names && i < mp_profile_count (view->profile, MP_FUNCTIONS); i++)
    free (view->names[i]);
  free (view->names);
  MP_RELEASE (view->rows);
  MP_RELEASE (view->frames);
  mp_profile_close (view->profile);
}

/* Order the rows LEFT and RIGHT by their keys, the greatest first.  */

static int
compare_rows (const void *left, const void *right)
{
  const struct row *a = left;
  const struct row *b = right;
  int order = MP_COMPARE (b->key, a->key);
  return order ? order : MP_COMPARE (a->context, b->context);
}

void
rank_rows (rows *list)
{
  MP_SORT (*list, compare_rows);
}

const char *
function_name (struct profile_view *view, uint32_t function)
{
  if (!view->names[function])
    view->names[function] = mp_demangle (
        mp_profile_function (view->profile, function).name, !view->all_frames);
  return view->names[function];
}

bool
is_in_standard_library (const struct profile_view *view, uint32_t frame)
{
  struct mp_frame record = mp_profile_frame (view->profile, frame);
  if (*record.file)
    return strstr (record.file, "/c++/");
  /* LLVM's YAML has no files.  */
  const char *name = mp_profile_function (view->profile, record.function).name;
  return !strncmp (name, "_Z", 2)
         && !strncmp (name + 2 + strspn (name + 2, "NK"), "St", 2);
}

void
collapse_stack (struct profile_view *view, uint32_t stack)
{
  mp_indices *frames = &view->frames;
  size_t kept = 0;
  mp_profile_frames (view->profile, stack, frames);
  for (size_t i = 0; i < frames->length; i++)
    if (view->all_frames || i + 1 == frames->length
        || !is_in_standard_library (view, frames->at[i])
        || !is_in_standard_library (view, frames->at[i + 1]))
      frames->at[kept++] = frames->at[i];
  frames->length = kept;
}

double
mean_lifetime (const struct mp_context *context)
{
  const uint64_t *counters = context->counters;
  return counters[MP_COUNT] ? (double) counters[MP_LIFETIME_MS] / 1000
                                  / (double) counters[MP_COUNT]
                            : 0;
}

double
mean_density (const struct mp_context *context)
{
  const uint64_t *counters = context->counters;
  return counters[MP_COUNT] ? (double) counters[MP_DENSITY] / 100
                                  / (double) counters[MP_COUNT]
                            : 0;
}
