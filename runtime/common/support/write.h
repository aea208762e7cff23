/* SPDX-License-Identifier: MIT */
/* write.h -- write files and messages.  Nothing here allocates, so it is safe
 * inside malloc.  */
#ifndef MEMPROF_RUNTIME_COMMON_SUPPORT_WRITE_H
#define MEMPROF_RUNTIME_COMMON_SUPPORT_WRITE_H

#include <stddef.h>

#pragma GCC visibility push(hidden)

/* Write the SIZE bytes at DATA to FD, and return 0 or why that failed.  This
   is no cancellation point, and raises no SIGPIPE or SIGXFSZ.  */
extern int mp_write_all (int fd, const void *data, size_t size);

/* The name with which the library starts its messages.  */
extern const char mp_library_name[];

/* Print one line on standard error, made of the strings up to a NULL,
   unless the program may have put its data there.  Safe in a signal handler.
 */
extern void mp_message (const char *first, ...) __attribute__ ((sentinel));

#pragma GCC visibility pop

#endif
