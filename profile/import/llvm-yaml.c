/* SPDX-License-Identifier: GPL-3.0-or-later */
/* llvm-yaml.c -- read LLVM's YAML into a merger.  */
#include "profile/import/importers.h"
#include "profile/import/llvm-import.h"
#include "profile/import/yaml-cursor.h"
#include "profile/support/hash.h"
#include <strings.h>

/* Declare VARIABLE as a mapping called NAME with the keys that follow.  */
#define MAPPING(variable, name, ...)                                          \
  static const char *const variable##_keys[] = { __VA_ARGS__ };               \
  struct mp_yaml_mapping variable                                             \
      = { name, variable##_keys, ARRAY_SIZE (variable##_keys), 0, 0 }

/* The state of reading one profile.  */
struct reader
{
  /* Where the records go.  */
  struct mp_llvm_import import;
  /* The position in the text.  */
  struct mp_yaml yaml;
  /* The name of the last function that was read.  It is empty if that was
     given as a GUID.  */
  mp_buffer name;
  /* The frames of the current context, innermost first.  */
  MP_VEC (struct mp_llvm_frame) frames;
  /* Whether the last document ended with an explicit "...".  */
  bool ended;
  /* Whether a document had one of a profile's top-level keys.  */
  bool has_records;
};

/* Remove SUFFIX and what follows it from NAME, unless what follows has another
   dot.  */

static void
strip_suffix (char *name, const char *suffix)
{
  const char *dot = strrchr (name, '.');
  size_t length = strlen (suffix);
  size_t end = dot ? (size_t) (dot + 1 - name) : 0;
  if (end > length && !strncmp (name + end - length, suffix, length))
    name[end - length] = '\0';
}

/* Read from READER the function that is the value of KEY; return its GUID.  */

static uint64_t
read_function (struct reader *reader, const char *key)
{
  struct mp_yaml *yaml = &reader->yaml;
  const char *text = mp_yaml_peek (yaml, key);
  reader->name.length = 0;
  if (!strncasecmp (text, "0x", 2))
    return mp_yaml_number (yaml, key, UINT64_MAX);
  if (!text[strspn (text, "0123456789")])
    mp_yaml_fail (yaml, mp_yaml_line (yaml),
                  "%s takes a name or a hexadecimal GUID that starts with 0x, "
                  "not '%.40s'",
                  key, text);

  mp_write_string (&reader->name, text);
  char *name = (char *) reader->name.at;
  strip_suffix (name, ".llvm.");
  strip_suffix (name, ".part.");
  mp_yaml_accept (yaml, YAML_SCALAR_EVENT);
  return mp_guid (name);
}

/* Read a frame from READER.  */

static void
read_frame (struct reader *reader)
{
  enum
  {
    FUNCTION,
    LINE_OFFSET,
    COLUMN,
    INLINED
  };
  MAPPING (frame, "a frame", "Function", "LineOffset", "Column",
           "IsInlineFrame");
  struct mp_yaml *yaml = &reader->yaml;
  uint64_t values[ARRAY_SIZE (frame_keys)] = { 0 };
  for (unsigned key; mp_yaml_next_key (yaml, &frame, &key);)
    values[key] = key == FUNCTION ? read_function (reader, frame_keys[key])
                  : key == INLINED
                      ? mp_yaml_boolean (yaml, frame_keys[key])
                      : mp_yaml_number (yaml, frame_keys[key], UINT32_MAX);
  for (unsigned key = 0; key < frame.key_count; key++)
    mp_yaml_require (yaml, &frame, key);
  if (reader->frames.length == MP_MAX_DEPTH)
    mp_yaml_fail (yaml, frame.line, "a context has more than %d frames",
                  MP_MAX_DEPTH);
  if (yaml->failed)
    return;
  const char *name = reader->name.length ? (char *) reader->name.at : NULL;
  MP_PUSH (reader->frames,
           (struct mp_llvm_frame){
               mp_llvm_frame (&reader->import, values[FUNCTION], name,
                              values[LINE_OFFSET], values[COLUMN]),
               values[INLINED] });
}

/* Read a MemInfoBlock from READER into CONTEXT.  */

static void
read_counters (struct reader *reader, struct mp_context *context)
{
  const struct mp_llvm_field *fields = mp_llvm_fields + 1;
  const char *keys[MP_LLVM_FIELDS - 1];
  for (size_t i = 0; i < ARRAY_SIZE (keys); i++)
    keys[i] = fields[i].name;
  struct mp_yaml_mapping info
      = { "MemInfoBlock", keys, ARRAY_SIZE (keys), 0, 0 };
  for (unsigned key; mp_yaml_next_key (&reader->yaml, &info, &key);)
    {
      uint64_t value = mp_yaml_number (&reader->yaml, keys[key], UINT64_MAX);
      if (fields[key].counter != MP_COUNTERS)
        context->counters[fields[key].counter] = value;
    }
  /* A missing counter is zero, but a missing density would make the context
     cold.  */
  for (unsigned key = 0; key < info.key_count; key++)
    if (fields[key].counter == MP_DENSITY && context->counters[MP_LIFETIME_MS])
      mp_yaml_require (&reader->yaml, &info, key);
}

/* Read a context from READER.  */

static void
read_context (struct reader *reader)
{
  enum
  {
    STACK,
    COUNTERS
  };
  MAPPING (site, "an item of AllocSites", "Callstack", "MemInfoBlock");
  struct mp_yaml *yaml = &reader->yaml;
  struct mp_context context = { .stack = MP_NONE };
  reader->frames.length = 0;
  for (unsigned key; mp_yaml_next_key (yaml, &site, &key);)
    if (key == COUNTERS)
      read_counters (reader, &context);
    else if (mp_yaml_enter_list (yaml, site_keys[key]))
      while (mp_yaml_next_item (yaml))
        read_frame (reader);
  mp_yaml_require (yaml, &site, STACK);
  mp_yaml_require (yaml, &site, COUNTERS);
  if (!reader->frames.length)
    mp_yaml_fail (yaml, site.line, "Callstack has no frames");
  if (yaml->failed)
    return;

  for (size_t i = reader->frames.length; i-- > 0;)
    context.stack
        = mp_merge_stack (reader->import.merger, reader->frames.at[i].merged,
                          context.stack, reader->frames.at[i].inlined);
  MP_PUSH (reader->import.pending, context);
}

/* Skip a callsite in READER, since the contexts have the same information.
   Its keys are checked, so that a context that was indented into it by mistake
   is not silently lost.  */

static void
skip_callsite (struct reader *reader)
{
  MAPPING (site, "an item of CallSites", "Frames", "CalleeGuids");
  for (unsigned key; mp_yaml_next_key (&reader->yaml, &site, &key);)
    mp_yaml_skip (&reader->yaml);
}

/* Read a function's record from READER.  */

static void
read_record (struct reader *reader)
{
  enum
  {
    GUID,
    CONTEXTS
  };
  MAPPING (record, "a record", "GUID", "AllocSites", "CallSites");
  struct mp_yaml *yaml = &reader->yaml;
  uint64_t guid = 0;
  for (unsigned key; mp_yaml_next_key (yaml, &record, &key);)
    if (key == GUID)
      guid = read_function (reader, record_keys[key]);
    else if (mp_yaml_enter_list (yaml, record_keys[key]))
      while (mp_yaml_next_item (yaml))
        (key == CONTEXTS ? read_context : skip_callsite) (reader);
  mp_yaml_require (yaml, &record, GUID);
  mp_llvm_end_record (&reader->import, guid);
}

/* Read from READER a sampled variable.  A string literal has only a hash, and
   is left out.  */

static void
read_sampled_variable (struct reader *reader)
{
  enum
  {
    SYMBOL,
    COUNT
  };
  MAPPING (record, "an item of SampledRecords", "Symbol", "AccessCount",
           "Hash", "Locations");
  struct mp_yaml *yaml = &reader->yaml;
  char *symbol = xstrdup ("");
  uint64_t count = 0;
  for (unsigned key; mp_yaml_next_key (yaml, &record, &key);)
    if (key == COUNT)
      count = mp_yaml_number (yaml, record_keys[key], UINT64_MAX);
    else
      {
        if (key == SYMBOL)
          symbol
              = reconcat (symbol, mp_yaml_peek (yaml, record_keys[key]), NULL);
        mp_yaml_skip (yaml);
      }
  if (count)
    mp_llvm_variable (&reader->import, symbol, count);
  free (symbol);
}

/* Read the profile of static data from READER.  */

static void
read_variables (struct reader *reader)
{
  enum
  {
    SAMPLED,
    COLD
  };
  MAPPING (data, "DataAccessProfiles", "SampledRecords", "KnownColdSymbols",
           "KnownColdStrHashes");
  struct mp_yaml *yaml = &reader->yaml;
  if (mp_yaml_accept_null (yaml))
    return;
  for (unsigned key; mp_yaml_next_key (yaml, &data, &key);)
    if (mp_yaml_enter_list (yaml, data_keys[key]))
      while (mp_yaml_next_item (yaml))
        {
          if (key == COLD)
            mp_llvm_variable (&reader->import,
                              mp_yaml_peek (yaml, data_keys[key]), 0);
          if (key == SAMPLED)
            read_sampled_variable (reader);
          else
            mp_yaml_skip (yaml);
        }
}

/* Read the contents of a document from READER.  */

static void
read_document (struct reader *reader)
{
  enum
  {
    RECORDS
  };
  MAPPING (profile, "a profile", "HeapProfileRecords", "DataAccessProfiles");
  struct mp_yaml *yaml = &reader->yaml;
  if (mp_yaml_accept_null (yaml))
    return;
  for (unsigned key; mp_yaml_next_key (yaml, &profile, &key);)
    if (key != RECORDS)
      read_variables (reader);
    else if (mp_yaml_enter_list (yaml, profile_keys[key]))
      while (mp_yaml_next_item (yaml))
        read_record (reader);
  reader->has_records |= (profile.seen & ((1U << profile.key_count) - 1)) != 0;
}

/* Return the number of contexts that the summary comment at the start of INPUT
   declares, or 0.  */

static uint64_t
declared_contexts (const struct mp_input *input)
{
  static const char label[] = "Total contexts:";
  char start[128] = "";
  memcpy (start, input->data,
          input->size < sizeof start ? input->size : sizeof start - 1);
  const char *found = strstr (start, label);
  return found ? strtoull (found + strlen (label), NULL, 10) : 0;
}

bool
mp_merge_yaml (struct mp_merger *merger, const struct mp_input *input,
               struct mp_error *error)
{
  struct reader reader = { 0 };
  struct mp_yaml *yaml = &reader.yaml;
  mp_llvm_begin (&reader.import, merger);
  mp_yaml_open (yaml, input, error);
  mp_yaml_accept (yaml, YAML_STREAM_START_EVENT);
  while (mp_yaml_accept (yaml, YAML_DOCUMENT_START_EVENT))
    {
      read_document (&reader);
      reader.ended = yaml->event.type == YAML_DOCUMENT_END_EVENT
                     && !yaml->event.data.document_end.implicit;
      mp_yaml_accept (yaml, YAML_DOCUMENT_END_EVENT);
    }

  uint64_t found = reader.import.occurrences.length;
  bool valid = !yaml->failed;
  if (!reader.has_records
      && (valid || !memmem (input->data, input->size, "GUID", 4)))
    valid = mp_fail (
        error, MP_NOT_A_PROFILE,
        "it is not a heap profile: it is text without HeapProfileRecords");
  else if (valid && !reader.ended && found < declared_contexts (input))
    valid = mp_fail (error, MP_TRUNCATED,
                     "the profile is truncated: it lacks the final '...', and "
                     "has fewer contexts than its first comment says");
  mp_yaml_close (yaml);
  mp_llvm_release (&reader.import);
  MP_RELEASE (reader.name);
  MP_RELEASE (reader.frames);
  return valid;
}
