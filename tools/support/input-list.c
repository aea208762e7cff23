/* SPDX-License-Identifier: GPL-3.0-or-later */
/* input-list.c -- turn the operands of memprof merge into a list of files.  */
#include "tools/support/input-list.h"
#include "tools/support/diagnostics.h"
#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

/* How deep lists and directories may nest.  The limit also stops cycles.  */
enum
{
  MAX_NESTING = 32
};

/* The state of expanding one operand.  */
struct collector
{
  /* The files found so far.  */
  input_list *list;
  /* The output file, if it exists.  */
  struct stat output;
  /* The number of files in directories that were not named like profiles, and
     the first of them.  */
  size_t others;
  char *first_other;
};

static bool add_operand (struct collector *collector, const char *operand,
                         uint64_t weight, int depth);

/* Return whether a file called NAME is taken from a directory.  */

static bool
is_named_like_profile (const char *name)
{
  static const char *const patterns[]
      = { "*.memprofraw", "*.memprofraw.[0-9]*",
          "*.memprof",    "*.memprofdata",
          "*.yaml",       "*.yml" };
  for (size_t i = 0; i < ARRAY_SIZE (patterns); i++)
    if (!fnmatch (patterns[i], name, 0))
      return fnmatch ("*.tmp", name, 0);
  return false;
}

/* Add to COLLECTOR the profiles under the directory PATH, which is at DEPTH,
   with WEIGHT.  */

static bool
add_directory (struct collector *collector, const char *path, uint64_t weight,
               int depth)
{
  if (depth > MAX_NESTING)
    return !fail ("%s: directories nest more than %d deep; remove the link "
                  "that forms a cycle",
                  path, MAX_NESTING);
  struct dirent **entries;
  int count = scandir (path, &entries, NULL, alphasort);
  if (count < 0)
    return !fail ("%s: %s; make the directory readable", path,
                  strerror (errno));
  bool valid = true;
  for (int i = 0; i < count; free (entries[i++]))
    {
      const char *name = entries[i]->d_name;
      if (!valid || !strcmp (name, ".") || !strcmp (name, ".."))
        continue;
      char *inner = concat (path, path[strlen (path) - 1] == '/' ? "" : "/",
                            name, NULL);
      struct stat status = { 0 };
      stat (inner, &status);
      if (S_ISDIR (status.st_mode))
        valid = add_directory (collector, inner, weight, depth + 1);
      else if (!is_named_like_profile (name))
        {
          if (!collector->others++)
            collector->first_other = xstrdup (inner);
        }
      else if (status.st_ino && status.st_ino == collector->output.st_ino
               && status.st_dev == collector->output.st_dev)
        note (
            "%s is the output, and is left out; name it to add it to the sum",
            inner);
      else
        MP_PUSH (*collector->list, (struct input){ xstrdup (inner), weight });
      free (inner);
    }
  free (entries);
  return valid;
}

/* Add to COLLECTOR the operands on the lines of the file PATH, which is at
   DEPTH, with WEIGHT.  */

static bool
add_list (struct collector *collector, const char *path, uint64_t weight,
          int depth)
{
  static const char byte_order_mark[] = "\357\273\277";
  if (depth > MAX_NESTING)
    return !fail (
        "%s: lists nest more than %d deep; remove the line that forms a cycle",
        path, MAX_NESTING);
  FILE *stream = strcmp (path, "-") ? fopen (path, "re") : stdin;
  if (!stream)
    return !fail (
        "%s: %s; after '@', name a file with one profile on each line", path,
        strerror (errno));
  char *line = NULL;
  size_t capacity = 0;
  bool valid = true;
  for (ssize_t length;
       valid && (length = getline (&line, &capacity, stream)) > 0;)
    {
      if (memchr (line, '\0', length))
        {
          valid = !fail ("%s: it is not text in UTF-8; after '@', name a file "
                         "with one profile on each line",
                         path);
          break;
        }
      while (length && strchr (" \t\r\n", line[length - 1]))
        line[--length] = '\0';
      const char *operand
          = line + (strncmp (line, byte_order_mark, 3) ? 0 : 3);
      operand += strspn (operand, " \t");
      if (*operand && *operand != '#')
        valid = add_operand (collector, operand, weight, depth + 1);
    }
  if (valid && ferror (stream))
    valid = !fail (
        "%s: %s; after '@', name a file with one profile on each line", path,
        strerror (errno));
  free (line);
  if (stream != stdin)
    fclose (stream);
  return valid;
}

/* Add to COLLECTOR what OPERAND names, which is at DEPTH, with WEIGHT.  If a
   file has exactly that name, OPERAND is not parsed for a weight or a
   list.  */

static bool
add_operand (struct collector *collector, const char *operand, uint64_t weight,
             int depth)
{
  struct stat status;
  bool exists = !stat (operand, &status);
  size_t digits = strspn (operand, "0123456789");
  if (!exists && digits && operand[digits] == ',')
    {
      uint64_t factor = strtoull (operand, NULL, 10);
      if (!factor || factor > UINT32_MAX || weight * factor > UINT32_MAX)
        return !fail ("%s: the weight is out of range; give one from 1 to %u",
                      operand, UINT32_MAX);
      operand += digits + 1;
      return add_operand (collector, operand + strspn (operand, " \t"),
                          weight * factor, depth);
    }
  if (!exists && *operand == '@')
    return add_list (collector, operand + 1, weight, depth);
  if (!exists || !S_ISDIR (status.st_mode))
    {
      MP_PUSH (*collector->list, (struct input){ xstrdup (operand), weight });
      return true;
    }
  size_t before = collector->list->length;
  return add_directory (collector, operand, weight, depth)
         && (collector->list->length > before
             || !fail (
                 "%s: the directory has no file named like a profile, such "
                 "as *.memprofraw; name the files themselves",
                 operand));
}

bool
add_inputs (input_list *list, const char *operand, const char *output)
{
  struct collector collector = { .list = list };
  stat (output, &collector.output);
  bool valid = add_operand (&collector, operand, 1, 0);
  if (valid && collector.others)
    note ("%s: files not named like profiles are left out: %zu, such as %s",
          operand, collector.others, collector.first_other);
  free (collector.first_other);
  return valid;
}

void
release_input_list (input_list *list)
{
  for (size_t i = 0; i < list->length; i++)
    free (list->at[i].path);
  MP_RELEASE (*list);
}
