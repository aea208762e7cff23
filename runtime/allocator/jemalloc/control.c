/* SPDX-License-Identifier: MIT */
/* control.c -- configure jemalloc's arenas.  */
#include "runtime/allocator/jemalloc/control.h"
#include "runtime/common/support/format.h"
#include <jemalloc/jemalloc.h>

bool
mp_read_control (const char *name, void *value, size_t size)
{
  return !mallctl (name, value, &size, NULL, 0);
}

bool
mp_control_arena (unsigned arena, const char *name, void *old_value,
                  void *new_value, size_t size)
{
  char buffer[64];
  struct mp_text path = { .data = buffer, .size = sizeof buffer };
  mp_append (&path, "arena.");
  mp_append_number (&path, arena);
  mp_append (&path, ".");
  mp_append (&path, name);
  return !mallctl (buffer, old_value, old_value ? &size : NULL, new_value,
                   new_value ? size : 0);
}

bool
mp_merge_extents (extent_hooks_t *hooks, void *first, size_t first_size,
                  void *second, size_t second_size, bool committed,
                  unsigned arena)
{
  (void) hooks, (void) first, (void) first_size, (void) second,
      (void) second_size, (void) committed, (void) arena;
  return false;
}
