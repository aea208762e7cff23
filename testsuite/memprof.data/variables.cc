/* SPDX-License-Identifier: GPL-3.0-or-later */
/* variables.cc -- busy and unused static data of each kind, in turns.  An
   argument makes the program use all of it.  */

#include <cstdio>

#define NOIPA __attribute__ ((noipa))

#define VARIABLES(name)                                                       \
  long name##_bss[100];                                                       \
  long name##_data[100] = { 1 };                                              \
  extern const long name##_rodata[100];                                       \
  const long name##_rodata[100] = { 2 };                                      \
  extern long *const name##_relro[100];                                       \
  long *const name##_relro[100] = { name##_data };                            \
  static NOIPA long use_##name (int i)                                        \
  {                                                                           \
    return name##_bss[i]++ + name##_data[i]++ + name##_rodata[i]              \
           + !name##_relro[i];                                                \
  }

VARIABLES (hot_a)
VARIABLES (unused_a)
VARIABLES (hot_b)
VARIABLES (unused_b)

/* Only a pointer leads to this.  */
static long hot_indirect_bss[100];
long *volatile pointer = hot_indirect_bss;

__attribute__ ((section ("chosen"))) long own_section = 1;
thread_local long per_thread;

struct shape
{
  virtual long size () const = 0;
};

template <int sides> struct polygon : shape
{
  NOIPA long
  size () const override
  {
    return sides;
  }
};

static NOIPA long
measure (const shape &any)
{
  return any.size ();
}

int
main (int argc, char **)
{
  long sum = 0;
  for (int i = 0; i < 1000000; i++)
    sum += use_hot_a (i % 100) + use_hot_b (i % 100) + pointer[i % 100]++
           + measure (polygon<3> ()) + own_section++ + per_thread++;
  if (argc > 1)
    sum += use_unused_a (argc) + use_unused_b (argc) + measure (polygon<4> ());
  printf ("%ld\n", sum);
}
