/* SPDX-License-Identifier: GPL-3.0-or-later */
/* callsite-table.c -- write the table from return address to inline stack.
   Names, functions and frames are written once each, where they are first
   needed, and inline stacks share their outer frames.  */
#include "plugin/instrument/callsite-table.h"
#include "profile/support/hash.h"
#include "profile/format/abi.h"
#include <inttypes.h>

static const char push_records[]
    = "\t.pushsection .rodata.memprof,\"a\",%progbits\n\t.balign 4\n";

/* Return a hash of all that tells FUNCTION from others.  */

static uint64_t
hash_function (const struct mp_callsite_table *table,
               const struct mp_source_function *function)
{
  return mp_mix (mp_hash_string (function->name) + function->local
                     + 2 * (uint64_t) function->for_loads,
                 mp_hash_string (table->remap (function->file)));
}

/* Return a hash of FRAME, inside the frames that hash to OUTER.  */

static uint64_t
hash_frame (const struct mp_callsite_table *table, uint64_t outer,
            const struct mp_source_frame *frame)
{
  return mp_mix (mp_mix (outer, hash_function (table, frame->function)),
                 mp_pair (frame->line, frame->column));
}

uint32_t
mp_callsite_increment (const struct mp_callsite_table *table,
                       const struct mp_inline_stack *stack, const char *owner)
{
  uint64_t hash = mp_mix (mp_hash_string (owner), stack->in_library);
  for (size_t i = stack->frames.length; i-- > 0;)
    hash = hash_frame (table, hash, &stack->frames.at[i]);
  /* Never zero, which is the hash of a thread outside instrumented code.  */
  return (uint32_t) hash | 1;
}

/* Return the label of STRING in TABLE, first writing it to OUT if new.  */

static uint32_t
string_label (struct mp_callsite_table *table, FILE *out, const char *string)
{
  uint32_t fresh = table->strings.bytes.length;
  uint32_t label = mp_string_pool_intern (&table->strings, string);
  if (label != fresh)
    return label;
  fprintf (out,
           "\t.pushsection .rodata.str1.1,\"aMS\",%%progbits,1\n"
           ".Lmemprof_string%" PRIu32 ":\t.string \"",
           label);
  for (const unsigned char *c = (const unsigned char *) string; *c; c++)
    if (*c < ' ' || *c > '~' || *c == '"' || *c == '\\')
      fprintf (out, "\\%03o", *c);
    else
      fputc (*c, out);
  fputs ("\"\n\t.popsection\n", out);
  return label;
}

/* Write to OUT a reference to LABEL of KIND, or to nothing for MP_NONE.  */

static void
write_reference (FILE *out, const char *kind, uint32_t label)
{
  if (label == MP_NONE)
    fputs ("\t.long 0\n", out);
  else
    fprintf (out, "\t.long .Lmemprof_%s%" PRIu32 "-.\n", kind, label);
}

/* Return the label of FUNCTION in TABLE, first writing it to OUT if new.  */

static uint32_t
function_label (struct mp_callsite_table *table, FILE *out,
                const struct mp_source_function *function)
{
  uint32_t fresh = table->functions.count;
  uint32_t label = mp_map_intern (&table->functions,
                                  hash_function (table, function), fresh);
  if (label != fresh)
    return label;
  uint32_t name = string_label (table, out, function->name);
  uint32_t file = string_label (table, out, table->remap (function->file));
  char *text = concat (function->signature, function->results, NULL);
  uint32_t signature = string_label (table, out, text);
  free (text);
  fprintf (out, "%s.Lmemprof_function%" PRIu32 ":\n", push_records, label);
  write_reference (out, "string", name);
  write_reference (out, "string", file);
  write_reference (out, "string", signature);
  fprintf (out, "\t.long %d\n\t.popsection\n",
           (function->local ? MP_FUNCTION_LOCAL : 0)
               | (function->for_loads ? MP_FUNCTION_LOADS : 0));
  return label;
}

/* Return the label in TABLE of FRAME inside the frame labelled OUTER, first
   writing it to OUT if new.  */

