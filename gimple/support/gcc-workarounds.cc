/* SPDX-License-Identifier: GPL-3.0-or-later */
/* gcc-workarounds.cc -- work around GCC's internals.

   Each function here makes up for a bug of GCC's, or for an interface that
   plugins lack.  Its comment names the versions that need it, and the test
   that fails without it.  None tests the version, since all are harmless
   elsewhere.  Differences between GCC's headers are in gcc-common.h.  */
#include "gimple/support/gcc-workarounds.h"

#include "gimple/support/tree-utils.h"
#include "plugin/support/options.h"

/* GCC 11 and 12 drop a character from the end of a value for each equals sign
   in it.  Tested by the file patterns in memprof.profiler.  */

const char *
untruncated_value (const plugin_argument &argument)
{
  const char *value = argument.value;
  for (unsigned i = 0; argument.value && i < save_decoded_options_count; i++)
    if (const char *whole = mp_untruncated_value (
            save_decoded_options[i].orig_option_with_args_text, argument.key,
            argument.value))
      value = whole;
  return value;
}

/* GCC 13 can lose the BLOCK of the call of a function's split part if that has
   no location, and with it the inline stack of all that the part calls.  The
   function's own location makes no frame.  Tested by memprof.generated at
   -Os.  */

void
locate_split_calls (function *fn)
{
  basic_block block;
  FOR_EACH_BB_FN (block, fn)
    FOR_EACH_STATEMENT (iterator, block)
      {
        gcall *call = dyn_cast<gcall *> (gsi_stmt (iterator));
        if (call && !gimple_has_location (call)
            && gimple_block (call) == DECL_INITIAL (fn->decl)
            && gimple_call_fndecl (call)
            && DECL_ORIGIN (gimple_call_fndecl (call))
                   == DECL_ORIGIN (fn->decl))
          gimple_set_location (call,
                               set_block (DECL_SOURCE_LOCATION (fn->decl),
                                          gimple_block (call)));
      }
}

/* GCC 11 to 16 leave a copied thunk with the parameters of the original, and
   crash once they inline into either.  Tested by memprof.train/covariant.cc
   and indirect_0.cc.  */

void
redirect_to_clone (cgraph_edge *edge, cgraph_node *clone)
{
  edge->redirect_callee_duplicating_thunks (clone);
  for (cgraph_node *node = edge->callee; node->thunk;
       node = node->callees->callee)
    for (tree *parameter = &DECL_ARGUMENTS (node->decl); *parameter;
         parameter = &DECL_CHAIN (*parameter))
      if (DECL_CONTEXT (*parameter) != node->decl)
        {
          tree rest = DECL_CHAIN (*parameter);
          *parameter = copy_node (*parameter);
          DECL_CHAIN (*parameter) = rest;
          DECL_CONTEXT (*parameter) = node->decl;
        }
}

/* The verifier of GCC 11 to 16 rejects an edge whose callee differs from its
   statement's, unless ICF has merged that.  Every test of hints runs the
   verifier.  */

void
redirect_to_declaration (cgraph_edge *edge, tree decl)
{
  cgraph_node *node = cgraph_node::get_create (decl);
  node->icf_merged = true;
  edge->redirect_callee (node);
}

/* Move EDGE to just after PREVIOUS among their caller's direct calls.  */

static void
move_after (cgraph_edge *edge, cgraph_edge *previous)
{
  edge->prev_callee->next_callee = edge->next_callee;
  if (edge->next_callee)
    edge->next_callee->prev_callee = edge->prev_callee;
  edge->prev_callee = previous;
  edge->next_callee = previous->next_callee;
  if (edge->next_callee)
    edge->next_callee->prev_callee = edge;
  previous->next_callee = edge;
}

/* make_speculative puts the new edge first in the list, but the targets of one
   call must be adjacent.  GCC 16 crashes otherwise, since it may have
   speculated on the call already.  Tested by memprof.train/indirect_0.cc.  */

cgraph_edge *
add_speculative_target (cgraph_edge *edge, cgraph_node *target)
{
  auto_vec<cgraph_edge *> others;
  unsigned id = 0;
  for (cgraph_edge *other
       = edge->speculative ? edge->first_speculative_call_target () : NULL;
       other; other = other->next_speculative_call_target ())
    {
      others.safe_push (other);
      id = MAX (id, other->speculative_id + 1U);
    }
  cgraph_edge *added
      = edge->make_speculative (target, edge->count.apply_scale (1, 2), id);
  while (!others.is_empty ())
    move_after (others.pop (), added);
  return added;
}

/* GCC 11 to 16 parse -fdump-tree-NAME before they load any plugin.  Tested by
   the scans of dumps in memprof.compile.  */

void
enable_dump (opt_pass *pass)
{
  g->get_dumps ()->get_dump_file_info (pass->static_pass_number)->pstate = -1;
}

/* GCC 11 to 16 have no kind of LTO section for plugins, so ours poses as the
   body of a function that cannot exist.  Tested by every link with -flto.  */

static const char section_name[] = "memprof.summary";

void
write_lto_section (const void *data, size_t size)
{
  char *name = lto_get_section_name (LTO_section_function_body, section_name,
                                     0, NULL);
  lto_begin_section (name, !flag_wpa);
  lto_write_data (data, size);
  lto_end_section ();
  free (name);
}

const char *
read_lto_section (lto_file_decl_data *file, size_t *size)
{
  return lto_get_section_data (file, LTO_section_function_body, section_name,
                               0, size);
}

void
free_lto_section (lto_file_decl_data *file, const char *data, size_t size)
{
  lto_free_section_data (file, LTO_section_function_body, section_name, data,
                         size);
}
