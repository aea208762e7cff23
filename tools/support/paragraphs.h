/* SPDX-License-Identifier: GPL-3.0-or-later */
/* paragraphs.h -- labelled paragraphs, which the terminal and the page
   share.  */
#ifndef MEMPROF_TOOLS_SUPPORT_PARAGRAPHS_H
#define MEMPROF_TOOLS_SUPPORT_PARAGRAPHS_H

#include "profile/support/vec.h"

struct paragraph
{
  /* A word and a colon, of six characters at most.  */
  const char *label;
  /* The text, which the paragraph owns.  */
  char *text;
  /* Whether the text is a command, which must stay on one line so that it can
     be copied.  */
  bool is_command;
};

typedef MP_VEC (struct paragraph) paragraphs;

/* Append to LIST a paragraph with LABEL, and FORMAT with what follows.  */
extern void add_paragraph (paragraphs *list, const char *label,
                           const char *format, ...)
    __attribute__ ((format (printf, 3, 4)));

/* Empty LIST and free its memory.  */
extern void release_paragraphs (paragraphs *list);

#endif
