/* SPDX-License-Identifier: MIT */
/* context-tree.c -- find the context of a context hash.

   The calls that lead to allocations form a tree, indexed by context hash.
   For a new hash the stack is unwound.  Each update of the hash can be
   inverted, which gives the hash of every caller, so unwinding stops at the
   first caller that is in the tree.  The cost thus depends on the number of
   new calls, not on the depth of the stack.  The unwinder is slow, so the size
   of each frame that it has stepped over is kept, and later walks step over
   that frame by themselves.

   The hash disagrees with the stack after a switch between fibers, or after
   uninstrumented code has caught an exception.  Then only the stack counts,
   and the hashes become aliases of its calls, so that a fiber costs no more
   than a thread.  */
#include "runtime/profiler/contexts/context-tree.h"
#include "profile/format/raw.h"
#include "runtime/common/support/macros.h"
#include "runtime/common/support/mmap.h"
#include "runtime/common/support/write.h"
#include "runtime/profiler/contexts/modules.h"
#include "runtime/profiler/contexts/raw-tables.h"
#include "runtime/profiler/contexts/unwind.h"
#include "runtime/profiler/state/containers.h"
#include "runtime/profiler/state/counters.h"
#include "runtime/profiler/state/options.h"
#include "runtime/profiler/state/threads.h"
#include "runtime/profiler/state/tls.h"
#include <errno.h>

enum
{
  /* Past this many calls, a new context keeps only its innermost.  */
  MAX_CALLS = 1 << 23,
  /* Readers reject a stack of more than 16384 frames.  */
  MAX_FRAMES = 16000,
  /* A slot of the index has one more than the index of a call, and above that
     some bits of its hash.  */
  INDEX_BITS = 24,
  FIRST_INDEX_SIZE = 1024,
  PREFETCHED_CALLS = 16,
  /* Each fiber may start from a new hash, so the aliases are dropped when
     there are this many.  */
  MAX_ALIASES = 1 << 20
};

/* A node of the tree.  The raw table of calls has its callsite and its caller,
   at the same index.  */
struct call
{
  /* The context hash inside the callee.  */
  uint64_t hash;
  /* The newest context that allocates in this call, or 0.  */
  uint32_t first_context;
  /* The number of calls from the root to here.  */
  uint16_t depth;
  /* An upper bound on their frames, with the inlined ones.  */
  uint16_t frames;
};

_Static_assert(MP_MAX_DEPTH <= UINT16_MAX && MAX_FRAMES <= UINT16_MAX,
               "the depth and the frames of a call fit their fields");

/* The innermost calls of a stack, which are not in the tree yet.  */
struct new_calls
{
  /* Their callsites, with the low bit set where the caller is uninstrumented.
     Then their number, that of their frames with the inlined ones, and that of
     all the frames that the walk has seen.  */
  void **callsites;
  size_t count, frames, seen;
  /* The call in the tree that leads to them, or MP_RAW_NONE.  */
  uint32_t ancestor;
  /* The context hash that the thread had before the outermost of them.  */
  uint64_t hash;
  /* Whether their callers are left out.  */
  bool truncated;
  /* Whether other code than ours lies between the innermost and us.  */
  bool in_callee;
  /* Whether the walk is to step over the frames of known size by itself, and
     whether it has thus come to one that it cannot step over.  */
  bool fast, stuck;
  /* The return address and the stack pointer of the last frame, if its size
     is fixed but not known yet.  */
  const void *address;
  void *const *sp;
};

struct mp_context *mp_context_chunks[MP_CHUNKS];
uint32_t mp_first_own_context = 1, mp_context_count = 1;

static struct mp_array calls;
static struct mp_map aliases;

/* An index of the calls by their hashes.  A map would take four times as much,
   and an interpreter has millions of calls.  */
static uint32_t *slots;
static size_t slot_count;

/* The first context of the allocations outside instrumented code.  */
static uint32_t first_uninstrumented_context;

/* The context hash that this thread has taken over from another, or 0.  */
static MP_THREAD_LOCAL uint64_t inherited_hash;

/* Return the record of the call INDEX.  */

static struct call *
call_at (uint32_t index)
{
  return (struct call *) calls.data + index;
}

/* Return where the search for HASH starts in the index.  */

static size_t
first_slot (uint64_t hash)
{
  return (hash * 0x9e3779b97f4a7c15U >> 32) & (slot_count - 1);
}

/* Return the slot that has the call with HASH, or the free one that would.  */

static uint32_t *
slot_of (uint64_t hash)
{
  for (size_t i = first_slot (hash);; i++)
    {
      uint32_t *slot = &slots[i & (slot_count - 1)];
      if (!*slot
          || (*slot >> INDEX_BITS == hash >> (32 + INDEX_BITS)
              && call_at (*slot % (1 << INDEX_BITS) - 1)->hash == hash))
        return slot;
    }
}

