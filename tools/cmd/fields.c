/* SPDX-License-Identifier: GPL-3.0-or-later */
/* fields.c -- memprof fields: list the heap's types and the use of their
   fields.  */

#include "profile/format/layout.h"
#include "tools/cmd/command.h"
#include "tools/explain/types.h"
#include "tools/support/diagnostics.h"
#include "tools/support/terminal.h"
#include "tools/support/units.h"

#include <inttypes.h>
#include <sys/param.h>

enum
{
  TOP,
  JSON
};

static const struct mp_option options[] = {
  [TOP] = { "top", MP_NUMBER, "N", "10", UINT32_MAX,
            "list N types; 0 lists all, as JSON does by default" },
  [JSON] = { "json", MP_SWITCH, NULL, NULL, 0, "print JSON" },
};

/* Print FIELD of TYPE, and the hole after it.  */

static void
print_field (const struct heap_type *type, const struct field *field)
{
  char offset[48];
  char size[48];
  char share[48] = "-";
  uint64_t bit = field->bit_offset % CHAR_BIT;
  if (field->flags & MP_FIELD_BITS)
    {
      snprintf (offset, sizeof offset, "%" PRIu64 ":%" PRIu64,
                field->bit_offset / CHAR_BIT, bit);
      snprintf (size, sizeof size, "%" PRIu64 " bit%s", field->bits,
                field->bits == 1 ? "" : "s");
    }
  else
    {
      snprintf (offset, sizeof offset, "%" PRIu64,
                field->bit_offset / CHAR_BIT);
      snprintf (size, sizeof size, "%" PRIu64, field->bits / CHAR_BIT);
    }
  if (type->samples)
    snprintf (share, sizeof share, "%.1f%%", field->percent);
  printf ("%8s %7s %8s  %s (%s)\n", offset, size, share, field->name,
          field->type);
  uint64_t end = howmany (field->bit_offset + field->bits, CHAR_BIT);
  if (field->hole_bits >= CHAR_BIT)
    printf ("%8" PRIu64 " %7" PRIu64 " %8s  <%s>\n", end,
            field->hole_bits / CHAR_BIT, "",
            field == &type->fields.at[type->fields.length - 1] ? "padding"
                                                               : "hole");
}

static void
print_type (const struct profile_view *view, struct heap_type *type)
{
  printf ("\n%s\n", type->name);
  print_paragraph (
      "Size:",
      "%" PRIu64 " bytes in %s; %s live and %s allocated; %.1f%% of the "
      "heap's accesses, in %s",
      type->size,
      format_count (howmany (type->size, MP_CACHE_LINE_BYTES), "cache line")
          .text,
      format_bytes (type->live).text, format_bytes (type->bytes).text,
      percent (type->accesses, view->all.counters[MP_ACCESSES]),
      format_count (type->samples, "sample").text);
  printf ("%8s %7s %8s  %s\n", "offset", "size", "accesses", "field");
  uint64_t line = 0;
  for (size_t i = 0; i < type->fields.length; i++)
    {
      const struct field *field = &type->fields.at[i];
      if (field->bit_offset / CHAR_BIT / MP_CACHE_LINE_BYTES > line
          && field->bits)
        {
          line = field->bit_offset / CHAR_BIT / MP_CACHE_LINE_BYTES;
          printf ("%27s--- cache line %" PRIu64 " ---\n", "", line);
        }
      print_field (type, field);
    }
  if (type->other_percent >= 0.05)
    printf ("%24.1f%%  <holes, and the rest of the blocks>\n",
            type->other_percent);
  print_paragraphs (&type->advice);
}

/* Print the types of VIEW as VALUES say.  */

static void
print_types (struct profile_view *view, const struct mp_value *values)
{
  heap_types all = find_types (view);
  heap_types shown = all;
  uint64_t live = 0;
  for (size_t i = 0; i < all.length; i++)
    live = mp_saturating_add (live, all.at[i].live);
  if (values[TOP].number && (values[TOP].given || !values[JSON].number))
    shown.length = MIN (all.length, values[TOP].number);
  if (values[JSON].number)
    {
      printf ("{\"version\": 1, \"live_bytes\": %" PRIu64 ", \"types\": ",
              view->all.live);
      write_types (stdout, &shown);
      puts ("}");
    }
  else
    {
      print_paragraph (
          "Types:",
          "%zu, with %.1f%% of the live heap; the rest has no structure, or "
          "one that no caller of the allocator names",
          all.length, percent (live, view->all.live));
      for (size_t i = 0; i < shown.length; i++)
        print_type (view, &shown.at[i]);
      if (shown.length < all.length)
        printf ("\n%zu more; --top=0 lists them all.\n",
                all.length - shown.length);
    }
  release_types (&all);
}

/* Run the command with VALUES and the COUNT PATHS.  */

static int
run (const struct mp_value *values, char **paths, size_t count)
{
  if (count != 1)
    return usage_error ("name one profile; 'memprof merge' combines several");
  struct mp_value rule[MP_RULE_OPTIONS];
  struct profile_view view;
  mp_option_defaults (mp_rule_options, MP_RULE_OPTIONS, rule);
  int status = open_view (&view, paths[0], rule);
  if (!status && !view.has_timeline)
    status = fail ("%s: the profile has no types; build and profile again "
                   "with this release",
                   paths[0]);
  if (!status)
    print_types (&view, values);
  close_view (&view);
  return status;
}

const struct command fields_command
    = { "fields",
        " PROFILE",
        "List the heap's types, and how much each field is used",
        "memprof fields --top=3 app.memprof",
        options,
        ARRAY_SIZE (options),
        run };
