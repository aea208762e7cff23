/* SPDX-License-Identifier: MIT */
/* options.c -- read MEMPROF_OPTIONS.  */
#include "runtime/profiler/state/options.h"
#include "runtime/common/support/format.h"
#include "runtime/common/support/macros.h"
#include "runtime/common/support/options.h"
#include "runtime/common/support/write.h"
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

struct mp_options mp_options = { .max_depth = 512, .sample_period = 4096 };
char mp_path_template[PATH_MAX];

/* Return the signal that NAME gives by number or by name, or 0.  */

/* Return the signal that the option KEY gives by number or by NAME, or 0.  */

static int
parse_signal (const char *key, const char *name)
{
  char *end;
  long number = strtol (name, &end, 10);
  if (!*name || (!*end && number > 0 && number < NSIG))
    return (int) number;
  const char *brief = name + (strncmp (name, "SIG", 3) ? 0 : 3);
  for (int signal = 1; signal < NSIG; signal++)
    if (sigabbrev_np (signal) && !strcmp (sigabbrev_np (signal), brief))
      return signal;
  mp_message ("MEMPROF_OPTIONS: ignoring ", key, "=", name,
              "; it takes a signal such as USR1", NULL);
  return 0;
}

void
mp_read_profiler_options (void)
{
  struct mp_text path
      = { .data = mp_path_template, .size = sizeof mp_path_template };
  char signal_name[32] = "";
  struct mp_text signal = { .data = signal_name, .size = sizeof signal_name };
  char reset_name[32] = "";
  struct mp_text reset = { .data = reset_name, .size = sizeof reset_name };
  const struct mp_option options[] = {
    { "path", .text = &path },
    { "dump_signal", .text = &signal },
    { "reset_signal", .text = &reset },
    { "dump_interval_ms", &mp_options.dump_interval_ms,
      .maximum = UINT32_MAX },
    { "max_depth", &mp_options.max_depth, .maximum = MP_MAX_DEPTH },
    { "sample_period", &mp_options.sample_period, .maximum = 1 << 20 },
  };
  mp_parse_options ("MEMPROF_OPTIONS", options, MP_COUNT_OF (options));
  mp_options.max_depth += !mp_options.max_depth;
  mp_options.sample_period += !mp_options.sample_period;
  mp_options.dump_signal = parse_signal ("dump_signal", signal_name);
  mp_options.reset_signal = parse_signal ("reset_signal", reset_name);
}
