/* SPDX-License-Identifier: GPL-3.0-or-later */
/* lto-link-warning.cc -- make an LTO link that lacks the plugin say so.
   An object carries a top-level asm that makes the assembler warn, once for
   all objects.  A .gnu.warning section would be lost on gold and mold.  The
   plugin empties that asm before any code is written, so it is left only where
   the plugin was not.  */
#include "gimple/summary/lto-link-warning.h"

static const char warning_asm[]
    = "\t.ifndef .Lmemprof_warned\n"
      "\t.set .Lmemprof_warned, 1\n"
      "\t.warning \"memprof: this LTO link lacks the plugin, so it gets no "
      "hints and no profile; add the flags of 'memprof flags' to it\"\n"
      "\t.endif\n";

void
arm_link_warning ()
{
  if (flag_generate_lto)
    symtab->finalize_toplevel_asm (
        build_string (sizeof warning_asm, warning_asm));
}

void
disarm_link_warnings ()
{
  for (asm_node *node = symtab->first_asm_symbol (); node;
       node = next_asm_node (node))
    if (TREE_CODE (node->asm_str) == STRING_CST
        && !strcmp (TREE_STRING_POINTER (node->asm_str), warning_asm))
      node->asm_str = build_string (1, "");
}
