/* SPDX-License-Identifier: GPL-3.0-or-later */
/* types.c -- the heap's types, with the accesses to their fields.  */

#include "tools/explain/types.h"

#include "profile/classify/idle.h"
#include "profile/format/layout.h"
#include "profile/support/demangle.h"
#include "profile/support/hash.h"
#include "profile/support/map.h"
#include "tools/support/json-string.h"
#include "tools/support/units.h"

#include <inttypes.h>
#include <sys/param.h>

enum
{
  /* With so many samples, a field that none touched has under 3% of the
     accesses, at 95% confidence.  */
  MIN_SAMPLES = 100,
  RULE_OF_THREE = 3,
  /* The busy fields are the fewest that have this share of the accesses.  */
  BUSY_PERCENT = 90,
  MAX_NAMES = 8
};

bool
has_enough_samples (const struct heap_type *type)
{
  return type->samples >= MIN_SAMPLES;
}

static uint64_t
first_byte (const struct field *field)
{
  return field->bit_offset / CHAR_BIT;
}

static uint64_t
end_byte (const struct field *field)
{
  return howmany (field->bit_offset + field->bits, CHAR_BIT);
}

/* Append the field ITEM to TYPE, keeping the order of the offsets.  */

static void
add_field (struct heap_type *type, struct mp_layout_item item)
{
  char *name = mp_printable (xstrndup (item.name, item.name_length));
  char *bar = strchrnul (name, '|');
  struct field field
      = { .name = name,
          .type = bar + (*bar != '\0'),
          .bit_offset = MIN (item.numbers[0], type->size * CHAR_BIT),
          .flags = item.numbers[2] };
  field.bits = MIN (item.numbers[1], type->size * CHAR_BIT - field.bit_offset);
  *bar = '\0';
  MP_PUSH (type->fields, field);
  struct field *place = &type->fields.at[type->fields.length - 1];
  for (; place > type->fields.at && place[-1].bit_offset > field.bit_offset;
       place--)
    place[0] = place[-1];
  *place = field;
}

/* Return the type with LAYOUT in LIST, adding it if KNOWN lacks it.  */

static struct heap_type *
intern_type (heap_types *list, struct mp_map *known, const char *layout)
{
  struct mp_layout_item item = { .name = "" };
  uint32_t size = mp_layout_size (layout);
  mp_read_layout_item (&layout, &item);
  uint32_t index = mp_map_intern (
      known,
      mp_mix (mp_mix (mp_hash_bytes (item.name, item.name_length), size),
              mp_hash_string (layout)),
      list->length);
  if (index == list->length)
    {
      MP_PUSH (*list,
               (struct heap_type){ .name = mp_printable (
                                       xstrndup (item.name, item.name_length)),
                                   .size = size,
                                   .alignment = MIN (MAX (item.numbers[1], 1),
                                                     MP_MAX_TYPE_BYTES) });
      while (mp_read_layout_item (&layout, &item))
        add_field (&list->at[index], item);
    }
  return &list->at[index];
}

/* Return how much FIELD has of an access to the BYTES at OFFSET.  If EXACT, it
   must be just those.  A flexible array member has all that follows it.  */

static uint64_t
overlap (const struct field *field, uint64_t offset, uint64_t bytes,
         bool exact)
{
  uint64_t start = MAX (field->bit_offset, offset * CHAR_BIT);
  uint64_t end
      = MIN (field->bits ? field->bit_offset + field->bits : UINT64_MAX,
             (offset + bytes) * CHAR_BIT);
  if (exact
      && (field->bit_offset != offset * CHAR_BIT
          || field->bits != bytes * CHAR_BIT))
    return 0;
  return start < end ? end - start : 0;
}

/* Share the accesses of ENTRY among the fields of TYPE.  Of the members of a
   union, they go to those of just their size, if there are any.  */

static void
add_accesses (struct heap_type *type, struct mp_entry entry)
{
  uint64_t offset = entry.key / MP_OFFSET_SCALE;
  uint64_t bytes = entry.key % MP_OFFSET_SCALE;
  struct field *end = type->fields.at + type->fields.length;
  type->samples = mp_saturating_add (type->samples, entry.values[1]);
  for (int exact = 1; exact >= 0; exact--)
    {
      uint64_t all = 0;
      for (const struct field *field = type->fields.at; field < end; field++)
        all += overlap (field, offset, bytes, exact);
      for (struct field *field = type->fields.at; all && field < end; field++)
        field->percent += (double) entry.values[0]
                          * (double) overlap (field, offset, bytes, exact)
                          / (double) all;
      if (all)
        return;
    }
  type->other_percent += (double) entry.values[0];
}

/* Return the bytes of TYPE that the CHOSEN fields take, and set *LINES to
   their cache lines.  Append their names to *NAMES.  */

