/* SPDX-License-Identifier: GPL-3.0-or-later */
/* options.c -- the plugin's arguments.  */
#include "plugin/support/options.h"

static const char prefix[] = "-fplugin-arg-memprof-";

static const struct mp_option table[MP_OPTIONS] = {
#define MP_OPTION(name, ...) { __VA_ARGS__ },
#include "plugin/support/options.def"
#undef MP_OPTION
};

void
mp_options_init (struct mp_options *options)
{
  mp_option_defaults (table, MP_OPTIONS, options->values);
}

char *
mp_options_set (struct mp_options *options, const char *key, const char *text)
{
  return mp_option_set (table, MP_OPTIONS, options->values, prefix, key, text);
}

const char *
mp_untruncated_value (const char *typed, const char *key, const char *value)
{
  char *start = concat (prefix, key, "=", value, NULL);
  bool alike = !strncmp (typed, start, strlen (start));
  free (start);
  if (!alike)
    return NULL;
  const char *whole = strchr (typed, '=') + 1;
  size_t signs = 0;
  for (const char *c = whole; *c; c++)
    signs += *c == '=';
  return strlen (whole) == strlen (value) + signs ? whole : NULL;
}

bool
mp_is_path_argument (const char *typed)
{
  static const enum mp_option_name paths[]
      = { MP_OPT_GENERATE, MP_OPT_USE, MP_OPT_DOT_PREFIX };
  bool found = false;
  for (size_t i = 0; i < ARRAY_SIZE (paths) && !found; i++)
    {
      char *start = concat (prefix, table[paths[i]].key, "=", NULL);
      found = !strncmp (typed, start, strlen (start));
      free (start);
    }
  return found;
}

const char *
mp_option_key (enum mp_option_name name)
{
  return table[name].key;
}

void
mp_options_help (FILE *stream)
{
  fputs ("Options of the memprof plugin:\n", stream);
  mp_option_help (stream, table, MP_OPTIONS, prefix);
}

/* The option that gives the hint for each type.  */
static const enum mp_option_name value_options[MP_TYPES]
    = { [MP_NOTCOLD] = MP_OPT_NOTCOLD_VALUE,
        [MP_COLD] = MP_OPT_COLD_VALUE,
        [MP_HOT] = MP_OPT_HOT_VALUE,
        [MP_AMBIGUOUS] = MP_OPT_AMBIGUOUS_VALUE };

char *
mp_check_hint_value (const struct mp_options *options, enum mp_type type)
{
  unsigned hint = mp_hint_value (options, type);
  bool taken_as_cold = hint < MP_MIN_NOTCOLD_HINT;
  if (mp_setting (options, MP_OPT_ALLOCATOR) != MP_BUNDLED
      || taken_as_cold == (type == MP_COLD))
    return NULL;
  return xasprintf (
      "'%s%s=%u' %s the cold heap, which the bundled allocator uses for hints "
      "under %d; choose a value %s, or another allocator",
      prefix, table[value_options[type]].key, hint,
      taken_as_cold ? "puts allocations that are not cold into"
                    : "keeps cold allocations out of",
      MP_MIN_NOTCOLD_HINT, taken_as_cold ? "of at least that" : "under that");
}

unsigned
mp_hint_value (const struct mp_options *options, enum mp_type type)
{
  /* Stock tcmalloc takes only 0 for cold.  */
  if (type == MP_COLD && !options->values[MP_OPT_COLD_VALUE].given
      && mp_setting (options, MP_OPT_ALLOCATOR) == MP_TCMALLOC)
    return 0;
  return mp_setting (options, value_options[type]);
}

/* Return an option in OPTIONS that only the exact planner can obey, or
   MP_OPTIONS.  */

static enum mp_option_name
find_exact_option (const struct mp_options *options)
{
  static const enum mp_option_name exact[]
      = { MP_OPT_MATCHING_THRESHOLD, MP_OPT_CALLSITE_THRESHOLD,
          MP_OPT_CLONING_THRESHOLD,  MP_OPT_NOTCOLD_VALUE,
          MP_OPT_AMBIGUOUS_VALUE,    MP_OPT_USE_AMBIGUOUS };
  if (mp_setting (options, MP_OPT_USE_HOT))
    return MP_OPT_USE_HOT;
  for (size_t i = 0; i < ARRAY_SIZE (exact); i++)
    if (options->values[exact[i]].given)
      return exact[i];
  return MP_OPTIONS;
}

char *
mp_settle_rule (struct mp_options *options, const struct mp_totals *totals)
{
  enum mp_option_name exact = find_exact_option (options);
  enum mp_rule rule = mp_selected_rule (options->values, totals);
  bool named = options->values[MP_OPT_CLASSIFY].given;
  if (exact == MP_OPTIONS || rule == MP_THRESHOLD_RULE
      || (named && rule != MP_GROUPS_RULE))
    return NULL;
  if (named)
    return xasprintf (
        "'%s%s' does not apply to classify=groups; drop one of them", prefix,
        table[exact].key);
  mp_options_set (options, table[MP_OPT_CLASSIFY].key, "budget");
  return xasprintf (
      "'%s%s' selects the budget rule and the exact planner, which make no "
      "pools; add '%sclassify=budget' to silence this note",
      prefix, table[exact].key, prefix);
}

uint32_t
mp_available_heaps (const struct mp_options *options)
{
  uint32_t heaps = 1U << MP_DEFAULT_HEAP | 1U << MP_COLD_HEAP;
  if (mp_setting (options, MP_OPT_ALLOCATOR) != MP_BUNDLED)
    return heaps;
  return mp_setting (options, MP_OPT_POOLS)
             ? UINT32_MAX
             : heaps | 1U << MP_MOSTLY_IDLE_HEAP;
}

bool
mp_count_transformation (const struct mp_options *options, uint64_t *count)
{
  const struct mp_value *limit = &options->values[MP_OPT_TRANSFORM_LIMIT];
  return (*count)++ < limit->number || !limit->given;
}

char *
mp_check_link_options (const struct mp_options *options)
{
  enum mp_option_name exact = find_exact_option (options);
  if (exact == MP_OPTIONS)
    return NULL;
  return xasprintf ("'%s%s' has no effect on objects that were compiled under "
                    "the groups rule; give it when compiling too",
                    prefix, table[exact].key);
}

bool
mp_wants_all_contexts (const struct mp_options *options)
{
  return mp_setting (options, MP_OPT_KEEP_ALL)
         || mp_setting (options, MP_OPT_REPORT_SIZES)
         || mp_setting (options, MP_OPT_EXPORT_DOT)
         || mp_setting (options, MP_OPT_DUMP_GRAPH)
         || mp_setting (options, MP_OPT_VERIFY);
}

bool
mp_reaches_threshold (const struct mp_options *options,
                      enum mp_option_name name, uint64_t cold, uint64_t total)
{
  __extension__ typedef unsigned __int128 wide;
  uint64_t percent = mp_setting (options, name);
  return percent < 100 && cold && (wide) cold * 100 >= (wide) total * percent;
}
