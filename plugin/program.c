/* program.c -- judge the functions of the call graph.  */
#include "plugin/program.h"

enum mp_reason
mp_find_obstacle (struct mp_traits traits)
{
  /* noipa makes a function count as interposable.  */
  if (traits.interposable)
    return traits.noipa ? MP_NOT_VERSIONABLE : MP_INTERPOSABLE;
  if (!traits.optimized)
    return MP_NOT_OPTIMIZED;
  if (!traits.versionable || traits.multiversioned)
    return MP_NOT_VERSIONABLE;
  return traits.tied_to_comdat ? MP_COMDAT_LOCAL : MP_HINTED;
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
