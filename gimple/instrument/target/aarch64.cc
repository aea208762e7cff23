/* SPDX-License-Identifier: GPL-3.0-or-later */
/* aarch64.cc -- all that the plugin knows about this target.

   The counter is one asm, so that it splits no basic block and takes no
   register but its operands.  Its slow path passes both values on the stack to
   a stub that keeps every other register.  A conditional branch reaches only
   so far, so that path stays in line, with a line for each instruction, which
   is how GCC knows the length of an asm.  */
#include "gimple/instrument/target/target.h"

#include "gimple/instrument/counter-asm.h"
#include "plugin/source/known-allocators.h"

static const char text[] = "sub\t%x0, %x0, %x2\n\t"
                           "tbz\t%x0, 63, .Lmemprof_resume%=\n\t"
                           "stp\t%x3, %x0, [sp, -32]!\n\t"
                           "str\tx30, [sp, 16]\n\t"
                           "adrp\tx30, :got:__memprof_sample_v2\n\t"
                           "ldr\tx30, [x30, :got_lo12:__memprof_sample_v2]\n\t"
                           "blr\tx30\n\t"
                           "b\t.+8\n\t"
                           ".word\t";
static const char text_after_load[] = "\n\tldr\tx30, [sp, 16]\n\t"
                                      "ldr\t%x0, [sp], 32\n"
                                      ".Lmemprof_resume%=:";

gimple_seq
build_counter (tree counter, tree weight, tree reference, const char *load)
{
  gimple_seq statements = NULL;
  tree address = compute_address (reference, &statements);
  gimple_seq_add_stmt (
      &statements,
      build_counter_asm (ACONCAT ((text, load, text_after_load, NULL)),
                         counter, "rI", weight, "r", address));
  return statements;
}

const marks_templates *const inline_marks = NULL;

const assembler_texts target_text
    = { "ldur\t%x0, [%x1, %c2]", "\tmov\tx0, 0\n\tret\n" };

void
write_own_marks_address ()
{
  fputs ("\tstr\tx30, [sp, -16]!\n"
         "\t.cfi_adjust_cfa_offset 16\n"
         "\t.cfi_offset 30, -16\n"
         "\tadrp\tx0, :tlsdesc:" MP_OWN_MARKS_WORD "\n"
         "\tldr\tx1, [x0, :tlsdesc_lo12:" MP_OWN_MARKS_WORD "]\n"
         "\tadd\tx0, x0, :tlsdesc_lo12:" MP_OWN_MARKS_WORD "\n"
         "\t.tlsdesccall\t" MP_OWN_MARKS_WORD "\n"
         "\tblr\tx1\n"
         "\tmrs\tx1, tpidr_el0\n"
         "\tadd\tx0, x0, x1\n"
         "\tldr\tx30, [sp], 16\n"
         "\t.cfi_adjust_cfa_offset -16\n"
         "\t.cfi_restore 30\n"
         "\tret\n",
         asm_out_file);
}

bool
may_have_large_data ()
{
  return false;
}
