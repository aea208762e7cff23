/* report.c -- say what a plan does for each context.
   Inlining gives a context to several sites, and one of them speaks for it:
   one where it is held up, so that no miss goes unsaid; else one that the
   context's callers reach; and among equals the copy with the longest inline
   stack.  */
#include "plugin/report.h"
#include "profile/demangle.h"
#include "profile/hash.h"
#include <inttypes.h>

/* How a context fares at a site, in the order of precedence.  */
enum fate
{
  HELD_UP,
  AS_PLANNED,
  UNREACHED,
  DROPPED
};

struct finding
{
  uint64_t id;
  enum fate fate;
  uint32_t depth, site, tail, entry;
};

typedef MP_VEC (struct finding) findings;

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

/* Order the findings LEFT and RIGHT by context, then by precedence.  */

static int
compare_findings (const void *left, const void *right)
{
  const struct finding *a = left;
  const struct finding *b = right;
  if (a->id != b->id)
    return MP_COMPARE (a->id, b->id);
  if (a->fate != b->fate)
    return MP_COMPARE (a->fate, b->fate);
  return a->depth != b->depth ? MP_COMPARE (b->depth, a->depth)
                              : MP_COMPARE (a->entry, b->entry);
}

/* Return how ENTRY, under TAIL, fares in PLAN.  */

static enum fate
fate_of (const struct mp_plan *plan, uint32_t tail, uint32_t entry)
{
  enum mp_reason reason = plan->outcomes[tail].reason;
  if (reason == MP_NOT_IN_LINK)
    return DROPPED;
  if (!reason || plan->summary->entries.at[entry].type != MP_COLD)
    return AS_PLANNED;
  return reason == MP_CALLER_ELSEWHERE || reason == MP_CALLER_UNKNOWN
             ? UNREACHED
             : HELD_UP;
}

/* Return a finding for each context of PLAN, sorted by id.  Static functions
   of one name can give several contexts the same id.  */

static findings
find_contexts (const struct mp_plan *plan)
{
  const struct mp_summary *summary = plan->summary;
  findings all = { 0 };
  for (uint32_t site = 0; site < summary->sites.length; site++)
    {
      const struct mp_site *record = &summary->sites.at[site];
      for (uint32_t i = 0; i < record->tails.count; i++)
        {
          struct mp_span entries
              = summary->tails.at[record->tails.first + i].entries;
          for (uint32_t entry = entries.first;
               entry < entries.first + entries.count; entry++)
            MP_PUSH (all, (struct finding){
                              summary->entries.at[entry].id,
                              fate_of (plan, record->tails.first + i, entry),
                              record->frames.count, site,
                              record->tails.first + i, entry });
        }
    }
  MP_SORT (all, compare_findings);

  struct mp_map seen = { 0 };
  size_t kept = 0;
  for (size_t i = 0; i < all.length; i++)
    {
      struct finding finding = all.at[i];
      uint64_t key = mp_mix (
          mp_mix (finding.id, summary->entries.at[finding.entry].bytes),
          summary->frames.at[summary->sites.at[finding.site].frames.first]);
      if (mp_map_intern (&seen, key, i) == i)
        all.at[kept++] = finding;
    }
  all.length = kept;
  mp_map_release (&seen);
  return all;
}

/* Return the type that PLAN gives to the context of FINDING.  */

static enum mp_type
applied_type (const struct mp_plan *plan, const struct finding *finding)
{
  bool on_route
      = plan->summary->tails.at[finding->tail].kind == MP_TAIL_PATTERN
        && !plan->outcomes[finding->tail].reason;
  return on_route ? MP_COLD : plan->sites[finding->site].type;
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
  return (struct mp_location){ mp_pool_string (&summary->strings, place->file),
                               place->line, place->column };
}

/* Tell SINK of each cold context that gets no cold hint in PLAN.  */

static void
report_misses (const struct mp_plan *plan, mp_remark_sink *sink)
{
  const struct mp_summary *summary = plan->summary;
  findings all = find_contexts (plan);
  for (const struct finding *finding = all.at; finding < all.at + all.length;
       finding++)
    {
      const struct mp_entry *entry = &summary->entries.at[finding->entry];
      struct mp_outcome outcome = plan->outcomes[finding->tail];
      if (entry->type != MP_COLD || !outcome.reason
          || plan->sites[finding->site].forced)
        continue;
      const char *culprit
          = outcome.reason >= MP_INTERPOSABLE
                ? plan->program->functions.at[outcome.culprit].name
                : mp_pool_string (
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
print_size (const struct mp_plan *plan, const struct finding *finding,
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
  findings all = find_contexts (plan);
  for (size_t i = 0; i < all.length; i++)
    {
      /* Only report what the program passes.  */
      const struct finding *finding = &all.at[i];
      bool silent
          = plan->summary->sites.at[finding->site].kind == MP_SITE_SCOPE
            && applied_type (plan, finding) != MP_COLD;
      if (!plan->sites[finding->site].untouched && !silent)
        print_size (plan, finding, i + 1, stream);
    }
  MP_RELEASE (all);
}
