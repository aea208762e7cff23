/* SPDX-License-Identifier: MIT */
/* modules.h -- the callsite tables of the loaded modules.  A module is the
   executable or a shared object.  */
#ifndef MEMPROF_RUNTIME_PROFILER_CONTEXTS_MODULES_H
#define MEMPROF_RUNTIME_PROFILER_CONTEXTS_MODULES_H

#include "profile/format/abi.h"
#include "runtime/common/support/macros.h"
#include <stddef.h>

#pragma GCC visibility push(hidden)

/* An instrumented translation unit.  Units are never removed, and one store
   adds one, so a forked child always finds a consistent list.  */
struct mp_loaded_unit
{
  /* The unit that was registered before this one.  */
  struct mp_loaded_unit *next;
  /* The callsite table of its module.  CALLSITES is NULL once the module is
     unloaded.  */
  const struct mp_table_callsite *callsites, *callsites_end;
  /* What identifies the unit if its source file moves.  */
  uint64_t fingerprint[MP_FINGERPRINT_LENGTH];
  /* Two strings: the path of its source, and the template for the profile's
     name that it was compiled with.  */
  char strings[];
};

/* Return the target of the self-relative pointer at OFFSET, or NULL.  */
static inline const void *
mp_follow (const int32_t *offset)
{
  return *offset ? (const char *) offset + *offset : NULL;
}

/* All the units, the newest first.  */
extern _Atomic (struct mp_loaded_unit *) mp_units;

/* The template for the profile's name that the plugin was given, or "".  */
extern const char *mp_compiled_template;

/* Register the unit whose source is at PATH, with its FINGERPRINT and the
   NAME_TEMPLATE that it was compiled with.  Its module's callsites run from
   FIRST up to END.  The constructor of each instrumented unit calls this.  */
extern MP_EXPORT void
__memprof_register_v1 (const struct mp_table_callsite *first,
                       const struct mp_table_callsite *end, const char *path,
                       const void *fingerprint, const char *name_template);

/* Return the callsite that returns to ADDRESS, or NULL.  Set *FRAME_WORDS to
   what the second function has been told of it, or to 0.  The tables must be
   locked.  */
extern const struct mp_table_callsite *mp_find_callsite (const void *address,
                                                         size_t *frame_words);
extern void mp_set_frame_words (const void *address, size_t words);

/* Return the number of frames of CALLSITE.  */
extern uint32_t mp_callsite_depth (const struct mp_table_callsite *callsite);

/* Discard the map of callsites without freeing it, since a fork may have
   interrupted a change to it.  */
extern void mp_discard_callsite_map (void);

/* Note that the module of UNIT has been unloaded.  The tables must be
   locked.  */
extern void mp_mark_unloaded (struct mp_loaded_unit *unit);

#pragma GCC visibility pop

#endif
