/* SPDX-License-Identifier: GPL-3.0-or-later */
/* deps.cc -- list what an object depends on in the output of -MD and
   its kin, so that make and ninja build it again when that changes.  */
#include "gimple/support/passes.h"

#include "gimple/support/options.h"

/* Only the C family has a preprocessor, and mkdeps.h is not installed.  */
class mkdeps;
extern cpp_reader *parse_in __attribute__ ((weak));
extern mkdeps *cpp_get_deps (cpp_reader *) __attribute__ ((weak));
extern void deps_add_dep (mkdeps *, const char *) __attribute__ ((weak));

void
add_dependencies (void *, void *)
{
  mkdeps *dependencies
      = &parse_in && parse_in ? cpp_get_deps (parse_in) : NULL;
  Dl_info self;
  if (dependencies && options.values[MP_OPT_USE].given)
    deps_add_dep (dependencies, options.values[MP_OPT_USE].text);
  if (dependencies && dladdr (&options, &self))
    deps_add_dep (dependencies, self.dli_fname);
}
