#include "check.h"

char *inner (size_t);
NOINLINE char *middle (size_t n) { return inner (n); }