/* Return the call whose own hash is HASH, or MP_RAW_NONE.  */

static uint32_t
find_own_call (uint64_t hash)
{
  return slot_count ? *slot_of (hash) % (1 << INDEX_BITS) - 1 : MP_RAW_NONE;
}

/* Likewise, but HASH may be an alias.  */

static uint32_t
find_call (uint64_t hash)
{
  uint32_t call = find_own_call (hash);
  const uint64_t *alias
      = call == MP_RAW_NONE ? mp_map_find (&aliases, hash) : NULL;
  return alias ? *alias : call;
}

/* Put the call INDEX, which is the newest, in the index.  Return false if
   memory is out.  */

static bool
index_call (uint32_t index)
{
  uint32_t first = index;
  if (4 * (size_t) index >= 3 * slot_count)
    {
      size_t count = FIRST_INDEX_SIZE;
      while (4 * (size_t) index >= 3 * count)
        count *= 2;
      uint32_t *grown = mp_alloc_pages (count * sizeof *slots);
      if (!grown)
        return false;
      mp_free_pages (slots, slot_count * sizeof *slots);
      slots = grown;
      slot_count = count;
      first = 0;
    }
  for (uint32_t i = first; i <= index; i++)
    {
      if (i + PREFETCHED_CALLS <= index)
        __builtin_prefetch (
            &slots[first_slot (call_at (i + PREFETCHED_CALLS)->hash)]);
      uint64_t hash = call_at (i)->hash;
      *slot_of (hash) = hash >> (32 + INDEX_BITS) << INDEX_BITS | (i + 1);
    }
  return true;
}

/* Return the hash inside the call at CALLSITE, given the caller's HASH.  */

static uint64_t
hash_push (uint64_t hash, const struct mp_table_callsite *callsite)
{
  return hash * MP_CONTEXT_HASH_MULTIPLIER
         + (uint64_t) (int32_t) callsite->increment;
}

/* Return the caller's hash, given the HASH inside the call at CALLSITE.  */

static uint64_t
hash_pop (uint64_t hash, const struct mp_table_callsite *callsite)
{
  /* Each round of Newton's method doubles the correct bits of the inverse.  */
  uint64_t inverse = MP_CONTEXT_HASH_MULTIPLIER;
  for (int bits = 3; bits < 64; bits *= 2)
    inverse *= 2 - inverse * MP_CONTEXT_HASH_MULTIPLIER;
  return (hash - (uint64_t) (int32_t) callsite->increment) * inverse;
}

/* Add a call, as RAW and CALL.  Return its index, or MP_RAW_NONE if memory is
   out.  */

static uint32_t
add_call (struct mp_raw_call raw, struct call call)
{
  struct mp_array *table = &mp_raw_tables[MP_RAW_CALLS];
  uint32_t index = calls.length / sizeof call;
  if (!((index + 1) >> INDEX_BITS)
      && mp_array_append (&calls, &call, sizeof call)
      && mp_array_append (table, &raw, sizeof raw) && index_call (index))
    return index;
  calls.length = index * sizeof call;
  table->length = index * sizeof raw;
  return MP_RAW_NONE;
}

/* Return the child of the call CALLER for CALLSITE.  If it is new, add it with
   the extra FLAGS.  */

static uint32_t
extend (uint32_t caller, const struct mp_table_callsite *callsite,
        uint32_t flags)
{
  struct call call
      = caller == MP_RAW_NONE ? (struct call){ 0 } : *call_at (caller);
  call.hash = hash_push (call.hash, callsite);
  uint32_t known = find_own_call (call.hash);
  if (known != MP_RAW_NONE)
    return known;
  call.first_context = 0;
  call.depth++;
  call.frames += mp_callsite_depth (callsite) + 1;
  return add_call ((struct mp_raw_call){ mp_intern_frames (&callsite->frame),
                                         caller, callsite->flags | flags },
                   call);
}

/* Return the call that stands for the callers of a truncated stack.  */

static uint32_t
truncated_call (void)
{
  uint32_t known = find_own_call (MP_TRUNCATED_CONTEXT_HASH);
  return known != MP_RAW_NONE
             ? known
             : add_call ((struct mp_raw_call){ MP_RAW_NONE, MP_RAW_NONE,
                                               MP_CALL_TRUNCATED },
                         (struct call){ .hash = MP_TRUNCATED_CONTEXT_HASH });
}

/* Return whether the tree has no room for more calls, and say so once.  */

