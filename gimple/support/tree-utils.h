/* SPDX-License-Identifier: GPL-3.0-or-later */
/* tree-utils.h -- small helpers for passes, declarations and calls.  */
#ifndef MEMPROF_GIMPLE_SUPPORT_TREE_UTILS_H
#define MEMPROF_GIMPLE_SUPPORT_TREE_UTILS_H

#include "gimple/support/gcc-common.h"

#include "plugin/source/known-allocators.h"
#include "plugin/support/remarks.h"

/* Return the description of a pass of TYPE with NAME.  */

constexpr pass_data
describe_pass (opt_pass_type type, const char *name)
{
  return { type, name, OPTGROUP_IPA, TV_PLUGIN_RUN, 0, 0, 0, 0, 0 };
}

/* Return whether NODE is a function whose statements are available.  */
extern bool has_source_body (cgraph_node *node);

/* Return the assembler name of DECL.  */
extern const char *assembler_name (tree decl);

/* Return the file, line and column of LOCATION.  */
extern mp_location describe_location (location_t location);

/* Return a new location at LINE and COLUMN of FILE, whose name must last.  */
extern location_t make_location_at (const char *file, unsigned line,
                                    unsigned column, bool in_system_header);

/* Return whether the function DECL is a thunk or another of GCC's making.  */
extern bool is_artificial (tree decl);

/* Return whether DECL has the attribute NAME.  */
extern bool has_attribute (tree decl, const char *name);

/* Give DECL the attribute NAME with ARGUMENTS, unless it has it.  */
extern void add_attribute (tree decl, const char *name,
                           tree arguments = NULL_TREE);

/* Return a constant with the SIZE bytes at DATA, for an attribute.  */
extern tree build_bytes (const void *data, size_t size);

/* Return a new external declaration of CODE with the symbol NAME and TYPE.  */
extern tree declare_external (tree_code code, const char *name, tree type);

/* Return the run-time function NAME of TYPE, which neither throws nor calls
   back.  */
extern tree runtime_function (const char *name, tree type);

/* Return whether CALL, which may be NULL, is of the run-time function
   NAME.  */
extern bool calls_runtime (const gcall *call, const char *name);

/* Return a second declaration of the builtin DECL that GCC will only call.  */
extern tree non_builtin_decl (tree decl);

/* Return the allocation function that DECL declares, or NULL.  */
extern const mp_allocation_function *allocation_function (tree decl);

/* Return whether a resolver chooses, at run time, which function a call of
   NODE enters.  GCC has such a symbol as an alias of the resolver, so aliases
   must not be followed to find the callee.  */
extern bool is_dispatched (cgraph_node *node);

/* Return false if CALL cannot allocate, whatever bodies the unit has.  */
extern bool callee_may_allocate (gcall *call);

/* Arrange that STATEMENTS run when the call at *ITERATOR returns.  They may
   wait on an edge for gsi_commit_edge_inserts.  */
extern void insert_after_call (gimple_stmt_iterator *iterator,
                               gimple_seq statements);

/* Declare ITERATOR, and loop with it over the statements of BLOCK.  */
#define FOR_EACH_STATEMENT(iterator, block)                                   \
  for (gimple_stmt_iterator iterator = gsi_start_bb (block);                  \
       !gsi_end_p (iterator); gsi_next (&(iterator)))

#endif
