/* SPDX-License-Identifier: GPL-3.0-or-later */
/* inline-stack.cc -- read a call's inline stack from its chain of BLOCKs,
   which GCC keeps also without -g.  Both builds get their frames from here. */
#include "gimple/source/inline-stack.h"

#include "gimple/source/function-table.h"
#include "gimple/support/tree-utils.h"

/* Add to STACK, outermost, the frame at LOCATION of the function DECL.  */

static void
add_frame (mp_inline_stack *stack, tree decl, location_t location)
{

  const mp_source_function *function = source_function (decl);
  /* Thunks and GCC's own wrappers are in nobody's source.  */
  if (!function && is_artificial (decl))
    return;
  expanded_location where = expand_location (location);
  mp_source_frame frame = { function ? function : &mp_unknown_function,
                            where.file ? where.file : "",
                            (uint32_t) where.line, (uint32_t) where.column };
  mp_add_outer_frame (stack, &frame);
}

void
list_inlined_scopes (tree decl, location_t location,
                     vec<inlined_scope> *scopes)
{
  scopes->truncate (0);
  for (tree block = LOCATION_BLOCK (location);
       block && TREE_CODE (block) == BLOCK; block = BLOCK_SUPERCONTEXT (block))
    if (inlined_function_outer_scope_p (block))
      {
        tree inlined = block_ultimate_origin (block);
        if (inlined && TREE_CODE (inlined) == FUNCTION_DECL)
          scopes->safe_push ({ inlined, location });
        location = BLOCK_SOURCE_LOCATION (block);
      }
  scopes->safe_push ({ decl, location });
}

void
read_inline_stack (tree decl, location_t location, mp_inline_stack *stack)
{
  auto_vec<inlined_scope, 16> scopes;
  list_inlined_scopes (decl, location, &scopes);
  stack->frames.length = 0;
  stack->in_library = false;
  stack->owner = source_function (decl);
  for (inlined_scope scope : scopes)
    add_frame (stack, scope.function, scope.location);
}
