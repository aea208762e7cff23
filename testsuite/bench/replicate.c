/* replicate.c -- make a real profile larger, for the benchmarks.

   Usage: replicate TIMES PROFILE OUTPUT

   Each copy of the contexts has a call of its own next to the outermost frame.
   So the allocation sites stay the same, and each has TIMES as many contexts
   to tell apart.  */
#include "profile/support/hash.h"
#include "testsuite/bench/profile-files.h"

/* Add to MERGER a copy of its first COUNT stacks and their contexts, with
   FRAME inside each outermost frame.  */

static void
add_copy (struct mp_merger *merger, size_t count, uint32_t frame)
{
  uint32_t *copies = XNEWVEC (uint32_t, count);
  for (size_t i = 0; i < count; i++)
    {
      struct mp_merged_stack stack = merger->stacks.at[i];
      copies[i] = stack.caller == MP_NONE
                      ? mp_merge_stack (merger, frame, i, false)
                      : mp_merge_stack (merger, stack.frame,
                                        copies[stack.caller], stack.inlined);
      if (stack.context == MP_NONE)
        continue;
      struct mp_context context = merger->contexts.at[stack.context];
      context.stack = copies[i];
      mp_merge_context (merger, &context);
    }
  free (copies);
}

int
main (int argc, char **argv)
{
  struct mp_merger merger;
  if (argc != 4 || !read_profile (&merger, argv[2]))
    return EXIT_FAILURE;
  size_t count = merger.stacks.length;
  uint32_t function = mp_merge_function (
      &merger,
      &(struct mp_function){ mp_guid ("copies"), "copies", "large.c", 0, "" });
  for (uint32_t copy = 1; copy < strtoul (argv[1], NULL, 10); copy++)
    add_copy (
        &merger, count,
        mp_merge_frame (&merger, &(struct mp_frame){ function, (int32_t) copy,
                                                     3, copy, "large.c" }));
  return !write_profile (&merger, argv[3]);
}
