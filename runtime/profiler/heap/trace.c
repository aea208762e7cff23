/* SPDX-License-Identifier: MIT */
/* trace.c -- find the loads that wait for memory, and what predicts their
   addresses.

   At random intervals one thread sends a burst of consecutive accesses through
   a model of a cache.  The model keeps its contents between bursts, so data
   that is always busy is found there.  It is small, because training is: a
   load that hits with a small input may miss with a large one.

   At each miss a stride prefetch is simulated in both directions, and gets the
   credit for a later miss on its lines.  That is done in the layout that the
   allocator will give the blocks.  A load that steps through an array notes
   the words that it reads, and gets the credit for a later miss near one of
   them.  Nothing gets credit for the misses of a tight loop over an array.

   There is no lock, since a thread may be stopped or leave by longjmp
   anywhere.  When a burst passes to another thread, both may be here for a
   moment, which can cost a wrong count.  Every index is masked, so it costs no
   more.  Like sample.c, this file uses no vector registers.  */

#pragma GCC target("general-regs-only")

#include "runtime/profiler/heap/trace.h"

#include "runtime/common/support/macros.h"
#include "runtime/profiler/heap/shadow.h"
#include "runtime/profiler/state/clock.h"

enum
{
  /* The accesses of a burst, and those at its start that only warm the
     cache.  */
  BURST_LENGTH = 1 << 12,
  WARM_UP = 1 << 8,
  /* The mean logical time from one burst to the next.  It doubles whenever
     there have been so many more.  */
  BURST_PERIOD = 1 << 18,
  BURSTS_PER_DOUBLING = 1024,
  LINE_BITS = 6,
  /* The cache has 1 MiB.  */
  CACHE_BITS = 20 - LINE_BITS,
  LOAD_BITS = 13,
  MAX_PROBES = 16,
  RECENT_BITS = 12,
  /* An event is recent for this many accesses.  */
  RECENT_TIME = 1 << 12,
  /* The processor itself prefetches for a load with shorter steps.  */
  MIN_WALK_STEP = 32,
  /* A simulated prefetch is forgotten after this many misses, so that few
     are right by chance.  */
  RECENT_MISSES = 128,
  PREFETCH_BITS = 10,
  MAX_ARRAY_STEP = 64,
  /* With at most so many accesses for each element, the processor already has
     as many misses in flight as it can, and a prefetch only competes.  */
  TIGHT_LOOP = 3,
  /* A miss is near a pointer if it is at most so many bytes before it, or
     after.  */
  MAX_BYTES_BEFORE = 32,
  MAX_BYTES_AFTER = 160,
  WORD_BYTES = sizeof (uintptr_t)
};

/* Something that happened at TIME.  KEY has the rest of its hash.  */
struct event
{
  uint32_t key, time;
  /* The steps that an array's load had taken, and the work until then.  */
  uint32_t steps, work;
};

/* A simulated prefetch of LINE, by the load in SLOT, after so many MISSES.  */
struct prefetch
{
  uintptr_t line;
  uint32_t misses, slot;
};

/* A word that was read from an array, and did not point into the cache.  */
struct pointer
{
  uintptr_t value;
  uint32_t time;
  /* The slot of the load, and the word's offset in its element.  */
  uint16_t slot;
  uint8_t offset;
  /* Whether the load had taken MP_FAR_STEPS, whether it was in a tight loop,
     and whether a miss has followed.  */
  bool far : 1, tight : 1, followed : 1;
};

static struct
{
  uint32_t tags[1 << CACHE_BITS];
  struct event events[1 << RECENT_BITS];
  struct pointer pointers[1 << RECENT_BITS];
  /* The forward ones, and the backward ones.  */
  struct prefetch prefetches[2][1 << PREFETCH_BITS];
  struct mp_traced_load loads[1 << LOAD_BITS];
  /* The traced accesses so far, and at the start of the burst.  */
  uint32_t time, start;
  /* The accesses that they stand for, as one may count several fields.  */
  uint32_t work;
  /* The misses so far, and the slice of the burst.  */
  uint32_t misses, slice;
  uint64_t others, bursts;
} trace;

