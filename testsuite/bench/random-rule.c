/* random-rule.c -- give a profile a groups rule that is chosen at random.

   Usage: random-rule SEED PROFILE OUTPUT

   No rule may change what a program does.  A learned one marks few calls, and
   those run seldom, so it tests little.  This one marks as many calls as a
   profile can, and places about half of the contexts.  The linker puts it in
   the place of mp_learn_groups.  */
#include "profile/classify/groups.h"
#include "profile/support/hash.h"
#include "testsuite/bench/profile-files.h"

enum
{
  /* The most tests on a path through a tree.  */
  MAX_DEPTH = 6,
  /* One in this many nodes below the root is a leaf before that depth.  */
  LEAF_ODDS = 4,
  /* The most frames that are drawn to find the marks.  */
  DRAWS = 16 * MP_MAX_MARKS
};

/* A context, and the marks on its stack.  */
struct marked_context
{
  struct mp_context *context;
  uint64_t marks;
};

static uint64_t random_state;

/* Return a random number below LIMIT.  */

static uint32_t
draw (size_t limit)
{
  random_state = mp_mix (random_state, 1);
  return (random_state >> 32) % limit;
}

/* Set *FRAMES to the frames of CONTEXT, one of TRAINING, that can be
   marks.  */

static void
list_outer_frames (const struct mp_training *training,
                   const struct mp_context *context, mp_indices *frames)
{
  frames->length = 0;
  for (uint32_t stack = training->stacks[context->stack].caller;
       stack != MP_NONE; stack = training->stacks[stack].caller)
    if (training->stacks[stack].frame >= MP_PSEUDO_FRAMES)
      MP_PUSH (*frames, training->stacks[stack].frame);
}

/* Fill the marks of GROUPS with random frames of random contexts of TRAINING.
   Return for each frame its mark as a set, in an array that the caller
   frees.  */

static uint64_t *
choose_marks (const struct mp_training *training, struct mp_groups *groups)
{
  uint64_t *marks = XCNEWVEC (uint64_t, training->frame_count);
  mp_indices frames = { 0 };
  for (int i = 0, count = 0;
       training->context_count && i < DRAWS && count < MP_MAX_MARKS; i++)
    {
      list_outer_frames (training,
                         &training->contexts[draw (training->context_count)],
                         &frames);
      if (frames.length)
        count += !marks[frames.at[draw (frames.length)]]++;
    }
  MP_RELEASE (frames);
  for (uint32_t frame = 0; frame < training->frame_count; frame++)
    if (marks[frame])
      {
        marks[frame] = UINT64_C (1) << groups->marks.length;
        MP_PUSH (groups->marks, frame);
      }
  return marks;
}

/* Return a random element of MARKS, which is not empty.  */

static uint32_t
draw_mark (uint64_t marks)
{
  for (uint32_t skip = draw (__builtin_popcountll (marks)); skip; skip--)
    marks &= marks - 1;
  return __builtin_ctzll (marks);
}

/* Move those of the COUNT CONTEXTS that lack MARK to the front, and return
   their number.  */

static size_t
partition (struct marked_context *contexts, size_t count, uint32_t mark)
{
  size_t absent = 0;
  for (size_t i = 0; i < count; i++)
    if (!(contexts[i].marks >> mark & 1))
      {
        struct marked_context first = contexts[absent];
        contexts[absent++] = contexts[i];
        contexts[i] = first;
      }
  return absent;
}

/* Append to GROUPS a random tree for the COUNT CONTEXTS, and set their heaps.
   DEPTH tests lead to it.  Return the index of its root.  */

static uint32_t
grow (struct mp_groups *groups, struct marked_context *contexts, size_t count,
      unsigned depth)
{
  struct mp_rule_node node = { MP_NONE, MP_NONE, MP_NONE, MP_DEFAULT_HEAP, 0 };
  uint32_t index = groups->nodes.length;
  MP_PUSH (groups->nodes, node);
  /* These are the marks that some of the contexts have, and others lack.  */
  uint64_t marks = 0;
  for (size_t i = 0; i < count; i++)
    marks |= contexts[i].marks ^ contexts[0].marks;
  if (marks && depth < MAX_DEPTH && (!depth || draw (LEAF_ODDS)))
    {
      node.mark = draw_mark (marks);
      size_t absent = partition (contexts, count, node.mark);
      node.absent = grow (groups, contexts, absent, depth + 1);
      node.present
          = grow (groups, contexts + absent, count - absent, depth + 1);
    }
  else
    {
      node.heap = draw (MP_HEAPS);
      for (size_t i = 0; i < count; i++)
        contexts[i].context->heap = node.heap;
    }
  for (size_t i = 0; i < count; i++)
    if (contexts[i].context->heap != MP_DEFAULT_HEAP)
      node.bytes += contexts[i].context->counters[MP_BYTES];
  groups->nodes.at[index] = node;
  return index;
}

/* Add to GROUPS a tree for FRAME, which is innermost in the COUNT CONTEXTS. */

static void
add_rule (struct mp_groups *groups, uint32_t frame,
          struct marked_context *contexts, size_t count)
{
  uint32_t root = grow (groups, contexts, count, 0);
  if (groups->nodes.at[root].mark == MP_NONE
      && groups->nodes.at[root].heap == MP_DEFAULT_HEAP)
    {
      groups->nodes.length--;
      return;
    }
  MP_PUSH (groups->rules,
           (struct mp_frame_rule){ frame, root, random_state % 2 });
  groups->placed_bytes += groups->nodes.at[root].bytes;
  for (size_t i = 0; i < count; i++)
    if (contexts[i].context->flags & MP_CONTEXT_IN_CALLEE)
      groups->has_regions = true;
}

extern __typeof__ (mp_learn_groups)
    choose_groups __asm__("__wrap_mp_learn_groups");

void
choose_groups (struct mp_training *training, struct mp_groups *groups)
{
  uint64_t *marks = choose_marks (training, groups);
  MP_VEC (struct marked_context) site = { 0 };
  mp_indices frames = { 0 };
  for (uint32_t i = 0; i < training->context_count; i++)
    {
      struct marked_context marked = { &training->contexts[i], 0 };
      list_outer_frames (training, marked.context, &frames);
      for (size_t j = 0; j < frames.length; j++)
        marked.marks |= marks[frames.at[j]];
      MP_PUSH (site, marked);
      /* The contexts of one innermost frame are adjacent.  */
      uint32_t frame = training->stacks[marked.context->stack].frame;
      if (i + 1 < training->context_count
          && training->stacks[marked.context[1].stack].frame == frame)
        continue;
      if (frame >= MP_PSEUDO_FRAMES)
        add_rule (groups, frame, site.at, site.length);
      site.length = 0;
    }
  MP_RELEASE (frames);
  MP_RELEASE (site);
  free (marks);
}

int
main (int argc, char **argv)
{
  struct mp_merger merger;
  if (argc != 4 || !read_profile (&merger, argv[2]))
    return EXIT_FAILURE;
  random_state = strtoull (argv[1], NULL, 10);
  return !write_profile (&merger, argv[3]);
}
