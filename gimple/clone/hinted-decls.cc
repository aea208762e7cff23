/* SPDX-License-Identifier: GPL-3.0-or-later */
/* hinted-decls.cc -- carry the hints of a call from WPA to the end of GIMPLE.

   The call is redirected to a second declaration of the allocation function,
   with the same assembler name and flags and with an attribute that holds the
   decision tree and the hints.  GCC goes on treating the call as what it was,
   and elides it where it can, but never merges calls with different hints.
   These copies are made only after the LTO link has merged declarations by
   name.  */
#include "gimple/clone/hinted-decls.h"

#include "gimple/support/decl-cache.h"
#include "gimple/support/gcc-workarounds.h"
#include "gimple/support/tree-utils.h"
#include "plugin/source/known-allocators.h"

static const char placement_attribute[] = "memprof placement";
static const char argument_attribute[] = "memprof argument";

/* Send EDGE to the copy of its callee whose attribute NAME has VALUE, which
   TEXT spells.  */

static void
annotate_callee (cgraph_edge *edge, const char *name, tree value,
                 const char *text)
{
  tree decl = edge->callee->decl;
  char *key = xasprintf ("%u %s", DECL_UID (decl), text);
  tree copy = cached_decl (key);
  if (!copy)
    {
      copy = cache_decl (key, copy_node (decl));
      SET_DECL_RTL (copy, NULL);
      add_attribute (copy, name, build_tree_list (NULL_TREE, value));
    }
  free (key);
  redirect_to_declaration (edge, copy);
}

/* Return the value of the attribute NAME of CALL's callee, or NULL_TREE.  */

static tree
callee_annotation (gcall *call, const char *name)
{
  tree callee = gimple_call_fndecl (call);
  tree attribute
      = callee ? lookup_attribute (name, DECL_ATTRIBUTES (callee)) : NULL_TREE;
  return attribute ? TREE_VALUE (TREE_VALUE (attribute)) : NULL_TREE;
}

void
set_placement (cgraph_edge *edge, const mp_placement &placement)
{
  char *text = mp_format_placement (&placement);
  annotate_callee (edge, placement_attribute,
                   build_string (strlen (text) + 1, text), text);
  free (text);
}

bool
get_placement (gcall *call, mp_placement *placement)
{
  tree text = callee_annotation (call, placement_attribute);
  if (text)
    *placement = mp_parse_placement (TREE_STRING_POINTER (text));
  return text;
}

void
set_argument (cgraph_edge *edge, uint64_t argument)
{
  char *text = xasprintf ("%" PRIx64, argument);
  annotate_callee (edge, argument_attribute,
                   build_int_cstu (uint64_type_node, argument), text);
  free (text);
}

tree
get_argument (gcall *call)
{
  return callee_annotation (call, argument_attribute);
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
