/* SPDX-License-Identifier: GPL-3.0-or-later */
/* memprof.h -- what the files of gimple/ share.
   They describe the program to plugin/ and carry out what it decides.  */
#ifndef MEMPROF_GIMPLE_H
#define MEMPROF_GIMPLE_H

#include "gimple/support/gcc-common.h"

#include "plugin/instrument/access-counters.h"
#include "plugin/match/match-calls.h"

/* In init.cc.  */

extern mp_options options;

/* Return whether this compiler instruments a unit.  */
extern bool generating ();

/* Return what gives remarks to -fopt-info, or NULL if nobody listens.  */
extern mp_remark_sink *remark_sink ();

/* Warn of hint values that the bundled allocator takes for their opposite.  */
extern void check_hint_values ();

/* Keep NODE from the garbage collector under KEY, and find it again.  */
extern tree remember (const char *key, tree node);
extern tree remembered (const char *key);

/* Return the description of a pass of TYPE with NAME.  */

constexpr pass_data
describe_pass (opt_pass_type type, const char *name)
{
  return { type, name, OPTGROUP_IPA, TV_PLUGIN_RUN, 0, 0, 0, 0, 0 };
}

/* In layout.cc.  */

/* Return NULL if GCC's options can be used, or else a complaint that the
   caller frees.  */
extern char *option_layout_mismatch ();

/* In dependencies.cc.  */

/* Make the unit depend on the profile and the plugin, as a callback.  */
extern void add_dependencies (void *, void *);

/* In reproducible.cc.  */

/* Keep GCC from recording the plugin's arguments that are paths.  */
extern void hide_path_arguments ();

/* Return PATH as -ffile-prefix-map has it recorded.  */
extern const char *recorded_path (const char *path);

/* Return the recorded path of the main file, which the caller frees.  */
extern char *unit_path ();

/* In decls.cc.  */

/* Return the assembler name of DECL.  */
extern const char *assembler_name (tree decl);

/* Return the file, line and column of LOCATION.  */
extern mp_location describe_location (location_t location);

/* Return whether the function DECL is a thunk or another of GCC's making.  */
extern bool is_made_up (tree decl);

/* Return whether DECL has the attribute NAME.  */
extern bool has_attribute (tree decl, const char *name);

/* Give DECL the attribute NAME with ARGUMENTS, unless it has it.  */
extern void add_attribute (tree decl, const char *name,
                           tree arguments = NULL_TREE);

/* Return a new external declaration of CODE with the symbol NAME and TYPE.  */
extern tree declare_external (tree_code code, const char *name, tree type);

/* Return the run-time function NAME of TYPE, which neither throws nor calls
   back.  */
extern tree runtime_function (const char *name, tree type);

/* Return a second declaration of the builtin DECL that GCC will only call.  */
extern tree plain_twin (tree decl);

/* Return the allocation function that DECL declares, or NULL.  */
extern const mp_allocation_function *allocation_function (tree decl);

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

/* In frames.cc.  */

/* Return the description of the function DECL, which the unit defines.  */
extern mp_source_function *describe_function (tree decl);

/* Keep the description of DECL, and whether it ALLOCATES, through LTO.  */
extern void mark_for_profiling (tree decl, bool allocates);

/* Note that the function DECL cannot allocate.  */
extern void mark_as_not_allocating (tree decl);

/* Return whether DECL was marked for profiling, and as not allocating.  */
extern bool marked_for_profiling (tree decl);
extern bool marked_as_not_allocating (tree decl);

/* Return the description of the function that DECL is or is a clone of, or
   NULL if the plugin never saw its source.  */
extern const mp_source_function *source_function (tree decl);

/* Set *STACK to the inline stack of LOCATION in the function DECL.  */
extern void read_inline_stack (tree decl, location_t location,
                               mp_inline_stack *stack);

/* In bodies.cc.  */

/* Return whether NODE is a function whose statements are at hand.  */
extern bool has_source_body (cgraph_node *node);

/* Add the calls of NODE to its description SOURCE, and move those that share a
   position apart.  */
extern void describe_body (cgraph_node *node, mp_source_function *source);

/* In prepare.cc.  */

extern opt_pass *make_prepare_pass ();

/* In tail-calls.cc.  */

/* What lies between a call and the return of its function.  */
enum tail_position
{
  /* Nothing but copies.  */
  IN_TAIL,
  /* Computations in registers, which tailr may move before the call.  */
  BEFORE_ARITHMETIC,
  NOT_IN_TAIL
};

/* Return the position in FN of the call at ITERATOR.  */
extern tail_position find_tail_position (function *fn,
                                         gimple_stmt_iterator iterator);

/* Have a copy of CALL run in its place if VALUE equals CONSTANT, which has
   PROBABILITY, and return the copy.  CALL must not have to end its block.
   Dominators and virtual operands are left for the caller to update.  */
extern gcall *duplicate_call (gcall *call, tree value, uint64_t constant,
                              profile_probability probability);

/* In tail-recursion.cc.  */

/* Return whether the tailr pass, which is about to run, must skip FN.  */
extern bool keeps_tail_recursion (function *fn);
extern opt_pass *make_after_tailr_pass ();
extern opt_pass *make_before_tailc_pass ();

/* In restrain.cc.  */

/* Return whether the function DECL is instrumented and may allocate.  */
extern bool is_watched (tree decl);