static uint64_t
measure (const struct heap_type *type, const bool *chosen, uint64_t *lines,
         char **names)
{
  uint64_t bytes = 0;
  uint64_t end = 0;
  size_t count = 0;
  *lines = 0;
  *names = xstrdup ("");
  for (size_t i = 0; i < type->fields.length; i++)
    if (chosen[i])
      {
        const struct field *field = &type->fields.at[i];
        uint64_t start = MAX (first_byte (field), end);
        uint64_t stop = MAX (end_byte (field), start);
        *lines += howmany (stop, MP_CACHE_LINE_BYTES)
                  - MAX (start / MP_CACHE_LINE_BYTES,
                         howmany (end, MP_CACHE_LINE_BYTES));
        bytes += stop - start;
        end = stop;
        if (count <= MAX_NAMES)
          *names
              = reconcat (*names, *names, count ? ", " : "",
                          count < MAX_NAMES ? field->name : "and more", NULL);
        count++;
      }
  return bytes;
}

/* Return the live bytes of TYPE that BYTES of each object come to.  */

static struct quantity
in_all (const struct heap_type *type, uint64_t bytes)
{
  return format_bytes (type->live / MAX (type->size, 1) * bytes);
}

/* Find the holes of TYPE, and what a better order would save.  */

static void
advise_order (struct heap_type *type)
{
  uint64_t end = 0;
  uint64_t movable = 0;
  for (size_t i = 0; i < type->fields.length; i++)
    {
      struct field *field = &type->fields.at[i];
      uint64_t next = i + 1 < type->fields.length ? field[1].bit_offset
                                                  : type->size * CHAR_BIT;
      end = MAX (end, field->bit_offset + field->bits);
      field->hole_bits = next > end ? next - end : 0;
      movable
          += field->flags & MP_FIELD_MOVABLE ? field->hole_bits / CHAR_BIT : 0;
    }
  type->saved_bytes = movable / type->alignment * type->alignment;
  uint64_t size = type->size - type->saved_bytes;
  if (type->saved_bytes)
    add_paragraph (&type->advice, "Order:",
                   "Putting the most aligned fields first would save %" PRIu64
                   " bytes of each object, or %s of the live heap.%s",
                   type->saved_bytes, in_all (type, type->saved_bytes).text,
                   howmany (size, MP_NODE_STEP)
                           == howmany (type->size, MP_NODE_STEP)
                       ? " That needs an array, since malloc rounds a single "
                         "object up to 16 bytes."
                       : "");
}

/* Find the fields of TYPE that no sample touched, and the busy ones.  */

static void
advise_use (struct heap_type *type)
{
  size_t count = type->fields.length;
  const struct field *fields = type->fields.at;
  bool *chosen = XNEWVEC (bool, count);
  char *names;
  uint64_t lines;
  for (size_t i = 0; i < count; i++)
    {
      /* A union's member shares its bytes.  */
      chosen[i] = fields[i].bits;
      for (size_t j = 0; j < count && chosen[i]; j++)
        chosen[i]
            = !(fields[j].percent > 0)
              || fields[j].bit_offset >= fields[i].bit_offset + fields[i].bits
              || fields[i].bit_offset >= fields[j].bit_offset + fields[j].bits;
    }
  type->untouched_bytes = measure (type, chosen, &lines, &names);
  if (type->untouched_bytes)
    add_paragraph (
        &type->advice, "Idle:",
        "No sample touched %s, so each has under %.2g%% of the accesses. That "
        "is %s of each object, or %s of the live heap.",
        names, percent (RULE_OF_THREE, type->samples),
        format_count (type->untouched_bytes, "byte").text,
        in_all (type, type->untouched_bytes).text);
  free (names);

  double share = 0;
  memset (chosen, 0, count * sizeof *chosen);
  for (size_t taken = 0;
       taken < count && share < BUSY_PERCENT * (1 - type->other_percent / 100);
       taken++)
    {
      size_t best = count;
      for (size_t i = 0; i < count; i++)
        if (!chosen[i]
            && (best == count || fields[i].percent > fields[best].percent))
          best = i;
      chosen[best] = true;
      share += fields[best].percent;
    }
  type->busy_bytes = measure (type, chosen, &type->busy_lines, &names);
  uint64_t needed = howmany (type->busy_bytes, MP_CACHE_LINE_BYTES);
  if (needed < type->busy_lines)
    add_paragraph (&type->advice, "Busy:",
                   "%s have %.1f%% of the accesses. Their %" PRIu64
                   " bytes lie in %" PRIu64
                   " cache lines, and could share %" PRIu64 ".",
                   names, share, type->busy_bytes, type->busy_lines, needed);
  free (names);
  free (chosen);
}

/* Turn the accesses of TYPE into percentages, and give it its advice.  */

