/* SPDX-License-Identifier: GPL-3.0-or-later */
/* terminal.h -- print for a terminal.  */
#ifndef MEMPROF_TOOLS_SUPPORT_TERMINAL_H
#define MEMPROF_TOOLS_SUPPORT_TERMINAL_H

#include "tools/support/profile-view.h"

/* Return how many columns standard output has, or SIZE_MAX if it is no
   terminal and COLUMNS does not say.  */
extern size_t terminal_width (void);

/* Print LABEL and then FORMAT with what follows, as a paragraph that is
   wrapped to the terminal.  */
extern void print_paragraph (const char *label, const char *format, ...)
    __attribute__ ((format (printf, 2, 3)));

/* Print the stack of the CONTEXT of VIEW, a frame on each line.  */
extern void print_stack (struct view *view, uint32_t context);

/* Print the first TOP of LIST, or all for 0: each row's key as bytes, its type
   and its stack in VIEW.  TITLE stands above them unless there are none.  */
extern void print_ranking (struct view *view, const char *title, rows *list,
                           uint64_t top);

/* Return TEXT as one word of the shell, in memory that the caller frees.  */
extern char *shell_word (const char *text);

#endif
