/* SPDX-License-Identifier: GPL-3.0-or-later */
/* x86-64.cc -- all that the plugin knows about this target.
   The counter is one asm, so that it splits no basic block and takes no
   register but its own.  Its slow path lies in a subsection behind the code,
   steps over the red zone, and passes both values on the stack to a stub that
   keeps every register.  An assembler macro makes it a single line, which is
   how GCC estimates the size of an asm.  */
#include "gimple/instrument/target/target.h"

#include "gimple/instrument/counter-asm.h"
#include "plugin/source/known-allocators.h"

static const char macros[]
    = "\t.macro memprof_att counter, weight, byte:vararg\n"
      "\tsubq \\weight, \\counter\n"
      "\tjs .Lmemprof_sample\\@\n"
      ".Lmemprof_resume\\@:\n"
      "\t.subsection 1\n"
      ".Lmemprof_sample\\@:\n"
      "\tleaq -128(%rsp), %rsp\n"
      "\tpushq \\counter\n"
      "\tleaq \\byte, \\counter\n"
      "\tpushq \\counter\n"
      "\tcall *__memprof_sample_v1@GOTPCREL(%rip)\n"
      "\tpopq \\counter\n"
      "\tleaq 136(%rsp), %rsp\n"
      "\tjmp .Lmemprof_resume\\@\n"
      "\t.previous\n"
      "\t.endm\n"
      "\t.macro memprof_intel counter, weight, byte:vararg\n"
      "\tsub \\counter, \\weight\n"
      "\tjs .Lmemprof_sample\\@\n"
      ".Lmemprof_resume\\@:\n"
      "\t.subsection 1\n"
      ".Lmemprof_sample\\@:\n"
      "\tlea rsp, [rsp-128]\n"
      "\tpush \\counter\n"
      "\tlea \\counter, \\byte\n"
      "\tpush \\counter\n"
      "\tcall [QWORD PTR __memprof_sample_v1@GOTPCREL[rip]]\n"
      "\tpop \\counter\n"
      "\tlea rsp, [rsp+136]\n"
      "\tjmp .Lmemprof_resume\\@\n"
      "\t.previous\n"
      "\t.endm\n";

gimple_seq
build_counter (tree counter, tree weight, tree reference)
{
  static bool defined;
  if (!defined)
    fputs (macros, asm_out_file);
  defined = true;

  return gimple_seq_alloc_with_stmt (
      build_counter_asm ("memprof_{att|intel} %0, %2, %3", counter, "er",
                         weight, "m", reference));
}

#define LOAD_MARKS_OFFSET                                                     \
  "{movq " MP_MARKS_WORD "@gottpoff(%%rip), %0"                               \
  "|mov %0, QWORD PTR " MP_MARKS_WORD "@gottpoff[rip]}\n\t"

static const marks_templates templates
    = { LOAD_MARKS_OFFSET "{movq %%fs:(%0), %0|mov %0, QWORD PTR fs:[%0]}",
        LOAD_MARKS_OFFSET "{movq %%fs:(%0), %1|mov %1, QWORD PTR fs:[%0]}\n\t"
                          "{orq %2, %%fs:(%0)|or QWORD PTR fs:[%0], %2}",
        LOAD_MARKS_OFFSET "{andq %1, %%fs:(%0)|and QWORD PTR fs:[%0], %1}" };

const marks_templates *const inline_marks = &templates;
