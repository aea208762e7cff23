/* SPDX-License-Identifier: MIT */
/* intercept-dlclose.c -- notice when a module is unloaded.  Another module may
   get its addresses, so the maps that are keyed by address must be
   cleared.  */
#include "runtime/common/support/dlsym.h"
#include "runtime/common/support/macros.h"
#include "runtime/profiler/contexts/modules.h"
#include "runtime/profiler/contexts/raw-tables.h"
#include "runtime/profiler/dump/parts.h"
#include "runtime/profiler/heap/trace.h"
#include "runtime/profiler/state/threads.h"
#include <dlfcn.h>
#include <errno.h>

/* Close HANDLE, and forget the modules that this unloads.  */

MP_EXPORT int
dlclose (void *handle)
{
  /* A traced load refers to its module's tables.  */
  mp_pause_tracing (true);
  struct mp_thread *self = mp_enter ();
  if (self)
    {
      mp_lock_tables ();
      mp_collect_loads ();
      mp_unlock_tables ();
      mp_leave (self);
    }
  int status = MP_NEXT (dlclose) (handle);
  int saved_errno = errno;
  mp_pause_tracing (false);
  const void *loaded = NULL;
  for (struct mp_loaded_unit *unit = mp_units; unit; unit = unit->next)
    {
      Dl_info info;
      if (!unit->callsites || unit->callsites == loaded)
        continue;
      if (dladdr (unit->callsites, &info))
        loaded = unit->callsites;
      else if ((self = mp_enter ()))
        {
          mp_lock_tables ();
          mp_mark_unloaded (unit);
          mp_clear_intern_map ();
          mp_unlock_tables ();
          mp_leave (self);
        }
    }
  errno = saved_errno;
  return status;
}
