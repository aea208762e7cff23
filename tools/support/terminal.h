/* SPDX-License-Identifier: GPL-3.0-or-later */
/* terminal.h -- print text and stacks to fit a terminal.  */
#ifndef MEMPROF_TOOLS_SUPPORT_TERMINAL_H
#define MEMPROF_TOOLS_SUPPORT_TERMINAL_H

#include "tools/support/paragraphs.h"
#include "tools/support/profile-view.h"

/* Return the width of standard output in columns, or SIZE_MAX if it is not a
   terminal and COLUMNS is not set.  */
extern size_t terminal_width (void);

/* Print LABEL and then FORMAT with what follows, as a paragraph that is
   wrapped to the terminal.  */
extern void print_paragraph (const char *label, const char *format, ...)
    __attribute__ ((format (printf, 2, 3)));

/* Print the paragraphs in LIST, and release them.  */
extern void print_paragraphs (paragraphs *list);

/* Return the frame INDEX of VIEW as text, which the caller frees.  */
extern char *describe_frame (struct profile_view *view, uint32_t index);

/* Print the frame INDEX of VIEW in a line of at most WIDTH columns.  */
extern void print_frame (struct profile_view *view, uint32_t index,
                         size_t width);

/* Print the stack of the CONTEXT of VIEW, a frame on each line.  Of a long
   stack, print only the frames that identify the context.  */
extern void print_stack (struct profile_view *view, uint32_t context);

/* Print the marked calls of VIEW, if it has any, one on each line.  */
extern void print_marks (struct profile_view *view);

/* Sort LIST and print its first TOP rows, or all if TOP is 0, under TITLE.
   Each shows its key as bytes, its type and its stack in VIEW.  Print nothing
   if LIST is empty.  */
extern void print_ranking (struct profile_view *view, const char *title,
                           rows *list, uint64_t top);

/* Return TEXT quoted for the shell, in memory that the caller frees.  */
extern char *shell_quote (const char *text);

#endif
