/* The lines of namesakes_0.cc with the other temperatures.  */




#include "check.h"
#define EXPECT BUSY
#define OTHER_EXPECT COLD
static NOINLINE char *make (size_t n) { return new char[n]; }
static NOINLINE char *mixed (size_t n) { return new char[n]; }
namespace { struct Global { Global () { EXPECT (make (opaque (100)), 100); EXPECT (mixed (opaque (20)), 20); OTHER_EXPECT (mixed (opaque (30)), 30); } } global; }

