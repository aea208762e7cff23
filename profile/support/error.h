/* SPDX-License-Identifier: GPL-3.0-or-later */
/* error.h -- the errors of reading a profile.  Nothing in profile/ reports an
   error itself: the caller decides how to do that.  */
#ifndef MEMPROF_PROFILE_SUPPORT_ERROR_H
#define MEMPROF_PROFILE_SUPPORT_ERROR_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/cdefs.h>

__BEGIN_DECLS

enum mp_status
{
  MP_OK,
  /* The file could not be opened or read.  */
  MP_UNREADABLE,
  /* The file has no bytes.  */
  MP_EMPTY,
  /* The file has none of the known formats.  */
  MP_NOT_A_PROFILE,
  /* It is a coverage profile, for -fprofile-use.  */
  MP_GCOV_PROFILE,
  /* It is a raw LLVM heap profile, which llvm-profdata must symbolize
     first.  */
  MP_LLVM_RAW,
  /* It is an LLVM profile with edge counters only.  */
  MP_LLVM_COUNTERS,
  /* It has an unsupported version or schema of LLVM's format.  */
  MP_LLVM_VERSION,
  /* It has a YAML syntax error, or breaks LLVM's schema.  */
  MP_BAD_YAML,
  /* It has an unsupported version of one of our formats.  */
  MP_BAD_VERSION,
  /* It ends too early.  */
  MP_TRUNCATED,
  /* It has an invalid value.  */
  MP_DAMAGED,
  /* A context has more than MP_MAX_DEPTH frames.  */
  MP_TOO_DEEP
};

struct mp_error
{
  /* The kind of error, which selects the fix-it hint.  */
  enum mp_status status;
  /* What is wrong, as a phrase that can follow the file's name.  */
  char message[256];
};

/* Set *ERROR to STATUS, with a message formatted as by printf, and return
   false.  */
extern bool mp_fail (struct mp_error *error, enum mp_status status,
                     const char *format, ...)
    __attribute__ ((format (printf, 3, 4)));

/* Set *ERROR to say that the byte at OFFSET is wrong, and return false.  */
extern bool mp_fail_damaged (struct mp_error *error, uint64_t offset);

/* Return the fix-it hint for ERROR, which says what the user can do.  */
extern const char *mp_error_fix_it (const struct mp_error *error);

__END_DECLS

#endif
