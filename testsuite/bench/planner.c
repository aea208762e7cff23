/* planner.c -- time matching and planning for a random program.
   Usage: planner CONTEXTS GROWTH-PERCENT
   Prints the contexts, the clones, the seconds for matching and for planning,
   and the kilobytes of peak memory that a link would need.  */
#include "testsuite/unit/world.h"
#include <malloc.h>
#include <time.h>

/* Return the CPU time of this process.  */

static double
seconds (void)
{
  return (double) clock () / CLOCKS_PER_SEC;
}

/* Return the kilobytes that /proc/self/status shows after KEY.  */

static long
status_field (const char *key)
{
  char line[256];
  long value = 0;
  FILE *status = fopen ("/proc/self/status", "r");
  while (status && fgets (line, sizeof line, status))
    if (!strncmp (line, key, strlen (key)))
      value = strtol (line + strlen (key), NULL, 10);
  if (status)
    fclose (status);
  return value;
}

/* Start the measure of peak memory afresh, and return what is in use now.  */

static long
reset_peak (void)
{
  malloc_trim (0);
  FILE *control = fopen ("/proc/self/clear_refs", "w");
  if (control)
    {
      fputs ("5", control);
      fclose (control);
    }
  return status_field ("VmRSS:");
}

int
main (int argc, char **argv)
{
  if (argc != 3)
    return 2;
  /* As in real programs, there are more functions where there are more
     paths.  */
  uint32_t contexts = strtoul (argv[1], NULL, 10);
  struct world world;
  world_init (&world, 1,
              &(struct world_shape){ contexts / 100, 6,
                                     contexts + contexts / 50, 30,
                                     contexts / 400, false });
  free (mp_options_set (&world.options, "growth-limit", argv[2]));

  double start = seconds ();
  world_match (&world);
  double matching = seconds () - start;
  mp_bindings bindings = { 0 };
  mp_buffer bytes = { 0 };
  mp_summary_write (&world.summary, &world.options, &bindings, &bytes);

  /* What the link does: read the summary, and plan.  */
  struct mp_summary summary = { 0 };
  struct mp_error error;
  struct mp_plan plan;
  long resident = reset_peak ();
  start = seconds ();
  if (!mp_summary_read (&summary, &world.options, &bindings, bytes.at,
                        bytes.length, &error))
    return 1;
  mp_make_plan (&plan, &summary, &world.program, &world.options);
  printf ("%u %zu %.3f %.3f %ld\n",
          mp_profile_count (world.profile, MP_CONTEXTS),
          plan.cloning.clones.length - world.functions.length, matching,
          seconds () - start,
          status_field ("VmHWM:") - resident + (long) (bytes.length / 1024));
  return 0;
}
