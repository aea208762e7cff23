/* SPDX-License-Identifier: MIT */
/* options.h -- MEMPROF_ALLOC_OPTIONS.  */
#ifndef MEMPROF_RUNTIME_ALLOCATOR_OPTIONS_H
#define MEMPROF_RUNTIME_ALLOCATOR_OPTIONS_H

#include <stdint.h>

#pragma GCC visibility push(hidden)

/* These two list their values in the order of the choices in options.c.  */
enum mp_huge_pages
{
  MP_HUGE_AUTO,
  MP_HUGE_ALWAYS,
  MP_HUGE_NEVER
};
enum mp_advice
{
  MP_ADVISE_NONE,
  MP_ADVISE_COLD,
  MP_ADVISE_PAGEOUT
};

#define MP_ANY_NODE UINT64_MAX
#define MP_MAX_NODES 1024

struct mp_options
{
  /* Whether to count allocations, and print the counts at exit.  */
  uint64_t stats;
  /* Whether any hints are obeyed, and those for pools.  */
  uint64_t hints, pools;
  /* An enum mp_huge_pages, for the default heap and the pools.  */
  uint64_t huge_pages;
  /* An enum mp_advice, which is given to the kernel about the cold heap.  */
  uint64_t advice;
  /* How often it is given, which is also the period of eviction.  */
  uint64_t advice_interval_ms;
  /* The NUMA node of the cold heap, or MP_ANY_NODE.  */
  uint64_t node;
  /* The directory for the cold heap's files, or an empty string.  */
  const char *cold_dir;
  /* Whether the files also take what has no hint, and the most bytes that they
     may have.  */
  uint64_t all_in_files, cold_max;
  /* The pattern for the name of the file of statistics, or an empty
     string.  */
  const char *stats_file;
};

extern struct mp_options mp_options;

/* Set mp_options from the environment.  */
extern void mp_read_allocator_options (void);

#pragma GCC visibility pop

#endif