/* Clear *GATE, or an optimization's flag, if the current pass would hide a
   call from the profile.  */
extern void hold_back_passes (void *gate, void *);

/* In match.cc.  */

extern mp_summary summary;

/* Its profile is NULL unless this compiler matches a unit against one.  */
extern mp_matcher matcher;

/* Open the profile that the options name, or stop.  */
extern void open_profile ();
extern opt_pass *make_match_pass ();

/* In scopes.cc.  */

/* Put a scope around CALL, and return the call that enters it.  Set *JUMP to
   the copy of CALL that stays a tail call, or to NULL.  */
extern gcall *wrap_in_scope (gcall *call, gcall **jump);

/* Remove from FN the scopes that were given no hint.  */
extern void remove_idle_scopes (function *fn);

/* In edges.cc.  */

/* A call through a pointer runs CLONE if the pointer is ORIGINAL.  */
struct promotion
{
  cgraph_node *original, *clone;
};

struct edge_record
{
  /* The call's index in the summary's sites, and in the program's calls.  */
  uint32_t site = MP_NONE, call = MP_NONE;
  auto_vec<promotion> promotions;
};

/* Return the record of EDGE, or NULL.  It follows the edge into clones.  */
extern edge_record *record_of (cgraph_edge *edge);

/* Tie EDGE to SITE of the summary.  */
extern void bind_edge (cgraph_edge *edge, uint32_t site);

/* Set *EDGES to the calls of NODE that have a record, one for each
   statement.  */
extern void recorded_edges (cgraph_node *node, vec<cgraph_edge *> *edges);

/* Stream the summary and the records, as an IPA pass's hooks.  */
extern void write_summary ();
extern void read_summaries ();

/* In link-check.cc.  */

/* Make a link without the plugin warn, and take that back.  */
extern void arm_link_warning ();
extern void disarm_link_warnings ();

/* In inline-asm.cc.  */

/* Note whether NODE has an asm that may be assembled only once.  */
extern void mark_asm_symbols (cgraph_node *node);

/* Add to NODES those whose clones might repeat such an asm.  */
extern void find_asm_symbols (hash_set<cgraph_node *> *nodes);

/* In clone.cc.  */

extern opt_pass *make_clone_pass ();

/* Send EDGE to CLONE of its callee, through copies of any thunks.  */
extern void redirect_to_clone (cgraph_edge *edge, cgraph_node *clone);

/* In promote.cc.  */

/* Arrange that the indirect EDGE runs TARGET's clone in its stead.  */
extern void promote_later (cgraph_edge *edge, promotion target);
extern opt_pass *make_promote_pass ();

/* In rewrite.cc.  */

/* Make EDGE, a call of an allocation function, pass HINT.  */
extern void set_hint (cgraph_edge *edge, unsigned hint);

/* Keep the hinted functions that the link itself defines.  */
extern void keep_hinted_definitions ();
extern opt_pass *make_survey_pass ();
extern opt_pass *make_rewrite_pass ();

/* In instrument.cc.  */

extern opt_pass *make_instrument_pass ();

/* Return WORD of the profiler's thread-local state.  */
extern tree thread_word (mp_tls_slot word);

/* In accesses.cc.  */

struct heap_access
{
  gimple *statement;
  tree byte;
};

/* The groups of COUNTDOWNS refer to ALL by index.  */
struct function_accesses
{
  auto_vec<heap_access> all;
  mp_countdowns countdowns = {};
};

/* Return whether STATEMENT really calls a function, which may count too.  */
extern bool leaves_function (gimple *statement);

/* Add the accesses of STATEMENT to FOUND.  */
extern void describe_accesses (function_accesses *found, gimple *statement);

/* Make CALL go to the library if it is to a string function.  */
extern void force_library_call (gcall *call);

/* In count.cc.  */

/* Make FN count its accesses to the heap.  */
extern void count_accesses (function *fn);

/* In operands.cc.  */

/* Return an asm with TEXT that changes COUNTDOWN, its operand 0.  Operands 2
   and 3 are WEIGHT and BYTE, each after its constraint.  */
extern gimple *build_countdown_asm (const char *text, tree countdown,
                                    const char *weight_constraint, tree weight,
                                    const char *byte_constraint, tree byte);

/* Return the address of the memory REFERENCE, which STATEMENTS compute.  */
extern tree compute_address (tree reference, gimple_seq *statements);

/* In loops.cc.  These need the loop optimizer and scalar evolutions, and add
   to STATEMENTS what computes their result before the loop.  */

/* Return how often BLOCK runs, if it is a whole loop, or else NULL.  */
extern tree count_iterations (basic_block block, gimple_seq *statements);

/* Return the byte that REFERENCE names in the first iteration of that loop, or
   NULL unless the later ones stay in the same object.  */
extern tree first_reference (basic_block block, tree reference,
                             gimple_seq *statements);

/* In sites.cc.  */

/* Note that CALL of the current function goes into the call-site table, and
   return its step.  */
extern uint32_t add_site (gcall *call);

/* Give the unit a constructor that registers it, with its SAMPLES.  */
extern void register_unit (const uint64_t *samples);

/* In the file of target/.  */

/* Return statements that take WEIGHT off COUNTDOWN and, if that leaves it
   negative, have the profiler sample the byte REFERENCE.  */
extern gimple_seq build_countdown (tree countdown, tree weight,
                                   tree reference);

#endif
