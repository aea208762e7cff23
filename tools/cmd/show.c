/* SPDX-License-Identifier: GPL-3.0-or-later */
/* show.c -- memprof show: print a profile.  */
#include "tools/cmd/command.h"
#include "tools/format/writers.h"
#include "tools/format/json.h"
#include "tools/support/diagnostics.h"
#include "tools/support/names.h"
#include <unistd.h>

enum
{
  TOP = MP_RULE_OPTIONS,
  SORT,
  BY,
  TYPE,
  FUNCTION,
  ALL_FRAMES,
  YAML,
  JSON,
  FOLDED,
  PPROF
};

/* The choices of --sort.  */
enum
{
  BY_BYTES,
  BY_ALLOCATIONS,
  BY_ACCESSES,
  BY_LIFETIME,
  BY_DENSITY,
  BY_LIVE,
  BY_IDLE,
  BY_PEAK,
  BY_LEAKED,
  BY_TEMPORARY
};

static const struct mp_option options[] = {
#define MP_OPTION(name, ...) { __VA_ARGS__ },
#include "profile/classify/options.def"
#undef MP_OPTION
  [TOP]
  = { "top", MP_NUMBER, "N", "30", UINT32_MAX,
      "list N contexts; 0 lists all, as the other formats do by default" },
  [SORT]
  = { "sort", MP_CHOICE,
      "bytes|blocks|accesses|lifetime|density|live|idle|peak|leaked|temporary",
      NULL, 0,
      "sort by this key, largest first, and do not list by group; "
      "blocks is the number of allocations" },
  [BY]
  = { "by", MP_CHOICE, "context|site", "context", 0,
      "site adds up the contexts of each line in the program's own files" },
  [TYPE] = { "type", MP_CHOICE, "notcold|cold|hot", NULL, 0,
             "list only the contexts of this type" },
  [FUNCTION]
  = { "function", MP_TEXT, "TEXT", NULL, 0,
      "list only the contexts with a function whose name contains TEXT" },
  [ALL_FRAMES] = { "all-frames", MP_SWITCH, NULL, NULL, 0,
                   "print every frame, with full names and paths" },
  [YAML] = { "yaml", MP_SWITCH, NULL, NULL, 0, "print LLVM's YAML" },
  [JSON] = { "json", MP_SWITCH, NULL, NULL, 0, "print JSON" },
  [FOLDED] = { "folded", MP_SWITCH, NULL, NULL, 0,
               "print folded stacks with their bytes or their sort key, for a "
               "flame graph" },
  [PPROF] = { "pprof", MP_SWITCH, NULL, NULL, 0, "print a profile for pprof" },
};

/* Return for each function of PROFILE whether its name contains TEXT.  The
   caller frees the array.  */

static bool *
find_functions (struct mp_profile *profile, const char *text)
{
  bool *found = XNEWVEC (bool, mp_profile_count (profile, MP_FUNCTIONS));
  for (uint32_t i = 0; i < mp_profile_count (profile, MP_FUNCTIONS); i++)
    found[i] = name_contains (mp_profile_function (profile, i).name, text);
  return found;
}

/* Return whether STACK of PROFILE has one of the FUNCTIONS.  */

static bool
passes_through (struct mp_profile *profile, uint32_t stack,
                const bool *functions)
{
  for (; stack != MP_NONE; stack = mp_profile_stack (profile, stack).caller)
    if (functions[mp_profile_frame (profile,
                                    mp_profile_stack (profile, stack).frame)
                      .function])
      return true;
  return false;
}

/* Return what ROW of VIEW, which has CONTEXT, is ranked by under the choice
   SORT.  */

static double
sort_key (const struct profile_view *view, const struct row *row,
          const struct mp_context *context, uint64_t sort)
{
  static const enum mp_counter counters[]
      = { [BY_BYTES] = MP_BYTES,         [BY_ALLOCATIONS] = MP_COUNT,
          [BY_ACCESSES] = MP_ACCESSES,   [BY_PEAK] = MP_PEAK_BYTES,
          [BY_LEAKED] = MP_LEAKED_BYTES, [BY_TEMPORARY] = MP_TEMPORARIES };
  /* Many contexts have nothing live, so their share of the allocated bytes
     breaks a tie.  */
  double share = (double) context->counters[MP_BYTES]
                 / ((double) view->all.counters[MP_BYTES] + 1);
  return sort == BY_LIVE       ? (double) row->live + share
         : sort == BY_IDLE     ? (double) row->idle
         : sort == BY_LIFETIME ? mean_lifetime (context)
         : sort == BY_DENSITY  ? mean_density (context)
                               : (double) context->counters[counters[sort]];
}

