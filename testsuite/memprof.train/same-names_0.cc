/* Two files have a static function of one name at the same place, and a global
   constructor that calls it: one cold and one not.  Their other static function
   is cloned in both.  (LLVM's memprof_imported_internal and
   memprof_internal_linkage.)  */
/* { dg-exact { scan-symbols {_ZL5mixedm\.memprof\.} 2 } } */
#include "check.h"
#define EXPECT COLD
#define OTHER_EXPECT BUSY
static NOINLINE char *make (size_t n) { return new char[n]; }
static NOINLINE char *mixed (size_t n) { return new char[n]; }
namespace { struct Global { Global () { EXPECT (make (opaque (100)), 100); EXPECT (mixed (opaque (20)), 20); OTHER_EXPECT (mixed (opaque (30)), 30); } } global; }

int main () {}
