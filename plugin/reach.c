/* reach.c -- find the functions from which an allocation can be reached.  */
#include "plugin/reach.h"
#include "plugin/lists.h"

void
mp_propagate_allocation (bool *allocates, size_t functions,
                         const struct mp_arc *arcs, size_t count)
{
  struct mp_lists callers = { 0 };
  mp_indices pending = { 0 };
  for (size_t i = 0; i < count; i++)
    mp_lists_add (&callers, arcs[i].callee, arcs[i].caller);
  for (uint32_t function = 0; function < functions; function++)
    if (allocates[function])
      MP_PUSH (pending, function);
  while (pending.length)
    {
      uint32_t callee = pending.at[--pending.length];
      MP_FOR_EACH_ITEM (caller, &callers, callee)
        if (!allocates[caller])
          {
            allocates[caller] = true;
            MP_PUSH (pending, caller);
          }
    }
  mp_lists_release (&callers);
  MP_RELEASE (pending);
}
