/* SPDX-License-Identifier: GPL-3.0-or-later */
/* aarch64.cc -- all that the plugin knows about this target.

   The counter is one asm, so that it splits no basic block and takes no
   register but its operands.  Its slow path passes both values on the stack to
   a stub that keeps every other register.  A conditional branch reaches only
   so far, so that path stays in line, with a line for each instruction, which
   is how GCC knows the length of an asm.  */
#include "gimple/instrument/target/target.h"

#include "gimple/instrument/counter-asm.h"

static const char text[] = "sub\t%x0, %x0, %x2\n\t"
                           "tbz\t%x0, 63, .Lmemprof_resume%=\n\t"
                           "stp\t%x3, %x0, [sp, -32]!\n\t"
                           "str\tx30, [sp, 16]\n\t"
                           "adrp\tx30, :got:__memprof_sample_v1\n\t"
                           "ldr\tx30, [x30, :got_lo12:__memprof_sample_v1]\n\t"
                           "blr\tx30\n\t"
                           "ldr\tx30, [sp, 16]\n\t"
                           "ldr\t%x0, [sp], 32\n"
                           ".Lmemprof_resume%=:";

gimple_seq
build_counter (tree counter, tree weight, tree reference)
{
  gimple_seq statements = NULL;
  tree address = compute_address (reference, &statements);
  gimple_seq_add_stmt (&statements, build_counter_asm (text, counter, "rI",
                                                       weight, "r", address));
  return statements;
}

const marks_templates *const inline_marks = NULL;
