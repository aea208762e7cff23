/* SPDX-License-Identifier: GPL-3.0-or-later */
/* indexed.h -- the layout of an indexed profile, which
   docs/internals/formats.md describes.  */
#ifndef MEMPROF_PROFILE_FORMAT_INDEXED_H
#define MEMPROF_PROFILE_FORMAT_INDEXED_H

#include "profile/format/raw.h"
#include <stdbool.h>
#include <stddef.h>

#define MP_INDEXED_MAGIC "\211MPROF\r\n"
#define MP_INDEXED_VERSION 3

/* The oldest version that is read.  It has no groups rule, so it is merged
   again when it is opened.  */
#define MP_OLDEST_INDEXED_VERSION 1

/* Offsets in the header.  */
enum
{
  MP_FILE_SIZE_OFFSET = 16,
  MP_DIGEST_OFFSET = 24,
  /* The digest covers every byte from this offset on.  */
  MP_DIGESTED_OFFSET = 32
};

/* The bit of a stack's frame word which says that the frame was inlined.  */
#define MP_STACK_INLINED 0x80000000U

/* A context's flags word has its reason and its heap from these bits on.  */
#define MP_CONTEXT_REASON_SHIFT 8
#define MP_CONTEXT_HEAP_SHIFT 16

/* The bit of a rule's root word which says that the large blocks of its site
   are filled and busy.  */
#define MP_RULE_FILLED 0x80000000U

/* The most frames of its inline stack by which a load is known.  */
#define MP_LOAD_DEPTH 8

/* The most nodes in a decision tree, leaves included.  */
#define MP_MAX_TREE_NODES 255

/* The flags in the header.  See mp_totals.  */
enum mp_header_flags
{
  MP_HAS_RULE = 1,
  MP_HAS_REGIONS = 2
};

/* The most frames in a context, inlined ones included.  */
#define MP_MAX_DEPTH 16384

/* Every profile starts with two pseudo-frames, which are not in the source.
   Each has a function of the same index.  */
enum mp_pseudo_frame
{
  /* "<cut>" stands for the callers beyond the profiler's depth limit.  */
  MP_FRAME_TRUNCATED,
  /* "<foreign code>" stands for code that was built without the plugin.  */
  MP_FRAME_UNINSTRUMENTED,
  MP_PSEUDO_FRAMES
};

/* The counters of a context.  Each is a sum over its allocations.  */
enum mp_counter
{
  /* The number of allocations.  */
  MP_COUNT,
  /* Their sizes.  */
  MP_BYTES,
  /* The loads and stores that touched them.  */
  MP_ACCESSES,
  /* Their wall-clock lifetimes.  */
  MP_LIFETIME_MS,
  /* 100 times the accesses per byte and second.  */
  MP_DENSITY,
  /* Lifetime-weighted bytes: the size times the share of the run for which the
     allocation lived, in logical time and in wall-clock time.  Both are
     multiplied by MP_WEIGHTED_BYTES_SCALE.  */
  MP_LOGICAL_WEIGHTED_BYTES,
  MP_WALL_WEIGHTED_BYTES,
  /* The bytes that were allocated with any hint, and with a cold hint.  */
  MP_HINTED_BYTES,
  MP_COLD_HINTED_BYTES,
  /* The bytes that LLVM's reports leave out.  If a profile has several records
     of one context, they count only the largest.  */
  MP_REPEATED_BYTES,
  /* Version 1 lacks the counters from here on.  The bytes of the allocations
     that realloc replaced.  */
  MP_REALLOCATED_BYTES,
  /* The fields of mp_raw_usage, summed over the runs.  classify/idle.h
     interprets them.  */
  MP_STEADY_BYTES,
  MP_SETTLED_BYTES,
  MP_STEADY_ACCESSES,
  MP_REACHED_BYTES,
  MP_ONCE_BYTES,
  MP_TWICE_BYTES,
  MP_UNSAMPLED_BYTES,
  /* The bytes that forked children inherited and used.  */
  MP_CHILD_USED_BYTES,
  /* The bytes that were allocated with the hint of MP_MOSTLY_IDLE_HEAP.  */
  MP_MOSTLY_IDLE_HINTED_BYTES,
  /* Version 2 lacks the counters from here on.  The allocations that were
     freed before their thread allocated again.  */
  MP_TEMPORARIES,
  /* The bytes that were live at the peak of the run with the highest peak.
     This is the only counter that is no sum over the runs.  */
  MP_PEAK_BYTES,
  /* Those that were live at the dump.  */
  MP_LEAKED_BYTES,
  /* The accesses in the phases in which it was busy, less those that fill and
     free it.  */
  MP_PHASE_ACCESSES,
  /* The bytes that were allocated in runs of a hinted build.  */
  MP_AUDITED_BYTES,
  /* The live bytes of each run times its weight, in two parts, and those of
     forked children.  classify/idle.h interprets them.  */
  MP_WEIGHED_LIVE_LOW,
  MP_WEIGHED_LIVE_HIGH,
  MP_CHILD_LIVE_BYTES,
  MP_COUNTERS
};

enum mp_context_flags
{
  /* The innermost frame calls uninstrumented code, such as strdup, and that
     made the allocations.  */
  MP_CONTEXT_IN_CALLEE = 1,
  /* The stack was truncated, or has no frame in instrumented code.  */
  MP_CONTEXT_PARTIAL = 2,
  /* The allocations were made by or for uninstrumented code that may go on
     using them.  */
  MP_CONTEXT_UNSEEN = 4
};

