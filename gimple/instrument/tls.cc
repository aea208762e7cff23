/* SPDX-License-Identifier: GPL-3.0-or-later */
/* tls.cc -- the run-time libraries' thread-local variables.  */
#include "gimple/instrument/tls.h"

#include "gimple/support/decl-cache.h"
#include "gimple/support/tree-utils.h"

tree
thread_variable (const char *name, tree type)
{
  if (tree known = cached_decl (name))
    return known;
  tree variable = cache_decl (name, declare_external (VAR_DECL, name, type));
  set_decl_tls_model (variable, TLS_MODEL_INITIAL_EXEC);
  /* Other functions change it, whatever alias analysis has found.  */
  TREE_THIS_VOLATILE (variable) = TREE_ADDRESSABLE (variable) = 1;
  return variable;
}

tree
tls_slot (mp_tls_slot slot)
{
  tree state = thread_variable (
      "__memprof_thread_v1",
      build_array_type_nelts (uint64_type_node, MP_TLS_SLOTS));
  return build4 (ARRAY_REF, uint64_type_node, state, size_int (slot),
                 NULL_TREE, NULL_TREE);
}

tree
tail_calls_slot ()
{
  return thread_variable ("__memprof_tail_calls_v1", uint64_type_node);
}
