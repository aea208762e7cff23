/* SPDX-License-Identifier: GPL-3.0-or-later */
/* input-list.h -- turn the operands of memprof merge into a list of files.  */
#ifndef MEMPROF_TOOLS_SUPPORT_INPUT_LIST_H
#define MEMPROF_TOOLS_SUPPORT_INPUT_LIST_H

#include "profile/support/vec.h"

/* A profile to merge.  */
struct input
{
  /* Its path, which the list owns.  */
  char *path;
  /* The factor for its counters.  */
  uint64_t weight;
};

typedef MP_VEC (struct input) input_list;

/* Add to LIST the files that OPERAND names.  It is a file, a directory or
   @LIST, and may start with "WEIGHT,".  The file OUTPUT is skipped in
   directories.  On failure print an error and return false.  */
extern bool add_inputs (input_list *list, const char *operand,
                        const char *output);

/* Free the memory of LIST.  */
extern void release_input_list (input_list *list);

#endif
