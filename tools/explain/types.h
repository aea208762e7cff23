/* SPDX-License-Identifier: GPL-3.0-or-later */
/* types.h -- the heap's types, with the accesses to their fields.  */

#ifndef MEMPROF_TOOLS_EXPLAIN_TYPES_H
#define MEMPROF_TOOLS_EXPLAIN_TYPES_H

#include "tools/support/paragraphs.h"
#include "tools/support/profile-view.h"

struct field
{
  char *name, *type;
  uint64_t bit_offset, bits;
  /* A set of mp_field_flags.  */
  uint32_t flags;
  /* Its share of the type's accesses.  */
  double percent;
  /* The unused bits after it.  */
  uint64_t hole_bits;
};

struct heap_type
{
  char *name;
  uint64_t size, alignment;
  /* The sums over its contexts, and the samples of their accesses.  */
  uint64_t live, bytes, accesses, samples;
  /* The share of those that went to holes or to the rest of the blocks.  */
  double other_percent;
  /* Sorted by offset.  */
  MP_VEC (struct field) fields;
  /* The bytes of the fields that no sample touched, and those that a better
     order would save.  */
  uint64_t untouched_bytes, saved_bytes;
  /* The bytes of the busy fields, and the cache lines that they are in.  */
  uint64_t busy_bytes, busy_lines;
  /* Those figures in words.  */
  paragraphs advice;
};

typedef MP_VEC (struct heap_type) heap_types;

/* Return the types of VIEW, by their live bytes, and free them.  */
extern heap_types find_types (struct profile_view *view);
extern void release_types (heap_types *list);

/* Return whether TYPE has enough samples to say how it is used.  */
extern bool has_enough_samples (const struct heap_type *type);

/* Write LIST to STREAM as a JSON array.  */
extern void write_types (FILE *stream, const heap_types *list);

#endif
