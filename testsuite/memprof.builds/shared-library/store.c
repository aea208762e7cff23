#include "check.h"
#include <stdlib.h>

static NOINLINE void *get (size_t n) { return malloc (n); }

#ifdef __cplusplus
extern "C"
#endif
void fill (void)
{
  COLD (get (100), 100);
  BUSY (get (200), 200);
  COLD (malloc (300), 300);
}
