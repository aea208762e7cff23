/* SPDX-License-Identifier: GPL-3.0-or-later */
/* run.c -- memprof run: let the idle pages of any program leave RAM.  */

#include "profile/support/vec.h"
#include "tools/build/flags.h"
#include "tools/cmd/command.h"
#include "tools/support/diagnostics.h"
#include "tools/build/environment.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum
{
  COLD_DIR,
  EXIT_NOT_FOUND = 127
};

static const struct mp_option options[] = {
  [COLD_DIR]
  = { "cold-dir", MP_TEXT, "DIR", NULL, 0,
      "keep the heap in unlinked files in DIR, which must be on a disk" },
};

/* Return why the file at PATH preloads nothing, or NULL.  */

static const char *
obstacle (const char *path)
{
  int fd = open (path, O_RDONLY | O_CLOEXEC);
  Elf64_Ehdr file;
  Elf64_Phdr segment;
  struct stat status;
  bool is_static = fd >= 0 && read (fd, &file, sizeof file) == sizeof file
                   && !memcmp (file.e_ident, ELFMAG "\2", SELFMAG + 1);
  for (size_t i = 0; is_static && i < file.e_phnum; i++)
    is_static = pread (fd, &segment, sizeof segment,
                       (off_t) (file.e_phoff + i * sizeof segment))
                    == sizeof segment
                && segment.p_type != PT_INTERP;
  if (fd >= 0)
    close (fd);
  return is_static ? "it is linked statically"
         : !stat (path, &status)
                 && (((status.st_mode & S_ISUID) && status.st_uid != getuid ())
                     || ((status.st_mode & S_ISGID)
                         && status.st_gid != getgid ()))
             ? "it is set-user-ID or set-group-ID"
             : NULL;
}

/* Warn if the program NAME cannot be given our allocator.  */

static void
check_program (const char *name)
{
  char *search = xstrdup (
      strchr (name, '/') || !getenv ("PATH") ? "" : getenv ("PATH"));
  bool found = false;
  for (char *rest = search, *place; !found && (place = strsep (&rest, ":"));)
    {
      char *path = concat (place, *place ? "/" : "", name, NULL);
      found = !access (path, X_OK);
      const char *why = found ? obstacle (path) : NULL;
      if (why)
        note ("warning: %s keeps its heap in RAM, since %s; build it with "
              "'memprof build'",
              path, why);
      free (path);
    }
  free (search);
}

/* Run the command with VALUES and the COUNT WORDS.  */

static int
run (const struct mp_value *values, char **words, size_t count)
{
  if (!values[COLD_DIR].given)
    return usage_error ("no directory given; add --cold-dir=DIR");
  if (!count)
    return usage_error ("no command given; put it after '--'");
  char *directory = lrealpath (values[COLD_DIR].text);
  char *inside = concat (directory, "/.", NULL);
  char *setting = concat ("cold_dir=", directory, NULL);
  char *library = library_directory ();
  library = reconcat (library, library, "/libmemprof-alloc.so.0", NULL);
  int status
      = access (inside, W_OK)
            ? fail ("%s: %s; name a directory on a disk that you may write",
                    values[COLD_DIR].text, strerror (errno))
        : strchr (directory, ':')
            ? fail ("%s: the allocator's options cannot have a colon; name a "
                    "directory without one",
                    directory)
        : access (library, R_OK) || strpbrk (library, " :")
            ? fail ("%s: cannot preload it; install the allocator in a path "
                    "without spaces or colons",
                    library)
            : EXIT_SUCCESS;
  if (!status)
    {
      check_program (*words);
      extend_variable ("MEMPROF_ALLOC_OPTIONS", "cold_scope=all", setting);
      extend_variable ("LD_PRELOAD", library, "");
      words[count] = NULL;
      execvp (*words, words);
      fail ("%s: %s; name the program to run", *words, strerror (errno));
      status = EXIT_NOT_FOUND;
    }
  free (library);
  free (setting);
  free (inside);
  free (directory);
  return status;
}

const struct command run_command
    = { "run",
        " --cold-dir=DIR -- COMMAND...",
        "Let the idle pages of any program leave RAM, without a rebuild",
        "memprof run --cold-dir=/var/tmp -- redis-server\n\n"
        "The heap is in shared mappings of files.  fork, vfork, posix_spawn "
        "and _Fork\n"
        "work, and so do blocks that are aligned to a page.  These do not:\n"
        "  - a child of a raw clone or fork system call that reads the heap;\n"
        "  - buffers for io_uring that are not aligned to a page, before "
        "Linux 6.5 or if\n"
        "    neither syscall() nor the shared liburing registers them; "
        "likewise for RDMA.\n"
        "A static or set-user-ID program, or one with its own malloc, saves "
        "nothing.",
        options,
        ARRAY_SIZE (options),
        run };
