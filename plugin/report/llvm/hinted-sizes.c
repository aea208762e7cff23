/* SPDX-License-Identifier: GPL-3.0-or-later */
/* hinted-sizes.c -- LLVM's report-hinted-sizes, with its lines.  */
#include "plugin/report/context-outcomes.h"
#include "plugin/report/reports.h"
#include <inttypes.h>

/* Return the type that PLAN gives to the context of REPORTED.  */

static enum mp_type
applied_type (const struct mp_plan *plan,
              const struct mp_context_outcome *reported)
{
  bool on_path
      = plan->summary->suffixes.at[reported->suffix].kind == MP_SUFFIX_COLD
        && !plan->outcomes[reported->suffix].reason;
  return on_path ? MP_COLD : plan->callsites[reported->callsite].type;
}

/* Return the share of cold bytes, in percent, under SUFFIX of SUMMARY.  */

static double
cold_percent (const struct mp_summary *summary, const struct mp_suffix *suffix)
{
  double total = 0;
  for (uint32_t i = 0; i < suffix->size_records.count; i++)
    total += (double) summary->size_records.at[suffix->size_records.first + i]
                 .bytes;
  return 100 * (double) mp_suffix_cold_bytes (summary, suffix) / total;
}

/* Print on STREAM the line of report-hinted-sizes for REPORTED of PLAN, which
   is context NUMBER.  */

static void
print_size (const struct mp_plan *plan,
            const struct mp_context_outcome *reported, size_t number,
            FILE *stream)
{
  static const char *const decisions[MP_DECISIONS]
      = { "single", "dominant", "indistinguishable", "indistinguishable" };
  static const char *const graph_types[MP_TYPES]
      = { "NotCold", "Cold", "NotCold", "NotColdCold" };
  const struct mp_summary *summary = plan->summary;
  const struct mp_context_size *size_record
      = &summary->size_records.at[reported->size_record];
  const struct mp_suffix *suffix = &summary->suffixes.at[reported->suffix];
  enum mp_decision decision
      = summary->callsites.at[reported->callsite].decision;
  enum mp_type type = applied_type (plan, reported);
  bool forced = plan->callsites[reported->callsite].forced;
  bool inseparable = suffix->kind == MP_SUFFIX_SHARED
                     || suffix->kind == MP_SUFFIX_UNINSTRUMENTED;

  fputs ("MemProf hinting: ", stream);
  if (size_record->type != MP_COLD && decision == MP_DOMINANT)
    fprintf (
        stream,
        "Total size for ignored non-cold full allocation context hash %" PRIu64
        ": %" PRIu64 "\n",
        size_record->id, size_record->bytes);
  else if (size_record->type != MP_COLD && type == MP_COLD && !forced)
    fprintf (stream,
             "Total size for discarded non-cold full allocation context hash "
             "%" PRIu64 " for %5.2f%% cold bytes: %" PRIu64 "\n",
             size_record->id, cold_percent (summary, suffix),
             size_record->bytes);
  else if (!forced
           && (decision != MP_MIXED || (inseparable && type == MP_NOTCOLD)))
    fprintf (stream,
             "Total size for full allocation context hash %" PRIu64
             " and %s alloc type %s: %" PRIu64 "\n",
             size_record->id, decisions[decision], mp_type_name (type),
             size_record->bytes);
  else
    fprintf (stream,
             "%s full allocation context %" PRIu64 " with total size %" PRIu64
             " is %s after cloning%s (context id %zu)\n",
             graph_types[size_record->type], size_record->id,
             size_record->bytes, graph_types[forced ? MP_AMBIGUOUS : type],
             forced ? " marked Cold due to cold byte percent" : "", number);
}

void
mp_report_sizes (const struct mp_plan *plan, FILE *stream)
{
  mp_context_outcomes all = mp_list_context_outcomes (plan);
  for (size_t i = 0; i < all.length; i++)
    {
      /* Only report what the program passes.  */
      const struct mp_context_outcome *reported = &all.at[i];
      bool silent = plan->summary->callsites.at[reported->callsite].kind
                        == MP_CALLSITE_REGION
                    && applied_type (plan, reported) != MP_COLD;
      if (!plan->callsites[reported->callsite].untouched && !silent)
        print_size (plan, reported, i + 1, stream);
    }
  MP_RELEASE (all);
}

void
mp_report_group_sizes (const struct mp_mark_plan *plan, FILE *stream)
{
  const struct mp_summary *summary = plan->summary;
  /* For each frame, whether a call has its site and passes its hints.  */
  bool *hinted = XCNEWVEC (bool, summary->frames.length);
  bool *reported = XCNEWVEC (bool, summary->frames.length);
  for (size_t i = 0; i < summary->site_contexts.length; i++)
    reported[summary->site_contexts.at[i].frame] = true;
  for (size_t i = 0; i < plan->program->calls.length; i++)
    {
      const struct mp_program_call *call = &plan->program->calls.at[i];
      const struct mp_group_site *site = mp_site_of (plan, call);
      if (!mp_has_tree (site->kind))
        continue;
      enum mp_reason reason;
      free (mp_planned_tree (plan, call->caller, call, &reason));
      hinted[site->frame] |= !reason;
      /* An object has its contexts only if its compilation was asked too.  */
      if (reason || reported[site->frame])
        continue;
      struct mp_location where = mp_summary_location (summary, site->frame);
      fprintf (
          stream,
          "MemProf hinting: Total placed size for allocation at %s:%" PRIu32
          ":%" PRIu32 ": %" PRIu64 "\n",
          where.file, where.line, where.column, site->bytes);
      reported[site->frame] = true;
    }
  for (size_t i = 0; i < summary->site_contexts.length; i++)
    {
      const struct mp_site_context *context = &summary->site_contexts.at[i];
      const char *type = context->heap == MP_COLD_HEAP ? "Cold" : "NotCold";
      if (hinted[context->frame])
        fprintf (stream,
                 "MemProf hinting: %s full allocation context %" PRIu64
                 " with total size %" PRIu64
                 " is %s after cloning (context id %zu), heap: %s\n",
                 type, context->id, context->bytes, type, i + 1,
                 mp_heap_name (context->heap).text);
    }
  free (reported);
  free (hinted);
}
