/* SPDX-License-Identifier: GPL-3.0-or-later */
/* lookup.c -- find records in an indexed profile, by binary search.  */
#include "profile/indexed/lookup.h"
#include "profile/support/hash.h"
#include "profile/support/map.h"

/* Compare the record at INDEX of PROFILE with KEY, as strcmp does.  */
typedef int order_fn (struct mp_profile *profile, uint32_t index,
                      const void *key);

/* The key of order_stacks: COUNT FRAMES, innermost first.  */
struct frame_list
{
  const uint32_t *frames;
  size_t count;
};

uint64_t
mp_function_key (const struct mp_function *function)
{
  return function->flags & MP_FUNCTION_LOCAL ? mp_mix (
             function->guid, mp_hash_string (lbasename (function->file)))
                                             : function->guid;
}

void
mp_write_llvm_frame (mp_buffer *buffer, uint64_t guid, int32_t line_offset,
                     uint32_t column)
{
  mp_write_u64 (buffer, guid);
  mp_write_u64 (buffer, mp_pair (column, line_offset));
}

uint64_t
mp_frame_id (struct mp_profile *profile, uint32_t frame)
{
  struct mp_frame record = mp_profile_frame (profile, frame);
  mp_buffer bytes = { 0 };
  mp_write_llvm_frame (&bytes,
                       mp_profile_function (profile, record.function).guid,
                       record.line_offset, record.column);
  uint64_t id = mp_blake3 (bytes.at, bytes.length);
  MP_RELEASE (bytes);
  return id;
}

/* Return the records of TABLE in PROFILE that ORDER finds equal to KEY.  */

static struct mp_span
equal_range (struct mp_profile *profile, enum mp_table table, order_fn *order,
             const void *key)
{
  uint32_t size = mp_profile_count (profile, table);
  uint32_t first = 0;
  for (uint32_t high = size; first < high;)
    {
      uint32_t middle = first + (high - first) / 2;
      if (order (profile, middle, key) < 0)
        first = middle + 1;
      else
        high = middle;
    }

  /* Most ranges are short, so find the end by exponential search.  */
  uint32_t end = first;
  bool widening = true;
  for (uint32_t step = 1; step; step = widening ? 2 * step : step / 2)
    if (step <= size - end && !order (profile, end + step - 1, key))
      end += step;
    else
      widening = false;
  return (struct mp_span){ first, end - first };
}

/* The order_fn of each search.  */

static int
order_units (struct mp_profile *profile, uint32_t index, const void *key)
{
  return strcmp (lbasename (mp_profile_unit (profile, index).path), key);
}

static int
order_functions (struct mp_profile *profile, uint32_t index, const void *key)
{
  uint64_t guid = mp_profile_function (profile, index).guid;
  return MP_COMPARE (guid, *(const uint64_t *) key);
}

static int
order_frames_by_function (struct mp_profile *profile, uint32_t index,
                          const void *key)
{
  uint32_t function = mp_profile_frame (profile, index).function;
  return MP_COMPARE (function, *(const uint32_t *) key);
}

static int
order_frames (struct mp_profile *profile, uint32_t index, const void *key)
{
  struct mp_frame frame = mp_profile_frame (profile, index);
  const struct mp_frame *wanted = key;
  if (frame.function != wanted->function)
    return MP_COMPARE (frame.function, wanted->function);
  if (frame.line_offset != wanted->line_offset)
    return MP_COMPARE (frame.line_offset, wanted->line_offset);
  return MP_COMPARE (frame.column, wanted->column);
}

static int
order_arcs (struct mp_profile *profile, uint32_t index, const void *key)
{
  uint32_t frame = mp_profile_arc (profile, index).frame;
  return MP_COMPARE (frame, *(const uint32_t *) key);
}

static int
order_stacks (struct mp_profile *profile, uint32_t index, const void *key)
{
  const struct frame_list *wanted = key;
  for (size_t i = 0; i < wanted->count; i++)
    {
      if (index == MP_NONE)
        return -1;
      struct mp_stack stack = mp_profile_stack (profile, index);
      if (stack.frame != wanted->frames[i])
        return MP_COMPARE (stack.frame, wanted->frames[i]);
      index = stack.caller;
    }
  return 0;
}

static int
order_contexts (struct mp_profile *profile, uint32_t index, const void *key)
{
  const struct mp_span *stacks = key;
  uint32_t stack = mp_profile_context (profile, index).stack;
  return stack < stacks->first ? -1 : stack - stacks->first >= stacks->count;
}

