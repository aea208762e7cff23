/* SPDX-License-Identifier: GPL-3.0-or-later */
/* tokens.c -- look at the text of source files.  Clang puts an allocation at
   the word "new", whose position GCC does not keep.  */
#include "plugin/correlate/llvm/tokens.h"
#include "profile/support/hash.h"
#include <ctype.h>
#include <sys/stat.h>

/* Return the contents of the file at PATH, which are empty if it is not a
   readable and ordinary one.  */

static struct mp_text_file
read_text (const char *path)
{
  struct mp_text_file file = { 0 };
  struct stat status;
  FILE *stream = !stat (path, &status) && S_ISREG (status.st_mode)
                         && status.st_size < INT32_MAX
                     ? fopen (path, "re")
                     : NULL;
  if (!stream)
    return file;
  MP_RESERVE (file.text, (size_t) status.st_size + 1);
  file.text.length = fread (file.text.at, 1, status.st_size, stream);
  file.text.at[file.text.length] = '\0';
  fclose (stream);
  for (size_t i = 0; i < file.text.length; i++)
    if (!i || file.text.at[i - 1] == '\n')
      MP_PUSH (file.lines, i);
  return file;
}

enum mp_token
mp_token_at (struct mp_texts *texts, const char *path,
             struct mp_position position)
{
  uint32_t fresh = texts->files.length;
  uint32_t index
      = mp_map_intern (&texts->by_path, mp_hash_string (path), fresh);
  if (index == fresh)
    MP_PUSH (texts->files, read_text (path));
  const struct mp_text_file *file = &texts->files.at[index];
  if (!file->lines.length)
    return MP_TOKEN_UNKNOWN;
  if (position.line - 1 >= file->lines.length)
    return MP_TOKEN_OTHER;

  const char *line
      = (const char *) file->text.at + file->lines.at[position.line - 1];
  if (position.column - 1 >= strcspn (line, "\n"))
    return MP_TOKEN_OTHER;
  const char *word = line + position.column - 1;
  word += strspn (word, ":");
  return !strncmp (word, "new", 3) && !isalnum ((unsigned char) word[3])
                 && word[3] != '_'
             ? MP_TOKEN_NEW
             : MP_TOKEN_OTHER;
}

void
mp_texts_release (struct mp_texts *texts)
{
  for (size_t i = 0; i < texts->files.length; i++)
    {
      MP_RELEASE (texts->files.at[i].text);
      MP_RELEASE (texts->files.at[i].lines);
    }
  MP_RELEASE (texts->files);
  mp_map_release (&texts->by_path);
}