/* Why the groups rule gives a context its heap.  */
enum mp_heap_reason
{
  /* The profile has no groups rule.  */
  MP_WHY_NO_RULE,

  /* It is cold: it lives long, and hardly any of it is in use.  */
  MP_WHY_IDLE,
  /* It is mostly idle: a small part is in use, or is soon freed again.  */
  MP_WHY_MOSTLY_IDLE,
  /* It is in one of those two heaps because the rest of its group is.  */
  MP_WHY_WITH_GROUP,

  /* The other reasons are for the default heap and the pools.  Too much of it
     is in use.  */
  MP_WHY_IN_USE,
  /* Likewise, but only in forked children, which do most of the work.  */
  MP_WHY_USED_BY_CHILDREN,
  /* Most of it is idle, but the rest has many accesses or allocations.  */
  MP_WHY_BUSY,
  /* It is freed soon, or before the steady state, or is allocated late.  */
  MP_WHY_SHORT_LIVED,
  /* It has MP_CONTEXT_UNSEEN, or MP_CONTEXT_PARTIAL.  */
  MP_WHY_UNSEEN,
  MP_WHY_PARTIAL,
  /* It has only a forked child's accesses to inherited memory.  */
  MP_WHY_NO_ALLOCATIONS,
  /* It is cold or mostly idle by itself, but too small for a group of its
     own.  */
  MP_WHY_TOO_SMALL,
  /* Likewise, but the marks do not set it apart from data in use.  */
  MP_WHY_MIXED_GROUP,
  /* Likewise, but it is allocated by uninstrumented code that calls back.  */
  MP_WHY_CALLS_BACK,
  /* It is cold, but the accesses of its group do not fit the budget.  */
  MP_WHY_OVER_BUDGET,
  /* It is in the mostly idle heap, since it is idle now but was busy in an
     earlier phase.  */
  MP_WHY_WENT_IDLE,
  MP_HEAP_REASONS
};

/* The tables, in their order in the file.  */
enum mp_table
{
  MP_STRINGS,
  MP_PROGRAMS,
  MP_UNITS,
  MP_FUNCTIONS,
  MP_FRAMES,
  MP_ARCS,
  MP_STACKS,
  MP_CONTEXTS,
  /* Version 1 lacks the tables from here on.  */
  MP_MARKS,
  MP_RULES,
  MP_RULE_NODES,
  /* The tagged tables.  */
  MP_LOADS,
  /* The rest have a struct mp_entry for each record, with these two keys and
     two values.  For the run with the highest peak: an interval and 0, and its
     end in logical time and in milliseconds.  */
  MP_INTERVALS,
  /* Likewise an interval and a context, and the change of its live bytes and
     its accesses there.  */
  MP_TIMELINE,
  /* The layout of a type and a context that allocates it.  */
  MP_TYPE_USES,
  /* A layout, and an offset times MP_OFFSET_SCALE plus a size.  The accesses
     to those bytes, and their samples.  */
  MP_FIELD_ACCESSES,
  /* The name of a variable and 0, its accesses, and the runs that used it.  */
  MP_VARIABLES,
  MP_TABLES,
  MP_FIRST_ENTRY_TABLE = MP_INTERVALS,
  MP_UNTAGGED_TABLES = MP_LOADS
};

#define MP_OFFSET_SCALE 16

/* What describes a tagged table.  */
struct mp_table_kind
{
  char tag[5];
  /* Whether its first key is a string, and whether the second is a
     context.  */
  bool has_string, has_context;
};

static inline struct mp_table_kind
mp_table_kind (enum mp_table table)
{
  static const struct mp_table_kind kinds[MP_TABLES - MP_UNTAGGED_TABLES]
      = { { "LOAD", false, false }, { "IVAL", false, false },
          { "TIME", false, true },  { "TYPE", true, true },
          { "OFFS", true, false },  { "VARS", true, false } };
  return kinds[table - MP_UNTAGGED_TABLES];
}

/* Return the number of a context's counters in VERSION.  */

static inline int
mp_counter_count (uint32_t version)
{
  return version >= MP_FIRST_TAGGED_VERSION    ? MP_COUNTERS
         : version > MP_OLDEST_INDEXED_VERSION ? MP_TEMPORARIES
                                               : MP_REALLOCATED_BYTES;
}

/* Return the size of a record of TABLE in VERSION.  */

static inline size_t
mp_record_size (enum mp_table table, uint32_t version)
{
  switch (table)
    {
    case MP_PROGRAMS:
    case MP_MARKS:
      return 4;
    case MP_UNITS:
      return 4 + 8 * MP_FINGERPRINT_LENGTH;
    case MP_FRAMES:
      return 20;
    case MP_ARCS:
    case MP_STACKS:
    case MP_RULES:
      return 8;
    case MP_CONTEXTS:
      return 24 + 8 * (size_t) mp_counter_count (version);
    case MP_LOADS:
      return 4 * (MP_LOAD_DEPTH + 3) + sizeof (struct mp_load_pattern)
             + 8 * (size_t) MP_LOAD_COUNTERS;
    case MP_STRINGS:
      return 1;
    default:
      return 24;
    }
}

#endif
