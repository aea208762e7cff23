/* SPDX-License-Identifier: GPL-3.0-or-later */
/* gcc-workarounds.h -- work around GCC's internals.  */
#ifndef MEMPROF_GIMPLE_SUPPORT_GCC_WORKAROUNDS_H
#define MEMPROF_GIMPLE_SUPPORT_GCC_WORKAROUNDS_H

#include "gimple/support/gcc-common.h"

/* Return the value of ARGUMENT as it was typed.  */
extern const char *untruncated_value (const plugin_argument &argument);

/* Give a location to the calls in FN of its split parts.  */
extern void locate_split_calls (function *fn);

/* Send EDGE to CLONE of its callee, through copies of any thunks.  */
extern void redirect_to_clone (cgraph_edge *edge, cgraph_node *clone);

/* Send EDGE to DECL, a second declaration of its callee.  */
extern void redirect_to_declaration (cgraph_edge *edge, tree decl);

/* Return a new speculative edge for the indirect EDGE, to TARGET.  */
extern cgraph_edge *add_speculative_target (cgraph_edge *edge,
                                            cgraph_node *target);

/* Have PASS write its dump file.  */
extern void enable_dump (opt_pass *pass);

/* Write the SIZE bytes at DATA as the plugin's section of an LTO object.  */
extern void write_lto_section (const void *data, size_t size);

/* Return that section of FILE and set *SIZE, or return NULL; and free its
   DATA.  */
extern const char *read_lto_section (lto_file_decl_data *file, size_t *size);
extern void free_lto_section (lto_file_decl_data *file, const char *data,
                              size_t size);

#endif
