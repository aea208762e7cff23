/* SPDX-License-Identifier: MIT */
/* profiler.h -- the parts of libmemprof-rt.

   The library replaces malloc.  It puts a header before each block of glibc's,
   which names the block's context and holds its accesses.  Instrumented code
   keeps a hash of its call path and a countdown of accesses in thread-local
   words; the first finds the context, and the second decides when to sample an
   address.  A freed block is added to a tally of its thread, so threads share
   nothing that they write often.  A dump stops the threads, adds the live
   blocks to a copy of the tallies, and so counts each block once.

   All memory comes from mmap, and a dump is safe in a signal handler.  */
#ifndef MEMPROF_PROFILER_H
#define MEMPROF_PROFILER_H

#include "runtime/common/malloc-api.h"
#include <stdatomic.h>

#pragma GCC visibility push(hidden)

__extension__ typedef unsigned __int128 mp_uint128;

/* The words that instrumented code keeps.  */
extern MP_EXPORT MP_THREAD_LOCAL uint64_t __memprof_thread_v1[MP_TLS_SLOTS];

/* The path plus the number of tail calls in a row that led to it.  */
extern MP_EXPORT MP_THREAD_LOCAL uint64_t __memprof_tail_calls_v1;

/* In startup.c.  */

struct mp_options
{
  uint64_t max_depth, sample_period, dump_signal;
};

extern struct mp_options mp_options;

/* Whether this process was forked from the one that started the profiler.  */
extern bool mp_forked;

/* The most calls that max_depth can ask for.  */
#define MP_MAX_DEPTH 4096

/* Write the profile, if this process has one.  Return whether all went
   well.  */
extern bool mp_dump (void);

/* In clock.c.  */

/* A time, in milliseconds and in accesses and allocations done.  */
struct mp_time
{
  uint64_t ms, logical;
};

extern _Atomic uint64_t mp_logical_time;

/* The work clock may step by this many bits less than it shows.  */
#define MP_LOGICAL_PRECISION_BITS 17

/* When the profile began.  */
extern struct mp_time mp_epoch;

/* Return the milliseconds of a monotonic clock.  */
extern uint64_t mp_clock_ms (void);

/* Return the time now.  */

static inline struct mp_time
mp_now (void)
{
  return (struct mp_time){ mp_clock_ms (),
                           atomic_load_explicit (&mp_logical_time,
                                                 memory_order_relaxed) };
}

/* In tables.c.  */

/* A growing array of bytes, which may move.  All zeros is an empty one.  */
struct mp_array
{
  char *data;
  size_t length, capacity;
};

/* Append the SIZE bytes at ITEM to ARRAY.  Return false if memory is out.  */
extern bool mp_array_append (struct mp_array *array, const void *item,
                             size_t size);

/* A map from nonzero keys to values.  All zeros is an empty one.  */
struct mp_map
{
  struct mp_slot
  {
    uint64_t key, value;
  } * slots;
  size_t capacity, count;
};

/* Return where TABLE holds the value of KEY, or NULL.  */
extern uint64_t *mp_map_find (const struct mp_map *table, uint64_t key);

/* Set KEY to VALUE in TABLE.  Return false if memory is out.  */
extern bool mp_map_put (struct mp_map *table, uint64_t key, uint64_t value);

/* Empty TABLE.  */
extern void mp_map_clear (struct mp_map *table);

/* In threads.c.  */

/* Contexts are numbered from 1, and kept in chunks that never move.  A block
   of context 0 is not profiled.  */
#define MP_CONTEXT_BITS 24
#define MP_CHUNK_LENGTH 4096
#define MP_CHUNKS ((1 << MP_CONTEXT_BITS) / MP_CHUNK_LENGTH)
#define MP_CONTEXT_CACHE_BITS 11

/* Sums over blocks.  The last two are of size times lifetime.  */
struct mp_counters
{
  uint64_t count, bytes, accesses, lifetime_ms, density;
  mp_uint128 byte_ticks, byte_ms;
};

/* It outlives its thread, and then serves the next one.  */
struct mp_thread
{
  /* How deep the thread is between mp_enter and mp_leave.  */
  _Atomic uint32_t busy;
  /* A signal that arrived in there.  */
  _Atomic int deferred_signal;
  /* Allocations that mp_logical_time does not count yet.  */
  uint32_t pending_ticks;
  /* Whether its allocations are the profiler's own.  */
  bool ignoring;
  /* Whether it is held for one operation, by a thread that is ending.  */
  bool temporary;
  _Atomic bool in_use;
  struct mp_thread *next;
  struct mp_cached_context
  {
    uint64_t key, context;
  } context_cache[1 << MP_CONTEXT_CACHE_BITS];
  struct mp_counters *counters[MP_CHUNKS];
  /* Room for unwinding.  */
  void *addresses[2 * MP_MAX_DEPTH];
};

