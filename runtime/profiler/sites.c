/* sites.c -- the call-site tables of the loaded modules.
   Each unit's constructor registers its module's table.  What a context needs
   of it is copied into the raw profile's tables at once, so that a dump never
   reads a module, which may be unloaded by then.  */
#include "runtime/profiler/profiler.h"
#include <dlfcn.h>
#include <string.h>

/* Units are only ever added, by one store, so that a forked child always finds
   their list whole.  */
struct unit
{
  struct unit *next;
  /* The table of its module, or NULL once that is unloaded.  */
  const struct mp_table_site *sites, *sites_end;
  uint64_t samples[MP_UNIT_SAMPLES];
  /* The path, and after it the pattern.  */
  char strings[];
};

struct mp_array mp_raw_tables[MP_RAW_TABLES];
const char *mp_compiled_pattern = "";

static _Atomic (struct unit *) units;

/* The newest units that SITES and the raw tables cover.  */
static const struct unit *indexed_units, *interned_units;

/* Each site by its return address, and each table by its own.  */
static struct mp_table sites;

/* The index in the raw tables of what a module has at an address.  */
static struct mp_table interned;

/* Return what the reference at OFFSET refers to, or NULL.  */

static const void *
follow (const int32_t *offset)
{
  return *offset ? (const char *) offset + *offset : NULL;
}

/* Return SIZE bytes that are never given back, or NULL.  */

static void *
allocate_for_good (size_t size)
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
      next = mp_map_pages (size + BATCH);
      if (!next)
        return NULL;
      left = size + BATCH;
    }
  left -= size;
  return next + left;
}

/* Return the unit at PATH with SAMPLES whose module was unloaded, or NULL.  */

static struct unit *
find_unloaded (const char *path, const void *samples)
{
  struct unit *unit = units;
  while (unit
         && (unit->sites || strcmp (unit->strings, path) != 0
             || memcmp (unit->samples, samples, sizeof unit->samples) != 0))
    unit = unit->next;
  return unit;
}

/* Forget all that is known by address.  */

static void
forget_addresses (void)
{
  mp_table_clear (&sites);
  mp_table_clear (&interned);
  indexed_units = NULL;
}

static bool any_unloaded;

extern MP_EXPORT void __memprof_register_v1 (const struct mp_table_site *first,
                                             const struct mp_table_site *end,
                                             const char *path,
                                             const void *samples,
                                             const char *pattern);

/* Register the unit at PATH, with its SAMPLES and the file PATTERN that it was
   compiled with.  Its module's sites run from FIRST up to END.  */

void
__memprof_register_v1 (const struct mp_table_site *first,
                       const struct mp_table_site *end, const char *path,
                       const void *samples, const char *pattern)
{
  struct mp_thread *self = mp_enter ();
  if (!self)
    return;
  mp_lock_tables ();
  struct unit *unit = any_unloaded ? find_unloaded (path, samples) : NULL;
  if (unit)
    {
      unit->sites_end = end;
      unit->sites = first;
      indexed_units = NULL;
    }
  else if ((unit = allocate_for_good (sizeof *unit + strlen (path)
                                      + strlen (pattern) + 2)))
    {
      *unit = (struct unit){ .next = units, .sites = first, .sites_end = end };
      memcpy (unit->samples, samples, sizeof unit->samples);
      char *kept_pattern
          = (char *) mempcpy (unit->strings, path, strlen (path) + 1);
      memcpy (kept_pattern, pattern, strlen (pattern) + 1);
      if (*pattern)
        mp_compiled_pattern = kept_pattern;
      units = unit;
    }
  mp_unlock_tables ();
  mp_leave (self);
}

/* Close HANDLE, and forget the modules that this unloads.  */

MP_EXPORT int
dlclose (void *handle)
{
  int status = MP_NEXT (dlclose) (handle);
  mp_distrust_libunwind ();
  const void *loaded = NULL;
  for (struct unit *unit = units; unit; unit = unit->next)
    {
      Dl_info info;
      struct mp_thread *self;
      if (!unit->sites || unit->sites == loaded)
        continue;
      if (dladdr (unit->sites, &info))
        loaded = unit->sites;
      else if ((self = mp_enter ()))
        {
          mp_lock_tables ();
          unit->sites = NULL;
          any_unloaded = true;
          forget_addresses ();
          mp_unlock_tables ();
          mp_leave (self);
        }
    }
  return status;
}

