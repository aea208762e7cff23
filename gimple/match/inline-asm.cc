/* SPDX-License-Identifier: GPL-3.0-or-later */
/* inline-asm.cc -- find the functions whose asm defines a symbol, which a
   clone would define again.  GCC asks for noclone on those, but builds them
   without it for as long as nothing happens to copy them.  */
#include "gimple/match/inline-asm.h"

#include "gimple/support/tree-utils.h"
#include "plugin/clone/callgraph.h"

static const char asm_attribute[] = "memprof asm symbol";

void
mark_asm_symbols (cgraph_node *node)
{
  basic_block block;
  FOR_EACH_BB_FN (block, DECL_STRUCT_FUNCTION (node->decl))
    FOR_EACH_STATEMENT (iterator, block)
      if (gasm *statement = dyn_cast<gasm *> (gsi_stmt (iterator)))
        if (mp_asm_defines_symbol (gimple_asm_string (statement)))
          add_attribute (node->decl, asm_attribute);
}

void
find_asm_symbols (hash_set<cgraph_node *> *nodes)
{
  cgraph_node *node;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
    if (has_attribute (node->decl, asm_attribute))
      /* With one caller it may be inlined, and then into each clone.  */
      for (cgraph_node *holder = node;
           !nodes->add (holder) && !DECL_UNINLINABLE (holder->decl)
           && holder->callers && !holder->callers->next_caller;)
        holder = holder->callers->caller;
}
