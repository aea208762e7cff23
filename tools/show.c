/* show.c -- memprof show: print a profile.  */
#include "tools/command.h"
#include "tools/views.h"

enum
{
  YAML = MP_RULE_OPTIONS,
  TOP,
  ALL_FRAMES
};

static const struct mp_option options[] = {
#define MP_OPTION(name, ...) { __VA_ARGS__ },
#include "profile/rule-options.def"
#undef MP_OPTION
  [YAML]
  = { "yaml", MP_SWITCH, NULL, NULL, 0, "print every context as LLVM's YAML" },
  [TOP] = { "top", MP_NUMBER, "N", "30", UINT32_MAX,
            "list the N largest contexts, or all for 0" },
  [ALL_FRAMES] = { "all-frames", MP_SWITCH, NULL, NULL, 0,
                   "print whole stacks with whole names" },
};

/* Run the command with VALUES and the COUNT PATHS.  */

static int
run (const struct mp_value *values, char **paths, size_t count)
{
  if (count != 1)
    return misuse ("name one profile; 'memprof merge' makes one of several");
  if (mp_rule_conflict (values, NULL))
    return misuse ("%s", mp_rule_conflict (values, NULL));

  struct mp_error error;
  struct view view = { paths[0], mp_profile_open (paths[0], &error), values,
                       values[TOP].number, values[ALL_FRAMES].number };
  bool sound = view.profile && mp_profile_verify (view.profile, &error);
  if (sound)
    {
      (values[YAML].number ? print_yaml : print_table) (&view);
      sound = mp_profile_check (view.profile, &error);
    }
  mp_profile_close (view.profile);
  return sound ? EXIT_SUCCESS : reject_profile (paths[0], &error);
}

const struct command show_command
    = { "show",
        " PROFILE",
        "List a profile's contexts, and which are cold",
        "memprof show --top=10 app.memprof",
        options,
        ARRAY_SIZE (options),
        run };
