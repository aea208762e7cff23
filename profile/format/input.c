/* SPDX-License-Identifier: GPL-3.0-or-later */
/* input.c -- load a file and identify its profile format.  */
#include "profile/format/input.h"
#include "profile/format/indexed.h"
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum
{
  /* This many bytes are enough to tell the formats apart.  */
  PREAMBLE_BYTES = 24,
  PIPE_CHUNK = 1 << 16,
  /* A pipe may never end, so there is a limit to what is read from one.  */
  MAX_STREAM_BYTES = INT32_MAX
};

static const char llvm_magic[] = "\377lprofi\201";

/* Return whether INPUT starts with MAGIC, or with as much of it as fits.  */

static bool
starts_like (const struct mp_input *input, const char *magic)
{
  size_t length = strlen (magic);
  return !memcmp (input->data, magic,
                  input->size < length ? input->size : length);
}

/* Return whether INPUT starts like UTF-8 text, or with a UTF-16 byte order
   mark.  */

static bool
starts_like_text (const struct mp_input *input)
{
  if (starts_like (input, "\377\376") || starts_like (input, "\376\377"))
    return true;
  for (size_t i = 0; i < input->size && i < PREAMBLE_BYTES; i++)
    if (input->data[i] < '\t' || input->data[i] > 0xf4)
      return false;
  return true;
}

/* Set the format of INPUT, which is none of our own, or say in *ERROR what it
   is instead.  */

static bool
identify_other_format (struct mp_input *input, struct mp_error *error)
{
  input->format
      = starts_like (input, llvm_magic) ? MP_FORMAT_LLVM : MP_FORMAT_YAML;
  if (input->format == MP_FORMAT_LLVM)
    return true;
  if (input->size >= MP_MAGIC_BYTES)
    {
      if (starts_like (input, "adcg") || starts_like (input, "oncg"))
        return mp_fail (error, MP_GCOV_PROFILE,
                        "it is a gcov file, not a heap profile");
      if (starts_like (input, "\201rforpm\377"))
        return mp_fail (
            error, MP_LLVM_RAW,
            "it is a raw profile of LLVM's, which has only addresses");
      if (starts_like (input, "\201rforpl\377"))
        return mp_fail (error, MP_LLVM_COUNTERS,
                        "it has LLVM's edge counters, and no heap profile");
    }
  return starts_like_text (input)
         || mp_fail (error, MP_NOT_A_PROFILE, "it is not a heap profile");
}

bool
mp_input_identify (struct mp_input *input, struct mp_error *error)
{
  if (!input->size)
    return mp_fail (error, MP_EMPTY, "the file is empty");
  bool raw = starts_like (input, MP_RAW_MAGIC);
  if (!raw && !starts_like (input, MP_INDEXED_MAGIC))
    return identify_other_format (input, error);
  input->format = raw ? MP_FORMAT_RAW : MP_FORMAT_INDEXED;

  struct mp_cursor cursor = { .data = input->data, .size = input->size };
  mp_read_bytes (&cursor, MP_MAGIC_BYTES);
  uint32_t version = input->version = mp_read_u32 (&cursor);
  static const uint32_t versions[] = {
    [MP_FORMAT_RAW] = MP_RAW_VERSION, [MP_FORMAT_INDEXED] = MP_INDEXED_VERSION
  };
  uint32_t known = versions[input->format];
  static const uint32_t oldest_versions[]
      = { [MP_FORMAT_RAW] = MP_OLDEST_RAW_VERSION,
          [MP_FORMAT_INDEXED] = MP_OLDEST_INDEXED_VERSION };
  uint32_t oldest = oldest_versions[input->format];
  if (!cursor.failed && (version < oldest || version > known))
    return mp_fail (error, MP_BAD_VERSION,
                    "its format has version %" PRIu32
                    ", and this release reads up to version %" PRIu32,
                    version, known);
  mp_read_u32 (&cursor);
  uint64_t length = mp_read_u64 (&cursor);
  if (cursor.failed)
    return mp_fail (error, MP_TRUNCATED,
                    "the profile is truncated in its header");
  if (length > input->size)
    return mp_fail (error, MP_TRUNCATED,
                    "the profile is truncated to %zu of its %" PRIu64 " bytes",
                    input->size, length);
  return length == input->size || mp_fail_damaged (error, length);
}

/* Read FD, which cannot be mapped, into INPUT.  Stop early if it does not
   start like a profile, as it may never end.  Return false on an error.  */

static bool
read_stream (struct mp_input *input, int fd)
{
  mp_buffer buffer = { 0 };
  ssize_t got;
  do
    {
      if (buffer.length > MAX_STREAM_BYTES - PIPE_CHUNK)
        {
          errno = EFBIG;
          return false;
        }
      MP_RESERVE (buffer, buffer.length + PIPE_CHUNK);
      got = read (fd, buffer.at + buffer.length, PIPE_CHUNK);
      buffer.length += got > 0 ? got : 0;
      *input = (struct mp_input){ .data = buffer.at, .size = buffer.length };
    }
  while (got > 0
         && (input->size < PREAMBLE_BYTES || starts_like (input, MP_RAW_MAGIC)
             || starts_like (input, MP_INDEXED_MAGIC)
             || starts_like (input, llvm_magic) || starts_like_text (input)));
  return got >= 0;
}

/* Bring the contents of FD into INPUT.  Return false on an error.  */

static bool
load (struct mp_input *input, int fd)
{
  struct stat status;
  if (fstat (fd, &status))
    return false;
  void *data = mmap (NULL, status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
  if (data == MAP_FAILED)
    return read_stream (input, fd);
  *input = (struct mp_input){ .data = data,
                              .size = status.st_size,
                              .mapped = true };
  return true;
}

bool
mp_input_open (struct mp_input *input, const char *path,
               struct mp_error *error)
{
  *input = (struct mp_input){ 0 };
  int fd = open (path, O_RDONLY | O_CLOEXEC);
  bool usable = fd >= 0 && load (input, fd)
                    ? mp_input_identify (input, error)
                    : mp_fail (error, MP_UNREADABLE, "%s", strerror (errno));
  if (fd >= 0)
    close (fd);
  if (!usable)
    mp_input_close (input);
  return usable;
}

void
mp_input_close (struct mp_input *input)
{
  if (input->mapped)
    munmap (input->data, input->size);
  else
    free (input->data);
  *input = (struct mp_input){ 0 };
}
