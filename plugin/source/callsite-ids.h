/* SPDX-License-Identifier: GPL-3.0-or-later */
/* callsite-ids.h -- give each call of a function a location of its own.  */
#ifndef MEMPROF_PLUGIN_SOURCE_CALLSITE_IDS_H
#define MEMPROF_PLUGIN_SOURCE_CALLSITE_IDS_H

#include "plugin/source/function.h"

__BEGIN_DECLS

/* Give each of the COUNT CALLS of a body a location of its own, by moving
   all but the first call at a location to free columns on its right.  Add
   them to FUNCTION, which has several bodies if it is a constructor or a
   destructor.  */
extern void mp_add_body (struct mp_source_function *function,
                         struct mp_body_call *calls, size_t count);

/* Free what mp_add_body gave to FUNCTION.  */
extern void mp_release_body (struct mp_source_function *function);

__END_DECLS

#endif
