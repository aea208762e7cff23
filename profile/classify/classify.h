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

/* Return whether RULE is the threshold rule for a profile with TOTALS.  */
extern bool mp_rule_is_threshold (const struct mp_value *rule,
                                  const struct mp_totals *totals);

/* Likewise for the groups rule, which is the default if the profile has one
   and no option asks for another.  TOTALS may be NULL.  */
extern bool mp_rule_is_groups (const struct mp_value *rule,
                               const struct mp_totals *totals);

/* Return NULL, or why the options of RULE contradict each other or a profile
   with TOTALS, which may be NULL.  */
extern const char *mp_rule_conflict (const struct mp_value *rule,
                                     const struct mp_totals *totals);

/* Return the type that RULE gives to CONTEXT, in a profile with TOTALS.  A
   context with a partial stack may combine many real ones, so it is cold only
   if the groups rule places all that it might stand for.  */
extern enum mp_type mp_classify (const struct mp_value *rule,
                                 const struct mp_totals *totals,
                                 const struct mp_context *context);

/* Return whether PART is more than LIMIT percent of WHOLE.  */
extern bool mp_exceeds_percentage (uint64_t part, uint64_t whole,
                                   const struct mp_value *limit);

/* Return LLVM's name for TYPE.  */
extern const char *mp_type_name (enum mp_type type);

__END_DECLS

#endif
