#include "check.h"

char *middle (size_t);
NOINLINE char *outer (size_t n) { return middle (n); }
NOINLINE char *inner (size_t n) { return new char[n]; }
