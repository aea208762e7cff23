/* SPDX-License-Identifier: GPL-3.0-or-later */
/* hinted-decls.h -- carry the hints of a call from WPA to the end of
   GIMPLE.  */
#ifndef MEMPROF_GIMPLE_CLONE_HINTED_DECLS_H
#define MEMPROF_GIMPLE_CLONE_HINTED_DECLS_H

#include "gimple/support/gcc-common.h"

#include "plugin/clone/placement.h"

/* Make EDGE, a call of an allocation function, choose its hint as PLACEMENT
   says.  */
extern void set_placement (cgraph_edge *edge, const mp_placement &placement);

/* Set *PLACEMENT to what set_placement gave to CALL, or return false.  Its
   tree lasts as long as the callee's declaration.  */
extern bool get_placement (gcall *call, mp_placement *placement);

/* Make EDGE, a call that sets marks, pass ARGUMENT instead.  */
extern void set_argument (cgraph_edge *edge, uint64_t argument);

/* Return what set_argument gave to CALL, or NULL_TREE.  */
extern tree get_argument (gcall *call);

/* Keep the hinted functions that the link itself defines.  */
extern void keep_hinted_definitions ();

#endif
