/* SPDX-License-Identifier: GPL-3.0-or-later */
/* lto-link-warning.cc -- make an LTO link that lacks the plugin say so.  An
   object carries a top-level asm that makes the assembler warn, once for all
   objects.  A .gnu.warning section would be lost on gold and mold.  The plugin
   empties that asm before any code is written, so it is left only where the
   plugin was not.  The same asm defines the run-time functions that the
   objects call as doing nothing, since only the plugin makes those calls
   conditional.  */
#include "gimple/summary/lto-link-warning.h"
#include "gimple/instrument/target/target.h"
#include "plugin/source/known-allocators.h"

static const char asm_start[]
    = "\t.ifndef .Lmemprof_warned\n"
      "\t.set .Lmemprof_warned, 1\n"
      "\t.warning \"memprof: this LTO link lacks the plugin, so it gets no "
      "hints and no profile; add the flags of 'memprof flags' to it\"\n"
      "\t.pushsection .text\n\t.balign 4\n";

void
arm_link_warning ()
{
  if (!flag_generate_lto)
    return;
  char *text = xstrdup (asm_start);
  for (const char *name : { MP_ENTER_REGION, MP_THREAD_STATE_FUNCTIONS })
    text = reconcat (text, text, "\t.weak ", name, "\n\t.hidden ", name, "\n",
                     name, ":\n", NULL);
  text = reconcat (text, text, target_text.return_zero,
                   "\t.popsection\n\t.endif\n", NULL);
  symtab->finalize_toplevel_asm (build_string (strlen (text) + 1, text));
  free (text);
}

void
disarm_link_warnings ()
{
  for (asm_node *node = symtab->first_asm_symbol (); node;
       node = next_asm_node (node))
    if (TREE_CODE (node->asm_str) == STRING_CST
        && !strncmp (TREE_STRING_POINTER (node->asm_str), asm_start,
                     strlen (asm_start)))
      node->asm_str = build_string (1, "");
}
