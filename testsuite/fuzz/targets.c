/* SPDX-License-Identifier: GPL-3.0-or-later */
/* targets.c -- put untrusted bytes through the readers.  */
#include "testsuite/fuzz/targets.h"
#include "plugin/match/match-calls.h"
#include "plugin/report/clone-remarks.h"
#include "profile/support/hash.h"
#include "profile/format/indexed.h"
#include "profile/indexed/lookup.h"
#include "profile/import/open.h"
#include "plugin/correlate/correlate.h"
#include "plugin/report/reports.h"
#include "plugin/source/callsite-ids.h"
#include "plugin/clone/plan.h"

enum
{
  /* How much of a profile is matched, and of a program made up.  */
  MOST_FUNCTIONS = 8,
  MOST_CALLS = 8
};

/* An mp_remark_sink that keeps nothing, not LINE and not its KIND.  */

static void
ignore_remark (enum mp_remark_kind kind, struct mp_location where,
               const char *text)
{
  (void) kind, (void) where, (void) text;
}

/* Make FUNCTION the source of the function INDEX in MAP's profile, with a
   call near each of its first frames.  */

static void
make_up_function (struct mp_frame_map *map, uint32_t index,
                  struct mp_source_function *function)
{
  struct mp_function record = mp_profile_function (map->profile, index);
  struct mp_span frames = mp_find_frames (map->profile, index);
  struct mp_body_call calls[MOST_CALLS] = { 0 };
  size_t count = frames.count < MOST_CALLS ? frames.count : MOST_CALLS;
  *function = (struct mp_source_function){ .name = record.name,
                                           .file = record.file,
                                           .signature = "",
                                           .line = 10,
                                           .local = record.flags
                                                    & MP_FUNCTION_LOCAL };
  for (size_t i = 0; i < count; i++)
    {
      struct mp_frame frame
          = mp_profile_frame (map->profile, frames.first + i);
      struct mp_line_column at
          = { function->line + frame.line_offset + index % 2,
              frame.column % MP_MAX_COLUMN };
      calls[i] = (struct mp_body_call){
        "", at, at, at, at, "malloc", .allocator = true, .in_tail = i % 2
      };
    }
  mp_match_function (map, function);
  mp_add_body (function, calls, count);
}

/* Match a unit that is made up from PROFILE against it.  */

static void
match (struct mp_profile *profile)
{
  struct mp_options options;
  struct mp_summary summary = { 0 };
  struct mp_frame_map map = { .profile = profile,
                              .options = &options,
                              .path = "app_leaf.cc",
                              .recorded_path = "app_leaf.cc" };
  struct mp_match_log log = { .enabled = true };
  struct mp_matcher matcher
      = { .builder = { .map = &map, .summary = &summary }, .log = &log };
  struct mp_source_function functions[MOST_FUNCTIONS];
  struct mp_inline_stack stack = { 0 };
  uint32_t count = 0;
  mp_options_init (&options);
  free (mp_options_set (&options, "use", "fuzzed"));
  free (mp_options_set (&options, "ave-lifetime-cold-threshold", "0"));
  free (mp_options_set (&options, "keep-all-not-cold-contexts", NULL));
  mp_begin_correlation (&map);
  for (;
       count < MOST_FUNCTIONS
       && count + MP_PSEUDO_FRAMES < mp_profile_count (profile, MP_FUNCTIONS);
       count++)
    make_up_function (&map, count + MP_PSEUDO_FRAMES, &functions[count]);
  mp_correlate (&map, "app_leaf.cc", (uint64_t[MP_FINGERPRINT_LENGTH]){ 0 });

  for (struct mp_source_function *function = functions;
       function < functions + count; function++)
    for (size_t i = 0; i < function->calls.length; i++)
      {
        struct mp_line_column at = function->calls.at[i].location;
        stack.frames.length = 0;
        mp_add_outer_frame (&stack, &(struct mp_source_frame){
                                        function, "", at.line, at.column });
        mp_match_call (&matcher, &(struct mp_source_call){
                                     &stack, NULL,
                                     mp_find_allocation_function ("malloc"),
                                     false, true, false, 0 });
        mp_match_region (&matcher,
                         &(struct mp_source_call){ &stack, NULL, NULL, false,
                                                   true, false, 0 });
      }
  mp_report_missed (&map, &log, ignore_remark);
  free (mp_stale_profile_warning (&map));
  mp_match_log_release (&log);
  mp_frame_map_release (&map);
  mp_matcher_release (&matcher);
  mp_summary_release (&summary);
  MP_RELEASE (stack.frames);
  while (count)
    mp_release_body (&functions[--count]);
}

enum mp_status
fuzz_profile (const unsigned char *data, size_t size)
{
  /* In memory of just its size, so that a sanitizer sees any overrun.  */
  struct mp_input input = { .data = xmemdup (data, size, size), .size = size };
  struct mp_error error = { MP_OK, "" };
  if (!mp_input_identify (&input, &error))
    {
      mp_input_close (&input);
      return error.status;
    }
  if (input.format == MP_FORMAT_INDEXED && size >= MP_DIGESTED_OFFSET)
    {
      uint64_t digest = htole64 (mp_hash_bytes (data + MP_DIGESTED_OFFSET,
                                                size - MP_DIGESTED_OFFSET));
      memcpy (input.data + MP_DIGEST_OFFSET, &digest, sizeof digest);
    }
  struct mp_profile *profile = mp_profile_convert (&input, &error);
  if (!profile)
    return error.status;

  /* A compilation does not verify the profile first.  */
  match (profile);
  struct mp_merger merger;
  mp_buffer image = { 0 };
  mp_merger_init (&merger);
  if (mp_merge_profile (&merger, profile, &error))
    mp_merger_write (&merger, &image);
  mp_merger_release (&merger);
  MP_RELEASE (image);
  mp_profile_close (profile);
  return error.status;
}

/* Plan with SUMMARY and OPTIONS, for a program that has a call for each of its
   callsites.  */

static void
plan (const struct mp_summary *summary, const struct mp_options *options)
{
  struct mp_program program = { .linked = true };
  for (uint32_t i = 0; i < summary->callsites.length; i++)
    {
      MP_PUSH (program.calls,
               (struct mp_program_call){ i, i, i ? i - 1 : MP_INDIRECT, false,
                                         0, false });
      MP_PUSH (program.functions,
               (struct mp_program_function){ .name = "f",
                                             .size = 1,
                                             .addressable = true,
                                             .calls = { i, 1 } });
    }
  struct mp_plan result;
  mp_make_plan (&result, summary, &program, options);
  mp_report_plan (&result, ignore_remark);
  mp_plan_release (&result);
  MP_RELEASE (program.calls);
  MP_RELEASE (program.functions);
}

enum mp_status
fuzz_summary (const unsigned char *data, size_t size)
{
  struct mp_options options;
  struct mp_summary summary = { 0 };
  struct mp_error error = { MP_OK, "" };
  mp_bindings bindings = { 0 };
  void *copy = xmemdup (data, size, size);
  mp_options_init (&options);
  if (mp_summary_read (&summary, &options, &bindings, copy, size, &error))
    plan (&summary, &options);
  for (int name = 0; name < MP_OPTIONS; name++)
    if (options.values[name].given)
      free ((char *) options.values[name].text);
  mp_summary_release (&summary);
  MP_RELEASE (bindings);
  free (copy);
  return error.status;
}
