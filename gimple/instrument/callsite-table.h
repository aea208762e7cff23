/* SPDX-License-Identifier: GPL-3.0-or-later */
/* callsite-table.h -- give the profiler the callsite table of a unit.  */
#ifndef MEMPROF_GIMPLE_INSTRUMENT_CALLSITE_TABLE_H
#define MEMPROF_GIMPLE_INSTRUMENT_CALLSITE_TABLE_H

#include "gimple/source/loads.h"
#include "profile/format/abi.h"

/* Note that CALL of the current function goes into the call-callsite table,
   and return its increment.  */
extern uint32_t add_callsite (gcall *call);

/* Write a record for LOAD of the current function, which may be NULL, with
   WORDS and BOUNDS as in a struct mp_table_load, and with the ACCESSES of its
   counter.  Return an assembler expression for a reference to it, which the
   caller frees.  */
extern char *add_load (const load *load, unsigned words, unsigned bounds,
                       const vec<mp_table_access> &accesses);

/* Write a record for the variable at SYMBOL, which has SIZE bytes and is known
   as NAME.  */
extern void add_variable (const char *symbol, uint64_t size, const char *name);

/* Give the unit a constructor that registers it, with its FINGERPRINT.  */
extern void register_unit (const uint64_t *fingerprint);

#endif
