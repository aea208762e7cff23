/* SPDX-License-Identifier: MIT */
/* write.h -- write files and messages.  Nothing here allocates, so it is safe
   inside malloc.  */
#ifndef MEMPROF_RUNTIME_COMMON_SUPPORT_WRITE_H
#define MEMPROF_RUNTIME_COMMON_SUPPORT_WRITE_H

#include <stddef.h>

#pragma GCC visibility push(hidden)

/* Write the SIZE bytes at DATA to FD, and return 0 or an errno value.  This is
   not a cancellation point, and raises neither SIGPIPE nor SIGXFSZ.  */
extern int mp_write_all (int fd, const void *data, size_t size);

/* The name with which the library starts its messages.  */
extern const char mp_library_name[];

/* Print the strings up to a NULL as one line on standard error, unless the
   program may have reused that descriptor for data.  This is safe in a signal
   handler.  */
extern void mp_message (const char *first, ...) __attribute__ ((sentinel));

#pragma GCC visibility pop

#endif
