/* SPDX-License-Identifier: GPL-3.0-or-later */
/* decl-cache.cc -- keep the declarations that the plugin makes from the
   garbage collector.  */
#include "gimple/support/decl-cache.h"

/* A TREE_LIST from identifier to node.  */
static tree decl_cache;

const ggc_root_tab decl_cache_roots[]
    = { { &decl_cache, 1, sizeof (tree), &gt_ggc_mx_tree_node,
          &gt_pch_nx_tree_node },
        LAST_GGC_ROOT_TAB };

tree
cache_decl (const char *key, tree node)
{
  decl_cache = tree_cons (get_identifier (key), node, decl_cache);
  return node;
}

tree
cached_decl (const char *key)
{
  tree found = purpose_member (get_identifier (key), decl_cache);
  return found ? TREE_VALUE (found) : NULL_TREE;
}
