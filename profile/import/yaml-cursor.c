/* SPDX-License-Identifier: GPL-3.0-or-later */
/* yaml-cursor.c -- walk a YAML text whose structure the caller knows.  */
#include "profile/import/yaml-cursor.h"
#include "profile/support/option.h"
#include <assert.h>
#include <errno.h>
#include <inttypes.h>
#include <strings.h>

/* How deep a value that is skipped may nest.  */
enum
{
  MAX_NESTING = 32
};

/* Look at LINE of INPUT, where an error was found, for characters that are
   easily pasted in by mistake.  Return a message about them, or NULL.  libyaml
   reports a tab or a backquote only as a "character that cannot start any
   token", and takes a no-break space for a part of a key or value.  */

static const char *
diagnose_line (const struct mp_input *input, size_t line)
{
  const unsigned char *start = input->data;
  const unsigned char *end = start + input->size;
  for (; line > 1 && start < end; start++)
    line -= *start == '\n';
  const unsigned char *newline = memchr (start, '\n', end - start);
  end = newline ? newline : end;
  while (start < end && *start == ' ')
    start++;
  if (start < end && *start == '\t')
    return "it is indented with a tab, where YAML takes only spaces";
  if (start < end && *start == '`')
    return "it is a Markdown code fence, which is not YAML";
  return memmem (start, end - start, "\302\240", 2)
             ? "it has a no-break space, where YAML takes only plain ones"
             : NULL;
}

void
mp_yaml_fail (struct mp_yaml *yaml, size_t line, const char *format, ...)
{
  if (yaml->failed)
    return;
  char cause[sizeof yaml->error->message];
  va_list arguments;
  va_start (arguments, format);
  vsnprintf (cause, sizeof cause, format, arguments);
  va_end (arguments);
  const char *diagnosis = diagnose_line (yaml->input, line);
  yaml->failed = !mp_fail (yaml->error, MP_BAD_YAML, "line %zu: %s", line,
                           diagnosis ? diagnosis : cause);
}

/* Return the line of the syntax error that YAML's parser has found.  */

static size_t
problem_line (const struct mp_yaml *yaml)
{
  if (yaml->parser.error != YAML_READER_ERROR)
    return yaml->parser.problem_mark.line + 1;
  /* A bad encoding is known only by its offset.  */
  size_t line = 1;
  for (size_t i = 0; i < yaml->parser.problem_offset && i < yaml->input->size;
       i++)
    line += yaml->input->data[i] == '\n';
  return line;
}

/* Step YAML over its next event.  */

static void
advance (struct mp_yaml *yaml)
{
  yaml_event_delete (&yaml->event);
  if (yaml->failed)
    return;
  const yaml_parser_t *parser = &yaml->parser;
  if (!yaml_parser_parse (&yaml->parser, &yaml->event))
    mp_yaml_fail (yaml, problem_line (yaml), "%s%s%s",
                  parser->problem ? parser->problem : "out of memory",
                  parser->context ? " " : "",
                  parser->context ? parser->context : "");
  else if (yaml->event.type == YAML_ALIAS_EVENT)
    mp_yaml_fail (yaml, mp_yaml_line (yaml),
                  "an alias is not supported; write its value in full");
}

void
mp_yaml_open (struct mp_yaml *yaml, const struct mp_input *input,
              struct mp_error *error)
{
  *yaml = (struct mp_yaml){ .input = input, .error = error };
  if (!yaml_parser_initialize (&yaml->parser))
    xmalloc_failed (sizeof yaml->parser);
  yaml_parser_set_input_string (&yaml->parser, input->data, input->size);
  advance (yaml);
}

void
mp_yaml_close (struct mp_yaml *yaml)
{
  yaml_event_delete (&yaml->event);
  yaml_parser_delete (&yaml->parser);
}

bool
mp_yaml_accept (struct mp_yaml *yaml, yaml_event_type_t type)
{
  if (yaml->failed || yaml->event.type != type)
    return false;
  advance (yaml);
  return true;
}

bool
mp_yaml_accept_null (struct mp_yaml *yaml)
{
  if (yaml->event.type != YAML_SCALAR_EVENT)
    return false;
  const char *text = (const char *) yaml->event.data.scalar.value;
  return (!*text || !strcmp (text, "~") || !strcasecmp (text, "null"))
         && mp_yaml_accept (yaml, YAML_SCALAR_EVENT);
}

void
mp_yaml_skip (struct mp_yaml *yaml)
{
  int depth = 0;
  do
    {
      yaml_event_type_t type = yaml->event.type;
      depth += type == YAML_MAPPING_START_EVENT
               || type == YAML_SEQUENCE_START_EVENT;
      depth
          -= type == YAML_MAPPING_END_EVENT || type == YAML_SEQUENCE_END_EVENT;
      if (depth > MAX_NESTING)
        mp_yaml_fail (yaml, mp_yaml_line (yaml),
                      "values nest more than %d deep", MAX_NESTING);
      advance (yaml);
    }
  while (depth > 0 && !yaml->failed);
}

