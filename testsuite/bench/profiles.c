/* profiles.c -- write a large synthetic profile, for the benchmarks.

   Usage: profiles CONTEXTS FILE  */
#include "profile/support/hash.h"
#include "testsuite/bench/profile-files.h"

enum
{
  /* Each context is a path of this many frames, with this many choices at
     each.  */
  DEPTH = 8,
  FAN_OUT = 6,
  CONTEXTS_PER_FUNCTION = 50
};

/* Return in MERGER the frame for the call CHOICE of the function NUMBER.  */

static uint32_t
add_frame (struct mp_merger *merger, uint64_t number, uint32_t choice)
{
  char name[32];
  snprintf (name, sizeof name, "function%u", (unsigned) number);
  uint32_t function = mp_merge_function (
      merger, &(struct mp_function){ mp_guid (name), name, "large.c", 0, "" });
  return mp_merge_frame (
      merger, &(struct mp_frame){ function, (int32_t) choice + 1, 3,
                                  10 * number + choice + 1, "large.c" });
}

/* Add to MERGER the context INDEX of COUNT, whose digits choose its path.  */

static void
add_context (struct mp_merger *merger, uint32_t index, uint32_t count)
{
  struct mp_context context = { .stack = MP_NONE };
  uint64_t path = 0;
  uint64_t third = 0;
  for (uint32_t depth = 0, digits = index; depth < DEPTH;
       depth++, digits /= FAN_OUT)
    {
      uint64_t function
          = depth ? 1 + path % (count / CONTEXTS_PER_FUNCTION + 1) : 0;
      context.stack = mp_merge_stack (
          merger, add_frame (merger, function, digits % FAN_OUT),
          context.stack, false);
      path = mp_mix (path, digits % FAN_OUT + 1);
      third = depth == 2 ? path : third;
    }
  /* Contexts near each other are alike, as in a real program.  */
  uint64_t bytes = (64 + path % 1000) << third % 12;
  uint64_t permille = 1 + (third >> 8) % 1000 * ((path >> 20) % 100) / 100;
  context.counters[MP_COUNT] = 1 + (path >> 8) % 50;
  context.counters[MP_BYTES] = bytes;
  context.counters[MP_ACCESSES]
      = bytes / 8
        + (bytes * (1 + (path >> 30) % 100) << (third >> 20) % 14) / 512;
  context.counters[MP_LIFETIME_MS]
      = context.counters[MP_COUNT] * permille * 60;
  context.counters[MP_DENSITY] = context.counters[MP_COUNT]
                                 * context.counters[MP_ACCESSES] * 1666 / bytes
                                 / permille;
  context.counters[MP_LOGICAL_WEIGHTED_BYTES]
      = context.counters[MP_WALL_WEIGHTED_BYTES]
      = bytes * MP_WEIGHTED_BYTES_SCALE * permille / 1000;
  mp_merge_context (merger, &context);
}

int
main (int argc, char **argv)
{
  struct mp_merger merger;
  if (argc != 3)
    return EXIT_FAILURE;
  uint32_t count = strtoul (argv[1], NULL, 10);
  mp_merger_init (&merger);
  mp_merge_runs (&merger, &(struct mp_totals){ .runs = 1, .run_ms = 60000 });
  for (uint32_t i = 0; i < count; i++)
    add_context (&merger, i, count);
  return !write_profile (&merger, argv[2]);
}
