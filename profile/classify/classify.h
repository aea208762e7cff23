/* SPDX-License-Identifier: GPL-3.0-or-later */
/* classify.h -- decide whether a context is cold.  */
#ifndef MEMPROF_PROFILE_CLASSIFY_CLASSIFY_H
#define MEMPROF_PROFILE_CLASSIFY_CLASSIFY_H

#include "profile/indexed/read.h"
#include "profile/support/option.h"

__BEGIN_DECLS

/* LLVM's allocation types.  */
enum mp_type
{
  MP_NOTCOLD,
  MP_COLD,
  MP_HOT,
  /* The type of an allocation call whose contexts differ in type.  */
  MP_AMBIGUOUS,
  MP_TYPES
};

/* A rule is an array of the values of these options.  */
enum mp_rule_option
{
#define MP_OPTION(name, ...) MP_RULE_##name,
#include "profile/classify/options.def"
#undef MP_OPTION
  MP_RULE_OPTIONS
};

extern const struct mp_option mp_rule_options[MP_RULE_OPTIONS];

/* The choices of "classify".  */
enum mp_rule
{
  MP_GROUPS_RULE,
  /* This judges each context as a group of its own.  */
  MP_BUDGET_RULE,
  MP_THRESHOLD_RULE
};

/* Return the rule that the options RULE select for a profile with TOTALS,
   which may be NULL.  */
extern enum mp_rule mp_selected_rule (const struct mp_value *rule,
                                      const struct mp_totals *totals);

/* Return NULL, or why the options of RULE contradict each other or a profile
   with TOTALS, which may be NULL.  */
extern const char *mp_rule_conflict (const struct mp_value *rule,
                                     const struct mp_totals *totals);

/* Give the contexts and the groups of PROFILE the heaps that the options RULE
   ask for.  The marks and the trees stay those of the merge.  Unless RULE is
   the default, this reads every context.  */
extern void mp_apply_rule (struct mp_profile *profile,
                           const struct mp_value *rule);

/* Return the type of CONTEXT, to whose profile RULE has been applied.  */
extern enum mp_type mp_classify (const struct mp_value *rule,
                                 const struct mp_context *context);

/* Return the option BUDGET as a share of the accesses.  */
extern double mp_budget_share (const struct mp_value *budget);

/* Return whether PART is more than LIMIT percent of WHOLE.  */
extern bool mp_exceeds_percentage (uint64_t part, uint64_t whole,
                                   const struct mp_value *limit);

/* A name such as "cold" or "pool 3".  */
struct mp_heap_name
{
  char text[sizeof "pool 4294967295"];
};

/* Return the name of HEAP, an mp_heap.  */
extern struct mp_heap_name mp_heap_name (uint32_t heap);

/* Return LLVM's name for TYPE.  */
extern const char *mp_type_name (enum mp_type type);

__END_DECLS

#endif
