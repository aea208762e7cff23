/* SPDX-License-Identifier: GPL-3.0-or-later */
/* passes.h -- all that plugin-init.cc puts in place, in the order in which it
   runs.  */

#ifndef MEMPROF_GIMPLE_SUPPORT_PASSES_H
#define MEMPROF_GIMPLE_SUPPORT_PASSES_H

#include "gimple/support/gcc-common.h"

/* Return NULL if GCC's options can be used, or else a message that the caller
   frees.  */
extern char *option_layout_mismatch ();

/* Make the unit depend on the profile and the plugin, as a callback.  */
extern void add_dependencies (void *, void *);

/* Note the types that the unit aligns beyond their size, as a callback before
   the IPA passes.  */
extern void find_overaligned_types (void *, void *);

/* Change the flags or the edges that the pass which is about to run goes by,
   so that each call that may allocate keeps its frame.  */
extern void protect_frames ();

/* Return whether the tailr pass, which is about to run, must skip FN.  */
extern bool keeps_tail_recursion (function *fn);

extern opt_pass *make_prepare_pass ();
extern opt_pass *make_locate_loads_pass ();
extern opt_pass *make_after_tailr_pass ();
extern opt_pass *make_openmp_pass ();
extern opt_pass *make_match_pass ();
extern opt_pass *make_clone_pass ();
extern opt_pass *make_promote_pass ();
extern opt_pass *make_early_rewrite_pass ();
extern opt_pass *make_scalar_loops_pass ();
extern opt_pass *make_before_tailc_pass ();
extern opt_pass *make_rewrite_pass ();
extern opt_pass *make_prefetch_pass ();
extern opt_pass *make_instrument_pass ();

/* Callbacks for the start and the end of the IPA passes, and for the end of
   the unit.  */
extern void find_allocated_types (void *, void *);
extern void partition_variables (void *, void *);
extern void list_variables (void *, void *);

#endif
