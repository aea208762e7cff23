/* SPDX-License-Identifier: GPL-3.0-or-later */
/* page.h -- the files of tools/page/, which the build turns into strings.  */
#ifndef MEMPROF_TOOLS_PAGE_PAGE_H
#define MEMPROF_TOOLS_PAGE_PAGE_H

/* The page has a comment such as @STYLE@ where each of its parts goes.  */
extern const unsigned char page_html[], page_css[], page_js[];

#endif
