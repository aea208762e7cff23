/* SPDX-License-Identifier: GPL-3.0-or-later */
/* try.c -- memprof try: build, train, build again and compare.

   Each step is a shell command in the work directory.  When it succeeds, a
   stamp records a hash of its command and of the steps that it depends on.  A
   later call skips the steps whose stamps are right.  */

#include "profile/support/bytes.h"
#include "profile/support/hash.h"
#include "profile/support/map.h"
#include "tools/build/flags.h"
#include "tools/cmd/command.h"
#include "tools/support/diagnostics.h"
#include "tools/build/directories.h"
#include "tools/support/output-file.h"
#include "tools/support/terminal.h"
#include "tools/try/verdict.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <inttypes.h>
#include <signal.h>
#include <sys/file.h>
#include <unistd.h>

enum
{
  BUILD,
  TRAIN,
  MEASURE,
  WORK_DIR,
  SECONDS
};

enum
{
  TAIL_LINES = 20,
  TAIL_BYTES = 4096,
  DAEMON_GRACE_MS = 10000,
  MAX_OPEN_DIRECTORIES = 32
};

static const struct mp_option options[] = {
  [BUILD] = { "build", MP_TEXT, "COMMAND", NULL, 0,
              "the shell command that configures and builds the tree" },
  [TRAIN] = { "train", MP_TEXT, "COMMAND", NULL, 0,
              "the one that runs the program on its training input" },
  [MEASURE] = { "measure", MP_TEXT, "COMMAND", NULL, 0,
                "the one to time, best with another input" },
  [WORK_DIR]
  = { "work-dir", MP_TEXT, "DIR", NULL, 0,
      "keep the builds and the logs in DIR, and not in the user's cache" },
  [SECONDS]
  = { "seconds", MP_NUMBER, "N", "80", UINT32_MAX,
      "time for about this long at most, but for at least three rounds" },
};

/* The state of the command.  */
static struct
{
  /* The user's tree, and the work directory.  */
  const char *tree, *work;
  /* A hash of the names, sizes and times of the tree's files.  */
  uint64_t tree_hash;
  /* The strings that are freed at the end.  */
  MP_VEC (char *) strings;
} state;

/* Return STRING, which is freed at the end.  */

static char *
keep (char *string)
{
  MP_PUSH (state.strings, string);
  return string;
}

/* Return the path of NAME and SUFFIX in the work directory.  */

static const char *
in_work (const char *name, const char *suffix)
{
  return keep (concat (state.work, "/", name, suffix, NULL));
}

static const char *
quote (const char *text)
{
  return keep (shell_quote (text));
}

static int
hash_entry (const char *path, const struct stat *status, int kind,
            struct FTW *place)
{
  if (!strcmp (path, state.work) || !strcmp (path + place->base, ".git"))
    return FTW_SKIP_SUBTREE;
  /* The files of our own output may be in the tree.  */
  struct stat own;
  for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++)
    if (!fstat (fd, &own) && own.st_ino == status->st_ino
        && own.st_dev == status->st_dev)
      return FTW_CONTINUE;
  if (kind != FTW_D
      && strcmp (strrchr (path, '.') ? strrchr (path, '.') : "", ".log") != 0)
    state.tree_hash
        += mp_mix (mp_mix (mp_hash_string (path), status->st_size),
                   mp_pair (status->st_mtim.tv_sec, status->st_mtim.tv_nsec));
  return FTW_CONTINUE;
}

/* Return the last TAIL_BYTES of the file at PATH.  */

static const char *
read_tail (const char *path)
{
  char *text = keep (XCNEWVEC (char, TAIL_BYTES + 1));
  int fd = open (path, O_RDONLY | O_CLOEXEC);
  if (fd >= 0 && lseek (fd, -TAIL_BYTES, SEEK_END) < 0)
    lseek (fd, 0, SEEK_SET);
  if (fd >= 0 && read (fd, text, TAIL_BYTES) >= 0)
    close (fd);
  return text;
}

/* Say that the step NAME has failed with STATUS, and print the end of its LOG.
   Return false.  */

static bool
report_failure (const char *name, int status, const char *log)
{
  const char *tail = read_tail (log);
  const char *start = tail + strlen (tail);
  for (int lines = 0;
       start > tail && (lines += start[-1] == '\n') <= TAIL_LINES;)
    start--;
  fail ("the step '%s' failed with status %d; the end of %s:", name, status,
        log);
  fputs (*start ? start : "(empty)\n", stderr);
  note ("fix that, and run the command again to resume at this step");
  return false;
}

/* Do the step NAME by running COMMAND in DIRECTORY, unless it has been done
   since the steps that hash to *KEY.  Add it to *KEY.  Return whether it has
   succeeded, or say why not.  */

