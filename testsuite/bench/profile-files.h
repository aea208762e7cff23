/* profile-files.h -- read and write profiles, for the benchmarks' tools.  */
#ifndef MEMPROF_TESTSUITE_BENCH_PROFILE_FILES_H
#define MEMPROF_TESTSUITE_BENCH_PROFILE_FILES_H

#include "profile/import/open.h"
#include "profile/support/atomic-file.h"

/* Initialize MERGER with the profile at PATH.  Return whether that worked.  */
static inline bool
read_profile (struct mp_merger *merger, const char *path)
{
  struct mp_error error;
  struct mp_profile *profile = mp_profile_open (path, &error);
  mp_merger_init (merger);
  bool merged = profile && mp_merge_profile (merger, profile, &error);
  mp_profile_close (profile);
  return merged;
}

/* Write MERGER to PATH, and release it.  Return whether that worked.  */
static inline bool
write_profile (struct mp_merger *merger, const char *path)
{
  struct mp_atomic_file output;
  mp_buffer image = { 0 };
  if (!mp_atomic_file_open (&output, path))
    return false;
  mp_merger_write (merger, &image);
  mp_merger_release (merger);
  fwrite (image.at, 1, image.length, output.stream);
  MP_RELEASE (image);
  return mp_atomic_file_commit (&output);
}

#endif
