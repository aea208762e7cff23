/* SPDX-License-Identifier: GPL-3.0-or-later */
/* page-data.h -- write a profile for the scripts of the page.  */
#ifndef MEMPROF_TOOLS_PAGE_PAGE_DATA_H
#define MEMPROF_TOOLS_PAGE_PAGE_DATA_H

#include "tools/support/profile-view.h"

/* Write to STREAM all that the page shows of VIEW, as JSON.  */
extern void write_page_data (FILE *stream, struct profile_view *view);

#endif
