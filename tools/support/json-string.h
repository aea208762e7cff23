/* SPDX-License-Identifier: GPL-3.0-or-later */
/* json-string.h -- write a string for JSON.  */

#ifndef MEMPROF_TOOLS_SUPPORT_JSON_STRING_H
#define MEMPROF_TOOLS_SUPPORT_JSON_STRING_H

#include <stdio.h>

/* Write TEXT to STREAM as a JSON string that is also safe inside HTML.  */
extern void write_json_string (FILE *stream, const char *text);

#endif
