/* SPDX-License-Identifier: GPL-3.0-or-later */
/* decl-cache.h -- keep the declarations that the plugin makes from the garbage
   collector.  */
#ifndef MEMPROF_GIMPLE_SUPPORT_DECL_CACHE_H
#define MEMPROF_GIMPLE_SUPPORT_DECL_CACHE_H

#include "gimple/support/gcc-common.h"

/* Keep NODE under KEY, and find it again.  */
extern tree cache_decl (const char *key, tree node);
extern tree cached_decl (const char *key);

/* For PLUGIN_REGISTER_GGC_ROOTS.  */
extern const ggc_root_tab decl_cache_roots[];

#endif