static int
order_rules (struct mp_profile *profile, uint32_t index, const void *key)
{
  uint32_t frame = mp_profile_rule (profile, index).frame;
  return MP_COMPARE (frame, *(const uint32_t *) key);
}

static int
order_marks (struct mp_profile *profile, uint32_t index, const void *key)
{
  uint32_t frame = mp_profile_mark (profile, index);
  return MP_COMPARE (frame, *(const uint32_t *) key);
}

struct mp_frame_rule
mp_find_rule (struct mp_profile *profile, uint32_t frame)
{
  struct mp_span found = equal_range (profile, MP_RULES, order_rules, &frame);
  if (found.count)
    {
      struct mp_frame_rule rule = mp_profile_rule (profile, found.first);
      if (mp_profile_check_tree (profile, rule.root))
        return rule;
    }
  return (struct mp_frame_rule){ frame, MP_NONE, false };
}

/* Return whether FRAME is on STACK of PROFILE.  */

static bool
is_on_stack (struct mp_profile *profile, uint32_t stack, uint32_t frame)
{
  for (int depth = 0; stack != MP_NONE && depth < MP_MAX_DEPTH; depth++)
    {
      struct mp_stack top = mp_profile_stack (profile, stack);
      if (top.frame == frame)
        return true;
      stack = top.caller;
    }
  return false;
}

uint32_t
mp_find_leaf (struct mp_profile *profile, uint32_t stack, mp_indices *present)
{
  struct mp_stack top = mp_profile_stack (profile, stack);
  uint32_t index = mp_find_rule (profile, top.frame).root;
  present->length = 0;
  while (index != MP_NONE)
    {
      struct mp_rule_node node = mp_profile_rule_node (profile, index);
      if (node.mark == MP_NONE)
        break;
      uint32_t frame = mp_profile_mark (profile, node.mark);
      bool found = is_on_stack (profile, top.caller, frame);
      if (found)
        MP_PUSH (*present, frame);
      index = found ? node.present : node.absent;
    }
  return index;
}

uint32_t
mp_find_mark (struct mp_profile *profile, uint32_t frame)
{
  struct mp_span found = equal_range (profile, MP_MARKS, order_marks, &frame);
  return found.count ? found.first : MP_NONE;
}

struct mp_span
mp_find_units (struct mp_profile *profile, const char *path)
{
  return equal_range (profile, MP_UNITS, order_units, lbasename (path));
}

struct mp_span
mp_find_functions (struct mp_profile *profile, uint64_t guid)
{
  return equal_range (profile, MP_FUNCTIONS, order_functions, &guid);
}

struct mp_span
mp_find_frames (struct mp_profile *profile, uint32_t function)
{
  return equal_range (profile, MP_FRAMES, order_frames_by_function, &function);
}

uint32_t
mp_find_frame (struct mp_profile *profile, uint32_t function,
               int32_t line_offset, uint32_t column)
{
  struct mp_frame key
      = { .function = function, .line_offset = line_offset, .column = column };
  struct mp_span found = equal_range (profile, MP_FRAMES, order_frames, &key);
  return found.count ? found.first : MP_NONE;
}

struct mp_span
mp_find_arcs (struct mp_profile *profile, uint32_t frame)
{
  return equal_range (profile, MP_ARCS, order_arcs, &frame);
}

struct mp_span
mp_find_stacks (struct mp_profile *profile, const uint32_t *frames,
                size_t count)
{
  return equal_range (profile, MP_STACKS, order_stacks,
                      &(struct frame_list){ frames, count });
}

struct mp_span
mp_find_contexts (struct mp_profile *profile, const uint32_t *frames,
                  size_t count)
{
  struct mp_span stacks = mp_find_stacks (profile, frames, count);
  return stacks.count
             ? equal_range (profile, MP_CONTEXTS, order_contexts, &stacks)
             : stacks;
}

void
mp_find_callers (struct mp_profile *profile, uint32_t frame,
                 mp_indices *callers)
{
  struct mp_span stacks = mp_find_stacks (profile, &frame, 1);
  callers->length = 0;
  for (uint32_t i = stacks.first; i < stacks.first + stacks.count; i++)
    {
      uint32_t caller = mp_profile_stack (profile, i).caller;
      if (caller == MP_NONE)
        continue;
      uint32_t pair[] = { frame, mp_profile_stack (profile, caller).frame };
      struct mp_span same_caller = mp_find_stacks (profile, pair, 2);
      MP_PUSH (*callers, pair[1]);
      if (same_caller.first + same_caller.count > i)
        i = same_caller.first + same_caller.count - 1;
    }
}
