/* SPDX-License-Identifier: GPL-3.0-or-later */
/* version-check.h -- tell whether a plugin suits the compiler that loads
   it.  */
#ifndef MEMPROF_PLUGIN_LOADER_VERSION_CHECK_H
#define MEMPROF_PLUGIN_LOADER_VERSION_CHECK_H

#include <stddef.h>
#include <sys/cdefs.h>

__BEGIN_DECLS

/* The layout of GCC's plugin_gcc_version, which never changes.  */
struct mp_compiler
{
  const char *release, *date, *phase, *revision, *configure_line;
};

typedef int mp_plugin_init (void *arguments, struct mp_compiler *compiler);

/* Return the target that COMPILER was configured for, or "" if its configure
   line names none.  The caller frees it.  */
extern char *mp_compiler_target (const struct mp_compiler *compiler);

/* Return NULL if a plugin that was BUILT for one compiler suits the RUNNING
   one, or else a message that the caller frees.  */
extern char *mp_compiler_mismatch (const struct mp_compiler *built,
                                   const struct mp_compiler *running);

/* How many options a compiler has, and the code and the offset of one.  */
struct mp_option_layout
{
  size_t count, code, offset;
};

/* Likewise for the layouts of their options.  */
extern char *mp_layout_mismatch (const struct mp_option_layout *built,
                                 const struct mp_option_layout *running);

/* Load the plugin at PATH, relative to the directory of the object that this
     function is in, and start it with ARGUMENTS in COMPILER.  Return what it
     does, or 1 after saying that it is missing and what the FIX_IT is.  */
extern int mp_start_plugin (const char *path, void *arguments,
                            struct mp_compiler *compiler, const char *fix_it);

__END_DECLS

#endif
