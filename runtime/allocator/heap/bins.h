/* SPDX-License-Identifier: MIT */
/* bins.h -- size classes, and bins.  A bin is one size class of one heap.  */
#ifndef MEMPROF_RUNTIME_ALLOCATOR_HEAP_BINS_H
#define MEMPROF_RUNTIME_ALLOCATOR_HEAP_BINS_H
#include "profile/format/abi.h"
#include <stdbool.h>
#include <stddef.h>

enum
{
  /* The small classes go in steps of this size.  Every other one is aligned to
     16 bytes.  */
  MP_SMALL_STEP = 8,
  MP_SMALL_CLASSES = MP_MAX_POOLED_BYTES / MP_SMALL_STEP,
  /* Above them there are 16 to each doubling, which wastes at most 6%.  */
  MP_MEDIUM_STEP_BITS = 4,
  MP_MEDIUM_DOUBLINGS = 6,
  MP_CLASSES = MP_SMALL_CLASSES + (MP_MEDIUM_DOUBLINGS << MP_MEDIUM_STEP_BITS),
  /* The first bin of each heap is a multiple of MP_SMALL_CLASSES.  */
  MP_BINS_PER_HEAP = (MP_CLASSES + MP_SMALL_CLASSES - 1) / MP_SMALL_CLASSES
                     * MP_SMALL_CLASSES,
  /* A larger block is a span of its own.  */
  MP_MAX_CLASS_BYTES = MP_MAX_POOLED_BYTES << MP_MEDIUM_DOUBLINGS,

  /* The first bins hold the allocator's own metadata.  No thread caches them,
     so a request that is sent there takes the slow path.  */
  MP_METADATA_BINS = 0,
  /* The default and the cold heap have all classes, and a pool has the small
     ones.  */
  MP_FIRST_POOL_BIN = (1 + MP_FIRST_POOL) * MP_BINS_PER_HEAP,
  MP_BINS = MP_FIRST_POOL_BIN + (MP_HEAPS - MP_FIRST_POOL) * MP_SMALL_CLASSES
};

/* Return the class for SIZE bytes, from 1 to MP_MAX_POOLED_BYTES.  Its blocks
   are aligned to 16 bytes, unless ALIGN_8.  */
static inline size_t
mp_small_class (size_t size, bool align_8)
{
  return (size - 1) / MP_SMALL_STEP | !align_8;
}

/* Likewise for SIZE bytes up to MP_MAX_CLASS_BYTES.  */
static inline size_t
mp_size_class (size_t size, bool align_8)
{
  if (size <= MP_MAX_POOLED_BYTES)
    return mp_small_class (size + !size, align_8);
  unsigned bits = 63 - __builtin_clzll (size - 1);
  unsigned doublings = bits - __builtin_ctz (MP_MAX_POOLED_BYTES);
  return MP_SMALL_CLASSES + (doublings << MP_MEDIUM_STEP_BITS)
         + ((size - 1) >> (bits - MP_MEDIUM_STEP_BITS))
         - (1 << MP_MEDIUM_STEP_BITS);
}

/* Return the size of the blocks of SIZE_CLASS.  None has less than 16 bytes,
   which bounds the blocks in a chunk.  */
static inline size_t
mp_class_bytes (size_t size_class)
{
  if (size_class < MP_SMALL_CLASSES)
    return (size_class + 1 + !size_class) * MP_SMALL_STEP;
  size_t medium = size_class - MP_SMALL_CLASSES;
  size_t base = (size_t) MP_MAX_POOLED_BYTES
                << (medium >> MP_MEDIUM_STEP_BITS);
  return base
         + (medium % (1 << MP_MEDIUM_STEP_BITS) + 1)
               * (base >> MP_MEDIUM_STEP_BITS);
}

static inline size_t
mp_first_bin (enum mp_heap heap)
{
  return heap < MP_FIRST_POOL
             ? (1 + heap) * MP_BINS_PER_HEAP
             : MP_FIRST_POOL_BIN + (heap - MP_FIRST_POOL) * MP_SMALL_CLASSES;
}

/* Return the heap of BIN.  Metadata counts as the default heap's.  */
static inline enum mp_heap
mp_heap_of_bin (size_t bin)
{
  if (bin >= MP_FIRST_POOL_BIN)
    return MP_FIRST_POOL + (bin - MP_FIRST_POOL_BIN) / MP_SMALL_CLASSES;
  return bin >= mp_first_bin (MP_COLD_HEAP) ? MP_COLD_HEAP : MP_DEFAULT_HEAP;
}

static inline size_t
mp_class_of_bin (size_t bin)
{
  return bin >= MP_FIRST_POOL_BIN
             ? (bin - MP_FIRST_POOL_BIN) % MP_SMALL_CLASSES
             : bin % MP_BINS_PER_HEAP;
}

#endif
