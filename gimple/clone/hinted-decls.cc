/* SPDX-License-Identifier: GPL-3.0-or-later */
/* hinted-decls.cc -- carry the hint of a call from WPA to the end of GIMPLE.

   The call is redirected to a second declaration of the allocation function,
   with the same assembler name and flags and with an attribute that holds the
   hint.  GCC goes on treating the call as what it was, and elides it where it
   can, but never merges calls with different hints.  These copies are made
   only after the LTO link has merged declarations by name.  */
#include "gimple/clone/hinted-decls.h"

#include "gimple/support/decl-cache.h"
#include "gimple/support/gcc-workarounds.h"
#include "gimple/support/options.h"
#include "gimple/support/tree-utils.h"
#include "plugin/source/known-allocators.h"
#include "plugin/support/options.h"

static const char hint_attribute[] = "memprof hint";

/* Return the copy of the allocation function DECL that holds HINT.  */

static tree
hinted_decl (tree decl, unsigned hint)
{
  char *key = xasprintf ("%u %u", DECL_UID (decl), hint);
  tree found = cached_decl (key);
  if (!found)
    {
      found = cache_decl (key, copy_node (decl));
      SET_DECL_RTL (found, NULL);
      add_attribute (found, hint_attribute,
                     build_tree_list (
                         NULL_TREE, build_int_cst (integer_type_node, hint)));
    }
  free (key);
  return found;
}

void
set_hint (cgraph_edge *edge, unsigned hint)
{
  if (mp_setting (&options, MP_OPT_ALLOCATOR) == MP_BUNDLED
      && allocation_function (edge->callee->decl)->forwarder)
    hint |= MP_FORWARDED;
  redirect_to_declaration (edge, hinted_decl (edge->callee->decl, hint));
}

void
keep_hinted_definitions ()
{
  cgraph_node *node;
  FOR_EACH_DEFINED_FUNCTION (node)
    {
      const mp_allocation_function *allocator
          = allocation_function (node->decl);
      if (allocator && !allocator->hinted_name)
        node->force_output = DECL_PRESERVE_P (node->decl) = true;
    }
}

uint32_t
marked_hint (gcall *call)
{
  tree callee = gimple_call_fndecl (call);
  tree attribute
      = callee ? lookup_attribute (hint_attribute, DECL_ATTRIBUTES (callee))
               : NULL_TREE;
  return attribute ? tree_to_uhwi (TREE_VALUE (TREE_VALUE (attribute)))
                   : MP_NONE;
}
