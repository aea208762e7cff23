/* restrain.cc -- hold back the optimizations that would hide a call from the
   profile, or merge calls of different contexts before they are matched.  */
#include "gimple/memprof.h"

/* Return whether the function DECL is instrumented and may allocate.  */

static bool
is_watched (tree decl)
{
  return (generating () || in_lto_p) && marked_for_profiling (decl)
         && !marked_as_not_allocating (decl);
}

/* Keep the IPA inliner from two kinds of call.  What is inlined into a thunk
   loses its BLOCKs.  A body that another of the user's files defines would
   count as foreign code, while the hinted build may call the definition.  */

static void
restrain_inliner ()
{
  cgraph_node *node;
  FOR_EACH_DEFINED_FUNCTION (node)
    for (cgraph_edge *edge = node->callees; edge; edge = edge->next_callee)
      {
        tree callee = edge->callee->function_symbol ()->decl;
        bool users_external = DECL_EXTERNAL (callee)
                              && !DECL_IN_SYSTEM_HEADER (callee)
                              && !DECL_DISREGARD_INLINE_LIMITS (callee);
        if (edge->inline_failed && (node->thunk || users_external)
            && is_watched (callee))
          {
            edge->call_stmt_cannot_inline_p = true;
            edge->inline_failed = CIF_FUNCTION_NOT_INLINABLE;
          }
      }
}

void
hold_back_passes (void *gate, void *)
{
  if (!cfun)
    {
      if ((generating () || in_lto_p)
          && !strcmp (current_pass->name, "inline"))
        restrain_inliner ();
      return;
    }

  /* Before each pass, since a function may bring its own options.  */
  bool watched = is_watched (current_function_decl);
  if (watched)
    flag_tree_tail_merge = flag_crossjumping = 0;

  /* Both tailr and tailc turn calls into loops, which have no frames.  A
     hinted build lets them run after cloning.  */
  const char *name = current_pass->name;
  if (name[0] != 't'
      || (strcmp (name, "tailr") != 0
          && (strcmp (name, "tailc") != 0 || has_musttail (cfun))))
    return;
  const mp_source_function *source
      = symtab->state < EXPANSION ? source_function (current_function_decl)
                                  : NULL;
  if (watched || (source && mp_is_on_contexts (source)))
    *static_cast<bool *> (gate) = false;
}
