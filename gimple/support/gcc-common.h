/* SPDX-License-Identifier: GPL-3.0-or-later */
/* gcc-common.h -- GCC's headers in the order that they need, and every
   difference between its versions.  The passes use the newest spelling.  */
#ifndef MEMPROF_GIMPLE_SUPPORT_GCC_COMMON_H
#define MEMPROF_GIMPLE_SUPPORT_GCC_COMMON_H

#define INCLUDE_DLFCN_H
#define INCLUDE_MEMORY
#include "gcc-plugin.h"

#include "backend.h"
#include "bversion.h"
#include "target.h"
#include "rtl.h"
#include "tree.h"
#include "gimple.h"
#include "memmodel.h"
#include "emit-rtl.h"
#include "tree-pass.h"
#include "context.h"
#include "ssa.h"
#include "cgraph.h"
#include "attribs.h"
#include "fold-const.h"
#include "gimple-iterator.h"
#include "gimple-walk.h"
#include "gimplify.h"
#include "diagnostic.h"
#if BUILDING_GCC_MAJOR >= 16
#include "diagnostics/file-cache.h"
#endif
#include "langhooks.h"
#include "output.h"
#include "opts.h"
#include "toplev.h"
#include "statistics.h"
#include "builtins.h"
#include "cfgloop.h"
#include "except.h"
#include "cfghooks.h"
#include "tree-cfg.h"
#include "tree-phinodes.h"
#include "tree-dfa.h"
#include "tree-eh.h"
#include "tree-into-ssa.h"
#include "gimplify-me.h"
#include "gimple-fold.h"
#include "tree-scalar-evolution.h"
#include "tree-ssa-address.h"
#include "tree-ssa-loop.h"
#include "tree-ssa-loop-ivopts.h"
#include "tree-ssa-loop-niter.h"
#include "varasm.h"
#include "alloc-pool.h"
#include "symbol-summary.h"
#include "lto-streamer.h"
#include "sreal.h"
#if BUILDING_GCC_MAJOR >= 14
#include "ipa-cp.h"
#endif
#include "ipa-prop.h"
#include "ipa-fnsummary.h"
#include "ipa-utils.h"

#if BUILDING_GCC_MAJOR < 14
#define make_eh_edge make_eh_edges
#endif

/* Keep the IPA passes from finding out where the indirect call EDGE goes.  */

static inline void
hide_call_target (cgraph_edge *edge)
{
#if BUILDING_GCC_MAJOR >= 16
  if (auto *info
      = dyn_cast<cgraph_polymorphic_indirect_info *> (edge->indirect_info))
    info->mark_unusable ();
#else
  edge->indirect_info->polymorphic = false;
#endif
  edge->indirect_info->param_index = -1;
}

/* Return LINE of the source file PATH, from GCC's cache.  */

static inline auto
get_source_line (const char *path, int line)
{
#if BUILDING_GCC_MAJOR >= 14
  return global_dc->get_file_cache ().get_source_line (path, line);
#else
  return location_get_source_line (path, line);
#endif
}

/* Return the top-level asm statement after NODE, or NULL.  */

static inline asm_node *
next_asm_node (asm_node *node)
{
  return static_cast<asm_node *> (node->next);
}

#endif
