/* SPDX-License-Identifier: GPL-3.0-or-later */
/* function-lookup.c -- find a unit's functions in a profile, by name.  */
#include "plugin/correlate/function-lookup.h"
#include "plugin/source/symbol-names.h"
#include "profile/indexed/lookup.h"
#include "profile/support/hash.h"
#include <inttypes.h>

uint32_t
mp_find_named_function (struct mp_frame_map *map, const char *name, bool local,
                        const char *file)
{
  return mp_find_function (map, mp_guid (name), local, file);
}

uint32_t
mp_find_function (struct mp_frame_map *map, uint64_t guid, bool local,
                  const char *file)
{
  struct mp_span same_named = mp_find_functions (map->profile, guid);
  for (uint32_t i = same_named.first; i < same_named.first + same_named.count;
       i++)
    {
      struct mp_function candidate = mp_profile_function (map->profile, i);
      if ((bool) (candidate.flags & MP_FUNCTION_LOCAL) == local
          && (!local
              || !strcmp (lbasename (candidate.file), lbasename (file))))
        return i;
    }
  /* The only one of its name will do if the file was renamed.  */
  return same_named.count == 1 && !map->name_known ? same_named.first
                                                   : MP_NONE;
}

void
mp_set_profiled (struct mp_frame_map *map, struct mp_source_function *function,
                 uint32_t profiled)
{
  function->profiled = profiled;
  if (profiled != MP_NONE)
    mp_map_intern (&map->matched_functions, profiled, function->index);
}

void
mp_match_function (struct mp_frame_map *map,
                   struct mp_source_function *function)
{
  function->index = map->functions.length;
  function->profiled = MP_NONE;
  if (function->library && !map->hooks->sees_library_bodies)
    return;
  /* No library runs such a body.  */
  if (function->always_inlined)
    function->library = false;
  if (!function->library && mp_setting (map->options, MP_OPT_PRINT_GUIDS))
    fprintf (stderr, "MemProf: Function GUID %" PRIu64 " is %s\n",
             mp_guid (function->name), function->name);
  MP_PUSH (map->functions, function);
  uint32_t found = mp_find_named_function (map, function->name,
                                           function->local, function->file);
  if (found == MP_NONE && function->cdtor)
    found = map->hooks->find_cdtor (map, function->name, function->local,
                                    function->file, true);
  mp_set_profiled (map, function, found);
}

uint32_t
mp_profiled_callee (struct mp_frame_map *map, const struct mp_body_call *call)
{
  if (call->target)
    return call->target->profiled;
  if (!call->callee)
    return MP_NONE;
  bool cdtor = call->constructor || call->destructor;
  char *name = mp_canonical_name (call->callee, cdtor);
  uint32_t found = mp_find_named_function (map, name, false, "");
  if (found == MP_NONE && cdtor)
    found = map->hooks->find_cdtor (map, name, false, "", false);
  free (name);
  return found;
}