const char *
mp_yaml_peek (struct mp_yaml *yaml, const char *key)
{
  if (!yaml->failed && yaml->event.type == YAML_SCALAR_EVENT
      && *yaml->event.data.scalar.value)
    return (const char *) yaml->event.data.scalar.value;
  mp_yaml_fail (yaml, mp_yaml_line (yaml), "%s needs one plain value", key);
  return "";
}

uint64_t
mp_yaml_number (struct mp_yaml *yaml, const char *key, uint64_t maximum)
{
  const char *text = mp_yaml_peek (yaml, key);
  bool hexadecimal = !strncasecmp (text, "0x", 2);
  char *end;
  errno = 0;
  uint64_t value = strtoull (text, &end, hexadecimal ? 16 : 10);
  if (*text < '0' || *text > '9' || *end || errno || value > maximum)
    mp_yaml_fail (yaml, mp_yaml_line (yaml),
                  "%s takes a whole number from 0 to %" PRIu64 ", not '%.40s'",
                  key, maximum, text);
  else if (*text == '0' && value >= 8 && !hexadecimal)
    mp_yaml_fail (
        yaml, mp_yaml_line (yaml),
        "%s has a leading zero in '%.40s', which LLVM takes for octal", key,
        text);
  advance (yaml);
  return value;
}

bool
mp_yaml_boolean (struct mp_yaml *yaml, const char *key)
{
  static const char *const literals[]
      = { "false", "true", "no", "yes", "off", "on", "0", "1" };
  const char *text = mp_yaml_peek (yaml, key);
  size_t index = 0;
  while (index < ARRAY_SIZE (literals)
         && strcasecmp (text, literals[index]) != 0)
    index++;
  if (index == ARRAY_SIZE (literals))
    mp_yaml_fail (yaml, mp_yaml_line (yaml),
                  "%s takes true or false, not '%.40s'", key, text);
  advance (yaml);
  return index % 2;
}

bool
mp_yaml_enter_list (struct mp_yaml *yaml, const char *key)
{
  if (mp_yaml_accept (yaml, YAML_SEQUENCE_START_EVENT))
    return true;
  if (!mp_yaml_accept_null (yaml))
    mp_yaml_fail (yaml, mp_yaml_line (yaml),
                  "%s takes a list, with '-' before each item", key);
  return false;
}

bool
mp_yaml_next_item (struct mp_yaml *yaml)
{
  return !mp_yaml_accept (yaml, YAML_SEQUENCE_END_EVENT) && !yaml->failed;
}

/* Make YAML fail because MAPPING has no key TEXT.  */

static void
reject_key (struct mp_yaml *yaml, const struct mp_yaml_mapping *mapping,
            const char *text)
{
  char shown[48];
  snprintf (shown, sizeof shown, "%s", text);
  const char *nearest = mapping->keys[0];
  for (unsigned i = 1; i < mapping->key_count; i++)
    if (mp_edit_distance (mapping->keys[i], shown)
        < mp_edit_distance (nearest, shown))
      nearest = mapping->keys[i];
  mp_yaml_fail (yaml, mp_yaml_line (yaml),
                "%s has no key '%s' (the nearest is '%s')", mapping->name,
                shown, nearest);
}

bool
mp_yaml_next_key (struct mp_yaml *yaml, struct mp_yaml_mapping *mapping,
                  unsigned *key)
{
  /* SEEN needs a bit for each key, and one for an unknown key.  */
  assert (mapping->key_count < 32);
  if (!mapping->line)
    {
      mapping->line = mp_yaml_line (yaml);
      if (!mp_yaml_accept (yaml, YAML_MAPPING_START_EVENT))
        mp_yaml_fail (yaml, mapping->line, "%s needs keys such as '%s:'",
                      mapping->name, mapping->keys[0]);
    }
  if (mp_yaml_accept (yaml, YAML_MAPPING_END_EVENT) || yaml->failed)
    return false;

  const char *text = mp_yaml_peek (yaml, "a key");
  for (*key = 0;
       *key < mapping->key_count && strcmp (text, mapping->keys[*key]) != 0;)
    ++*key;
  if (*key == mapping->key_count)
    reject_key (yaml, mapping, text);
  else if (mapping->seen >> *key & 1)
    mp_yaml_fail (yaml, mp_yaml_line (yaml), "%s has %s twice", mapping->name,
                  text);
  mapping->seen |= 1U << *key;
  advance (yaml);
  return !yaml->failed;
}

void
mp_yaml_require (struct mp_yaml *yaml, const struct mp_yaml_mapping *mapping,
                 unsigned key)
{
  if (!(mapping->seen >> key & 1))
    mp_yaml_fail (yaml, mapping->line, "%s lacks %s", mapping->name,
                  mapping->keys[key]);
}
