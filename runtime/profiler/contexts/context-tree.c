/* SPDX-License-Identifier: MIT */
/* context-tree.c -- find the context of a context hash.

   The calls that lead to allocations form a tree, indexed by context hash.
   For a new hash the stack is unwound.  Each update of the hash can be
   inverted, which gives the hash of every caller, so unwinding stops at the
   first caller that is in the tree.  The cost thus depends on the number of
   new calls, not on the depth of the stack.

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
  /* The frames to unwind at first: enough for our own, a library's and a few
     new calls.  */
  FIRST_UNWIND = 12,
  /* Each fiber may start from a new hash, so the aliases are dropped when
     there are this many.  */
  MAX_ALIASES = 1 << 20
};

/* A node of the tree.  The raw table of calls has its callsite and its caller,
 * at the same index.  */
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
  /* Their number.  Their callsites have replaced the return addresses.  */
  size_t count;
  /* The call in the tree that leads to them, or MP_RAW_NONE.  */
  uint32_t ancestor;
  /* The context hash that the thread had before the outermost of them.  */
  uint64_t hash;
  /* Whether their callers are left out.  */
  bool truncated;
  /* Whether other code than ours lies between the innermost and us.  */
  bool in_callee;
};

struct mp_context *mp_context_chunks[MP_CHUNKS];
uint32_t mp_first_own_context = 1, mp_context_count = 1;

static struct mp_array calls;
static struct mp_map calls_by_hash, aliases;

/* The first context of the allocations outside instrumented code.  */
static uint32_t first_uninstrumented_context;

/* Return the record of the call INDEX.  */

static struct call *
call_at (uint32_t index)
{
  return (struct call *) calls.data + index;
}

/* Return where the index of the call with HASH is, or NULL.  */

static const uint64_t *
find_call (uint64_t hash)
{
  const uint64_t *known = mp_map_find (&calls_by_hash, hash);
  return known ? known : mp_map_find (&aliases, hash);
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
  if (mp_array_append (&calls, &call, sizeof call)
      && mp_array_append (table, &raw, sizeof raw)
      && mp_map_put (&calls_by_hash, call.hash, index))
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
  const uint64_t *known = mp_map_find (&calls_by_hash, call.hash);
  if (known)
    return *known;
  call.first_context = 0;
  call.depth++;
  call.frames += mp_callsite_depth (callsite) + 1;
  return add_call ((struct mp_raw_call){ mp_intern_frames (callsite), caller,
                                         callsite->flags | flags },
                   call);
}

/* Return the call that stands for the callers of a truncated stack.  */

static uint32_t
truncated_call (void)
{
  const uint64_t *known
      = mp_map_find (&calls_by_hash, MP_TRUNCATED_CONTEXT_HASH);
  return known ? *known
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

/* Walk the COUNT return ADDRESSES of a stack with HASH, up to a call that is
   in the tree, and describe the calls before it in *FRESH.  Replace their
   addresses by their callsites, with the low bit set where the caller is
   uninstrumented.  Return false if more of the stack must be unwound.  */

static bool
find_known_ancestor (void **addresses, size_t count, uint64_t hash,
                     struct new_calls *fresh)
{
  size_t limit = tree_is_full () ? 1 : mp_options.max_depth;
  size_t frames = 0;
  *fresh = (struct new_calls){ .ancestor = MP_RAW_NONE, .hash = hash };
  for (size_t i = 0; i < count; i++)
    {
      const struct mp_table_callsite *callsite
          = mp_find_callsite (addresses[i]);
      if (!callsite)
        {
          if (fresh->count)
            addresses[fresh->count - 1]
                = (void *) ((uintptr_t) addresses[fresh->count - 1] | 1);
          else
            fresh->in_callee |= !is_own_code (addresses[i]);
          continue;
        }

      const uint64_t *known = fresh->count ? find_call (hash) : NULL;
      if (known && call_at (*known)->depth + fresh->count <= limit
          && call_at (*known)->frames + frames <= MAX_FRAMES)
        {
          fresh->ancestor = *known;
          return true;
        }
      frames += mp_callsite_depth (callsite) + 1;
      if (fresh->count == limit || frames > MAX_FRAMES)
        return fresh->truncated = true;
      addresses[fresh->count++] = (void *) callsite;
      fresh->hash = hash = hash_pop (hash, callsite);
      fresh->truncated = hash == MP_TRUNCATED_CONTEXT_HASH;
      if (!hash || fresh->truncated)
        return true;
    }
  return false;
}

/* Return the call for the stack of SELF, whose hash is HASH.  The tables are
   locked before and after.  */

static uint32_t
unwind_to_call (struct mp_thread *self, uint64_t hash)
{
  struct new_calls fresh;
  for (size_t limit = FIRST_UNWIND;; limit *= 3)
    {
      if (limit > MP_COUNT_OF (self->addresses))
        limit = MP_COUNT_OF (self->addresses);
      /* The unwinder may wait for the loader, which may be allocating.  */
      self->ignoring = true;
      mp_unlock_tables ();
      mp_leave (self);
      size_t count = mp_backtrace (self->addresses, limit);
      mp_enter ();
      mp_lock_tables ();
      self->ignoring = false;
      if (find_known_ancestor (self->addresses, count, hash, &fresh)
          || count < limit)
        break;
      if (limit == MP_COUNT_OF (self->addresses))
        {
          fresh.truncated = true;
          break;
        }
    }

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

uint32_t
mp_resolve_context (struct mp_thread *self, struct mp_cached_context *entry,
                    uint64_t key, unsigned hint)
{
  /* Do not profile our own allocations, nor those of a signal handler that has
     interrupted us.  */
  if (self->ignoring || self->busy > 1)
    return 0;

  int saved_errno = errno;
  uint64_t hash = __memprof_thread_v1[MP_TLS_CONTEXT_HASH];
  mp_lock_tables ();
  const uint64_t *known = hash ? find_call (hash) : NULL;
  uint32_t call = !hash   ? MP_RAW_NONE
                  : known ? *known
                  : hash == MP_TRUNCATED_CONTEXT_HASH
                      ? truncated_call ()
                      : unwind_to_call (self, hash);
  uint32_t context = intern_context (call, hint);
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
      calls_by_hash = aliases = (struct mp_map){ 0 };
      mp_discard_callsite_map ();
      mp_discard_intern_map ();
    }
}
