/* SPDX-License-Identifier: GPL-3.0-or-later */
/* memprof.c -- parse the command line, and run a subcommand.  */
#include "profile/support/vec.h"
#include "tools/cmd/command.h"
#include "tools/support/diagnostics.h"
#include <errno.h>
#include <string.h>

static const struct command *const commands[]
    = { &try_command,    &build_command, &run_command,    &flags_command,
        &merge_command,  &show_command,  &fields_command, &audit_command,
        &report_command, &diff_command };

/* The subcommand that the command line names.  */
static const struct command *running;

/* Print the help of the whole program.  */

static int
print_overview (void)
{
  puts ("Usage: memprof COMMAND [OPTION]... [FILE]...\n"
        "Profile-guided heap optimization for GCC.\n");
  for (size_t i = 0; i < ARRAY_SIZE (commands); i++)
    printf ("  %-7s %s\n", commands[i]->name, commands[i]->purpose);
  puts ("\nTo see what a program gains:\n"
        "  memprof try --build make --train './app small' --measure './app "
        "large'\n"
        "\nThe four steps:\n"
        "  g++ -O2 $(memprof flags --generate) app.cc -o app\n"
        "  ./app\n"
        "  memprof merge -o app.memprof *.memprofraw\n"
        "  g++ -O2 $(memprof flags --use=app.memprof) app.cc -o app");
  return EXIT_SUCCESS;
}

/* Print the help of the running command.  */

static int
print_help (void)
{
  printf ("Usage: memprof %s [OPTION]...%s\n%s.\n\n", running->name,
          running->operands, running->purpose);
  mp_option_help (stdout, running->options, running->option_count, "--");
  printf ("\nExample:\n  %s\n", running->example);
  return EXIT_SUCCESS;
}

/* Return whether the running command's option KEY needs a value.  */

static bool
needs_value (const char *key)
{
  for (size_t i = 0; i < running->option_count; i++)
    if (!strcmp (running->options[i].key, key))
      return running->options[i].kind != MP_SWITCH
             && running->options[i].kind != MP_OPTIONAL_TEXT;
  return false;
}

/* Parse the option at **ARGS into VALUES, and advance *ARGS past it and its
   value.  Return NULL, or an error message that the caller frees.  */

static char *
parse_option (struct mp_value *values, char ***args)
{
  char *arg = *(*args)++;
  const char *key = arg + 1 + (arg[1] == '-');
  char *text = strchr (arg, '=');
  if (arg[1] == 'o')
    {
      key = "output";
      text = arg[2] ? arg + 2 : NULL;
    }
  else if (text)
    *text++ = '\0';
  if (!text && needs_value (key) && **args)
    text = *(*args)++;
  return mp_option_set (running->options, running->option_count, values, "--",
                        key, text);
}

/* Parse ARGS into VALUES and operands, and run the command.  Return the exit
   status.  */

static int
run (char **args, struct mp_value *values)
{
  char **operands = args;
  size_t count = 0;
  bool options_over = false;
  mp_option_defaults (running->options, running->option_count, values);
  while (*args)
    if (options_over || (*args)[0] != '-' || !(*args)[1])
      {
        operands[count++] = *args++;
        /* The options of a command to be run are its own.  */
        options_over |= strstr (running->operands, "COMMAND") != NULL;
      }
    else if (!strcmp (*args, "--"))
      options_over = *args++;
    else if (!strcmp (*args, "--help") || !strcmp (*args, "-h"))
      return print_help ();
    else
      {
        char *message = parse_option (values, &args);
        int status = message ? usage_error ("%s", message) : EXIT_SUCCESS;
        free (message);
        if (status)
          return status;
      }
  return running->run (values, operands, count);
}

/* Run the command line ARGS, and return the exit status.  */

static int
dispatch (char **args)
{
  if (!*args)
    return usage_error ("no command given");
  if (!strcmp (*args, "--help") || !strcmp (*args, "-h")
      || !strcmp (*args, "help"))
    return print_overview ();
  if (!strcmp (*args, "--version"))
    return puts ("memprof (" PACKAGE_NAME ") " PACKAGE_VERSION) < 0;

  const struct command *nearest = commands[0];
  for (size_t i = 1; i < ARRAY_SIZE (commands); i++)
    if (mp_edit_distance (commands[i]->name, *args)
        < mp_edit_distance (nearest->name, *args))
      nearest = commands[i];
  if (strcmp (nearest->name, *args) != 0)
    return usage_error ("unknown command '%s'; did you mean '%s'?", *args,
                        nearest->name);

  running = nearest;
  set_command_name (running->name);
  struct mp_value *values = XNEWVEC (struct mp_value, running->option_count);
  int status = run (args + 1, values);
  free (values);
  return status;
}

int
main (int argc, char **argv)
{
  xmalloc_set_program_name ("memprof");
  int status = dispatch (argv + (argc > 0));
  if (fflush (stdout) || ferror (stdout))
    return fail (
        "standard output: %s; redirect it to a file system with free space",
        strerror (errno));
  return status;
}