static void
finish_type (struct heap_type *type)
{
  double all = type->other_percent;
  for (size_t i = 0; i < type->fields.length; i++)
    all += type->fields.at[i].percent;
  double scale = all > 0 ? 100 / all : 0;
  type->other_percent *= scale;
  for (size_t i = 0; i < type->fields.length; i++)
    type->fields.at[i].percent *= scale;
  advise_order (type);
  if (has_enough_samples (type))
    advise_use (type);
  else
    add_paragraph (&type->advice, "Use:",
                   "There are too few samples to tell: %" PRIu64
                   ", of the %d that it takes. Train with an input that uses "
                   "this type more.",
                   type->samples, MIN_SAMPLES);
}

static int
compare_types (const void *left, const void *right)
{
  const struct heap_type *a = left;
  const struct heap_type *b = right;
  return a->live != b->live     ? MP_COMPARE (b->live, a->live)
         : a->bytes != b->bytes ? MP_COMPARE (b->bytes, a->bytes)
                                : strcmp (a->name, b->name);
}

heap_types
find_types (struct profile_view *view)
{
  struct mp_profile *profile = view->profile;
  heap_types list = { 0 };
  struct mp_map known = { 0 };
  for (int table = MP_TYPE_USES; table <= MP_FIELD_ACCESSES; table++)
    {
      const char *layout = NULL;
      struct heap_type *type = NULL;
      for (uint32_t i = 0; i < mp_profile_count (profile, table); i++)
        {
          struct mp_entry entry = mp_profile_entry (profile, table, i);
          if (!type || entry.string != layout)
            type = intern_type (&list, &known, layout = entry.string);
          if (table == MP_FIELD_ACCESSES)
            {
              add_accesses (type, entry);
              continue;
            }
          struct mp_context context = mp_profile_context (profile, entry.key);
          type->live = mp_saturating_add (
              type->live, mp_steady_bytes (view->totals, &context));
          type->bytes
              = mp_saturating_add (type->bytes, context.counters[MP_BYTES]);
          type->accesses = mp_saturating_add (type->accesses,
                                              context.counters[MP_ACCESSES]);
        }
    }
  for (size_t i = 0; i < list.length; i++)
    finish_type (&list.at[i]);
  MP_SORT (list, compare_types);
  mp_map_release (&known);
  return list;
}

void
release_types (heap_types *list)
{
  for (struct heap_type *type = list->at; type < list->at + list->length;
       type++)
    {
      for (size_t i = 0; i < type->fields.length; i++)
        free (type->fields.at[i].name);
      MP_RELEASE (type->fields);
      release_paragraphs (&type->advice);
      free (type->name);
    }
  MP_RELEASE (*list);
}

void
write_types (FILE *stream, const heap_types *list)
{
  fputc ('[', stream);
  for (const struct heap_type *type = list->at; type < list->at + list->length;
       type++)
    {
      fprintf (stream, "%s\n {\"name\": ", type > list->at ? "," : "");
      write_json_string (stream, type->name);
      fprintf (stream,
               ", \"size\": %" PRIu64 ", \"live_bytes\": %" PRIu64
               ", \"bytes\": %" PRIu64 ", \"accesses\": %" PRIu64
               ", \"samples\": %" PRIu64
               ", \"enough_samples\": %s, \"other_percent\": %.2f, "
               "\"untouched_bytes\": %" PRIu64 ", \"saved_bytes\": %" PRIu64
               ", \"busy_bytes\": %" PRIu64 ", \"busy_lines\": %" PRIu64
               ", \"advice\": [",
               type->size, type->live, type->bytes, type->accesses,
               type->samples, has_enough_samples (type) ? "true" : "false",
               type->other_percent, type->untouched_bytes, type->saved_bytes,
               type->busy_bytes, type->busy_lines);
      for (size_t i = 0; i < type->advice.length; i++)
        {
          fputs (i ? ", " : "", stream);
          write_json_string (stream, type->advice.at[i].text);
        }
      fputs ("], \"fields\": [", stream);
      for (size_t i = 0; i < type->fields.length; i++)
        {
          const struct field *field = &type->fields.at[i];
          fprintf (stream, "%s\n  {\"name\": ", i ? "," : "");
          write_json_string (stream, field->name);
          fputs (", \"type\": ", stream);
          write_json_string (stream, field->type);
          fprintf (stream,
                   ", \"offset\": %" PRIu64 ", \"size\": %" PRIu64
                   ", \"bit_offset\": %" PRIu64 ", \"bits\": %" PRIu64
                   ", \"hole_bits\": %" PRIu64 ", \"percent\": %.2f}",
                   first_byte (field), end_byte (field) - first_byte (field),
                   field->bit_offset, field->bits, field->hole_bits,
                   field->percent);
        }
      fputs ("]}", stream);
    }
  fputc (']', stream);
}
