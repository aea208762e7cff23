/* SPDX-License-Identifier: MIT */
/* x86-64.S -- the profiler's code for this target.

   __memprof_sample_v2 finds an address on the stack, and the sampling counter
   above it.  It replaces the address by the counter's new value.  The last
   four bytes of the instruction after its call refer to a struct mp_table_load.
   It keeps every register but the flags, and needs no alignment.  */
#include <cet.h>

	.text
	.globl	__memprof_sample_v2
	.type	__memprof_sample_v2, @function
__memprof_sample_v2:
	.cfi_startproc
	_CET_ENDBR
	pushq	%rbp
	.cfi_def_cfa_offset 16
	.cfi_offset %rbp, -16
	movq	%rsp, %rbp
	.cfi_def_cfa_register %rbp
	.irp	saved, rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11
	pushq	%\saved
	.endr
	andq	$-16, %rsp
	movq	16(%rbp), %rdi
	movq	24(%rbp), %rsi
	movq	8(%rbp), %rdx
	addq	$3, %rdx
	call	mp_sample
	movq	%rax, 16(%rbp)
	leaq	-72(%rbp), %rsp
	.irp	saved, r11, r10, r9, r8, rdi, rsi, rdx, rcx, rax
	popq	%\saved
	.endr
	popq	%rbp
	.cfi_def_cfa %rsp, 8
	ret
	.cfi_endproc
	.size	__memprof_sample_v2, .-__memprof_sample_v2

	.section .note.GNU-stack, "", @progbits
