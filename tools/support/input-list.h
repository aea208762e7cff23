/* SPDX-License-Identifier: GPL-3.0-or-later */
/* input-list.h -- turn the operands of memprof merge into a list of files.  */
#ifndef MEMPROF_TOOLS_SUPPORT_INPUT_LIST_H
#define MEMPROF_TOOLS_SUPPORT_INPUT_LIST_H

#include "profile/support/vec.h"

struct input
{
  char *path;
  uint64_t weight;
};

typedef MP_VEC (struct input) inputs;

/* Add to LIST the files that OPERAND names: it is a file, a folder or @LIST,
   and may have "WEIGHT," before it.  A folder's files leave out OUTPUT.  Say
   what is wrong and return false if that fails.  */
extern bool add_inputs (inputs *list, const char *operand, const char *output);

/* Free the memory of LIST.  */
extern void release_inputs (inputs *list);

#endif
