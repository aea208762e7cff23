/* SPDX-License-Identifier: GPL-3.0-or-later */
/* layout.h -- the layouts of types, as text.

   In a profiled program, the signature of a function goes on with a line for
   each call whose result is given a type there, or is only returned:

   LINE-OFFSET,COLUMN,RETURNED,OFFSET,LAYOUT

   The numbers are decimal.  RETURNED is 0, or one more than the offset in the
   block of a pointer that the function may return, so that its caller may know
   more.  OFFSET is where the type starts in the block.  LAYOUT is empty or has
   items that tabs separate.  The first is "SIZE,ALIGNMENT,FLEXIBLE,NAME" for
   the type, and each other one "BIT-OFFSET,BITS,FLAGS,NAME" for a field, in
   the order of their declaration.  A field's NAME is its own, a "|" and its
   type's.  */

#ifndef MEMPROF_PROFILE_FORMAT_LAYOUT_H
#define MEMPROF_PROFILE_FORMAT_LAYOUT_H

#include "profile/support/vec.h"

__BEGIN_DECLS

/* A larger type gets no layout.  */
#define MP_MAX_TYPE_BYTES (1 << 24)

enum mp_field_flags
{
  /* The programmer can change its place: it is in no base class, no union and
     no library's type.  */
  MP_FIELD_MOVABLE = 1,
  MP_FIELD_BITS = 2
};

/* An item of a layout, with its three numbers.  */
struct mp_layout_item
{
  uint64_t numbers[3];
  const char *name;
  int name_length;
};

/* Read the item at *TEXT into *ITEM and advance, or return false.  */
extern bool mp_read_layout_item (const char **text,
                                 struct mp_layout_item *item);

/* Return the size of the type with LAYOUT, or 0 if that is not valid.  */
extern uint32_t mp_layout_size (const char *layout);

/* Return whether blocks of BYTES in all are arrays of the type with LAYOUT,
   and not one object with more behind it.  */
extern bool mp_layout_repeats (const char *layout, uint64_t bytes);

__END_DECLS

#endif
