/* SPDX-License-Identifier: GPL-3.0-or-later */
/* llvm-import.h -- add the records of an LLVM profile to a merger.  The
   readers of its indexed format and of its YAML share this.  */
#ifndef MEMPROF_PROFILE_IMPORT_LLVM_IMPORT_H
#define MEMPROF_PROFILE_IMPORT_LLVM_IMPORT_H

#include "profile/merge/merge.h"

/* The fields of a MemInfoBlock are numbered from 1.  */
#define MP_LLVM_FIELDS 28

/* A field of LLVM's MemInfoBlock.  */
struct mp_llvm_field
{
  /* Its key in YAML.  */
  const char *name;
  /* Its size in the indexed format.  */
  unsigned char bytes;
  /* The counter that it is read into, or MP_COUNTERS if it is ignored.  */
  enum mp_counter counter;
};

extern const struct mp_llvm_field mp_llvm_fields[MP_LLVM_FIELDS];

/* A frame of an LLVM call stack.  */
struct mp_llvm_frame
{
  /* Its index in the merger.  */
  uint32_t merged;
  /* LLVM's IsInlineFrame.  */
  bool inlined;
};

/* The state of importing one LLVM profile, which has a record for each
   function.  */
struct mp_llvm_import
{
  /* Where the contexts go.  */
  struct mp_merger *merger;
  /* The contexts of the current record.  */
  MP_VEC (struct mp_context) pending;
  /* The number of records before it.  */
  uint32_t records;
  /* An entry for each distinct context.  */
  MP_VEC (struct mp_llvm_occurrences) occurrences;
  /* Maps a hash of a context's stack and counters to its entry.  */
  struct mp_map known;
  /* For each of the merger's stacks, the bytes of its largest context.  */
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

/* Add to IMPORT that the variable SYMBOL had so many SAMPLES, or is known to
   be cold if that is 0.  */
extern void mp_llvm_variable (struct mp_llvm_import *import,
                              const char *symbol, uint64_t samples);

/* Add to IMPORT the variables of the indexed payload at CURSOR.  */
extern void mp_llvm_read_variables (struct mp_llvm_import *import,
                                    struct mp_cursor *cursor);

/* Add the pending contexts of IMPORT, which the record of GUID lists.  */
extern void mp_llvm_end_record (struct mp_llvm_import *import, uint64_t guid);

/* Read from CURSOR a count of records that take at least SIZE bytes.  */
extern uint64_t mp_llvm_read_count (struct mp_cursor *cursor, size_t size);

#endif
