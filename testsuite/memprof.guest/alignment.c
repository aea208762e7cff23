/* SPDX-License-Identifier: GPL-3.0-or-later */
/* alignment.c -- print the least alignment that four kinds of block get.  */

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum
{
  COUNT = 50000,
  PASSES = 20
};

struct plain
{
  long a, rest[4];
};
typedef struct
{
  long a, b, c;
} aligned_plain __attribute__ ((aligned (16)));
struct field
{
  _Alignas(16) char storage[16];
  long a;
};

static long *blocks[4][COUNT];

static __attribute__ ((noinline)) long *
make_plain (void)
{
  struct plain *block = malloc (sizeof *block);
  *block = (struct plain){ 0 };
  return &block->a;
}

static __attribute__ ((noinline)) long *
make_typedef (void)
{
  aligned_plain *block = malloc (sizeof *block);
  *block = (aligned_plain){ 0 };
  return &block->a;
}

static __attribute__ ((noinline)) long *
make_field (void)
{
  struct field *block = malloc (sizeof *block);
  *block = (struct field){ 0 };
  return (long *) block;
}

static __attribute__ ((noinline)) long *
make_untyped (void)
{
  return calloc (24, 1);
}

int
main (void)
{
  static const char *const names[]
      = { "plain", "typedef", "field", "untyped" };
  for (int i = 0; i < COUNT; i++)
    {
      blocks[0][i] = make_plain ();
      blocks[1][i] = make_typedef ();
      blocks[2][i] = make_field ();
      blocks[3][i] = make_untyped ();
    }
  for (int pass = 0; pass < PASSES; pass++)
    for (int i = 0; i < 4 * COUNT; i++)
      ++*(volatile long *) blocks[i % 4][i / 4];
  for (int kind = 0; kind < 4; kind++)
    {
      uintptr_t bits = 16;
      for (int i = 0; i < COUNT; i++)
        bits |= (uintptr_t) blocks[kind][i];
      printf ("%s %d\n", names[kind], (int) (bits & -bits));
    }
}
