#include "check.h"
#include <stdlib.h>

NOINLINE void *named (size_t n) { __asm__ volatile (".globl patch_point\npatch_point: nop"); return malloc (n); }
NOINLINE void *local (size_t n) { __asm__ volatile ("nop; .Lmine : nop"); return malloc (n); }
NOINLINE void *numbered (size_t n) { __asm__ volatile ("1: nop\n.Lunique%=: nop" ::); return malloc (n); }

/* This is too large for early inlining, and small enough for the later kind.  */
static void mark (size_t n) { __asm__ volatile ("in_callee: nop"); opaque (n); opaque (n); opaque (n); }
NOINLINE void *calling (size_t n) { mark (n); return malloc (n); }

int
main (void)
{
  MISSED (named (100), 100);
  BUSY (named (101), 101);
  MISSED (local (200), 200);
  BUSY (local (201), 201);
  COLD (numbered (300), 300);
  BUSY (numbered (301), 301);
  MISSED (calling (400), 400);
  BUSY (calling (401), 401);
}
