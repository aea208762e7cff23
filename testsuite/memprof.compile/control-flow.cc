/* Abnormal edges and exceptions of every kind pass GCC's verifiers.  */
/* { dg-variants "-O0" "-Og" "-O2" "-O2 -fnon-call-exceptions" "-O2 -masm=intel" "-O2 -fsanitize=undefined" "-O2 -fprofile-generate" } */
#include <csetjmp>
#include <cstdlib>
#include <unistd.h>

struct Guard { ~Guard (); };
struct Bits { unsigned low : 3, high : 29; };
struct Large { long words[100]; };
void callee (Large);
jmp_buf buffer;

int
jumps (int *p, void **slots)
{
  static void *const labels[] = { &&first, &&second };
  if (setjmp (buffer) || __builtin_setjmp (slots))
    return *p;
  goto *labels[*p];
first:
  free (realloc (p, *p));
second:
  return vfork () + p[1];
}

int
throws (Large *large, Bits *bits)
{
  try
    {
      Guard guard;
      callee (*large);
      asm goto ("" :::: out);
      return bits->high++ + __atomic_load_n (&large->words[1], __ATOMIC_SEQ_CST);
    }
  catch (...) { return bits->low; }
out:
  throw large->words[0];
}

/* { dg-final { scan-assembler {pushsection memprof_sites} } } */