extern MP_THREAD_LOCAL struct mp_thread *mp_self;
extern _Atomic (struct mp_thread *) mp_threads;
extern _Atomic bool mp_world_stopped;

/* Return this thread's state, which it had none of; NULL if memory is out.  */
extern struct mp_thread *mp_acquire_thread_state (void);

/* The slow paths of mp_enter and mp_leave for SELF.  */
extern void mp_wait_for_resume (struct mp_thread *self);
extern void mp_after_leaving (struct mp_thread *self);

/* Begin to change what a dump reads, and return this thread's state, or NULL.
   Until mp_leave, wait for nothing but mp_lock_tables.  */

static inline struct mp_thread *
mp_enter (void)
{
  struct mp_thread *self = mp_self;
  if (MP_UNLIKELY (!self) && !(self = mp_acquire_thread_state ()))
    return NULL;
  atomic_store_explicit (
      &self->busy,
      atomic_load_explicit (&self->busy, memory_order_relaxed) + 1,
      memory_order_relaxed);
  /* mp_stop_world makes this a real fence.  */
  atomic_signal_fence (memory_order_seq_cst);
  if (MP_UNLIKELY (
          atomic_load_explicit (&mp_world_stopped, memory_order_acquire)))
    mp_wait_for_resume (self);
  return self;
}

/* End what mp_enter began for SELF.  */

static inline void
mp_leave (struct mp_thread *self)
{
  atomic_store_explicit (
      &self->busy,
      atomic_load_explicit (&self->busy, memory_order_relaxed) - 1,
      memory_order_release);
  atomic_signal_fence (memory_order_seq_cst);
  if (MP_UNLIKELY (self->temporary
                   | atomic_load_explicit (&self->deferred_signal,
                                           memory_order_relaxed)))
    mp_after_leaving (self);
}

/* Leave this thread's allocations out of the profile, or stop that, as IGNORE
   says.  */
extern void mp_ignore_allocations (bool ignore);

/* Return whether this thread is between mp_enter and mp_leave.  */
extern bool mp_is_busy (void);

/* Call ACTION with signals blocked and no other thread between mp_enter and
   mp_leave.  Return what it does.  */
extern bool mp_with_world_stopped (bool (*action) (void));

/* Guard the tables of sites.c, records.c and contexts.c.  */
extern void mp_lock_tables (void);
extern void mp_unlock_tables (void);

/* Make room for the tally of CONTEXT in SELF, and return it, or NULL.  */
extern struct mp_counters *mp_make_counters (struct mp_thread *self,
                                             uint32_t context);

/* Set all tallies to zero.  */
extern void mp_clear_counters (void);

/* Forget the parent's threads in a forked child.  Return whether one of them
   was changing the tables.  */
extern bool mp_drop_parent_threads (void);

/* In sites.c.  */

/* Units are only ever added, by one store, so that a forked child always finds
   their list whole.  */
struct mp_loaded_unit
{
  struct mp_loaded_unit *next;
  /* The table of its module, or NULL once that is unloaded.  */
  const struct mp_table_callsite *callsites, *callsites_end;
  uint64_t fingerprint[MP_FINGERPRINT_LENGTH];
  /* The path, and after it the pattern.  */
  char strings[];
};

/* Return what the reference at OFFSET refers to, or NULL.  */
static inline const void *
mp_follow (const int32_t *offset)
{
  return *offset ? (const char *) offset + *offset : NULL;
}

extern _Atomic (struct mp_loaded_unit *) mp_units;

/* The file pattern that the plugin was given, or "".  */
extern const char *mp_compiled_pattern;

/* Register the unit at PATH, with its SAMPLES and the file PATTERN that it was
   compiled with.  Its module's sites run from FIRST up to END.  */
extern MP_EXPORT void
__memprof_register_v1 (const struct mp_table_callsite *first,
                       const struct mp_table_callsite *end, const char *path,
                       const void *fingerprint, const char *pattern);

/* Return the call site that returns to ADDRESS, or NULL.  */
extern const struct mp_table_callsite *mp_find_callsite (const void *address);

/* Return the number of frames of CALLSITE.  */
extern uint32_t mp_callsite_depth (const struct mp_table_callsite *callsite);

