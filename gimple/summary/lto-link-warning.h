/* SPDX-License-Identifier: GPL-3.0-or-later */
/* lto-link-warning.h -- make an LTO link that lacks the plugin say so.  */
#ifndef MEMPROF_GIMPLE_SUMMARY_LTO_LINK_WARNING_H
#define MEMPROF_GIMPLE_SUMMARY_LTO_LINK_WARNING_H

#include "gimple/support/gcc-common.h"

/* Make a link without the plugin warn, and take that back.  */
extern void arm_link_warning ();
extern void disarm_link_warnings ();

#endif
