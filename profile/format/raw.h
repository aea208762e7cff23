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
   context hash by this odd number and adds the callsite's increment.  */
#define MP_CONTEXT_HASH_MULTIPLIER 0x5bd1e995U

/* The context hash that stands for the callers that a truncated stack
   omits.  */
#define MP_TRUNCATED_CONTEXT_HASH 0x6375742063616c6cU

/* Instrumented code keeps the frames of this many consecutive tail calls.
   Further ones are jumps, which set the hash to MP_TRUNCATED_CONTEXT_HASH.  */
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
  /* The callee is malloc, operator new or a similar function.  */
  MP_CALL_ALLOCATOR = 1,
  /* The call was inlined from a body that a library defines.  */
  MP_CALL_IN_LIBRARY = 2,
  /* Only in a raw profile: uninstrumented code called this call's
     function.  */
  MP_CALL_FROM_UNINSTRUMENTED = 4,
  /* Only in a raw profile: this stands for the callers of a truncated
     stack.  */
  MP_CALL_TRUNCATED = 8,
  /* The callee may go on using what it allocates: it is neither an allocation
     function nor one that only builds a string.  */
  MP_CALL_OPAQUE = 16,
  /* If uninstrumented code calls the function with this call, that code may
     get what is allocated here.  */
  MP_CALL_FOR_CALLER = 32,
  /* It is a call through a pointer.  The profiler clears MP_CALL_OPAQUE if
     that leads straight to one of its allocation functions.  */
  MP_CALL_INDIRECT = 64
};

/* A function.  */
struct mp_table_function
{
  /* References to its linkage name, its file and its callsite signature.  */
  int32_t name, file, signature;
  /* A set of enum mp_function_flags.  */
  uint32_t flags;
};

/* The source location of a call, at one level of inlining.  */
struct mp_table_frame
{
  /* References to the function and the file that contain the call.  */
  int32_t function, file;
  /* The line in that file.  */
  uint32_t line;
  /* The line, counted from the function's first.  */
  int32_t line_offset;
  /* The column in that line.  */
  uint32_t column;
  /* The frame into which this one's function is inlined.  */
  int32_t outer;
};

/* A call that may allocate.  */
struct mp_table_callsite
{
  /* References to the code after the call, and to its innermost frame.  */
  int32_t return_address, frame;
  /* What it adds to the context hash, and a set of enum mp_call_flags.  */
  uint32_t increment, flags;
};

/* A unit that has moved is recognised by its fingerprint: the greatest GUIDs
   of its functions, and then the sum of all its GUIDs.  */
#define MP_FINGERPRINT_LENGTH 4

/* The raw profile: a header, then the strings and each table in the header's
   order.  All is little-endian and without padding.  */

#define MP_MAGIC_BYTES 8
#define MP_RAW_MAGIC "\211MPRAW\r\n"
#define MP_RAW_VERSION 2
#define MP_OLDEST_RAW_VERSION 1
#define MP_RAW_NONE UINT32_MAX

/* The hint of an allocation that got none.  */
#define MP_RAW_NO_HINT 256

/* Where an allocation is placed.  */
enum mp_heap
{
  MP_DEFAULT_HEAP,
  MP_COLD_HEAP,
  /* A pool keeps small blocks in chunks that no other pool shares.  */
  MP_FIRST_POOL,
  /* The last pool is for groups of which only a few blocks are in use.  */
  MP_MOSTLY_IDLE_HEAP = MP_FIRST_POOL + 27,
  MP_HEAPS
};

/* The hints from this one up name the pools.  Any other hint that is not cold
   names the default heap.  */
#define MP_FIRST_POOL_HINT 129

/* A larger or over-aligned request for a pool goes to the default heap.  */
#define MP_MAX_POOLED_BYTES 512

/* A forwarder's hint has this bit if an alignment of 8 bytes is enough.  */
#define MP_HINT_ALIGN_8 0x200

/* An allocation is settled once it is older than the steady state's length
   divided by this.  */
