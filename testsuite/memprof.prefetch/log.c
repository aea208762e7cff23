/* SPDX-License-Identifier: GPL-3.0-or-later */
/* log.c -- stand in for the prefetch instruction, and say how many nodes of
   walks.c it has reached.  */

#include <stdint.h>
#include <stdio.h>
#include <string.h>

void report_fetched (const char *walk, char **nodes, size_t count);

enum
{
  LINE_BYTES = 64,
  LINES = 1 << 22
};

static uintptr_t fetched[LINES];

/* Its caller expects the flags to be kept too.  */
__asm__(".text; .globl log_prefetch\n"
        "log_prefetch: pushf; push %rax; push %rcx\n"
        "shr $6, %rdi; mov %edi, %eax; and $(1 << 22) - 1, %eax\n"
        "mov table(%rip), %rcx; mov %rdi, (%rcx,%rax,8)\n"
        "pop %rcx; pop %rax; popf; ret");
static __attribute__ ((used)) uintptr_t *table = fetched;

void
report_fetched (const char *walk, char **nodes, size_t count)
{
  size_t hits = 0;
  for (size_t i = 0; i < count; i++)
    {
      uintptr_t line = (uintptr_t) nodes[i] / LINE_BYTES;
      hits += fetched[line % LINES] == line;
    }
  printf ("%s: %zu%% fetched\n", walk, count ? 100 * hits / count : 0);
  memset (fetched, 0, sizeof fetched);
}
