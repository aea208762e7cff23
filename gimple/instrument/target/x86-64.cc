/* SPDX-License-Identifier: GPL-3.0-or-later */
/* x86-64.cc -- all that the plugin knows about this target.  The counter is
   one asm, so that it splits no basic block and takes no register but its own.
   Its slow path lies in a subsection behind the code, steps over the red zone,
   and passes both values on the stack to a stub that keeps every register.
   The stub finds the reference to the load in a nop after its call.  An
   assembler macro makes it a single line, which is how GCC estimates the size
   of an asm.  */
#include "gimple/instrument/target/target.h"

#include "gimple/instrument/counter-asm.h"
#include "plugin/source/known-allocators.h"

static const char macros[]
    = "\t.macro memprof_att counter, weight, load, byte:vararg\n"
      "\tsubq \\weight, \\counter\n"
      "\tjs .Lmemprof_sample\\@\n"
      ".Lmemprof_resume\\@:\n"
      "\t.subsection 1\n"
      ".Lmemprof_sample\\@:\n"
      "\tleaq -128(%rsp), %rsp\n"
      "\tpushq \\counter\n"
      "\tleaq \\byte, \\counter\n"
      "\tpushq \\counter\n"
      "\tcall *__memprof_sample_v2@GOTPCREL(%rip)\n"
      "\t.byte 0x0f, 0x1f, 0x80\n"
      "\t.long \\load\n"
      "\tpopq \\counter\n"
      "\tleaq 136(%rsp), %rsp\n"
      "\tjmp .Lmemprof_resume\\@\n"
      "\t.previous\n"
      "\t.endm\n"
      "\t.macro memprof_intel counter, weight, load, byte:vararg\n"
      "\tsub \\counter, \\weight\n"
      "\tjs .Lmemprof_sample\\@\n"
      ".Lmemprof_resume\\@:\n"
      "\t.subsection 1\n"
      ".Lmemprof_sample\\@:\n"
      "\tlea rsp, [rsp-128]\n"
      "\tpush \\counter\n"
      "\tlea \\counter, \\byte\n"
      "\tpush \\counter\n"
      "\tcall [QWORD PTR __memprof_sample_v2@GOTPCREL[rip]]\n"
      "\t.byte 0x0f, 0x1f, 0x80\n"
      "\t.long \\load\n"
      "\tpop \\counter\n"
      "\tlea rsp, [rsp+136]\n"
      "\tjmp .Lmemprof_resume\\@\n"
      "\t.previous\n"
      "\t.endm\n";

gimple_seq
build_counter (tree counter, tree weight, tree reference, const char *load)
{
  static bool defined;
  if (!defined)
    fputs (macros, asm_out_file);
  defined = true;

  return gimple_seq_alloc_with_stmt (build_counter_asm (
      ACONCAT (("memprof_{att|intel} %0, %2, ", load, ", %3", NULL)), counter,
      "er", weight, "m", reference));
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

/* The two bytes clear %eax, in either syntax.  */
const assembler_texts target_text
    = { "{movq %c2(%1), %0|mov %0, QWORD PTR [%1+%c2]}",
        "\t.byte 0x31, 0xc0\n\tret\n" };

void
write_own_marks_address ()
{
  /* The linker needs the prefixes to relax the access.  */
  fputs ("\t.att_syntax\n"
         "\tpushq %rax\n"
         "\t.cfi_adjust_cfa_offset 8\n"
         "\t.byte 0x66\n"
         "\tleaq " MP_OWN_MARKS_WORD "@tlsgd(%rip), %rdi\n"
         "\t.value 0x6666\n"
         "\trex64 call __tls_get_addr@PLT\n"
         "\tpopq %rdx\n"
         "\t.cfi_adjust_cfa_offset -8\n"
         "\tret\n",
         asm_out_file);
  if (ix86_asm_dialect == ASM_INTEL)
    fputs ("\t.intel_syntax noprefix\n", asm_out_file);
}

bool
may_have_large_data ()
{
  return ix86_cmodel != CM_SMALL && ix86_cmodel != CM_SMALL_PIC;
}
