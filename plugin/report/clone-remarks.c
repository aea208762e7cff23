/* SPDX-License-Identifier: GPL-3.0-or-later */
/* clone-remarks.c -- tell -fopt-info of the clones, calls and misses of a
 * plan.  */
#include "plugin/report/clone-remarks.h"
#include "plugin/report/context-outcomes.h"
#include "profile/support/demangle.h"
#include "profile/support/hash.h"
#include <alloca.h>
#include <inttypes.h>

uint32_t *
mp_number_clones (const struct mp_plan *plan)
{
  /* Functions of one name count together, as their clones share a file.  */
  const struct mp_versions *cloning = &plan->cloning;
  uint32_t *numbers = XCNEWVEC (uint32_t, cloning->versions.length);
  uint32_t *counts = XCNEWVEC (uint32_t, plan->program->functions.length);
  struct mp_map namesakes = { 0 };
  for (size_t i = plan->program->functions.length;
       i < cloning->versions.length; i++)
    {
      uint32_t function = cloning->versions.at[i].function;
      uint64_t name
          = mp_hash_string (plan->program->functions.at[function].name);
      numbers[i] = ++counts[mp_map_intern (&namesakes, name, function)];
    }
  mp_map_release (&namesakes);
  free (counts);
  return numbers;
}

char *
mp_version_name (const struct mp_plan *plan, const uint32_t *numbers,
                 uint32_t version)
{
  uint32_t function = plan->cloning.versions.at[version].function;
  char *name = mp_demangle (plan->program->functions.at[function].name, true);
  if (!numbers[version])
    return name;
  char *numbered = xasprintf ("%s.memprof.%" PRIu32, name, numbers[version]);
  free (name);
  return numbered;
}

/* Return where the call with SITE is in PLAN, or FALLBACK if it has no
   frame.  */

static struct mp_location
site_location (const struct mp_plan *plan, uint32_t site,
               struct mp_location fallback)
{
  const struct mp_summary *summary = plan->summary;
  struct mp_span frames = summary->sites.at[site].frames;
  if (!frames.count)
    return fallback;
  const struct mp_place *place
      = &summary->places.at[summary->frames.at[frames.first]];
  return (
      struct mp_location){ mp_string_pool_get (&summary->strings, place->file),
                           place->line, place->column };
}

/* Tell SINK of each cold context that gets no cold hint in PLAN.  */

static void
report_misses (const struct mp_plan *plan, mp_remark_sink *sink)
{
  const struct mp_summary *summary = plan->summary;
  mp_findings all = mp_list_findings (plan);
  for (const struct mp_finding *finding = all.at;
       finding < all.at + all.length; finding++)
    {
      const struct mp_entry *entry = &summary->entries.at[finding->entry];
      struct mp_outcome outcome = plan->outcomes[finding->tail];
      if (entry->type != MP_COLD || !outcome.reason
          || plan->sites[finding->site].forced)
        continue;
      const char *culprit
          = outcome.reason >= MP_INTERPOSABLE
                ? plan->program->functions.at[outcome.culprit].name
                : mp_string_pool_get (
                    &summary->strings,
                    summary->places.at[outcome.culprit].function);
      mp_remark_missed (
          sink, site_location (plan, finding->site, (struct mp_location){ 0 }),
          entry->id, entry->bytes, outcome.reason, culprit);
    }
  MP_RELEASE (all);
}

/* Tell SINK of VERSION in PLAN, whose clones have NUMBERS, and of its
   redirected calls.  ACTIONS is room to work in.  */

static void
report_version (const struct mp_plan *plan, const uint32_t *numbers,
                uint32_t version, mp_actions *actions, mp_remark_sink *sink)
{
  struct mp_location start
      = plan->program->functions
            .at[plan->cloning.versions.at[version].function]
            .location;
  char *name = mp_version_name (plan, numbers, version);
  if (numbers[version])
    mp_remark (sink, MP_OPTIMIZED, start, "created clone %s", name);
  mp_plan_actions (plan, version, actions);
  for (size_t i = 0; i < actions->length; i++)
    if (actions->at[i].version != MP_NONE)
      {
        const struct mp_program_call *call
            = &plan->program->calls.at[actions->at[i].call];
        char *callee = mp_version_name (plan, numbers, actions->at[i].version);
        mp_remark (sink, MP_OPTIMIZED, site_location (plan, call->site, start),
                   "call in %s %s to clone %s", name,
                   call->callee == MP_INDIRECT ? "promoted and redirected"
                                               : "redirected",
                   callee);
        free (callee);
      }
  free (name);
}

void
mp_report_plan (const struct mp_plan *plan, mp_remark_sink *sink)
{
  uint32_t *numbers = mp_number_clones (plan);
  mp_actions actions = { 0 };
  for (uint32_t version = 0; version < plan->cloning.versions.length;
       version++)
    report_version (plan, numbers, version, &actions, sink);
  MP_RELEASE (actions);
  free (numbers);
  report_misses (plan, sink);
  mp_remark (sink, MP_NOTE, (struct mp_location){ 0 },
             "%" PRIu64
             " transformations possible; %zu clones add about %" PRIu64
             " to %" PRIu64 " bytes",
             plan->transformations,
             plan->cloning.versions.length - plan->program->functions.length,
             plan->cloning.growth, plan->program->size);
}

char *
mp_explain_plan (const struct mp_plan *plan, const char *unit,
                 mp_remark_sink *sink, FILE *stream)
{
  const struct mp_options *options = plan->options;
  if (sink)
    mp_report_plan (plan, sink);
  if (mp_setting (options, MP_OPT_REPORT_SIZES))
    mp_report_sizes (plan, stream);
  if (mp_setting (options, MP_OPT_DUMP_GRAPH))
    mp_dump_graphs (plan, stream);
  if (!mp_setting (options, MP_OPT_EXPORT_DOT))
    return NULL;
  const char *prefix = options->values[MP_OPT_DOT_PREFIX].text;
  if (!prefix)
    prefix = unit ? ACONCAT ((lbasename (unit), ".", NULL)) : "";
  return mp_export_graphs (plan, prefix);
}
