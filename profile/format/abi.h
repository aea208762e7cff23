/* SPDX-License-Identifier: MIT */
/* abi.h -- what compiled code and the run-time libraries agree on: the tables
   in an instrumented program, and the hints.  docs/internals/formats.md
   describes them.  */

#ifndef MEMPROF_PROFILE_FORMAT_ABI_H
#define MEMPROF_PROFILE_FORMAT_ABI_H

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
  MP_FUNCTION_LOCAL = 1,
  /* This record has the frames of a function's loads.  Its signature lists the
     loads as well as the calls.  */
  MP_FUNCTION_LOADS = 2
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
  MP_CALL_INDIRECT = 64,
  /* The frame of the function has the same size whenever it makes this
     call.  */
  MP_CALL_FIXED_FRAME = 128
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

enum mp_direction
{
  MP_FORWARD = 1,
  MP_BACKWARD = 2,
  /* This marks a record that only leads a list of accesses.  */
  MP_NOT_A_LOAD = 4
};

/* A load whose address the profiler may trace.  */
struct mp_table_load
{
  /* A reference to its innermost frame.  */
  int32_t frame;
  /* This tells apart the loads at one location: one more than the offset of
     the structure's field, or 0 if it reads no field.  */
  uint16_t field;
  /* How many words that may be pointers it reads at the traced address.  */
  uint8_t words;
  /* The directions in which a test in the program bounds the array of those
     words, as a set of enum mp_direction.  */
  uint8_t bounds;
};

/* Each struct mp_table_load is followed by the accesses that its counter
   stands for, and then by one of 0 bytes.  */
struct mp_table_access
{
  /* It counts from the address that the counter passes.  */
  int16_t offset;
  uint16_t bytes;
};

/* With partition-static-data, this section lists the variables.  */
#define MP_VARIABLES_SECTION "memprof_variables_v1"

struct mp_table_variable
{
  const void *address;
  uint64_t size;
  /* Its symbol.  For a local one, ":" and the base name of its file
     follow.  */
  const char *name;
};

/* Code that names a variable adds 1 to the 64-bit element of the array
   __memprof_mentions_v1 that its masked address gives.  */
#define MP_MENTIONS_MASK ((1 << 20) - 1)

/* A unit that has moved is recognised by its fingerprint: the greatest GUIDs
   of its functions, and then the sum of all its GUIDs.  */
#define MP_FINGERPRINT_LENGTH 4

/* The hint of an allocation that got none.  */
#define MP_NO_HINT 256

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

/* This one names the default heap, and implies MP_HINT_FILLED.  */
#define MP_HOT_HINT 254

/* A larger or over-aligned request for a pool goes to the default heap.  */
#define MP_MAX_POOLED_BYTES 512

/* A forwarder's hint is below this, apart from the flags that follow.  */
#define MP_HINT_VALUES 0x200

/* An alignment of 8 bytes is enough.  */
#define MP_HINT_ALIGN_8 0x200

/* A large block is busy, and all its pages are written.  */
#define MP_HINT_FILLED 0x400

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

#endif