static bool
run_step (const char *name, const char *command, const char *directory,
          uint64_t *key)
{
  char *file = keep (xstrdup (name));
  for (char *space; (space = strchr (file, ' '));)
    *space = '-';
  const char *log = in_work (file, ".log");
  const char *stamp = in_work (file, ".done");
  const char *text = keep (
      xasprintf ("%016" PRIx64 " ", mp_mix (*key, mp_hash_string (command))));
  const char *found = read_tail (stamp);
  if (!strncmp (found, text, strlen (text)))
    note ("%s: already done", name);
  else
    {
      double start = wall_seconds ();
      note ("%s...", name);
      unlink (stamp);
      struct process process = start_job (
          &(struct job){ command, directory, log, log, NULL }, -1);
      wait_for (&process, -1);
      end_children (SIGTERM, DAEMON_GRACE_MS);
      if (process.status || strstr (read_tail (log), NOTHING_COMPILED))
        return report_failure (name, process.status, log);
      found = keep (xasprintf ("%s%f\n", text, start));
      if (write_file (stamp, found, strlen (found)))
        return false;
      note ("%s: done in %.0f s", name, wall_seconds () - start);
    }
  *key = mp_hash_string (found);
  return true;
}

/* Return a command that runs BUILD in a fresh copy of the tree, in the
   directory NAME.  */

static const char *
in_copy (const char *name, const char *build)
{
  const char *copy = quote (in_work (name, ""));
  return keep (
      xasprintf ("{ chmod -R u+w %s 2>/dev/null; rm -rf %s; } && /bin/sh "
                 "%s/memprof/copy-tree %s %s %s && cd %s && %s",
                 copy, copy, quote (keep (library_directory ())),
                 quote (state.tree), copy, quote (state.work), copy, build));
}

/* Make the three builds as VALUES say.  Return whether that worked.  */

static bool
make_builds (const struct mp_value *values)
{
  const char *self = quote (keep (lrealpath ("/proc/self/exe")));
  const char *build
      = keep (concat ("sh -c ", quote (values[BUILD].text), NULL));
  const char *raw = quote (in_work ("raw", "/"));
  const char *profile = quote (in_work ("app", ".memprof"));
  struct stat status = { 0 };
  stat ("/proc/self/exe", &status);
  uint64_t key = mp_mix (state.tree_hash, status.st_mtime);
  for (const char *const *name
       = (const char *const[]){ "CC", "CXX", "CFLAGS", "CXXFLAGS", "CPPFLAGS",
                                "LDFLAGS", NULL };
       *name; name++)
    key = mp_mix (key, mp_hash_string (getenv (*name) ? getenv (*name) : ""));
  /* The builds' names are equally long, since a program may print its
     path.  */
  return run_step ("plain build", in_copy ("plain", build), state.work,
                   &(uint64_t){ key })
         && run_step ("profiling build",
                      in_copy ("train", keep (xasprintf (
                                            "MEMPROF_OPTIONS=path=/dev/null "
                                            "%s build --generate -- %s",
                                            self, build))),
                      state.work, &key)
         && run_step (
             "train",
             keep (xasprintf (
                 "rm -rf %s && mkdir -m 1777 %s && "
                 "MEMPROF_OPTIONS=\"$MEMPROF_OPTIONS\":path=%s sh -c %s && "
                 "{ [ -n \"$(ls %s)\" ] || { echo 'No profile was written. "
                 "The command must run the program in the current directory, "
                 "by a relative path.'; exit 1; }; }",
                 raw, raw, raw, quote (values[TRAIN].text), raw)),
             in_work ("train", ""), &key)
         && run_step (
             "merge",
             keep (xasprintf ("%s merge -o %s %s", self, profile, raw)),
             state.work, &key)
         && fputs (read_tail (in_work ("merge", ".log")), stderr) >= 0
         && run_step (
             "hinted build",
             in_copy ("hints", keep (xasprintf ("%s build --use=%s -- %s",
                                                self, profile, build))),
             state.work, &key);
}

/* Add to COMPARISON the arm NAME, which runs COMMAND in the build DIRECTORY
   with LIBRARY preloaded, unless that is NULL.  */

static void
add_arm (struct comparison *comparison, const char *name, const char *command,
         const char *directory, const char *library)
{
  const char *others = getenv ("LD_PRELOAD");
  MP_PUSH (
      comparison->arms,
      (struct arm){
          .name = keep (xstrdup (name)),
          .job = { command, in_work (directory, ""), in_work (name, ".out"),
                   in_work (name, ".err"),
                   library ? keep (concat ("LD_PRELOAD=", library,
                                           others ? ":" : "", others, NULL))
                           : NULL } });
}

/* Fill COMPARISON with the arms for COMMAND.  Our own allocator without a
   profile is always one of the drop-in ones.  */