/* Filter the rows of VIEW as VALUES say, and rank them by the choice SORT.  */

static void
choose_rows (struct profile_view *view, const struct mp_value *values,
             uint64_t sort)
{
  bool *functions = values[FUNCTION].given
                        ? find_functions (view->profile, values[FUNCTION].text)
                        : NULL;
  size_t kept = 0;
  for (size_t i = 0; i < view->rows.length; i++)
    {
      struct row row = view->rows.at[i];
      struct mp_context context
          = mp_profile_context (view->profile, row.context);
      if ((!values[TYPE].given || row.type == values[TYPE].number)
          && (!functions
              || passes_through (view->profile, context.stack, functions)))
        view->rows.at[kept++] = row;
    }
  view->rows.length = kept;
  if (values[BY].number)
    roll_up_by_site (view);
  for (struct row *row = view->rows.at;
       row < view->rows.at + view->rows.length; row++)
    {
      struct mp_context context = row_context (view, row);
      row->key = sort_key (view, row, &context, sort);
    }
  rank_rows (&view->rows);
  free (functions);
}

/* Print VIEW as VALUES say.  FORMAT is the option that names a format, or
   0.  */

static void
print (struct profile_view *view, const struct mp_value *values, int format)
{
  static const char *const sample_types[]
      = { [BY_ALLOCATIONS] = "alloc_objects",
          [BY_ACCESSES] = "accesses",
          [BY_LIVE] = "live_space",
          [BY_IDLE] = "idle_space",
          [BY_PEAK] = "peak_space",
          [BY_LEAKED] = "leaked_space",
          [BY_TEMPORARY] = "temporary_objects" };
  uint64_t sort = values[SORT].given                  ? values[SORT].number
                  : !format && view->has_steady_state ? BY_LIVE
                                                      : BY_BYTES;
  uint64_t top = values[TOP].number ? values[TOP].number : UINT64_MAX;
  view->all_frames = values[ALL_FRAMES].number || format == JSON;
  choose_rows (view, values, sort);
  if (!format)
    {
      print_table (view, top, !values[SORT].given && !view->sites,
                   sort >= BY_PEAK);
      return;
    }
  if (values[TOP].given && top < view->rows.length)
    view->rows.length = top;
  if (format == FOLDED)
    print_folded (view, sample_types[sort]);
  else if (format == PPROF)
    print_pprof (view, sample_types[sort]);
  else
    (format == YAML ? print_yaml : print_json) (view);
}

/* Run the command with VALUES and the COUNT PATHS.  */

static int
run (const struct mp_value *values, char **paths, size_t count)
{
  if (count != 1)
    return usage_error ("name one profile; 'memprof merge' combines several");
  int format = 0;
  for (int option = YAML; option <= PPROF; option++)
    if (values[option].number && format)
      return usage_error ("--%s and --%s select different formats; drop one",
                          options[format].key, options[option].key);
    else if (values[option].number)
      format = option;
  if (format == YAML && values[BY].number)
    return usage_error ("LLVM's YAML has only contexts; drop --by=site");
  if (format == PPROF && isatty (STDOUT_FILENO))
    return usage_error ("pprof's format is not text; add '> FILE.pb.gz'");
  if (values[TYPE].given && values[TYPE].number == MP_HOT
      && !values[MP_RULE_USE_HOT].number)
    return usage_error (
        "no context is hot without --use-hot-hints; add that, or "
        "give --type=notcold");

  struct profile_view view;
  int status = open_view (&view, paths[0], values);
  if (!status && values[SORT].given && values[SORT].number >= BY_LIVE
      && !view.has_steady_state)
    status = fail ("%s: the profile does not say what is live or idle; sort "
                   "by another key, or profile again with this release",
                   paths[0]);
  if (!status && values[SORT].given && values[SORT].number >= BY_PEAK
      && !view.has_timeline)
    status = fail ("%s: the profile has no timeline; sort by another key, or "
                   "profile again with this release",
                   paths[0]);
  if (!status)
    print (&view, values, format);
  close_view (&view);
  return status;
}

const struct command show_command
    = { "show",
        " PROFILE",
        "Forecast what a program will gain, and list its contexts",
        "memprof show --type=cold --top=10 app.memprof",
        options,
        ARRAY_SIZE (options),
        run };
