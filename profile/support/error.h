/* SPDX-License-Identifier: GPL-3.0-or-later */
/* error.h -- why a profile cannot be used.  Nothing in profile/ prints or
   exits: the caller decides how to report a failure.  */
#ifndef MEMPROF_PROFILE_SUPPORT_ERROR_H
#define MEMPROF_PROFILE_SUPPORT_ERROR_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/cdefs.h>

__BEGIN_DECLS

enum mp_status
{
  MP_OK,
  MP_UNREADABLE,
  MP_EMPTY,
  MP_NOT_A_PROFILE,
  MP_GCOV_PROFILE,
  MP_LLVM_RAW,
  MP_LLVM_COUNTERS,
  MP_LLVM_VERSION,
  MP_BAD_YAML,
  MP_BAD_VERSION,
  MP_TRUNCATED,
  MP_DAMAGED,
  MP_TOO_DEEP
};

struct mp_error
{
  enum mp_status status;
  /* What is wrong, as a phrase that can follow the file's name.  */
  char message[256];
};

/* Set *ERROR to STATUS and return false.  The fault is FORMAT with the
   arguments that follow.  */
extern bool mp_fail (struct mp_error *error, enum mp_status status,
                     const char *format, ...)
    __attribute__ ((format (printf, 3, 4)));

/* Set *ERROR to say that the byte at OFFSET is wrong, and return false.  */
extern bool mp_fail_damaged (struct mp_error *error, uint64_t offset);

/* Return what the user can do about ERROR.  */
extern const char *mp_error_fix_it (const struct mp_error *error);

__END_DECLS

#endif
