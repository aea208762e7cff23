/* SPDX-License-Identifier: GPL-3.0-or-later */
/* dumps.c -- print the frame map and the summary, for the passes' dump
   files.  */
#include "plugin/report/dumps.h"
#include <inttypes.h>

/* Print on STREAM the frame that MAP gives to CALL of FUNCTION.  */

static void
dump_call (const struct mp_frame_map *map,
           const struct mp_source_function *function,
           const struct mp_body_call *call, FILE *stream)
{
  uint32_t frame
      = mp_frame_of (map, &(struct mp_source_frame){ function, call->file,
                                                     call->location.line,
                                                     call->location.column });
  fprintf (stream, "    call of %s at %" PRIu32 ":%" PRIu32 ": ",
           call->callee ? call->callee : "a pointer", call->location.line,
           call->location.column);
  if (frame == MP_NONE || frame == MP_ELIDED_FRAME)
    fputs (frame == MP_NONE ? "no frame\n" : "elided frame\n", stream);
  else
    {
      struct mp_frame record = mp_profile_frame (map->profile, frame);
      fprintf (stream,
               "frame %" PRIu32 ", profiled at line offset %" PRId32
               ", column %" PRIu32 "\n",
               frame, record.line_offset, record.column);
    }
}

void
mp_dump_frame_map (const struct mp_frame_map *map, FILE *stream)
{
  fputs ("Frame map:\n", stream);
  for (size_t i = 0; i < map->functions.length; i++)
    {
      const struct mp_source_function *function = map->functions.at[i];
      if (!mp_is_on_contexts (function))
        continue;
      fprintf (stream, "  %s%s\n", function->name,
               function->stale ? " (stale)" : "");
      for (size_t call = 0; call < function->calls.length; call++)
        dump_call (map, function, &function->calls.at[call], stream);
    }
}

/* Print on STREAM the COUNT frames of SUMMARY at INDICES, and end the
   line.  */

static void
dump_frames (const struct mp_summary *summary, const uint32_t *indices,
             size_t count, FILE *stream)
{
  for (size_t i = 0; i < count; i++)
    {
      const struct mp_summary_frame *frame = &summary->frames.at[indices[i]];
      fprintf (stream, " %s:%" PRIu32 ":%" PRIu32,
               mp_string_pool_get (&summary->strings, frame->function),
               frame->line, frame->column);
    }
  fputc ('\n', stream);
}

/* Print on STREAM the sites of SUMMARY.  */

static void
dump_sites (const struct mp_summary *summary, FILE *stream)
{
  static const char *const kinds[MP_SITE_KINDS]
      = { "call", "setting of marks", "allocation", "hint region" };
  for (size_t i = 0; i < summary->sites.length; i++)
    {
      const struct mp_group_site *site = &summary->sites.at[i];
      fprintf (stream, "  site %zu, %s%s", i,
               site->profiled ? "profiled " : "", kinds[site->kind]);
      for (int mark = 0; mark < MP_MAX_MARKS; mark++)
        if (site->marks >> mark & 1)
          fprintf (stream, ", %smark %d",
                   site->shared_marks >> mark & 1 ? "shared " : "", mark);
      if (mp_has_tree (site->kind))
        {
          char *tree = mp_describe_tree (
              mp_string_pool_get (&summary->strings, site->tree));
          fprintf (stream, ", %" PRIu64 " placed bytes, %s%s%s", site->bytes,
                   tree, site->hint_flags & MP_HINT_FILLED ? ", filled" : "",
                   site->hint_flags & MP_HINT_ALIGN_8 ? ", aligned to 8" : "");
          free (tree);
        }
      fputc (':', stream);
      dump_frames (summary, &site->frame, site->frame != MP_NONE, stream);
    }
}

void
mp_dump_summary (const struct mp_summary *summary, FILE *stream)
{
  static const char *const kinds[MP_CALLSITE_KINDS]
      = { "call", "allocation", "hint region", "nested hint region" };
  static const char *const suffix_kinds[MP_SUFFIX_KINDS]
      = { "cold", "notcold", "shared", "uninstrumented" };
  mp_indices frames = { 0 };
  fputs ("Summary:\n", stream);
  dump_sites (summary, stream);
  for (size_t i = 0; i < summary->callsites.length; i++)
    {
      const struct mp_callsite *callsite = &summary->callsites.at[i];
      fprintf (stream, "  callsite %zu, %s", i, kinds[callsite->kind]);
      if (callsite->kind != MP_CALLSITE_CALL)
        fprintf (stream, ", %s",
                 callsite->decision == MP_MIXED
                     ? "mixed"
                     : mp_type_name (callsite->type));
      fputc (':', stream);
      dump_frames (summary, summary->frame_indices.at + callsite->frames.first,
                   callsite->frames.count, stream);
      for (uint32_t j = 0; j < callsite->suffixes.count; j++)
        {
          const struct mp_suffix *suffix
              = &summary->suffixes.at[callsite->suffixes.first + j];
          mp_suffix_frames (summary, suffix, &frames);
          fprintf (stream, "    %s suffix, %" PRIu64 " cold bytes:",
                   suffix_kinds[suffix->kind],
                   mp_suffix_cold_bytes (summary, suffix));
          dump_frames (summary, frames.at, frames.length, stream);
        }
    }
  MP_RELEASE (frames);
}
