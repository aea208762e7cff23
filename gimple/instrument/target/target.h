/* SPDX-License-Identifier: GPL-3.0-or-later */
/* target.h -- what the file for each target defines.  */
#ifndef MEMPROF_GIMPLE_INSTRUMENT_TARGET_TARGET_H
#define MEMPROF_GIMPLE_INSTRUMENT_TARGET_TARGET_H

#include "gimple/support/gcc-common.h"

/* Return statements that take WEIGHT off COUNTER and, if that leaves it
   negative, have the profiler sample the byte REFERENCE.  LOAD is an assembler
   expression that refers to a struct mp_table_load, or is 0.  */
extern gimple_seq build_counter (tree counter, tree weight, tree reference,
                                 const char *load);

struct assembler_texts
{
  /* A template that loads the word at %1 plus the constant %2 into %0.  */
  const char *load_word;
  /* The body of a function that returns 0.  */
  const char *return_zero;
};

/* Write to the assembler file the body of a function that returns the address
   of MP_OWN_MARKS_WORD, in whichever module that is.  */
extern void write_own_marks_address ();

extern const assembler_texts target_text;

/* Assembler templates that access the thread's marks in line.  Each finds the
   thread anew, as a fiber may have moved to another, where compiled code could
   keep the first one's address.  %0 is a scratch register.  */
struct marks_templates
{
  /* This leaves the word in %0.  */
  const char *load;
  /* This leaves the word in %1, and sets the bits of %2 in it.  */
  const char *fetch_or;
  /* This clears the bits that %1 lacks.  */
  const char *keep;
};

/* NULL if the target has none, and calls the run-time library.  */
extern const marks_templates *const inline_marks;

/* Return whether the code model gives large variables sections of their
   own.  */
extern bool may_have_large_data ();

#endif
