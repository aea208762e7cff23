/* SPDX-License-Identifier: GPL-3.0-or-later */
/* build.c -- memprof build: run a build with our flags in each call of
   GCC.  */

#include "profile/support/vec.h"
#include "tools/build/flags.h"
#include "tools/build/wrappers.h"
#include "tools/cmd/command.h"
#include "tools/support/diagnostics.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum
{
  /* As in the shell.  */
  EXIT_NOT_FOUND = 127,
  EXIT_SIGNALLED = 128
};

static const struct mp_option options[] = { FLAG_OPTION_ROWS };

static pid_t child;

/* The terminal sends SIGINT to the child by itself.  */

static void
pass_on (int signal)
{
  if (child && signal != SIGINT)
    kill (child, signal);
}

/* Run COMMAND, and return its status as the shell would.  */

static int
run_child (char **command)
{
  static const int signals[] = { SIGINT, SIGTERM, SIGHUP };
  for (size_t i = 0; i < ARRAY_SIZE (signals); i++)
    if (signal (signals[i], pass_on) == SIG_IGN)
      signal (signals[i], SIG_IGN);
  int status = posix_spawnp (&child, *command, NULL, NULL, command, environ);
  if (status)
    {
      fail ("%s: %s; name the command that builds the program", *command,
            strerror (status));
      return EXIT_NOT_FOUND;
    }
  while (waitpid (child, &status, 0) < 0 && errno == EINTR)
    continue;
  return WIFEXITED (status) ? WEXITSTATUS (status)
                            : EXIT_SIGNALLED + WTERMSIG (status);
}

/* Run the command with VALUES and the COUNT WORDS.  */

static int
run (const struct mp_value *values, char **words, size_t count)
{
  if (!values[GENERATE].given && !values[USE].given)
    return usage_error ("give --generate or --use=FILE");
  if (!count)
    return usage_error ("no command given; put it after '--'");
  words[count] = NULL;
  if (!install_wrappers (values, words))
    return EXIT_FAILURE;
  /* The first call of GCC removes this file.  */
  char *uncalled = make_temp_file (NULL);
  setenv ("MEMPROF_UNCALLED", uncalled, true);
  int status = run_child (words);
  if (!remove (uncalled) && !status)
    note ("warning: " NOTHING_COMPILED
          "; clean the tree if it was up to date, and configure it under "
          "'memprof build' too if it names GCC by its path");
  free (uncalled);
  return status;
}

const struct command build_command
    = { "build",
        " -- COMMAND...",
        "Run a build with the flags added to each call of GCC",
        "memprof build --use=app.memprof -- make",
        options,
        ARRAY_SIZE (options),
        run };
