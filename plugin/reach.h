/* reach.h -- find the functions from which an allocation can be reached.  */
#ifndef MEMPROF_REACH_H
#define MEMPROF_REACH_H

#include "profile/vec.h"

#ifdef __cplusplus
extern "C"
{
#endif

  struct mp_arc
  {
    uint32_t caller, callee;
  };

  /* ALLOCATES says which of FUNCTIONS functions may allocate by themselves.
     Extend it to all that reach those over the COUNT ARCS.  */
  extern void mp_propagate_allocation (bool *allocates, size_t functions,
                                       const struct mp_arc *arcs,
                                       size_t count);

#ifdef __cplusplus
}
#endif
#endif
