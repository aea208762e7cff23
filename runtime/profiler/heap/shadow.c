/* SPDX-License-Identifier: MIT */
/* shadow.c -- keep the map from addresses to allocations.  */
#include "runtime/profiler/heap/shadow.h"
#include "runtime/common/support/macros.h"
#include "runtime/common/support/mmap.h"

_Atomic (struct mp_region *)
    mp_regions[1 << (MP_ADDRESS_BITS - MP_REGION_BITS)];

static _Atomic (struct mp_region *) all_regions;

struct mp_region *
mp_make_region (uintptr_t address)
{
  struct mp_region *region = mp_region_of (address);
  if (region || address >> MP_ADDRESS_BITS
      || !(region = mp_alloc_pages (sizeof *region)))
    return region;

  struct mp_region *existing = NULL;
  region->start = address >> MP_REGION_BITS << MP_REGION_BITS;
  if (!atomic_compare_exchange_strong (&mp_regions[address >> MP_REGION_BITS],
                                       &existing, region))
    {
      mp_free_pages (region, sizeof *region);
      return existing;
    }
  region->next = all_regions;
  while (!atomic_compare_exchange_weak (&all_regions, &region->next, region))
    ;
  return region;
}

bool
mp_span_pages (const struct mp_header *header, size_t skipped, size_t size,
               struct mp_header *spanning)
{
  uintptr_t last = ((uintptr_t) (header + 1) + size - 1) >> MP_PAGE_BITS;
  struct mp_region *region = NULL;
  for (uintptr_t page
       = (((uintptr_t) (header + 1) + skipped - 1) >> MP_PAGE_BITS) + 1;
       page <= last; page++)
    {
      size_t index = page % MP_COUNT_OF (region->spanning);
      if ((!region || !index)
          && !(region = mp_make_region (page << MP_PAGE_BITS)))
        return false;
      atomic_store_explicit (&region->spanning[index], spanning,
                             memory_order_release);
    }
  return true;
}

void
mp_visit_allocations (void (*visit) (struct mp_header *, void *), void *data)
{
  for (struct mp_region *region = all_regions; region; region = region->next)
    for (size_t word = 0; word < MP_COUNT_OF (region->marks) / 8; word++)
      if (mp_eight_marks (region, word))
        for (size_t i = 8 * word; i < 8 * word + 8; i++)
          if (region->marks[i])
            visit ((struct mp_header *) (region->start + (i << MP_MARK_BITS))
                       + (region->marks[i] - 1),
                   data);
}