static bool
tree_is_full (void)
{
  static bool warned;
  if (calls.length / sizeof (struct call) < MAX_CALLS)
    return false;
  if (!warned)
    mp_message ("there are over 8 million calling contexts, and further "
                "ones keep only their innermost call; lower "
                "max_depth in MEMPROF_OPTIONS",
                NULL);
  warned = true;
  return true;
}

/* Return whether ADDRESS is in the code of this library.  */

static bool
is_own_code (const void *address)
{
  extern const char __ehdr_start[] __attribute__ ((visibility ("hidden")));
  extern const char __etext[] __attribute__ ((visibility ("hidden")));
  return (uintptr_t) address - (uintptr_t) __ehdr_start
         < (uintptr_t) __etext - (uintptr_t) __ehdr_start;
}

/* Return whether the call KNOWN may be the ancestor of FRESH, and make it
   so.  */

static bool
adopt (struct new_calls *fresh, uint32_t known, size_t max_depth)
{
  if (known == MP_RAW_NONE || call_at (known)->depth + fresh->count > max_depth
      || call_at (known)->frames + fresh->frames > MAX_FRAMES)
    return false;
  fresh->ancestor = known;
  return true;
}

/* Add to FRESH the next frame of its stack, which returns to ADDRESS and is at
   CALLSITE unless that is NULL.  Return whether its caller is needed.  */

static bool
add_frame (struct new_calls *fresh, const void *address,
           const struct mp_table_callsite *callsite)
{
  if (++fresh->seen > 2 * (size_t) MP_MAX_DEPTH)
    return !(fresh->truncated = true);
  void **next = fresh->callsites + fresh->count;
  if (!callsite)
    {
      if (fresh->count)
        next[-1] = (void *) ((uintptr_t) next[-1] | 1);
      else
        fresh->in_callee |= !is_own_code (address);
      return true;
    }

  size_t limit = tree_is_full () ? 1 : mp_options.max_depth;
  if (fresh->count && adopt (fresh, find_call (fresh->hash), limit))
    return false;
  fresh->frames += mp_callsite_depth (callsite) + 1;
  if (fresh->count >= limit || fresh->frames > MAX_FRAMES)
    return !(fresh->truncated = true);
  *next = (void *) callsite;
  fresh->count++;
  fresh->hash = hash_pop (fresh->hash, callsite);
  fresh->truncated = fresh->hash == MP_TRUNCATED_CONTEXT_HASH;
  if (!fresh->hash || fresh->truncated)
    return false;
  /* The callers are on another thread's stack, behind its library.  */
  if (fresh->hash != inherited_hash
      || !adopt (fresh, find_call (fresh->hash), SIZE_MAX))
    return true;
  *next = (void *) ((uintptr_t) callsite | 1);
  return false;
}

/* The mp_frame_fn for DATA, the new_calls.  */

static bool
visit_frame (void *data, void *address, void *const *sp)
{
  struct new_calls *fresh = data;
  struct mp_thread *self = mp_enter ();
  mp_lock_tables ();
  /* Only some targets keep the return address at the top of the frame.  */
  if (fresh->sp && sp > fresh->sp && sp[-1] == address)
    mp_set_frame_words (fresh->address, sp - fresh->sp);
  bool goes_on;
  for (bool stepped = false;; stepped = true)
    {
      size_t words;
      const struct mp_table_callsite *callsite
          = mp_find_callsite (address, &words);
      goes_on = add_frame (fresh, address, callsite);
      if (!goes_on || !words || !sp || !fresh->fast)
        {
          fresh->stuck = goes_on && stepped;
          fresh->address = address;
          fresh->sp
              = !words && callsite && callsite->flags & MP_CALL_FIXED_FRAME
                    ? sp
                    : NULL;
          break;
        }
      sp += words;
      address = sp[-1];
    }
  mp_unlock_tables ();
  mp_leave (self);
  return goes_on && !fresh->stuck;
}

/* Return the call for the stack of SELF, whose hash is HASH.  The tables are
   locked before and after.  */