const struct mp_table_site *
mp_find_site (const void *address)
{
  const struct unit *newest = units;
  for (const struct unit *unit = newest; unit != indexed_units;
       unit = unit->next)
    if (unit->sites && !mp_table_find (&sites, (uintptr_t) unit->sites))
      {
        mp_table_put (&sites, (uintptr_t) unit->sites, 0);
        for (const struct mp_table_site *site = unit->sites;
             site < unit->sites_end; site++)
          if (site->return_address)
            mp_table_put (&sites, (uintptr_t) follow (&site->return_address),
                          (uintptr_t) site);
      }
  indexed_units = newest;
  const uint64_t *site = mp_table_find (&sites, (uintptr_t) address);
  return site ? (const struct mp_table_site *) *site : NULL;
}

uint32_t
mp_site_depth (const struct mp_table_site *site)
{
  uint32_t depth = 0;
  for (const struct mp_table_frame *frame = follow (&site->frame); frame;
       frame = follow (&frame->outer))
    depth++;
  return depth;
}

/* Append the SIZE bytes of RECORD to TABLE, as the copy of ORIGINAL.  Return
   its index, in units of STRIDE, or MP_RAW_NONE if memory is out.  */

static uint32_t
add_record (enum mp_raw_table table, const void *original, const void *record,
            size_t size, size_t stride)
{
  uint32_t index = mp_raw_tables[table].length / stride;
  if (!mp_array_append (&mp_raw_tables[table], record, size))
    return MP_RAW_NONE;
  mp_table_put (&interned, (uintptr_t) original, index);
  return index;
}

/* Return the index in the raw tables of STRING, of FUNCTION and of FRAME.  */

static uint32_t
intern_string (const char *string)
{
  const uint64_t *known = mp_table_find (&interned, (uintptr_t) string);
  if (known)
    return *known;
  uint32_t offset
      = add_record (MP_RAW_STRINGS, string, string, strlen (string) + 1, 1);
  return offset == MP_RAW_NONE ? 0 : offset;
}

static uint32_t
intern_function (const struct mp_table_function *function)
{
  const uint64_t *known = mp_table_find (&interned, (uintptr_t) function);
  if (known)
    return *known;
  struct mp_raw_function raw = { .flags = function->flags };
  raw.name = intern_string (follow (&function->name));
  raw.file = intern_string (follow (&function->file));
  raw.outline = intern_string (follow (&function->outline));
  return add_record (MP_RAW_FUNCTIONS, function, &raw, sizeof raw, sizeof raw);
}

static uint32_t
intern_frame (const struct mp_table_frame *frame)
{
  if (!frame)
    return MP_RAW_NONE;
  const uint64_t *known = mp_table_find (&interned, (uintptr_t) frame);
  if (known)
    return *known;
  struct mp_raw_frame raw = { .line = frame->line,
                              .line_offset = frame->line_offset,
                              .column = frame->column };
  raw.outer = intern_frame (follow (&frame->outer));
  raw.function = intern_function (follow (&frame->function));
  raw.file = intern_string (follow (&frame->file));
  return raw.function == MP_RAW_NONE
             ? MP_RAW_NONE
             : add_record (MP_RAW_FRAMES, frame, &raw, sizeof raw, sizeof raw);
}

uint32_t
mp_intern_frames (const struct mp_table_site *site)
{
  return intern_frame (follow (&site->frame));
}

uint32_t
mp_intern_units (const char *program)
{
  uint32_t name = intern_string (program);
  const struct unit *newest = units;
  for (const struct unit *unit = newest; unit != interned_units;
       unit = unit->next)
    {
      struct mp_raw_unit raw = { .path = intern_string (unit->strings) };
      memcpy (raw.samples, unit->samples, sizeof raw.samples);
      mp_array_append (&mp_raw_tables[MP_RAW_UNITS], &raw, sizeof raw);
    }
  interned_units = newest;
  return name;
}

bool
mp_saw_operator_new (void)
{
  const struct mp_array *table = &mp_raw_tables[MP_RAW_FUNCTIONS];
  const struct mp_raw_function *functions
      = (const struct mp_raw_function *) table->data;
  for (size_t i = 0; i < table->length / sizeof *functions; i++)
    if (!strncmp (mp_raw_tables[MP_RAW_STRINGS].data + functions[i].name,
                  "_Zn", 3))
      return true;
  return false;
}

void
mp_abandon_site_maps (void)
{
  sites = interned = (struct mp_table){ 0 };
  indexed_units = interned_units = NULL;
}
