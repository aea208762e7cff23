/* SPDX-License-Identifier: MIT */
/* descriptors.h -- use a descriptor that the program's threads cannot see.  */
#ifndef MEMPROF_RUNTIME_PROFILER_DUMP_DESCRIPTORS_H
#define MEMPROF_RUNTIME_PROFILER_DUMP_DESCRIPTORS_H

#pragma GCC visibility push(hidden)

/* Call FUNCTION with DATA, isolated from other threads.  One of them might
   close its descriptor and open a file of its own under that number, or rely
   on getting the lowest free one.  Only a dump may call this.  */
extern void mp_call_with_own_descriptors (int (*function) (void *),
                                          void *data);

#pragma GCC visibility pop

#endif