/* The logical time of the next burst, and the thread that has the last
   one.  */
static _Atomic uint64_t next_burst = BURST_PERIOD / 2;
static const void *_Atomic owner;
static MP_THREAD_LOCAL char self;
static _Atomic int pauses;

static inline uint64_t
mix (uint64_t value)
{
  return value * 0x9e3779b97f4a7c15U;
}

bool
mp_start_burst (void)
{
  uint64_t now = atomic_load_explicit (&mp_logical_time, memory_order_relaxed);
  uint64_t due = atomic_load_explicit (&next_burst, memory_order_relaxed);
  if (now < due)
    return false;
  uint64_t period = (uint64_t) BURST_PERIOD
                    << trace.bursts / BURSTS_PER_DOUBLING;
  if (!atomic_compare_exchange_strong (
          &next_burst, &due,
          now + period / 2 + (mix (trace.bursts) >> 16) % period))
    return false;
  owner = &self;
  trace.bursts++;
  trace.start = trace.time += RECENT_TIME;
  trace.misses += RECENT_MISSES;
  trace.slice = mp_slice_of (mp_elapsed (now));
  return true;
}

/* Return the model's place for the line of ADDRESS, and what it has if the
   line is there.  */

static inline uint32_t *
place_of (uintptr_t address)
{
  return &trace.tags[mix (address >> LINE_BITS) >> (64 - CACHE_BITS)];
}

static inline uint32_t
tag_of (uintptr_t address)
{
  return address >> LINE_BITS;
}

/* Return the record of LOAD, or NULL if there is no room for one.  */

static inline struct mp_traced_load *
find_load (const struct mp_table_load *load)
{
  size_t first = mix ((uintptr_t) load) >> (64 - LOAD_BITS);
  for (size_t i = first; i < first + MAX_PROBES; i++)
    {
      struct mp_traced_load *traced
          = &trace.loads[i % MP_COUNT_OF (trace.loads)];
      if (MP_UNLIKELY (!traced->load))
        traced->load = load;
      if (traced->load == load)
        return traced;
    }
  return NULL;
}

static inline void
vote (struct mp_vote *poll, intptr_t value)
{
  if (!poll->lead)
    poll->value = value;
  poll->lead += poll->value == value ? 1 : -1;
}

/* Note an event of TRACED at PLACE, with STEPS.  */

static inline void
note_event (const struct mp_traced_load *traced, uintptr_t place,
            uint32_t steps)
{
  uint64_t hash = mix (place ^ (uintptr_t) traced << 32);
  trace.events[hash >> (64 - RECENT_BITS)]
      = (struct event){ hash >> 16, trace.time, steps, trace.work };
}

/* Return the recent event of TRACED at PLACE, or NULL.  */

static inline const struct event *
find_event (const struct mp_traced_load *traced, uintptr_t place)
{
  uint64_t hash = mix (place ^ (uintptr_t) traced << 32);
  const struct event *event = &trace.events[hash >> (64 - RECENT_BITS)];
  return event->key == (uint32_t) (hash >> 16)
                 && trace.time - event->time < RECENT_TIME
             ? event
             : NULL;
}

static inline struct pointer *
pointer_near (uintptr_t address)
{
  return &trace.pointers[mix (address >> LINE_BITS) >> (64 - RECENT_BITS)];
}

/* Note that TRACED is about to read its words at ADDRESS, after a STEP.
   Recursion interleaves the walks of one load over several arrays.  */

