/* SPDX-License-Identifier: MIT */
/* raw.h -- the layout of a raw profile, which docs/internals/formats.md
   describes.  */

#ifndef MEMPROF_PROFILE_FORMAT_RAW_H
#define MEMPROF_PROFILE_FORMAT_RAW_H

#include "profile/format/abi.h"

/* The file has a header, then the strings and each table in the header's
   order, and then the tagged tables.  All is little-endian and without
   padding.  */

#define MP_MAGIC_BYTES 8
#define MP_RAW_MAGIC "\211MPRAW\r\n"
#define MP_RAW_VERSION 3
#define MP_OLDEST_RAW_VERSION 1
#define MP_RAW_NONE UINT32_MAX

/* An allocation is settled once it is older than the steady state's length
   divided by this.  */
#define MP_SETTLING_DIVISOR 8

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
     time from the end of loading on.  */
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
  /* The innermost call, and the hint or MP_NO_HINT.  */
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

/* From version 3 on, both formats end in any number of tagged tables.  This
   comes before the records of each.  A reader skips a table that it does not
   know, and the bytes that a record has beyond those that it knows.  */
#define MP_FIRST_TAGGED_VERSION 3

struct mp_tagged_header
{
  char tag[4];
  uint32_t record_bytes, count;
};

/* The tagged tables of a raw profile.  */
enum mp_raw_tag
{
  MP_RAW_LOADS,
  MP_RAW_RUN,
  MP_RAW_SIZES,
  MP_RAW_INTERVALS,
  MP_RAW_TIMELINE,
  MP_RAW_OFFSETS,
  MP_RAW_VARIABLES,
  MP_RAW_TAGS
};

/* The one record of MP_RAW_RUN.  */
struct mp_raw_run
{
  /* The children that it forked and that should write a profile, and the
     logical time after the last fork.  */
  uint64_t workers, work_after_fork;
};

/* MP_RAW_SIZES has one of these for each context.  */
struct mp_raw_sizes
{
  /* Its live bytes at the peak of the heap, at the last fork and at the
     dump.  */
  uint64_t peak_bytes, fork_bytes, leaked_bytes;
  /* The allocations that were freed before their thread allocated again.  */
  uint64_t temporaries;
  /* 1 if one of them was a stack, or was given to the kernel.  */
  uint64_t unseen;
};

/* The intervals of the timeline end at multiples of one step in logical time,
   and of another in wall time.  */
#define MP_MAX_INTERVALS 96

/* A record of MP_RAW_INTERVALS.  */
struct mp_raw_interval
{
  /* Its end by both clocks, from the start of the profile.  */
  uint64_t logical, ms;
  /* 1 if logical time ended it.  Those ends are the same in every run.  */
  uint64_t ends_step;
};

/* A record of MP_RAW_TIMELINE, which is sorted by the first two fields.  An
   interval without one has no accesses and changes nothing.  */
struct mp_raw_point
{
  uint32_t context, interval;
  /* The live bytes at its end, and the accesses in it with their bytes.  */
  uint64_t live_bytes, accesses, accessed_bytes;
};

/* A record of MP_RAW_OFFSETS: so many SAMPLES of a CONTEXT reached the BYTES
   at OFFSET of their blocks.  It is sorted by context.  */
struct mp_raw_offset
{
  uint32_t context, offset;
  uint16_t bytes, samples;
};

/* A record of MP_RAW_VARIABLES.  */
struct mp_raw_variable
{
  /* A string, as in a struct mp_table_variable, and 1 if it was used.  */
  uint32_t name, used;
  uint64_t accesses;
};

/* What the profiler counts for a load while it traces.  A miss is one in its
   model of a cache.  */
enum mp_load_counter
{
  MP_EXECUTIONS,
  /* The misses, but for those of a scan over adjacent words.  */
  MP_MISSES,
  /* The later misses of any access that a stride prefetch here would cover,
     forwards and backwards.  */
  MP_FORWARD_MISSES,
  MP_BACKWARD_MISSES,
  /* Those at an address that its source has read from an array.  */
  MP_ARRAY_MISSES,
  /* For a load that steps through an array: the first misses at the addresses
     that it reads, once it has taken MP_NEAR_STEPS steps and once it has taken
     MP_FAR_STEPS.  Then the later misses in the same objects.  */
  MP_NEAR_POINTEE_MISSES,
  MP_FAR_POINTEE_MISSES,
  MP_LATER_POINTEE_MISSES,
  MP_LOAD_COUNTERS
};

#define MP_CACHE_LINE_BYTES 64

/* Blocks of up to this size are taken to lie side by side with the others of
   their size class, in the order of their allocation.  The classes go in these
   steps.  */
#define MP_MAX_NODE_BYTES 1024
#define MP_NODE_STEP 16

/* Return the distance between such blocks of SIZE, or 0 for another size.  */

static inline int32_t
mp_node_bytes (uint64_t size)
{
  return size <= MP_MAX_NODE_BYTES
             ? (int32_t) (size + MP_NODE_STEP - 1) & -MP_NODE_STEP
             : 0;
}

/* Return how far a stride prefetch reaches among blocks that are NODE_BYTES
   apart.  That is a whole number of them, so it leads to the same field of
   another.  */

static inline int32_t
mp_stride_bytes (int32_t node_bytes)
{
  enum
  {
    NODES = 16,
    LEAST = 1024,
    MOST = 4096
  };
  return !node_bytes                  ? LEAST
         : node_bytes * NODES < LEAST ? LEAST / node_bytes * node_bytes
         : node_bytes * NODES > MOST  ? MOST / node_bytes * node_bytes
                                      : node_bytes * NODES;
}

#define MP_NEAR_STEPS 4
#define MP_FAR_STEPS 8

/* The commonest values among the executions of a load.  */
struct mp_load_pattern
{
  /* As mp_node_bytes, for the allocations in which it misses.  */
  int32_t block_bytes;
  /* The bytes by which it steps through an array, the offset in each element
     of the pointer that is followed, and the offset from that pointer of the
     first miss.  */
  int32_t step, pointer_offset, pointee_offset;
};

/* A record of MP_RAW_LOADS.  One without a frame has the executions
   of all other accesses.  */
struct mp_raw_load
{
  /* As in a struct mp_table_load.  */
  uint32_t frame, field;
  /* Whether a test bounds its array in the direction of its step.  */
  uint32_t bounded;
  /* The innermost frame of the load that most often reads its address from an
     array.  */
  uint32_t source;
  struct mp_load_pattern pattern;
  uint64_t counters[MP_LOAD_COUNTERS];
};

/* Return the header of the raw TABLE when it is empty.  */

static inline struct mp_tagged_header
mp_raw_tagged_header (enum mp_raw_tag table)
{
  static const struct mp_tagged_header headers[MP_RAW_TAGS]
      = { { { 'L', 'O', 'A', 'D' }, sizeof (struct mp_raw_load), 0 },
          { { 'P', 'R', 'O', 'C' }, sizeof (struct mp_raw_run), 0 },
          { { 'S', 'I', 'Z', 'E' }, sizeof (struct mp_raw_sizes), 0 },
          { { 'I', 'V', 'A', 'L' }, sizeof (struct mp_raw_interval), 0 },
          { { 'T', 'I', 'M', 'E' }, sizeof (struct mp_raw_point), 0 },
          { { 'O', 'F', 'F', 'S' }, sizeof (struct mp_raw_offset), 0 },
          { { 'V', 'A', 'R', 'S' }, sizeof (struct mp_raw_variable), 0 } };
  return headers[table];
}

#endif