/* Abandon the map of the sites, which may be half-changed.  */
extern void mp_discard_callsite_map (void);

/* In records.c.  */

/* The tables of a raw profile, in the order of its header.  */
enum mp_raw_table
{
  MP_RAW_STRINGS,
  MP_RAW_UNITS,
  MP_RAW_FUNCTIONS,
  MP_RAW_FRAMES,
  MP_RAW_CALLS,
  MP_RAW_TABLES
};

extern struct mp_array mp_raw_tables[MP_RAW_TABLES];

/* Return the index in the raw tables of CALLSITE's innermost frame.  */
extern uint32_t mp_intern_frames (const struct mp_table_callsite *callsite);

/* Add the registered units to the raw tables.  Return the offset of the string
   PROGRAM there.  */
extern uint32_t mp_intern_units (const char *program);

/* Return whether a function in the raw tables is an operator new.  */
extern bool mp_saw_operator_new (void);

/* Forget where the records were copied from, since a module is gone.  */
extern void mp_clear_intern_map (void);

/* Likewise if that map may be half-changed.  */
extern void mp_discard_intern_map (void);

/* In unwind.c.  */

/* Fill ADDRESSES with up to LIMIT return addresses of this thread, innermost
   first, and return how many.  */
extern size_t mp_backtrace (void **addresses, size_t limit);

/* In replaced-new.c.  */

/* Return whether some exported operator new is not the C++ library's.  */
extern bool mp_new_is_replaced (void);

/* In contexts.c.  */

struct mp_context
{
  uint32_t call, hint;
  /* The next context of the same call.  */
  uint32_t sibling;
  /* What this process does to the blocks that it got through fork.  */
  _Atomic uint64_t inherited_accesses;
};

extern struct mp_context *mp_context_chunks[MP_CHUNKS];

/* The contexts from the first up to the second are this process's own.  */
extern uint32_t mp_first_own_context, mp_context_count;

/* Return the record of CONTEXT.  */

static inline struct mp_context *
mp_context (uint32_t context)
{
  return &mp_context_chunks[context / MP_CHUNK_LENGTH]
                           [context % MP_CHUNK_LENGTH];
}

/* Return the context for this thread's path and HINT, which ENTRY of SELF's
   cache lacks under KEY.  This leaves and enters again.  */
extern uint32_t mp_resolve_context (struct mp_thread *self,
                                    struct mp_cached_context *entry,
                                    uint64_t key, unsigned hint);

/* Make the contexts so far the parent's, in a forked child.  If the fork
   INTERRUPTED a change of the tables, the arrays are whole but the maps start
   afresh.  */
extern void mp_inherit_contexts (bool interrupted);

/* In blocks.c.  */

/* Do as free, and as malloc_usable_size, with PTR.  */
extern void mp_release (void *ptr);
extern size_t mp_usable_size (void *ptr);

/* Add each live block to its element of COUNTERS, as if freed at NOW.  */
extern void mp_count_live_allocations (struct mp_counters *counters,
                                       struct mp_time now);

/* Make each live block a new one, allocated at NOW.  */
extern void mp_restart_live_allocations (struct mp_time now);

/* In sample.c.  */

/* Charge the accesses for which COUNTER is negative to the block at ADDRESS,
   and return the new countdown.  This keeps all vector registers.  */
extern int64_t mp_sample (uintptr_t address, int64_t counter);

/* In output.c.  */

/* The pattern that MEMPROF_OPTIONS gives.  */
extern struct mp_text mp_path_pattern;

/* Note the folder that the program started in.  */
extern void mp_save_start_directory (void);

/* Give a forked child a file of its own.  */
extern void mp_rename_for_child (void);

/* Write the COUNT PIECES as this process's profile, or say why not.  */
extern bool mp_write_profile (const struct mp_array *pieces, size_t count);

/* In compact.c.  */

/* Copy to TABLES those records of the raw tables that the units, the CONTEXTS
   and the string *PROGRAM refer to, and renumber all references.  Return false
   if memory is out.  */
extern bool mp_compact_tables (struct mp_array *tables,
                               struct mp_array *contexts, uint32_t *program);

/* In dump.c.  */

/* Write the profile, or start it afresh.  The world must be stopped.  */
extern bool mp_write_dump (void);
extern bool mp_reset_profile (void);

/* In signals.c.  */

/* Dump on the signals that end a program, and on dump_signal.  */
extern void mp_intercept_signals (void);

/* Act on SIGNAL, which was deferred.  */
extern void mp_handle_signal (int signal);

#pragma GCC visibility pop

#endif
