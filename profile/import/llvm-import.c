/* SPDX-License-Identifier: GPL-3.0-or-later */
/* llvm-import.c -- add the records of an LLVM profile to a merger.

   LLVM lists a context once for each frame of its innermost inline stack,
   under that frame's function, and those copies must count once.  It also
   lists a context again for each copy of a call that unrolling made, and those
   must add up, even where their counters are equal.  */
#include "profile/import/llvm-import.h"
#include "profile/support/hash.h"
#include <assert.h>
#include <inttypes.h>

#define UNUSED(name, bytes)                                                   \
  {                                                                           \
    name, bytes, MP_COUNTERS                                                  \
  }

const struct mp_llvm_field mp_llvm_fields[MP_LLVM_FIELDS] = {
  UNUSED ("", 0),
  { "AllocCount", 4, MP_COUNT },
  { "TotalAccessCount", 8, MP_ACCESSES },
  UNUSED ("MinAccessCount", 8),
  UNUSED ("MaxAccessCount", 8),
  { "TotalSize", 8, MP_BYTES },
  UNUSED ("MinSize", 4),
  UNUSED ("MaxSize", 4),
  UNUSED ("AllocTimestamp", 4),
  UNUSED ("DeallocTimestamp", 4),
  { "TotalLifetime", 8, MP_LIFETIME_MS },
  UNUSED ("MinLifetime", 4),
  UNUSED ("MaxLifetime", 4),
  UNUSED ("AllocCpuId", 4),
  UNUSED ("DeallocCpuId", 4),
  UNUSED ("NumMigratedCpu", 4),
  UNUSED ("NumLifetimeOverlaps", 4),
  UNUSED ("NumSameAllocCpu", 4),
  UNUSED ("NumSameDeallocCpu", 4),
  UNUSED ("DataTypeId", 8),
  UNUSED ("TotalAccessDensity", 8),
  UNUSED ("MinAccessDensity", 4),
  UNUSED ("MaxAccessDensity", 4),
  { "TotalLifetimeAccessDensity", 8, MP_DENSITY },
  UNUSED ("MinLifetimeAccessDensity", 4),
  UNUSED ("MaxLifetimeAccessDensity", 4),
  UNUSED ("AccessHistogramSize", 4),
  UNUSED ("AccessHistogram", 8),
};

/* How often a context with the same stack and counters has occurred.  */
struct mp_llvm_occurrences
{
  /* The last record that listed it, and how many times that record did.  */
  uint32_t record, listed;
  /* How many times it was added to the merger.  */
  uint32_t added;
};

void
mp_llvm_begin (struct mp_llvm_import *import, struct mp_merger *merger)
{
  *import = (struct mp_llvm_import){ .merger = merger };
  mp_merge_runs (merger, &(struct mp_totals){ .runs = 1, .llvm_runs = 1 });
}

void
mp_llvm_release (struct mp_llvm_import *import)
{
  MP_RELEASE (import->pending);
  MP_RELEASE (import->occurrences);
  MP_RELEASE (import->largest);
  mp_map_release (&import->known);
}

uint32_t
mp_llvm_frame (struct mp_llvm_import *import, uint64_t guid, const char *name,
               uint32_t line_offset, uint32_t column)
{
  /* "memprof show --yaml" writes the pseudo-frames with these GUIDs.  */
  if (guid < MP_PSEUDO_FRAMES)
    return guid;
  struct mp_merger *merger = import->merger;
  uint32_t function = mp_map_find (&merger->known[MP_FUNCTIONS], guid);
  if (name || function == MP_NONE
      || *mp_string_pool_get (&merger->strings,
                              merger->functions.at[function].signature))
    {
      char hex_name[sizeof "0x" + 16];
      if (!name)
        snprintf (hex_name, sizeof hex_name, "0x%" PRIx64, guid);
      function = mp_merge_function (
          merger,
          &(struct mp_function){ guid, name ? name : hex_name, "", 0, "" });
    }
  return mp_merge_frame (
      merger,
      &(struct mp_frame){ function, (int32_t) line_offset, column, 0, "" });
}

/* Return how many frames of the function GUID are in the inline stack that
   starts STACK of MERGER, but at least 1.  */

static uint32_t
count_in_inline_stack (const struct mp_merger *merger, uint32_t stack,
                       uint64_t guid)
{
  uint32_t count = 0;
  while (stack != MP_NONE)
    {
      const struct mp_merged_stack *top = &merger->stacks.at[stack];
      uint32_t function = merger->frames.at[top->frame].function;
      count += merger->functions.at[function].guid == guid;
      stack = top->inlined ? top->caller : MP_NONE;
    }
  return count ? count : 1;
}

/* Add CONTEXT to IMPORT's merger.  */

static void
add_context (struct mp_llvm_import *import, struct mp_context *context)
{
  assert (context->stack < import->merger->stacks.length);
  while (import->largest.length <= context->stack)
    MP_PUSH (import->largest, 0);
  uint64_t *largest = &import->largest.at[context->stack];
  uint64_t bytes = context->counters[MP_BYTES];
  context->counters[MP_REPEATED_BYTES] = bytes < *largest ? bytes : *largest;
  if (bytes > *largest)
    *largest = bytes;
  mp_merge_context (import->merger, context);
}

void
mp_llvm_end_record (struct mp_llvm_import *import, uint64_t guid)
{
  for (size_t i = 0; i < import->pending.length; i++)
    {
      struct mp_context *context = &import->pending.at[i];
      uint64_t key = mp_mix (
          mp_hash_bytes (context->counters, sizeof context->counters),
          context->stack);
      uint32_t next_index = import->occurrences.length;
      uint32_t index = mp_map_intern (&import->known, key, next_index);
      if (index == next_index)
        MP_PUSH (import->occurrences, (struct mp_llvm_occurrences){ 0 });

      struct mp_llvm_occurrences *seen = &import->occurrences.at[index];
      if (seen->record != import->records)
        *seen
            = (struct mp_llvm_occurrences){ import->records, 0, seen->added };
      if (seen->listed++
              / count_in_inline_stack (import->merger, context->stack, guid)
          == seen->added)
        {
          seen->added++;
          add_context (import, context);
        }
    }
  import->pending.length = 0;
  import->records++;
}

void
mp_llvm_variable (struct mp_llvm_import *import, const char *symbol,
                  uint64_t samples)
{
  char *name = xstrndup (symbol, strcspn (symbol, "."));
  if (*name)
    mp_merge_entry (import->merger, MP_VARIABLES,
                    (struct mp_entry){ .string = name,
                                       .values = { samples, samples != 0 } });
  free (name);
}
