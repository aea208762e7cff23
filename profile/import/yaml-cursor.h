/* SPDX-License-Identifier: GPL-3.0-or-later */
/* yaml-cursor.h -- walk a YAML text whose structure the caller knows.

   After the first error every function does nothing and every loop ends, so a
   parser need check only at its end.  */
#ifndef MEMPROF_PROFILE_IMPORT_YAML_CURSOR_H
#define MEMPROF_PROFILE_IMPORT_YAML_CURSOR_H

#include "profile/format/input.h"
#include <yaml.h>

/* A position in a YAML text.  */
struct mp_yaml
{
  /* The text.  */
  const struct mp_input *input;
  /* libyaml's state.  */
  yaml_parser_t parser;
  /* The event that comes next.  */
  yaml_event_t event;
  /* Where the first error is stored.  */
  struct mp_error *error;
  /* Whether there was one.  */
  bool failed;
};

/* A mapping that is being read.  Set the first three members.  */
struct mp_yaml_mapping
{
  /* What messages call it.  */
  const char *name;
  /* The keys that it may have, and their number.  */
  const char *const *keys;
  unsigned key_count;
  /* The line where it starts, and a bit for each key so far.  */
  size_t line;
  uint32_t seen;
};

/* Make YAML read INPUT and put its first error in *ERROR, and free it.  */
extern void mp_yaml_open (struct mp_yaml *yaml, const struct mp_input *input,
                          struct mp_error *error);
extern void mp_yaml_close (struct mp_yaml *yaml);

/* Return the line of YAML's next event.  */
static inline size_t
mp_yaml_line (const struct mp_yaml *yaml)
{
  return yaml->event.start_mark.line + 1;
}

/* Make YAML fail at LINE, for the cause in FORMAT and what follows.  */
extern void mp_yaml_fail (struct mp_yaml *yaml, size_t line,
                          const char *format, ...)
    __attribute__ ((format (printf, 3, 4)));

/* Step YAML over its next event, if that has TYPE, and say whether it had.  */
extern bool mp_yaml_accept (struct mp_yaml *yaml, yaml_event_type_t type);

/* Likewise for a value that is left blank, or is null.  */
extern bool mp_yaml_accept_null (struct mp_yaml *yaml);

/* Step YAML over a whole value.  */
extern void mp_yaml_skip (struct mp_yaml *yaml);

/* Return the text of YAML's next event, the value of KEY, without stepping
   over it.  */
extern const char *mp_yaml_peek (struct mp_yaml *yaml, const char *key);

/* Read from YAML the value of KEY: a whole number up to MAXIMUM, or a
   boolean.  */
extern uint64_t mp_yaml_number (struct mp_yaml *yaml, const char *key,
                                uint64_t maximum);
extern bool mp_yaml_boolean (struct mp_yaml *yaml, const char *key);

/* Enter the list that is the value of KEY in YAML.  Return false if it has no
   items to look for.  */
extern bool mp_yaml_enter_list (struct mp_yaml *yaml, const char *key);

/* Return whether that list has another item, or else leave it.  */
extern bool mp_yaml_next_item (struct mp_yaml *yaml);

/* Step YAML to the value of the next key of MAPPING, and set *KEY to its
   index.  At the end, leave the mapping and return false.  */
extern bool mp_yaml_next_key (struct mp_yaml *yaml,
                              struct mp_yaml_mapping *mapping, unsigned *key);

/* Make YAML fail unless MAPPING had KEY.  */
extern void mp_yaml_require (struct mp_yaml *yaml,
                             const struct mp_yaml_mapping *mapping,
                             unsigned key);

#endif
