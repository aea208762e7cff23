/* SPDX-License-Identifier: MIT */
/* raw.h -- what the plugin, the profiler and the readers agree on: the
   tables in an instrumented program, and the raw profile that it writes.
   docs/formats.md describes both.  */
#ifndef MEMPROF_PROFILE_FORMAT_RAW_H
#define MEMPROF_PROFILE_FORMAT_RAW_H

#include <stdint.h>

/* The tables in a program.  Their version is in the names of the symbols, so
   that a mismatch fails at link time.  Each int32_t reference counts bytes
   from its own address, and zero refers to nothing.  */

#define MP_CALLSITES_SECTION "memprof_sites_v1"

/* Before a call that may allocate, instrumented code multiplies its thread's
   path hash by this odd number and adds the site's increment.  */
#define MP_CONTEXT_HASH_MULTIPLIER 0x5bd1e995U

/* The hash of callers that the profile will not have.  */
#define MP_TRUNCATED_CONTEXT_HASH 0x6375742063616c6cU

/* Instrumented code keeps the frames of this many tail calls in a row. Further
   ones are jumps, which set the hash to MP_TRUNCATED_CONTEXT_HASH.  */
#define MP_MAX_TAIL_CALLS 512

enum mp_tls_slot
{
  MP_TLS_SAMPLING_COUNTER,
  MP_TLS_CONTEXT_HASH,
  MP_TLS_SLOTS
};

enum mp_function_flags
{
  /* Other files may have a function of the same name.  */
  MP_FUNCTION_LOCAL = 1
};

enum mp_call_flags
{
  /* The callee is malloc, operator new or one of their kin.  */
  MP_CALL_ALLOCATOR = 1,
  /* The call was inlined from a body that a library defines.  */
  MP_CALL_IN_LIBRARY = 2,
  /* Only in a raw profile: foreign code called this call's function.  */
  MP_CALL_FROM_UNINSTRUMENTED = 4,
  /* Only in a raw profile: this stands for callers that were cut off.  */
  MP_CALL_TRUNCATED = 8
};

struct mp_table_function
{
  int32_t name, file, signature;
  uint32_t flags;
};

struct mp_table_frame
{
  int32_t function, file;
  uint32_t line;
  int32_t line_offset;
  uint32_t column;
  /* The frame into which this one's function is inlined.  */
  int32_t outer;
};

struct mp_table_callsite
{
  int32_t return_address, frame;
  uint32_t increment, flags;
};

/* A unit that moved is recognised by the greatest GUIDs of its functions.  The
   last sample is the sum of them all.  */
#define MP_FINGERPRINT_LENGTH 4

/* The raw profile: a header, then the strings and each table in the header's
   order.  All is little-endian and without padding.  */

#define MP_MAGIC_BYTES 8
#define MP_RAW_MAGIC "\211MPRAW\r\n"
#define MP_RAW_VERSION 1
#define MP_RAW_NONE UINT32_MAX

/* The hint of a block that got none.  */
#define MP_RAW_NO_HINT 256

/* Hints below this one are cold.  */
#define MP_MIN_NOTCOLD_HINT 128

/* Residencies count in this fraction of a byte.  */
#define MP_WEIGHTED_BYTES_SCALE 256

struct mp_raw_header
{
  char magic[MP_MAGIC_BYTES];
  uint32_t version, program;
  uint64_t file_size, run_ms;
  uint32_t string_bytes, units, functions, frames, calls, contexts;
};

struct mp_raw_unit
{
  uint32_t path, reserved;
  uint64_t fingerprint[MP_FINGERPRINT_LENGTH];
};

struct mp_raw_function
{
  uint32_t name, file, signature, flags;
};

struct mp_raw_frame
{
  uint32_t function, file, line;
  int32_t line_offset;
  uint32_t column, outer;
};

struct mp_raw_call
{
  uint32_t frame, caller, flags;
};

struct mp_raw_context
{
  uint32_t call, hint;
  uint64_t count, bytes, accesses, lifetime_ms, density;
  uint64_t logical_weighted_bytes, wall_weighted_bytes;
};

#endif