static void
add_arms (struct comparison *comparison, const char *command)
{
  static const char *const peers[][2]
      = { { "mimalloc", "libmimalloc.so.2" },
          { "mimalloc-3", "libmimalloc.so.3" },
          { "jemalloc", "libjemalloc.so.2" },
          { "tcmalloc", "libtcmalloc_minimal.so.4" } };
  add_arm (comparison, "plain", command, "plain", NULL);
  for (size_t i = 0; i < ARRAY_SIZE (peers); i++)
    {
      const char *path = keep (query_compiler (
          DEFAULT_CC, keep (concat ("-print-file-name=", peers[i][1], NULL))));
      if (path && *path == '/')
        add_arm (comparison, peers[i][0], command, "plain", path);
    }
  add_arm (comparison, "memprof-alloc", command, "plain",
           keep (concat (keep (library_directory ()), "/libmemprof-alloc.so.0",
                         NULL)));
  add_arm (comparison, "hinted", command, "hints", NULL);
}

/* Time the builds as VALUES say, and print the verdict.  Return whether that
   worked.  */

static bool
measure (const struct mp_value *values)
{
  struct comparison comparison = { 0 };
  double start = wall_seconds ();
  note ("measure...");
  add_arms (&comparison, values[MEASURE].text);
  run_once (&comparison);
  struct arm *arms = comparison.arms.at;
  size_t count = 0;
  const struct arm *failed = NULL;
  for (size_t i = 0; i < comparison.arms.length && !failed; i++)
    if (arms[i].status && arms[i].job.variable)
      note ("leaving out %s, with which the command ends with status %d",
            arms[i].name, arms[i].status);
    else if ((arms[count++] = arms[i]).status)
      failed = &arms[count - 1];
  comparison.arms.length = count;
  if (!failed)
    failed = time_arms (&comparison, (double) values[SECONDS].number
                                         - (wall_seconds () - start));
  if (failed)
    report_failure (keep (concat ("measure ", failed->name, NULL)),
                    failed->status,
                    *read_tail (failed->job.errors) ? failed->job.errors
                                                    : failed->job.output);
  else
    {
      print_verdict (&comparison);
      printf ("\nTo make the hinted build, in a clean tree:\n  cp %s "
              "app.memprof\n  memprof build --use=app.memprof -- sh -c %s\n"
              "'memprof show' says what cold_dir would save in a program that "
              "stays up.\nThe builds and the logs are in %s.\n",
              quote (in_work ("app", ".memprof")), quote (values[BUILD].text),
              quote (state.work));
    }
  for (size_t i = 0; i < count; i++)
    MP_RELEASE (arms[i].seconds);
  MP_RELEASE (comparison.arms);
  return !failed;
}

/* Make and lock the work directory that VALUES name.  Return whether that
   worked.  */

static bool
enter_work_directory (const struct mp_value *values)
{
  const char *path
      = values[WORK_DIR].given
            ? values[WORK_DIR].text
            : keep (cache_directory (keep (
                xasprintf ("try/%016" PRIx64, mp_hash_string (state.tree)))));
  if (!path || !make_directories (path))
    return false;
  state.work = keep (lrealpath (path));
  const char *marker = in_work ("memprof-try", ".lock");
  /* Steps delete what they have made, so nothing else may be there.  */
  if (access (marker, F_OK)
      && (rmdir (state.work) || !make_directories (state.work)))
    return !fail (
        "%s: the work directory has other files; name a new or an empty one",
        state.work);
  int fd = open (marker, O_WRONLY | O_CREAT | O_CLOEXEC, DEFFILEMODE);
  return (fd >= 0 && !flock (fd, LOCK_EX | LOCK_NB))
         || !fail (
             "%s: %s; wait for the other 'memprof try', or give --work-dir",
             state.work, fd < 0 ? strerror (errno) : "it is in use");
}

/* Run the command with VALUES and the COUNT OPERANDS.  */

static int
run (const struct mp_value *values, char **operands, size_t count)
{
  if (count)
    return usage_error ("unexpected '%s'; put each command in quotes",
                        operands[0]);
  for (int i = BUILD; i <= MEASURE; i++)
    if (!values[i].given)
      return usage_error ("give --%s COMMAND", options[i].key);
  state.tree = keep (lrealpath ("."));
  bool done = enter_work_directory (values);
  if (done)
    {
      nftw (state.tree, hash_entry, MAX_OPEN_DIRECTORIES,
            FTW_PHYS | FTW_ACTIONRETVAL);
      supervise_children ();
      done = make_builds (values) && measure (values);
    }
  for (size_t i = 0; i < state.strings.length; i++)
    free (state.strings.at[i]);
  MP_RELEASE (state.strings);
  return done ? EXIT_SUCCESS : EXIT_FAILURE;
}

const struct command try_command
    = { "try",
        " --build CMD --train CMD --measure CMD",
        "Build copies of this tree, and measure what hints gain",
        "memprof try --build './configure && make' --train './app small' "
        "--measure './app large'",
        options,
        ARRAY_SIZE (options),
        run };
