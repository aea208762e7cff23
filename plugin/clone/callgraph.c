/* SPDX-License-Identifier: GPL-3.0-or-later */
/* callgraph.c -- judge the functions of the call graph.  */
#include "plugin/clone/callgraph.h"
#include <ctype.h>
#include <string.h>

bool
mp_asm_defines_symbol (const char *text)
{
  /* <sys/sdt.h> guards its symbols so.  */
  if (strstr (text, ".ifndef"))
    return false;
  for (text += strspn (text, " \t\n;"); *text; text += strspn (text, " \t\n;"))
    {
      size_t length = strcspn (text, " \t\n;:");
      size_t blanks = strspn (text + length, " \t");
      bool is_label = text[length + blanks] == ':';
      if (is_label ? !isdigit ((unsigned char) *text)
                         && !memmem (text, length, "%=", 2)
                   : !strncmp (text, ".macro", strlen (".macro")))
        return true;
      text += is_label ? length + blanks + 1 : strcspn (text, "\n;");
    }
  return false;
}

enum mp_reason
mp_why_not_versionable (struct mp_node_flags flags)
{
  /* noipa makes a function count as interposable.  */
  if (flags.interposable)
    return flags.noipa ? MP_NOT_VERSIONABLE : MP_INTERPOSABLE;
  if (!flags.optimized)
    return MP_NOT_OPTIMIZED;
  if (!flags.versionable || flags.multiversioned)
    return MP_NOT_VERSIONABLE;
  if (flags.has_asm_symbol)
    return MP_ASM_SYMBOL;
  return flags.tied_to_comdat ? MP_COMDAT_LOCAL : MP_REASON_OK;
}

uint32_t
mp_code_bytes (int instructions)
{
  enum
  {
    INSTRUCTION_BYTES = 4
  };
  return INSTRUCTION_BYTES * (uint32_t) (instructions > 1 ? instructions : 1);
}