static inline void
note_words (struct mp_traced_load *traced, uintptr_t address, intptr_t step)
{
  if (step && step >= -MAX_ARRAY_STEP && step <= MAX_ARRAY_STEP
      && step % WORD_BYTES == 0)
    vote (&traced->step, step);
  /* A load that hardly ever steps so is taken to have no array.  */
  if (traced->step.lead <= traced->counters[MP_EXECUTIONS] / MAX_ARRAY_STEP)
    return;
  const struct event *previous
      = find_event (traced, address - traced->step.value);
  uint32_t steps = previous ? previous->steps + 1 : 0;
  bool tight = previous && trace.work - previous->work <= TIGHT_LOOP;
  note_event (traced, address, steps);
  for (unsigned i = 0; steps >= MP_NEAR_STEPS && i < traced->load->words; i++)
    {
      uintptr_t value;
      __builtin_memcpy (&value, (const char *) address + i * WORD_BYTES,
                        sizeof value);
      if (!(value >> MP_ADDRESS_BITS) && value >> MP_PAGE_BITS)
        *pointer_near (value) = (struct pointer){ value,
                                                  trace.time,
                                                  traced - trace.loads,
                                                  i * WORD_BYTES,
                                                  steps >= MP_FAR_STEPS,
                                                  tight,
                                                  false };
    }
}

/* Credit the load, if any, that has read a pointer near ADDRESS from an array.
   TRACED, which may be NULL, has missed there.  Return whether a prefetch
   could help.  */

static inline bool
credit_source (struct mp_traced_load *traced, uintptr_t address)
{
  struct pointer *nearest = NULL;
  for (uintptr_t line = (address - MAX_BYTES_AFTER) >> LINE_BITS, i = 0;
       i <= (MAX_BYTES_AFTER + MAX_BYTES_BEFORE) >> LINE_BITS; i++)
    {
      struct pointer *pointer = pointer_near ((line + i) << LINE_BITS);
      if (address + MAX_BYTES_BEFORE - pointer->value
              <= MAX_BYTES_BEFORE + MAX_BYTES_AFTER
          && trace.time - pointer->time < RECENT_TIME
          && (!nearest || pointer->time - nearest->time < RECENT_TIME))
        nearest = pointer;
    }
  if (!nearest)
    return true;
  struct mp_traced_load *source
      = &trace.loads[nearest->slot % MP_COUNT_OF (trace.loads)];
  if (traced)
    {
      traced->counters[MP_ARRAY_MISSES]++;
      vote (&traced->source, (intptr_t) source->load);
    }
  if (!nearest->followed)
    vote (&source->pointee,
          (intptr_t) (address - nearest->value) * (UINT8_MAX + 1)
              + nearest->offset);
  if (nearest->tight)
    return false;
  source->counters[nearest->followed ? MP_LATER_POINTEE_MISSES
                                     : MP_NEAR_POINTEE_MISSES]++;
  source->counters[MP_FAR_POINTEE_MISSES]
      += nearest->far && !nearest->followed;
  nearest->followed = true;
  return true;
}

static inline struct prefetch *
prefetch_of (int direction, uintptr_t line)
{
  return &trace.prefetches[direction][mix (line) >> (64 - PREFETCH_BITS)];
}

static inline bool
is_pending (const struct prefetch *prefetch, uintptr_t line)
{
  return prefetch->line == line
         && trace.misses - prefetch->misses < RECENT_MISSES;
}

/* Credit the prefetches that would have covered a miss at POSITION.  */

static inline void
credit_prefetches (uintptr_t position)
{
  for (int direction = 0; direction < 2; direction++)
    {
      const struct prefetch *prefetch
          = prefetch_of (direction, position >> LINE_BITS);
      if (is_pending (prefetch, position >> LINE_BITS))
        trace.loads[prefetch->slot % MP_COUNT_OF (trace.loads)]
            .counters[MP_FORWARD_MISSES + direction]++;
    }
}

/* Simulate the prefetches of TRACED at POSITION, among blocks that are
   NODE_BYTES apart.  Of several loads of one node, only the first gets the
   credit.  */

