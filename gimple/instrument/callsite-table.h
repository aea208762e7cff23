/* SPDX-License-Identifier: GPL-3.0-or-later */
/* callsite-table.h -- give the profiler the callsite table of a unit.  */
#ifndef MEMPROF_GIMPLE_INSTRUMENT_CALLSITE_TABLE_H
#define MEMPROF_GIMPLE_INSTRUMENT_CALLSITE_TABLE_H

#include "gimple/support/gcc-common.h"

/* Note that CALL of the current function goes into the call-callsite table,
   and return its increment.  */
extern uint32_t add_callsite (gcall *call);

/* Give the unit a constructor that registers it, with its FINGERPRINT.  */
extern void register_unit (const uint64_t *fingerprint);

#endif
