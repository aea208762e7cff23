/* SPDX-License-Identifier: GPL-3.0-or-later */
/* profile-view.c -- classify and rank a profile for display.  */
#include "tools/support/profile-view.h"
#include "profile/classify/audit.h"
#include "profile/classify/idle.h"
#include "profile/import/open.h"
#include "profile/support/demangle.h"
#include "profile/support/hash.h"
#include "profile/support/map.h"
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
  for (int i = 0; i < MP_COUNTERS; i++)
    sums->counters[i]
        = mp_saturating_add (sums->counters[i], context->counters[i]);
}

/* Judge the hints in VIEW by the groups rule.  */

static void
judge_groups (struct profile_view *view)
{
  bool *cold = mp_judge_hints (view->profile, MP_COLD_HINTED_BYTES);
  bool *mostly_idle
      = mp_judge_hints (view->profile, MP_MOSTLY_IDLE_HINTED_BYTES);
  for (struct row *row = view->rows.at;
       row < view->rows.at + view->rows.length; row++)
    {
      row->hint_is_right
          |= view->selected == MP_GROUPS_RULE && cold[row->context];
      row->mostly_idle_is_right
          = mostly_idle[row->context] || row->heap == MP_MOSTLY_IDLE_HEAP;
    }
  free (mostly_idle);
  free (cold);
}

/* Add a row for the context INDEX to VIEW.  */

static void
add_row (struct profile_view *view, uint32_t index)
{
  struct mp_context context = mp_profile_context (view->profile, index);
  enum mp_type type = mp_classify (view->rule, &context);
  struct row row = { .context = index,
                     .type = type,
                     .key = (double) context.counters[MP_BYTES],
                     .hint_is_right = type == MP_COLD,
                     .heap = context.heap,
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

  mp_apply_rule (view->profile, rule);
  view->selected = mp_selected_rule (rule, view->totals);
  view->prefetches = mp_choose_prefetches (view->profile);
  view->names
      = XCNEWVEC (char *, mp_profile_count (view->profile, MP_FUNCTIONS));
  view->origins = XNEWVEC (enum frame_origin,
                           mp_profile_count (view->profile, MP_FRAMES));
  for (uint32_t i = 0; i < mp_profile_count (view->profile, MP_FRAMES); i++)
    view->origins[i] = find_origin (view->profile, i);
  for (uint32_t i = 0; i < mp_profile_count (view->profile, MP_CONTEXTS); i++)
    add_row (view, i);
  view->has_steady_state = mp_has_steady_state (view->totals);
  view->has_timeline = view->totals->timeline_id;
  if (view->all.counters[MP_HINTED_BYTES])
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
  free (view->sites);
  free (view->key_frames);
  MP_RELEASE (view->prefetches.chosen);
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

struct mp_context
row_context (const struct profile_view *view, const struct row *row)
{
  return view->sites ? view->sites[row->context]
                     : mp_profile_context (view->profile, row->context);
}

uint32_t
stack_end (const struct profile_view *view, const struct mp_context *context)
{
  return view->sites ? mp_profile_stack (view->profile, context->stack).caller
                     : MP_NONE;
}

uint32_t
find_site (const struct profile_view *view, uint32_t stack)
{
  for (struct mp_stack top;; stack = top.caller)
    {
      top = mp_profile_stack (view->profile, stack);
      if (top.caller == MP_NONE || view->origins[top.frame] == IN_PROGRAM)
        return stack;
    }
}

void
roll_up_by_site (struct profile_view *view)
{
  struct mp_map known = { 0 };
  size_t count = 0;
  view->sites = XNEWVEC (struct mp_context, view->all.contexts);
  for (size_t i = 0; i < view->rows.length; i++)
    {
      struct row row = view->rows.at[i];
      struct mp_context context
          = mp_profile_context (view->profile, row.context);
      context.stack = find_site (view, context.stack);
      uint32_t site = mp_profile_stack (view->profile, context.stack).frame;
      struct mp_frame frame = mp_profile_frame (view->profile, site);
      /* The instances of a template have one line.  */
      uint32_t index = mp_map_intern (
          &known,
          frame.line ? mp_mix (mp_hash_string (frame.file), frame.line) : site,
          count);
      if (index == count)
        {
          view->sites[row.context] = context;
          view->rows.at[count++] = row;
          continue;
        }
      struct row *sum = &view->rows.at[index];
      uint64_t *counters = view->sites[sum->context].counters;
      for (int j = 0; j < MP_COUNTERS; j++)
        counters[j] = mp_saturating_add (counters[j], context.counters[j]);
      sum->live = mp_saturating_add (sum->live, row.live);
      sum->idle = mp_saturating_add (sum->idle, row.idle);
      sum->type = sum->type == row.type ? row.type : MP_AMBIGUOUS;
    }
  view->rows.length = count;
  mp_map_release (&known);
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
