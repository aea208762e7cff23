/* SPDX-License-Identifier: GPL-3.0-or-later */
/* llvm-import.h -- add the records of an LLVM profile to a merger.  The
   readers of its indexed format and of its YAML share this.  */
#ifndef MEMPROF_PROFILE_IMPORT_LLVM_IMPORT_H
#define MEMPROF_PROFILE_IMPORT_LLVM_IMPORT_H

#include "profile/merge/merge.h"

/* The fields of a MemInfoBlock are numbered from 1.  */
#define MP_LLVM_FIELDS 28

struct mp_llvm_field
{
  const char *name;
  unsigned char bytes;
  /* The counter that takes it, or MP_COUNTERS.  */
  enum mp_counter counter;
};

extern const struct mp_llvm_field mp_llvm_fields[MP_LLVM_FIELDS];

/* A frame of a stack, by its index in the merger.  */
struct mp_llvm_frame
{
  uint32_t merged;
  bool inlined;
};

struct mp_llvm_import
{
  struct mp_merger *merger;
  /* The contexts of the record in hand, and how many records came before.  */
  MP_VEC (struct mp_context) pending;
  uint32_t records;
  /* How often each distinct context was seen, by its stack and counters.  */
  MP_VEC (struct mp_llvm_sighting) sightings;
  struct mp_map known;
  /* The bytes of each stack's largest context.  */
  MP_VEC (uint64_t) largest;
};

/* Make IMPORT ready to add one profile to MERGER, and free its memory.  */
extern void mp_llvm_begin (struct mp_llvm_import *import,
                           struct mp_merger *merger);
extern void mp_llvm_release (struct mp_llvm_import *import);

/* Return the index in IMPORT's merger of the frame at LINE_OFFSET and COLUMN
   of the function GUID, whose NAME may be NULL.  */
extern uint32_t mp_llvm_frame (struct mp_llvm_import *import, uint64_t guid,
                               const char *name, uint32_t line_offset,
                               uint32_t column);

/* Add the pending contexts of IMPORT, which the record of GUID lists.  */
extern void mp_llvm_end_record (struct mp_llvm_import *import, uint64_t guid);

#endif
