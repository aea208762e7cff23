/* SPDX-License-Identifier: GPL-3.0-or-later */
/* memprof.c -- parse the command line, and run a subcommand.  */
#include "profile/support/vec.h"
#include "tools/cmd/command.h"
#include "tools/support/diagnostics.h"
#include <errno.h>
#include <string.h>

static const struct command *const commands[]
    = { &flags_command, &merge_command,  &show_command,
        &audit_command, &report_command, &diff_command };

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
  puts ("\nThe four steps:\n"
        "  g++ -O2 $(memprof flags --generate) app.cc -o app\n"
        "  ./app\n"
        "  memprof merge -o app.memprof *.memprofraw\n"
        "  g++ -O2 -flto $(memprof flags --use=app.memprof) app.cc -o app");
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

/* Set in VALUES the option at **WORDS, and step over the words that it takes.
   Return NULL, or a complaint that the caller frees.  */

static char *
take_option (struct mp_value *values, char ***words)
{
  char *word = *(*words)++;
  const char *key = word + 1 + (word[1] == '-');
  char *text = strchr (word, '=');
  if (word[1] == 'o')
    {
      key = "output";
      text = word[2] ? word + 2 : NULL;
    }
  else if (text)
    *text++ = '\0';
  if (!text && needs_value (key) && **words)
    text = *(*words)++;
  return mp_option_set (running->options, running->option_count, values, "--",
                        key, text);
}

/* Run the running command with WORDS, using VALUES for its options.  */

static int
run (char **words, struct mp_value *values)
{
  char **operands = words;
  size_t count = 0;
  bool options_over = false;
  mp_option_defaults (running->options, running->option_count, values);
  while (*words)
    if (options_over || (*words)[0] != '-' || !(*words)[1])
      operands[count++] = *words++;
    else if (!strcmp (*words, "--"))
      options_over = *words++;
    else if (!strcmp (*words, "--help") || !strcmp (*words, "-h"))
      return print_help ();
    else
      {
        char *complaint = take_option (values, &words);
        int status = complaint ? usage_error ("%s", complaint) : EXIT_SUCCESS;
        free (complaint);
        if (status)
          return status;
      }
  return running->run (values, operands, count);
}

/* Do what the WORDS of the command line say, and return the exit status.  */

static int
dispatch (char **words)
{
  if (!*words)
    return usage_error ("no command given");
  if (!strcmp (*words, "--help") || !strcmp (*words, "-h")
      || !strcmp (*words, "help"))
    return print_overview ();
  if (!strcmp (*words, "--version"))
    return puts ("memprof (" PACKAGE_NAME ") " PACKAGE_VERSION) < 0;

  const struct command *nearest = commands[0];
  for (size_t i = 1; i < ARRAY_SIZE (commands); i++)
    if (mp_edit_distance (commands[i]->name, *words)
        < mp_edit_distance (nearest->name, *words))
      nearest = commands[i];
  if (strcmp (nearest->name, *words) != 0)
    return usage_error ("unknown command '%s'; did you mean '%s'?", *words,
                        nearest->name);

  running = nearest;
  set_command_name (running->name);
  struct mp_value *values = XNEWVEC (struct mp_value, running->option_count);
  int status = run (words + 1, values);
  free (values);
  return status;
}

int
main (int argc, char **argv)
{
  xmalloc_set_program_name ("memprof");
  int status = dispatch (argv + (argc > 0));
  if (fflush (stdout) || ferror (stdout))
    return fail ("standard output: %s; send it to a place that has room",
                 strerror (errno));
  return status;
}
