/* SPDX-License-Identifier: GPL-3.0-or-later */
/* error.c -- the errors of reading a profile, and their fix-it hints.  */
#include "profile/support/error.h"
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

static const char write_again[]
    = "make or copy the profile again, and check that the disk is not full";
static const char name_a_profile[]
    = "name a .memprofraw file that a profiling build wrote, or the output of "
      "'memprof merge'";
static const char not_for_gcov[]
    = "give that file to -fprofile-use, and make a heap profile with 'memprof "
      "flags --generate'";
static const char convert_raw[]
    = "convert it with 'llvm-profdata merge FILE --profiled-binary PROGRAM -o "
      "app.memprofdata'";
static const char not_for_counters[]
    = "profile with clang's -fmemory-profile, or with GCC and 'memprof flags "
      "--generate'";
static const char convert_to_yaml[]
    = "convert it with 'llvm-profdata show --memory FILE > app.yaml'";
static const char correct_yaml[] = "correct that line; 'memprof show --yaml' "
                                   "prints an example of the format";

static const char *const fix_it_hints[] = {
  [MP_OK] = "",
  [MP_UNREADABLE] = name_a_profile,
  [MP_EMPTY] = write_again,
  [MP_NOT_A_PROFILE] = name_a_profile,
  [MP_GCOV_PROFILE] = not_for_gcov,
  [MP_LLVM_RAW] = convert_raw,
  [MP_LLVM_COUNTERS] = not_for_counters,
  [MP_LLVM_VERSION] = convert_to_yaml,
  [MP_BAD_YAML] = correct_yaml,
  [MP_BAD_VERSION] = "upgrade gcc-memprof, or profile again with this release",
  [MP_TRUNCATED] = write_again,
  [MP_DAMAGED] = write_again,
  [MP_TOO_DEEP] = "profile again with a smaller max_depth in MEMPROF_OPTIONS",
};

bool
mp_fail (struct mp_error *error, enum mp_status status, const char *format,
         ...)
{
  va_list arguments;
  va_start (arguments, format);
  vsnprintf (error->message, sizeof error->message, format, arguments);
  va_end (arguments);
  error->status = status;
  return false;
}

bool
mp_fail_damaged (struct mp_error *error, uint64_t offset)
{
  return mp_fail (error, MP_DAMAGED,
                  "the profile is damaged near byte %" PRIu64, offset);
}

const char *
mp_error_fix_it (const struct mp_error *error)
{
  return fix_it_hints[error->status];
}
