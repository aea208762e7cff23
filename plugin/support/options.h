/* SPDX-License-Identifier: GPL-3.0-or-later */
/* options.h -- the plugin's arguments.  */
#ifndef MEMPROF_PLUGIN_SUPPORT_OPTIONS_H
#define MEMPROF_PLUGIN_SUPPORT_OPTIONS_H

#include "profile/classify/classify.h"

__BEGIN_DECLS

enum mp_option_name
{
#define MP_OPTION(name, ...) MP_OPT_##name,
#include "plugin/support/options.def"
#undef MP_OPTION
  MP_OPTIONS,
  MP_FIRST_LINK_OPTION = MP_OPT_ALLOCATOR
};

enum mp_allocator
{
  MP_BUNDLED,
  MP_TCMALLOC,
  MP_CUSTOM
};

struct mp_options
{
  /* It starts with the rule that classifies contexts.  */
  struct mp_value values[MP_OPTIONS];
};

/* Set OPTIONS to the defaults.  */
extern void mp_options_init (struct mp_options *options);

/* Set KEY in OPTIONS to TEXT, which may be NULL and must outlive them.
   Return NULL, or a message that the caller frees.  */
extern char *mp_options_set (struct mp_options *options, const char *key,
                             const char *text);

/* For each equals sign in a value, GCC 12 and earlier drop a character from
 its end.  Return the value in the option TYPED if that was truncated to KEY
 and VALUE in this way, or else NULL.  */
extern const char *mp_untruncated_value (const char *typed, const char *key,
                                         const char *value);

/* Return the key of the option NAME.  */
extern const char *mp_option_key (enum mp_option_name name);

/* List the options on STREAM.  */
extern void mp_options_help (FILE *stream);

/* Return the byte that OPTIONS pass to the allocator for TYPE.  */
extern unsigned mp_hint_value (const struct mp_options *options,
                               enum mp_type type);

/* Return the heaps that OPTIONS let allocations have, with a bit for each.  */
extern uint32_t mp_available_heaps (const struct mp_options *options);

/* If OPTIONS have one that the groups rule cannot obey for a profile with
   TOTALS, return a message about it that the caller frees, and else NULL.
   That is an error if they name the groups rule.  If not, they now select the
   budget rule.  */
extern char *mp_settle_rule (struct mp_options *options,
                             const struct mp_totals *totals);

/* Count a transformation in *COUNT, and return whether it is within the
   transform-limit of OPTIONS.  */
extern bool mp_count_transformation (const struct mp_options *options,
                                     uint64_t *count);

/* Return a warning, which the caller frees, if OPTIONS have one that a link of
   objects with the groups rule cannot obey; or else NULL.  */
extern char *mp_check_link_options (const struct mp_options *options);

/* Return whether OPTIONS ask for something that needs all contexts whole,
   not just the suffixes of the cold ones.  */
extern bool mp_wants_all_contexts (const struct mp_options *options);

/* Return whether the byte-percent option NAME is lowered in OPTIONS, and
   COLD bytes of TOTAL reach it.  */
extern bool mp_reaches_threshold (const struct mp_options *options,
                                  enum mp_option_name name, uint64_t cold,
                                  uint64_t total);

/* Return the number, or the truth, of the option NAME in OPTIONS.  */

static inline uint64_t
mp_setting (const struct mp_options *options, enum mp_option_name name)
{
  return options->values[name].number;
}

/* Return NULL, or a warning that the caller frees if the bundled allocator
   would take the hint that OPTIONS give to TYPE for its opposite.  */
extern char *mp_check_hint_value (const struct mp_options *options,
                                  enum mp_type type);

/* Return whether TYPED, an option of the compiler, gives the plugin a path. */
extern bool mp_is_path_argument (const char *typed);

__END_DECLS

#endif
