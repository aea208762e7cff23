/* SPDX-License-Identifier: GPL-3.0-or-later */
/* formats.h -- the forms in which memprof show writes the rows of a view.  */
#ifndef MEMPROF_TOOLS_FORMAT_FORMATS_H
#define MEMPROF_TOOLS_FORMAT_FORMATS_H

#include "tools/support/view.h"

/* Write VIEW to standard output.  A table is for people, and has a summary; it
   notes that HIDDEN more rows were left out.  */
extern void print_table (struct view *view, size_t hidden);
extern void print_yaml (struct view *view);
extern void print_json (struct view *view);
extern void print_folded (struct view *view);
extern void print_pprof (struct view *view);

/* Write TEXT to STREAM as a JSON string, which is also safe inside HTML.  */
extern void write_json_string (FILE *stream, const char *text);

#endif