#define MP_SETTLING_DIVISOR 8

/* The most calls that a profile may mark.  */
#define MP_MAX_MARKS 48

/* The argument of __memprof_save_marks.  */
enum mp_save_purpose
{
  /* An exception or a longjmp may come back to the caller.  */
  MP_SAVE_FOR_RETURN = 1,
  /* The caller switches to another stack, which must not see its marks.  */
  MP_SAVE_FOR_SWITCH
};

/* Hints below this one are cold.  */
#define MP_MIN_NOTCOLD_HINT 128

/* Lifetime-weighted bytes are multiplied by this, to keep their fraction.  */
#define MP_WEIGHTED_BYTES_SCALE 256

/* A string is an offset into the strings, and any other reference is an index
   into its table, or MP_RAW_NONE.  */
struct mp_raw_header
{
  /* MP_RAW_MAGIC.  */
  char magic[MP_MAGIC_BYTES];
  /* MP_RAW_VERSION, and the program's name.  */
  uint32_t version, program;
  /* The length of the file, and of the run.  */
  uint64_t file_size, run_ms;
  /* The size of the strings, and the number of records in each table.  */
  uint32_t string_bytes, units, functions, frames, calls, contexts;
  /* Version 1 ends here.  The mp_raw_origin of the process, and the logical
   * time from the end of loading on.  */
  uint64_t origin, work;
  /* The most bytes that were live at once, and the most anonymous memory that
     the process had, less the profiler's own, or 0.  */
  uint64_t peak_live_bytes, process_bytes;
};

/* Where the heap of a process came from.  */
enum mp_raw_origin
{
  /* It was not forked from a profiled process.  */
  MP_NOT_FORKED,
  /* It was, and inherited at least half of its peak.  */
  MP_INHERITED_HEAP,
  /* It was, but allocated most of it, as a server does that first becomes a
     daemon.  */
  MP_OWN_HEAP
};

/* An instrumented translation unit.  */
struct mp_raw_unit
{
  /* The path of its source, and zero.  */
  uint32_t path, reserved;
  /* See MP_FINGERPRINT_LENGTH.  */
  uint64_t fingerprint[MP_FINGERPRINT_LENGTH];
};

/* A copy of a struct mp_table_function.  */
struct mp_raw_function
{
  uint32_t name, file, signature, flags;
};

/* A copy of a struct mp_table_frame.  */
struct mp_raw_frame
{
  uint32_t function, file, line;
  int32_t line_offset;
  uint32_t column, outer;
};

/* A node in the tree of calls.  */
struct mp_raw_call
{
  /* Its innermost frame, its parent, and a set of enum mp_call_flags.  */
  uint32_t frame, caller, flags;
};

/* How the allocations of a context were used in the steady state.  An
   allocation is settled once it is old enough to have been filled.  Samples
   are counted by unit: a small allocation, or one page of a large one.  */
struct mp_raw_usage
{
  /* The mean live bytes, and those of them that were settled.  */
  uint64_t live_bytes, settled_bytes;
  /* The accesses to settled allocations.  */
  uint64_t accesses;
  /* The bytes of the units that a sample reached, and of those that exactly
     one and exactly two reached.  */
  uint64_t reached_bytes, once_bytes, twice_bytes;
  /* For each unit with one sample, its size times the other accesses that the
     sample stands for.  */
  uint64_t unsampled_bytes;
};

/* The allocations of one call stack with one hint.  */
struct mp_raw_context
{
  /* The innermost call, and the hint or MP_RAW_NO_HINT.  */
  uint32_t call, hint;
  /* Sums over the allocations.  */
  uint64_t count, bytes, accesses, lifetime_ms, density;
  /* Their lifetime-weighted bytes, by logical time and by wall time.  */
  uint64_t logical_weighted_bytes, wall_weighted_bytes;
  /* Version 1 ends here.  The bytes of the allocations that realloc
     replaced.  */
  uint64_t reallocated_bytes;
  struct mp_raw_usage steady;
};

#endif
