/* SPDX-License-Identifier: MIT */
/* aarch64.S -- the profiler's code for this target.

   __memprof_sample_v2 finds an address on the stack, and the sampling counter
   above it.  It replaces the address by the counter's new value.  The word
   after the instruction that follows its call refers to a struct mp_table_load.
   It keeps every register and the flags.  */

	.text
	.globl	__memprof_sample_v2
	.type	__memprof_sample_v2, %function
__memprof_sample_v2:
	.cfi_startproc
	hint	34	/* bti c */
	stp	x29, x30, [sp, -176]!
	.cfi_def_cfa_offset 176
	.cfi_offset x29, -176
	.cfi_offset x30, -168
	mov	x29, sp
	.irp	saved, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18
	str	x\saved, [sp, 24 + 8 * \saved]
	.endr
	mrs	x0, nzcv
	str	x0, [sp, 16]
	ldp	x0, x1, [sp, 176]
	add	x2, x30, 4
	bl	mp_sample
	str	x0, [sp, 176]
	ldr	x0, [sp, 16]
	msr	nzcv, x0
	.irp	saved, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18
	ldr	x\saved, [sp, 24 + 8 * \saved]
	.endr
	ldp	x29, x30, [sp], 176
	.cfi_restore x29
	.cfi_restore x30
	.cfi_def_cfa_offset 0
	ret
	.cfi_endproc
	.size	__memprof_sample_v2, .-__memprof_sample_v2

	.section .note.GNU-stack, "", %progbits
