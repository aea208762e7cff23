/* table.c -- print a profile as a summary and a ranked table.  */
#include "profile/budget.h"
#include "profile/demangle.h"
#include "tools/views.h"
#include <inttypes.h>

/* A shortened stack keeps this many frames at each end.  */
enum
{
  KEPT_FRAMES = 4
};

struct row
{
  uint64_t bytes;
  uint32_t context;
};

struct sums
{
  uint64_t contexts, bytes, accesses, charged;
};

/* Order the rows LEFT and RIGHT by size, largest first.  */

static int
compare_rows (const void *left, const void *right)
{
  const struct row *a = left;
  const struct row *b = right;
  return a->bytes != b->bytes ? MP_COMPARE (b->bytes, a->bytes)
                              : MP_COMPARE (a->context, b->context);
}

/* Add CONTEXT to SUMS.  */

static void
add_context (struct sums *sums, const struct mp_context *context)
{
  sums->contexts++;
  sums->charged
      = mp_saturating_add (sums->charged, mp_charged_accesses (context));
  sums->bytes = mp_saturating_add (sums->bytes, context->counters[MP_BYTES]);
  sums->accesses
      = mp_saturating_add (sums->accesses, context->counters[MP_ACCESSES]);
}

/* Return PART as a percentage of WHOLE.  */

static double
percent (uint64_t part, uint64_t whole)
{
  return whole ? 100 * (double) part / (double) whole : 0;
}

/* Print the summary of VIEW, whose contexts sum to ALL and its cold ones to
   COLD.  */

static void
print_summary (const struct view *view, const struct sums *all,
               const struct sums *cold)
{
  const struct mp_totals *totals = mp_profile_totals (view->profile);
  const struct mp_value *rule = view->rule;
  printf ("Runs:  %" PRIu64 ", taking %.2f s\n", totals->runs,
          (double) totals->run_ms / 1000);
  printf ("Heap:  %" PRIu64 " contexts, %" PRIu64 " bytes, %" PRIu64
          " accesses\n",
          all->contexts, all->bytes, all->accesses);
  printf ("Cold:  %" PRIu64 " contexts, %" PRIu64 " bytes (%.1f%%), %" PRIu64
          " accesses (%.2f%%)\n",
          cold->contexts, cold->bytes, percent (cold->bytes, all->bytes),
          cold->accesses, percent (cold->accesses, all->accesses));
  if (mp_rule_is_threshold (rule, totals))
    printf ("Rule:  threshold: under %s accesses per byte and second, for at "
            "least %s s\n",
            rule[MP_RULE_COLD_DENSITY].text, rule[MP_RULE_COLD_LIFETIME].text);
  else
    printf ("Rule:  budget: beyond being filled, cold blocks take %.2f%% of "
            "the accesses, and may take %s%%\n",
            percent (cold->charged, all->charged),
            rule[MP_RULE_COLD_BUDGET].text);
}

/* Return whether FRAME of PROFILE is in the C++ standard library.  */

static bool
is_standard (struct mp_profile *profile, uint32_t frame)
{
  return strstr (mp_profile_frame (profile, frame).file, "/c++/");
}

/* Print FRAME of VIEW as a line of the table.  */

static void
print_frame (const struct view *view, uint32_t index)
{
  struct mp_frame frame = mp_profile_frame (view->profile, index);
  char *name
      = mp_demangle (mp_profile_function (view->profile, frame.function).name,
                     !view->all_frames);
  char *file = mp_printable (
      xstrdup (view->all_frames ? frame.file : lbasename (frame.file)));
  if (index < MP_PSEUDO_FRAMES)
    printf ("        %s\n", name);
  else
    printf ("        %s at %s:%" PRIu32 "\n", name, file, frame.line);
  free (name);
  free (file);
}

/* Print the stack of CONTEXT in VIEW, using FRAMES as room to work in.  */

static void
print_stack (const struct view *view, const struct mp_context *context,
             mp_indices *frames)
{
  mp_profile_frames (view->profile, context->stack, frames);
  /* Of each run of the standard library's frames, keep the one that the
     program called.  */
  size_t kept = 0;
  for (size_t i = 0; i < frames->length; i++)
    if (view->all_frames || i + 1 == frames->length
        || !is_standard (view->profile, frames->at[i])
        || !is_standard (view->profile, frames->at[i + 1]))
      frames->at[kept++] = frames->at[i];

  if (context->flags & MP_CONTEXT_IN_CALLEE)
    puts ("        <inside the callee>");
  for (size_t i = 0; i < kept; i++)
    if (view->all_frames || kept <= 2 * KEPT_FRAMES + 1 || i < KEPT_FRAMES
        || i >= kept - KEPT_FRAMES)
      print_frame (view, frames->at[i]);
    else if (i == KEPT_FRAMES)
      printf ("        <%zu more frames>\n", kept - 2 * (size_t) KEPT_FRAMES);
}

void
print_table (const struct view *view)
{
  struct mp_profile *profile = view->profile;
  const struct mp_totals *totals = mp_profile_totals (profile);
  MP_VEC (struct row) rows = { 0 };
  struct sums all = { 0 };
  struct sums cold = { 0 };
  for (uint32_t i = 0; i < mp_profile_count (profile, MP_CONTEXTS); i++)
    {
      struct mp_context context = mp_profile_context (profile, i);
      add_context (&all, &context);
      if (mp_classify (view->rule, totals, &context) == MP_COLD)
        add_context (&cold, &context);
      MP_PUSH (rows, (struct row){ context.counters[MP_BYTES], i });
    }
  MP_SORT (rows, compare_rows);
  print_summary (view, &all, &cold);

  size_t shown
      = view->top && view->top < rows.length ? view->top : rows.length;
  mp_indices frames = { 0 };
  printf ("\n%5s %-7s %14s %11s %14s %16s\n", "rank", "type", "bytes",
          "blocks", "accesses", "mean lifetime/s");
  for (size_t i = 0; i < shown; i++)
    {
      struct mp_context context
          = mp_profile_context (profile, rows.at[i].context);
      const uint64_t *counters = context.counters;
      printf ("%5zu %-7s %14" PRIu64 " %11" PRIu64 " %14" PRIu64 " %16.3f\n",
              i + 1, mp_type_name (mp_classify (view->rule, totals, &context)),
              counters[MP_BYTES], counters[MP_COUNT], counters[MP_ACCESSES],
              counters[MP_COUNT] ? (double) counters[MP_LIFETIME_MS] / 1000
                                       / (double) counters[MP_COUNT]
                                 : 0);
      print_stack (view, &context, &frames);
    }
  if (shown < rows.length)
    printf ("\n%zu smaller contexts follow; --top=0 lists them all.\n",
            rows.length - shown);
  MP_RELEASE (frames);
  MP_RELEASE (rows);
}
