/* SPDX-License-Identifier: GPL-3.0-or-later */
/* key-frames.c -- find the frames that set each context apart.

   Most frames of a deep stack say little: the inner ones are allocation
   wrappers, and the outer ones an event loop.  Reading a stack from the inside
   out, a frame matters only if some contexts that agreed so far have another
   frame there.  The key frames are those that rule out the largest share of
   these contexts.

   Contexts are sorted by their frames, innermost first, so those that agree up
   to some depth are consecutive.  Each such range is split by its next frame,
   until one context is left.  */
#include "tools/support/key-frames.h"

enum
{
  /* A frame that leaves more than one in this many of all contexts, and more
     than this many, is taken to be in a wrapper.  */
  WRAPPER_SHARE = 16,
  MAX_KEY_FRAMES = 4,
  /* A context is shown with at least this many frames, if it has them.  */
  MIN_FRAMES = 3
};

/* The frames that best tell one context from the others.  */
struct key_frames
{
  /* The stacks that start at those frames, innermost first.  */
  uint32_t stacks[MAX_KEY_FRAMES];
  /* For each, the factor by which it reduces the number of contexts that have
     the same frames so far.  */
  float factors[MAX_KEY_FRAMES];
  uint32_t count;
};

typedef MP_VEC (struct mp_span) ranges;

/* Add STACK with FACTOR to KEYS.  If they are full, the one with the least
   factor goes, but never the new one: it is the last difference so far, and
   without it two contexts would look the same.  */

static void
add_key_frame (struct key_frames *keys, uint32_t stack, float factor)
{
  if (keys->count == MAX_KEY_FRAMES)
    {
      uint32_t least = 0;
      for (uint32_t i = 1; i < keys->count; i++)
        if (keys->factors[i] <= keys->factors[least])
          least = i;
      for (keys->count--; least < keys->count; least++)
        {
          keys->stacks[least] = keys->stacks[least + 1];
          keys->factors[least] = keys->factors[least + 1];
        }
    }
  keys->stacks[keys->count] = stack;
  keys->factors[keys->count++] = factor;
}

/* Split RANGE of the contexts of VIEW by their next frames, at which the
   stacks in NEXT start, and advance those.  Add the parts that have several
   contexts to PENDING.  */

static void
split_range (struct profile_view *view, struct mp_span range, uint32_t *next,
             ranges *pending)
{
  struct mp_profile *profile = view->profile;
  uint32_t limit = range.first + range.count;
  for (uint32_t first = range.first, end; first < limit; first = end)
    {
      end = first + 1;
      if (next[first] == MP_NONE)
        continue;
      uint32_t frame = mp_profile_stack (profile, next[first]).frame;
      while (end < limit && next[end] != MP_NONE
             && mp_profile_stack (profile, next[end]).frame == frame)
        end++;
      uint32_t count = end - first;
      bool is_wrapper = count > WRAPPER_SHARE
                        && count > view->all.contexts / WRAPPER_SHARE;
      for (uint32_t i = first; i < end; i++)
        {
          if (count < range.count && !is_wrapper
              && !is_collapsed (view, next[i]))
            add_key_frame (&view->key_frames[i], next[i],
                           (float) range.count / (float) count);
          next[i] = mp_profile_stack (profile, next[i]).caller;
        }
      if (count > 1)
        MP_PUSH (*pending, (struct mp_span){ first, count });
    }
}

/* Find the key frames of all contexts of VIEW.  */

static void
find_key_frames (struct profile_view *view)
{
  uint32_t count = mp_profile_count (view->profile, MP_CONTEXTS);
  uint32_t *next = XNEWVEC (uint32_t, count);
  ranges pending = { 0 };
  view->key_frames = XCNEWVEC (struct key_frames, count);
  for (uint32_t i = 0; i < count; i++)
    next[i] = mp_profile_context (view->profile, i).stack;
  MP_PUSH (pending, (struct mp_span){ 0, count });
  while (pending.length)
    split_range (view, pending.at[--pending.length], next, &pending);
  MP_RELEASE (pending);
  free (next);
}

void
identify_context (struct profile_view *view, uint32_t context,
                  mp_indices *stacks)
{
  if (!view->key_frames)
    find_key_frames (view);
  const struct key_frames *keys = &view->key_frames[context];
  uint32_t key = 0;
  bool in_program = false;
  stacks->length = 0;
  for (uint32_t stack = mp_profile_context (view->profile, context).stack;
       stack != MP_NONE
       && (key < keys->count || !in_program || stacks->length < MIN_FRAMES);
       stack = mp_profile_stack (view->profile, stack).caller)
    {
      bool is_key = key < keys->count && keys->stacks[key] == stack;
      bool is_own
          = view->origins[mp_profile_stack (view->profile, stack).frame]
            == IN_PROGRAM;
      bool fills_up = in_program && key == keys->count;
      if (!is_collapsed (view, stack)
          && (!stacks->length || is_key || (is_own && !in_program)
              || fills_up))
        MP_PUSH (*stacks, stack);
      key += is_key;
      in_program |= is_own;
    }
}
