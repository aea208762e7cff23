/* Allocate once, and end in the way that the argument names.  */
#include <assert.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

static void *volatile kept;

static void leave (int number) { exit (number == SIGTERM ? 4 : 0); }
static void leave_at_once (int number) { _exit (number); }
static void again (int number) { signal (number, SIG_DFL); raise (number); }
static void nothing (int number) { (void) number; }
static void *terminate (void *main_thread) { usleep (20000); pthread_kill (*(pthread_t *) main_thread, SIGTERM); return NULL; }

int
main (int argc, char **argv)
{
#define CASE(name) if (!strcmp (argv[argc - 1], name))
  char *shell[] = { "sh", "-c", "exit 6", NULL };
  struct sigaction previous;
  kept = malloc (101);
  sigaction (SIGTERM, NULL, &previous);
  if (previous.sa_handler != SIG_DFL || signal (SIGINT, SIG_DFL) != SIG_DFL)
    return 99;

  CASE ("exit") exit (3);
  CASE ("_exit") _exit (3);
  CASE ("_Exit") _Exit (3);
  CASE ("quick_exit") quick_exit (3);
  CASE ("abort") abort ();
  CASE ("assert") assert (!kept);
  CASE ("handled-abort") signal (SIGABRT, nothing), abort ();
  CASE ("term") raise (SIGTERM);
  CASE ("int") raise (SIGINT);
  CASE ("handler") signal (SIGTERM, leave), raise (SIGTERM);
  CASE ("reraise") signal (SIGTERM, again), raise (SIGTERM);
  CASE ("one-shot")
    {
      sigaction (SIGTERM, &(struct sigaction){ .sa_handler = nothing, .sa_flags = SA_RESETHAND }, NULL);
      raise (SIGTERM);
      raise (SIGTERM);
    }
  CASE ("ignored") signal (SIGTERM, SIG_IGN), raise (SIGTERM), exit (5);
  CASE ("execl") execl ("/bin/sh", "sh", "-c", "exit 6", (char *) NULL);
  CASE ("execvp") execvp ("sh", shell);
  CASE ("again") execl (argv[0], argv[0], "exit", (char *) NULL);
  CASE ("pthread_exit") pthread_exit (NULL);
  CASE ("chdir") exit (chdir ("elsewhere") + 3);
  CASE ("secure") exit (getauxval (AT_SECURE) ? 7 : 0);
  CASE ("busy-handler") signal (SIGTERM, leave_at_once);
  if (!strncmp (argv[argc - 1], "busy", 4))
    {
      pthread_t self = pthread_self (), other;
      pthread_create (&other, NULL, terminate, &self);
      for (;;)
        free (kept = malloc (8));
    }
  return 98;
}
