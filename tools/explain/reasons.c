/* SPDX-License-Identifier: GPL-3.0-or-later */
/* reasons.c -- say why a context gets its heap, and what would change that. */
#include "tools/explain/reasons.h"
#include "profile/classify/pools.h"
#include "tools/explain/fix-its.h"

static const char rarely_accessed[] = "It lives long and is rarely accessed.";

const char *
describe_reason (enum mp_heap_reason reason)
{
  static const char *const texts[MP_HEAP_REASONS] = {
    [MP_WHY_NO_RULE] = "The profile has no reason for it.",
    [MP_WHY_IDLE] = "It lives long, and is idle in the steady state.",
    [MP_WHY_MOSTLY_IDLE]
    = "Most of it is idle, but a part is in use or is soon freed again.",
    [MP_WHY_WITH_GROUP]
    = "It goes with the rest of its group, although by itself it would get "
      "another heap.",
    [MP_WHY_IN_USE] = "Too much of it is in use.",
    [MP_WHY_USED_BY_CHILDREN]
    = "Forked children use it, and they do most of the work.",
    [MP_WHY_BUSY]
    = "Most of it is idle, but the rest has many accesses or allocations.",
    [MP_WHY_SHORT_LIVED]
    = "It is freed soon, or is not live for long in the steady state.",
    [MP_WHY_UNSEEN]
    = "Uninstrumented code may use it unseen. Build that code with the "
      "plugin, unless this is a stack or a buffer of the kernel's.",
    [MP_WHY_PARTIAL]
    = "Its stack is incomplete. Build its callers with the plugin, or raise "
      "max_depth if it ends in <cut>.",
    [MP_WHY_NO_ALLOCATIONS] = "The profile counts no allocations for it.",
    [MP_WHY_TOO_SMALL]
    = "It is idle or mostly idle, but too small for a group of its own.",
    [MP_WHY_MIXED_GROUP] = "It is idle or mostly idle, but no marked call "
                           "tells it from data that is in use.",
    [MP_WHY_OVER_BUDGET]
    = "It is idle, but its accesses do not fit the budget.",
    [MP_WHY_WENT_IDLE]
    = "It was busy in an earlier phase, and is idle in the steady state.",
    [MP_WHY_CALLS_BACK]
    = "It is idle or mostly idle, but comes from uninstrumented code "
      "that calls back into the "
      "program. Build that code with the plugin.",
  };
  return texts[reason];
}

/* Return why CONTEXT, which is neither cold nor mostly idle, has a pool or has
   none.  A sentence starts with a space.  */

static const char *
explain_pool (const struct mp_context *context)
{
  const uint64_t *counters = context->counters;
  if (context->heap == MP_SHORT_LIVED_POOL)
    return " Most of its group's many small blocks die young, so it shares a "
           "pool unless the build has pools=0.";
  if (context->heap == MP_LONG_LIVED_POOL)
    return " Its group has many small blocks but few live bytes, so it "
           "shares a pool unless the build has pools=0.";
  if (mp_is_busy_pool (context->heap))
    return " Its group's many small blocks get a pool of their own, unless "
           "the build has pools=0.";
  if (!counters[MP_COUNT])
    return "";
  if (counters[MP_BYTES] / counters[MP_COUNT] > MP_MAX_POOLED_BYTES)
    return " Its blocks are too large for a pool.";
  return context->flags ? "" : " It has too few blocks for a pool.";
}

/* Do the work of explain_heap for CONTEXT of VIEW, under a rule that goes by
   its label.  */

static char *
explain_label (const struct profile_view *view,
               const struct mp_context *context)
{
  const char *reason
      = context->reason == MP_WHY_IDLE && !view->has_steady_state
            ? rarely_accessed
            : describe_reason (context->reason);
  bool may_have_pool = view->selected == MP_GROUPS_RULE
                       && context->heap != MP_COLD_HEAP
                       && context->heap != MP_MOSTLY_IDLE_HEAP;
  const char *pool = may_have_pool ? explain_pool (context) : "";
  if (context->reason != MP_WHY_OVER_BUDGET)
    return concat (reason, pool, NULL);
  return xasprintf ("%s%s It is cold with --cold-budget=%.2f.%s", reason, pool,
                    budget_for (view, context->budget_needed),
                    where_options_go (view));
}

/* Likewise under the threshold rule, if CONTEXT is not cold.  */

static char *
explain_thresholds (const struct profile_view *view,
                    const struct mp_context *context)
{
  double density = mean_density (context);
  bool dense = density >= decimal_value (&view->rule[MP_RULE_COLD_DENSITY]);
  bool brief = mean_lifetime (context)
               < decimal_value (&view->rule[MP_RULE_COLD_LIFETIME]);
  char *lifetime = lifetime_option (mean_lifetime (context));
  char *text = dense ? xasprintf (
                   "It is accessed too often%s. It is cold with "
                   "--lifetime-access-density-cold-threshold=%.2f%s%s.",
                   brief ? ", and is freed too soon" : "", density + 0.01,
                   brief ? " " : "", brief ? lifetime : "")
                     : xasprintf ("It is freed too soon. It is cold with %s.",
                                  lifetime);
  free (lifetime);
  return reconcat (text, text, where_options_go (view), NULL);
}

char *
explain_heap (const struct profile_view *view, const struct row *row)
{
  struct mp_context context = mp_profile_context (view->profile, row->context);
  if (view->selected != MP_THRESHOLD_RULE)
    return explain_label (view, &context);
  if (row->type == MP_COLD)
    return xstrdup (rarely_accessed);
  if (context.flags & MP_CONTEXT_PARTIAL)
    return xstrdup (describe_reason (MP_WHY_PARTIAL));
  if (!context.counters[MP_COUNT])
    return xstrdup (describe_reason (MP_WHY_NO_ALLOCATIONS));
  return explain_thresholds (view, &context);
}
