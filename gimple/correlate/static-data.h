/* SPDX-License-Identifier: GPL-3.0-or-later */
/* static-data.h -- partition static data.  */

#ifndef MEMPROF_GIMPLE_CORRELATE_STATIC_DATA_H
#define MEMPROF_GIMPLE_CORRELATE_STATIC_DATA_H

/* Give the unit's variables what partition-static-data needs of them.  */
extern void mark_variables ();

#endif
