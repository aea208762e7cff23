/* SPDX-License-Identifier: GPL-3.0-or-later */
/* hinted-decls.h -- carry the hint of a call from WPA to the end of GIMPLE. */
#ifndef MEMPROF_GIMPLE_CLONE_HINTED_DECLS_H
#define MEMPROF_GIMPLE_CLONE_HINTED_DECLS_H

#include "gimple/support/gcc-common.h"

/* Added to a hint if the call goes to a forwarder.  An LTRANS unit does not
   know the allocator.  */
#define MP_FORWARDED (1U << 16)

/* Make EDGE, a call of an allocation function, pass HINT.  */
extern void set_hint (cgraph_edge *edge, unsigned hint);

/* Keep the hinted functions that the link itself defines.  */
extern void keep_hinted_definitions ();

/* Return the hint that set_hint gave to CALL, or MP_NONE.  */
extern uint32_t marked_hint (gcall *call);

#endif
