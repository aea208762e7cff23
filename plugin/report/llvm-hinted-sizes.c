/* SPDX-License-Identifier: GPL-3.0-or-later */
/* llvm-hinted-sizes.c -- LLVM's report-hinted-sizes, with its lines.  */
#include "plugin/report/context-outcomes.h"
#include "plugin/report/clone-remarks.h"
#include <inttypes.h>

/* Return the type that PLAN gives to the context of FINDING.  */

static enum mp_type
applied_type (const struct mp_plan *plan, const struct mp_finding *finding)
{
  bool on_route
      = plan->summary->tails.at[finding->tail].kind == MP_TAIL_PATTERN
        && !plan->outcomes[finding->tail].reason;
  return on_route ? MP_COLD : plan->sites[finding->site].type;
}

/* Return the share of cold bytes, in percent, under TAIL of SUMMARY.  */

static double
cold_percent (const struct mp_summary *summary, const struct mp_tail *tail)
{
  double total = 0;
  for (uint32_t i = 0; i < tail->entries.count; i++)
    total += (double) summary->entries.at[tail->entries.first + i].bytes;
  return 100 * (double) mp_tail_cold_bytes (summary, tail) / total;
}

/* Print on STREAM the line of report-hinted-sizes for FINDING of PLAN, which
   is context NUMBER.  */

static void
print_size (const struct mp_plan *plan, const struct mp_finding *finding,
            size_t number, FILE *stream)
{
  static const char *const verdicts[MP_VERDICTS]
      = { "single", "dominant", "indistinguishable", "indistinguishable" };
  static const char *const graph_types[MP_TYPES]
      = { "NotCold", "Cold", "NotCold", "NotColdCold" };
  const struct mp_summary *summary = plan->summary;
  const struct mp_entry *entry = &summary->entries.at[finding->entry];
  const struct mp_tail *tail = &summary->tails.at[finding->tail];
  enum mp_verdict verdict = summary->sites.at[finding->site].verdict;
  enum mp_type type = applied_type (plan, finding);
  bool forced = plan->sites[finding->site].forced;
  bool inseparable
      = tail->kind == MP_TAIL_SHARED || tail->kind == MP_TAIL_FOREIGN;

  fputs ("MemProf hinting: ", stream);
  if (entry->type != MP_COLD && verdict == MP_DOMINANT)
    fprintf (
        stream,
        "Total size for ignored non-cold full allocation context hash %" PRIu64
        ": %" PRIu64 "\n",
        entry->id, entry->bytes);
  else if (entry->type != MP_COLD && type == MP_COLD && !forced)
    fprintf (stream,
             "Total size for discarded non-cold full allocation context hash "
             "%" PRIu64 " for %5.2f%% cold bytes: %" PRIu64 "\n",
             entry->id, cold_percent (summary, tail), entry->bytes);
  else if (!forced
           && (verdict != MP_MIXED || (inseparable && type == MP_NOTCOLD)))
    fprintf (stream,
             "Total size for full allocation context hash %" PRIu64
             " and %s alloc type %s: %" PRIu64 "\n",
             entry->id, verdicts[verdict], mp_type_name (type), entry->bytes);
  else
    fprintf (stream,
             "%s full allocation context %" PRIu64 " with total size %" PRIu64
             " is %s after cloning%s (context id %zu)\n",
             graph_types[entry->type], entry->id, entry->bytes,
             graph_types[forced ? MP_AMBIGUOUS : type],
             forced ? " marked Cold due to cold byte percent" : "", number);
}

void
mp_report_sizes (const struct mp_plan *plan, FILE *stream)
{
  mp_findings all = mp_list_findings (plan);
  for (size_t i = 0; i < all.length; i++)
    {
      /* Only report what the program passes.  */
      const struct mp_finding *finding = &all.at[i];
      bool silent
          = plan->summary->sites.at[finding->site].kind == MP_SITE_SCOPE
            && applied_type (plan, finding) != MP_COLD;
      if (!plan->sites[finding->site].untouched && !silent)
        print_size (plan, finding, i + 1, stream);
    }
  MP_RELEASE (all);
}
