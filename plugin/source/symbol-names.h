/* SPDX-License-Identifier: GPL-3.0-or-later */
/* symbol-names.h -- the names by which profiles know functions.  */
#ifndef MEMPROF_PLUGIN_SOURCE_SYMBOL_NAMES_H
#define MEMPROF_PLUGIN_SOURCE_SYMBOL_NAMES_H

#include "profile/support/vec.h"

__BEGIN_DECLS

/* Return, in memory that the caller frees, the name by which profiles know
   the function with ASSEMBLER_NAME.  CDTOR says that it is a constructor
   or a destructor, whose variants share one name.  */
extern char *mp_canonical_name (const char *assembler_name, bool cdtor);

/* Return, in memory that the caller frees, the variant DIGIT of the
   constructor or destructor NAME.  */
extern char *mp_cdtor_name (const char *name, char digit);

/* Return whether the function NAME counts as a library's even where the unit
   defines it.  LANGUAGE is the name of the front end.  */
extern bool mp_belongs_to_library (const char *name, const char *language);

/* Return whether the function with ASSEMBLER_NAME is a thunk.  */
extern bool mp_is_thunk (const char *assembler_name);

__END_DECLS

#endif