static inline void
simulate_prefetches (const struct mp_traced_load *traced, uintptr_t position,
                     int32_t node_bytes)
{
  intptr_t distance = mp_stride_bytes (node_bytes);
  for (int direction = 0; direction < 2; direction++, distance = -distance)
    for (int i = 0; i <= (node_bytes > MP_CACHE_LINE_BYTES); i++)
      {
        uintptr_t line = ((position + distance) >> LINE_BITS) + i;
        struct prefetch *prefetch = prefetch_of (direction, line);
        if (!is_pending (prefetch, line))
          *prefetch
              = (struct prefetch){ line, trace.misses, traced - trace.loads };
      }
}

/* Note that the model has missed at ADDRESS, for TRACED unless that is
   NULL.  */

static inline void
note_miss (struct mp_traced_load *traced, uintptr_t address)
{
  const struct mp_header *header = mp_find_allocation (address);
  /* The model has not seen what happened just before the burst.  */
  if (header && mp_birth_of (header) == trace.slice)
    return;
  int32_t node_bytes = header ? mp_node_bytes (mp_size_of (header)) : 0;
  uintptr_t position
      = node_bytes ? ((uintptr_t) node_bytes << MP_ADDRESS_BITS)
                         + (uintptr_t) mp_serial_of (header) * node_bytes
                         + (address - (uintptr_t) (header + 1))
                   : address;
  trace.misses++;
  if (credit_source (traced, address))
    credit_prefetches (position);
  if (!traced)
    return;
  traced->counters[MP_MISSES]++;
  vote (&traced->block_bytes, node_bytes);
  simulate_prefetches (traced, position, node_bytes);
}

bool
mp_trace (uintptr_t address, uint32_t accesses,
          const struct mp_table_load *load)
{
  if (atomic_load_explicit (&owner, memory_order_relaxed) != &self
      || atomic_load_explicit (&pauses, memory_order_relaxed))
    return false;
  uint32_t *place = place_of (address);
  bool missed = *place != tag_of (address);
  *place = tag_of (address);
  trace.work += accesses;
  uint32_t position = ++trace.time - trace.start;
  if (position < WARM_UP)
    return true;

  struct mp_traced_load *traced = load ? find_load (load) : NULL;
  intptr_t step = traced ? (intptr_t) (address - traced->last_address) : 0;
  bool scans = traced && step > -MIN_WALK_STEP && step < MIN_WALK_STEP;
  if (missed && !scans)
    note_miss (traced, address);
  if (traced)
    {
      traced->counters[MP_EXECUTIONS]++;
      traced->last_address = address;
      if (load->words)
        note_words (traced, address, step);
    }
  else
    trace.others++;
  return position < BURST_LENGTH;
}

uint64_t
mp_drain_loads (void (*take) (const struct mp_traced_load *))
{
  for (size_t i = 0; trace.bursts && i < MP_COUNT_OF (trace.loads); i++)
    if (trace.loads[i].load)
      {
        struct mp_traced_load traced = trace.loads[i];
        trace.loads[i] = (struct mp_traced_load){ 0 };
        if (take && traced.load)
          take (&traced);
      }
  uint64_t others = trace.others;
  trace.others = 0;
  return others;
}

struct mp_load_pattern
mp_pattern_of (const struct mp_traced_load *traced)
{
  intptr_t pointee = traced->pointee.value;
  return (struct mp_load_pattern){ (int32_t) traced->block_bytes.value,
                                   traced->counters[MP_NEAR_POINTEE_MISSES]
                                           || traced->pointee.lead
                                       ? (int32_t) traced->step.value
                                       : 0,
                                   (uint8_t) pointee,
                                   (int32_t) (pointee >> 8) };
}

void
mp_pause_tracing (bool pause)
{
  pauses += pause ? 1 : -1;
}

size_t
mp_trace_bytes (void)
{
  /* Most programs touch little of the table of loads.  */
  return trace.bursts ? sizeof trace - sizeof trace.loads : 0;
}