static uint32_t
unwind_to_call (struct mp_thread *self, uint64_t hash)
{
  /* The unwinder may wait for the loader, which may be allocating.  */
  self->ignoring = true;
  mp_unlock_tables ();
  mp_leave (self);
  struct new_calls fresh = { .stuck = true };
  for (bool fast = true; fresh.stuck; fast = false)
    {
      fresh = (struct new_calls){ .callsites = self->addresses,
                                  .ancestor = MP_RAW_NONE,
                                  .hash = hash,
                                  .fast = fast };
      mp_backtrace (visit_frame, &fresh);
    }
  mp_enter ();
  mp_lock_tables ();
  self->ignoring = false;

  if (aliases.count >= MAX_ALIASES)
    mp_map_clear (&aliases);
  uint32_t call = fresh.truncated ? truncated_call () : fresh.ancestor;
  while (fresh.count--)
    {
      uintptr_t tagged = (uintptr_t) self->addresses[fresh.count];
      const struct mp_table_callsite *callsite
          = (const struct mp_table_callsite *) (tagged & ~(uintptr_t) 1);
      call = extend (call, callsite,
                     tagged & 1 ? MP_CALL_FROM_UNINSTRUMENTED : 0);
      if (call == MP_RAW_NONE)
        break;
      fresh.hash = hash_push (fresh.hash, callsite);
      /* In a stack that was truncated at max_depth, only the innermost call is
         the right one for its hash.  */
      if (fresh.hash != call_at (call)->hash
          && (!fresh.truncated || !fresh.count))
        mp_map_put (&aliases, fresh.hash, call);
      if (!fresh.count && !fresh.in_callee
          && (callsite->flags & MP_CALL_INDIRECT))
        ((struct mp_raw_call *) mp_raw_tables[MP_RAW_CALLS].data)[call].flags
            &= ~MP_CALL_OPAQUE;
    }
  return call;
}

/* Return this process's context for CALL and HINT, or 0 if there is no room
   for one.  */

static uint32_t
intern_context (uint32_t call, unsigned hint)
{
  uint32_t *first = call == MP_RAW_NONE ? &first_uninstrumented_context
                                        : &call_at (call)->first_context;
  for (uint32_t id = *first; id >= mp_first_own_context;
       id = mp_context (id)->sibling)
    if (mp_context (id)->hint == hint)
      return id;

  uint32_t id = mp_context_count;
  if (id >> MP_CONTEXT_BITS)
    return 0;
  struct mp_context **chunk = &mp_context_chunks[id / MP_CHUNK_LENGTH];
  if (!*chunk && !(*chunk = mp_alloc_pages (MP_CHUNK_LENGTH * sizeof **chunk)))
    return 0;
  *mp_context (id)
      = (struct mp_context){ .call = call, .hint = hint, .sibling = *first };
  /* A child that is forked in between must not count a blank record.  */
  atomic_signal_fence (memory_order_release);
  mp_context_count++;
  return *first = id;
}

/* Return the innermost call on the stack of SELF.  The tables are locked.  */

static uint32_t
current_call (struct mp_thread *self)
{
  uint64_t hash = __memprof_thread_v1[MP_TLS_CONTEXT_HASH];
  uint32_t known = hash ? find_call (hash) : MP_RAW_NONE;
  return !hash || known != MP_RAW_NONE       ? known
         : hash == MP_TRUNCATED_CONTEXT_HASH ? truncated_call ()
                                             : unwind_to_call (self, hash);
}

uint64_t
__memprof_current_context (void)
{
  int saved_errno = errno;
  struct mp_thread *self = mp_enter ();
  if (self && !self->ignoring && self->busy == 1)
    {
      mp_lock_tables ();
      current_call (self);
      mp_unlock_tables ();
    }
  if (self)
    mp_leave (self);
  errno = saved_errno;
  return __memprof_thread_v1[MP_TLS_CONTEXT_HASH];
}

uint64_t
__memprof_inherit_context (uint64_t hash)
{
  uint64_t own = __memprof_thread_v1[MP_TLS_CONTEXT_HASH];
  inherited_hash = __memprof_thread_v1[MP_TLS_CONTEXT_HASH] = hash;
  return own;
}

uint32_t
mp_resolve_context (struct mp_thread *self, struct mp_cached_context *entry,
                    uint64_t key, unsigned hint)
{
  /* Do not profile our own allocations, nor those of a signal handler that has
     interrupted us.  */
  if (self->ignoring || self->busy > 1)
    return 0;

  int saved_errno = errno;
  mp_lock_tables ();
  uint32_t context = intern_context (current_call (self), hint);
  mp_unlock_tables ();
  *entry = (struct mp_cached_context){ key, context };
  errno = saved_errno;
  return context;
}

void
mp_inherit_contexts (bool interrupted)
{
  mp_first_own_context = mp_context_count;
  for (uint32_t id = 1; id < mp_context_count; id++)
    if (mp_context (id)->other_accesses)
      mp_context (id)->other_accesses = 0;
  if (interrupted)
    {
      calls.length = mp_raw_tables[MP_RAW_CALLS].length
                     / sizeof (struct mp_raw_call) * sizeof (struct call);
      aliases = (struct mp_map){ 0 };
      slots = NULL;
      slot_count = 0;
      mp_discard_callsite_map ();
      mp_discard_intern_map ();
    }
}