static uint32_t
frame_label (struct mp_callsite_table *table, FILE *out,
             const struct mp_source_frame *frame, uint32_t outer)
{
  uint32_t fresh = table->frames.count;
  uint32_t label = mp_map_intern (&table->frames,
                                  hash_frame (table, outer, frame), fresh);
  if (label != fresh)
    return label;
  uint32_t function = function_label (table, out, frame->function);
  uint32_t file = string_label (table, out, table->remap (frame->file));
  fprintf (out, "%s.Lmemprof_frame%" PRIu32 ":\n", push_records, label);
  write_reference (out, "function", function);
  write_reference (out, "string", file);
  fprintf (out, "\t.long %" PRIu32 ",%" PRId32 ",%" PRIu32 "\n", frame->line,
           mp_line_offset (frame), frame->column);
  write_reference (out, "frame", outer);
  fputs ("\t.popsection\n", out);
  return label;
}

/* Likewise for the innermost frame of STACK, or return MP_NONE.  */

static uint32_t
stack_label (struct mp_callsite_table *table, FILE *out,
             const struct mp_inline_stack *stack)
{
  uint32_t frame = MP_NONE;
  for (size_t i = stack->frames.length; i-- > 0;)
    frame = frame_label (table, out, &stack->frames.at[i], frame);
  return frame;
}

char *
mp_write_load (struct mp_callsite_table *table, FILE *out,
               const struct mp_inline_stack *stack, struct mp_table_load load,
               const struct mp_table_access *accesses, size_t count)
{
  uint32_t frame = stack_label (table, out, stack);
  uint32_t label = table->loads++;
  fprintf (out, "%s.Lmemprof_load%" PRIu32 ":\n", push_records, label);
  write_reference (out, "frame", frame);
  fprintf (out, "\t.2byte %d\n\t.byte %d,%d\n\t.2byte ", load.field,
           load.words, load.bounds);
  for (size_t i = 0; i < count; i++)
    fprintf (out, "%d,%d,", accesses[i].offset, accesses[i].bytes);
  fputs ("0,0\n\t.popsection\n", out);
  return xasprintf (".Lmemprof_load%" PRIu32 "-.", label);
}

void
mp_write_callsite (struct mp_callsite_table *table, FILE *out,
                   const struct mp_inline_stack *stack, uint32_t increment,
                   uint32_t flags, bool new_section)
{
  uint32_t callsite = table->callsites++;
  if (new_section)
    table->anchor = callsite;
  fprintf (out, ".Lmemprof_return%" PRIu32 ":\n", callsite);

  uint32_t frame = stack_label (table, out, stack);

  /* The flags "o" and "?" tie the records to their code, so that the linker
     drops both together, by --gc-sections or as a duplicate comdat.  */
  fprintf (out,
           "\t.pushsection " MP_CALLSITES_SECTION ",\"ao?\",%%progbits,"
           ".Lmemprof_return%" PRIu32 "\n\t.balign 4\n",
           table->anchor);
  write_reference (out, "return", callsite);
  write_reference (out, "frame", frame);
  fprintf (out, "\t.long %" PRIu32 ",%" PRIu32 "\n\t.popsection\n", increment,
           flags | (stack->in_library ? MP_CALL_IN_LIBRARY : 0));
}

void
mp_write_variable (struct mp_callsite_table *table, FILE *out,
                   const char *symbol, uint64_t size, const char *name)
{
  fprintf (out,
           "\t.pushsection " MP_VARIABLES_SECTION
           ",\"aw\",%%progbits\n\t.balign 8\n\t.8byte %s,%" PRIu64
           ",.Lmemprof_string%" PRIu32 "\n\t.popsection\n",
           symbol, size, string_label (table, out, name));
}

void
mp_add_to_fingerprint (uint64_t *fingerprint, const char *name)
{
  /* Many unrelated files define main.  */
  uint64_t guid = strcmp (name, "main") ? mp_guid (name) : 0;
  fingerprint[MP_FINGERPRINT_LENGTH - 1] += guid;
  for (int i = 0; i < MP_FINGERPRINT_LENGTH - 1 && guid != fingerprint[i]; i++)
    if (guid > fingerprint[i])
      {
        uint64_t displaced = fingerprint[i];
        fingerprint[i] = guid;
        guid = displaced;
      }
}
