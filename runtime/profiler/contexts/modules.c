/* SPDX-License-Identifier: MIT */
/* modules.c -- the callsite tables of the loaded modules.  Each unit's
   constructor registers its module's table.  */
#include "runtime/profiler/contexts/modules.h"
#include "profile/format/abi.h"
#include "runtime/common/support/mmap.h"
#include "runtime/profiler/state/containers.h"
#include "runtime/profiler/state/threads.h"
#include <string.h>

enum
{
  FRAME_SHIFT = 48
};

const char *mp_compiled_template = "";
_Atomic (struct mp_loaded_unit *) mp_units;

/* Maps each return address to its callsite, with the words of its frame in the
   bits from FRAME_SHIFT on.  The address of each table that
   has been added is a key too.  */
static struct mp_map callsites;

/* The newest unit that CALLSITES covers.  */
static const struct mp_loaded_unit *indexed_units;

static bool any_unloaded;

/* Return SIZE bytes that are never freed, or NULL.  */

static void *
allocate_permanent (size_t size)
{
  enum
  {
    BATCH = 1 << 16
  };
  static char *next;
  static size_t left;
  size = (size + 7) & ~(size_t) 7;
  if (size > left)
    {
      left = 0;
      next = mp_alloc_pages (size + BATCH);
      if (!next)
        return NULL;
      left = size + BATCH;
    }
  left -= size;
  return next + left;
}

/* Return the unit with PATH and FINGERPRINT whose module was unloaded, or
   NULL.  */

static struct mp_loaded_unit *
find_unloaded (const char *path, const void *fingerprint)
{
  struct mp_loaded_unit *unit = mp_units;
  while (
      unit
      && (unit->callsites || strcmp (unit->strings, path) != 0
          || memcmp (unit->fingerprint, fingerprint, sizeof unit->fingerprint)
                 != 0))
    unit = unit->next;
  return unit;
}

void
__memprof_register_v1 (const struct mp_table_callsite *first,
                       const struct mp_table_callsite *end, const char *path,
                       const void *fingerprint, const char *name_template)
{
  struct mp_thread *self = mp_enter ();
  if (!self)
    return;
  mp_lock_tables ();
  struct mp_loaded_unit *unit
      = any_unloaded ? find_unloaded (path, fingerprint) : NULL;
  if (unit)
    {
      unit->callsites_end = end;
      unit->callsites = first;
      indexed_units = NULL;
    }
  else if ((unit = allocate_permanent (sizeof *unit + strlen (path)
                                       + strlen (name_template) + 2)))
    {
      *unit = (struct mp_loaded_unit){ .next = mp_units,
                                       .callsites = first,
                                       .callsites_end = end };
      memcpy (unit->fingerprint, fingerprint, sizeof unit->fingerprint);
      char *kept_template
          = (char *) mempcpy (unit->strings, path, strlen (path) + 1);
      memcpy (kept_template, name_template, strlen (name_template) + 1);
      if (*name_template)
        mp_compiled_template = kept_template;
      mp_units = unit;
    }
  mp_unlock_tables ();
  mp_leave (self);
}

void
mp_mark_unloaded (struct mp_loaded_unit *unit)
{
  unit->callsites = NULL;
  any_unloaded = true;
  mp_map_clear (&callsites);
  indexed_units = NULL;
}

const struct mp_table_callsite *
mp_find_callsite (const void *address, size_t *frame_words)
{
  const struct mp_loaded_unit *newest = mp_units;
  for (const struct mp_loaded_unit *unit = newest; unit != indexed_units;
       unit = unit->next)
    if (unit->callsites
        && !mp_map_find (&callsites, (uintptr_t) unit->callsites))
      {
        mp_map_put (&callsites, (uintptr_t) unit->callsites, 0);
        for (const struct mp_table_callsite *callsite = unit->callsites;
             callsite < unit->callsites_end; callsite++)
          if (callsite->return_address)
            mp_map_put (&callsites,
                        (uintptr_t) mp_follow (&callsite->return_address),
                        (uintptr_t) callsite);
      }
  indexed_units = newest;
  const uint64_t *callsite = mp_map_find (&callsites, (uintptr_t) address);
  uint64_t value = callsite ? *callsite : 0;
  *frame_words = value >> FRAME_SHIFT;
  return (const void *) (value - ((uint64_t) *frame_words << FRAME_SHIFT));
}

void
mp_set_frame_words (const void *address, size_t words)
{
  uint64_t *callsite = mp_map_find (&callsites, (uintptr_t) address);
  if (callsite && !(*callsite >> FRAME_SHIFT) && words <= UINT16_MAX)
    *callsite |= (uint64_t) words << FRAME_SHIFT;
}

uint32_t
mp_callsite_depth (const struct mp_table_callsite *callsite)
{
  uint32_t depth = 0;
  for (const struct mp_table_frame *frame = mp_follow (&callsite->frame);
       frame; frame = mp_follow (&frame->outer))
    depth++;
  return depth;
}

void
mp_discard_callsite_map (void)
{
  callsites = (struct mp_map){ 0 };
  indexed_units = NULL;
}
