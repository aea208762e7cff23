/* SPDX-License-Identifier: GPL-3.0-or-later */
/* profile-view.c -- classify and rank a profile for display.  */
#include "tools/support/profile-view.h"
#include "profile/classify/audit.h"
#include "profile/classify/budget.h"
#include "profile/classify/idle.h"
#include "profile/import/open.h"
#include "profile/support/demangle.h"
#include "tools/support/diagnostics.h"
#include "tools/support/names.h"

/* Add CONTEXT, which is that of ROW, to SUMS.  */

static void
add_context (struct sums *sums, const struct mp_context *context,
             const struct row *row)
{
  sums->contexts++;
  sums->live = mp_saturating_add (sums->live, row->live);
  sums->idle = mp_saturating_add (sums->idle, row->idle);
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

uint32_t
heap_of (const struct profile_view *view, const struct mp_context *context)
{
  if (mp_rule_is_groups (view->rule, view->totals))
    return context->heap;
  return mp_classify (view->rule, view->totals, context) == MP_COLD
             ? MP_COLD_HEAP
             : MP_DEFAULT_HEAP;
}

/* Add a row for the context INDEX to VIEW.  */

static void
add_row (struct profile_view *view, uint32_t index)
{
  struct mp_context context = mp_profile_context (view->profile, index);
  enum mp_type type = mp_classify (view->rule, view->totals, &context);
  struct row row = { .context = index,
                     .type = type,
                     .key = (double) context.counters[MP_BYTES],
                     .hint_is_right = type == MP_COLD,
                     .heap = heap_of (view, &context),
                     .live = mp_steady_bytes (view->totals, &context),
                     .idle = mp_idle_bytes (view->totals, &context) };
  add_context (&view->all, &context, &row);
  if (row.heap != MP_DEFAULT_HEAP)
    add_context (row.heap == MP_COLD_HEAP          ? &view->cold
                 : row.heap == MP_MOSTLY_IDLE_HEAP ? &view->mostly_idle
                                                   : &view->pooled,
                 &context, &row);
  MP_PUSH (view->rows, row);
}

/* Return where the source of FRAME in PROFILE comes from.  */

static enum frame_origin
find_origin (struct mp_profile *profile, uint32_t frame)
{
  struct mp_frame record = mp_profile_frame (profile, frame);
  /* LLVM's YAML has no files.  */
  if (*record.file ? strstr (record.file, "/include/c++/") != NULL
                   : is_standard_symbol (
                       mp_profile_function (profile, record.function).name))
    return IN_STANDARD_LIBRARY;
  return frame < MP_PSEUDO_FRAMES
                 || (!strncmp (record.file, "/usr/", strlen ("/usr/"))
                     && strstr (record.file, "/include/"))
             ? IN_OTHER_LIBRARY
             : IN_PROGRAM;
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
  view->origins = XNEWVEC (enum frame_origin,
                           mp_profile_count (view->profile, MP_FRAMES));
  for (uint32_t i = 0; i < mp_profile_count (view->profile, MP_FRAMES); i++)
    view->origins[i] = find_origin (view->profile, i);
  for (uint32_t i = 0; i < mp_profile_count (view->profile, MP_CONTEXTS); i++)
    add_row (view, i);
  view->has_steady_state = mp_has_steady_state (view->totals);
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
  free (view->origins);
  free (view->key_frames);
  MP_RELEASE (view->rows);
  MP_RELEASE (view->frames);
  mp_profile_close (view->profile);
}

bool
has_counter (const struct profile_view *view, enum mp_counter counter)
{
  /* Merging does not keep which counters an input had, but one that is missing
     is zero everywhere.  A run may be too short for any lifetime, and its data
     too cold for any density, but not both.  */
  const uint64_t *sums = view->all.counters;
  if (!view->totals->llvm_runs || !view->all.contexts)
    return true;
  if (counter == MP_LIFETIME_MS || counter == MP_DENSITY)
    return sums[MP_COUNT] && (sums[MP_LIFETIME_MS] || sums[MP_DENSITY]);
  return sums[counter];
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
is_collapsed (const struct profile_view *view, uint32_t stack)
{
  struct mp_stack top = mp_profile_stack (view->profile, stack);
  return !view->all_frames && top.caller != MP_NONE
         && view->origins[top.frame] == IN_STANDARD_LIBRARY
         && view->origins[mp_profile_stack (view->profile, top.caller).frame]
                == IN_STANDARD_LIBRARY;
}

void
collapse_stack (struct profile_view *view, uint32_t stack, uint32_t end)
{
  view->frames.length = 0;
  for (; stack != end; stack = mp_profile_stack (view->profile, stack).caller)
    if (!is_collapsed (view, stack))
      MP_PUSH (view->frames, mp_profile_stack (view->profile, stack).frame);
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
