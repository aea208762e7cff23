/* optimize-existing-hot-cold-new lets the profile overrule a hint by hand.  */
/* { dg-use-options "@optimize-existing-hot-cold-new" } */
#include "check.h"
#include <memprof.h>

int
main ()
{
  BUSY (new (__hot_cold_t (MEMPROF_COLD)) char[700], 700);
  COLD (new (__hot_cold_t (MEMPROF_HOT)) char[701], 701);
  COLD (memprof_malloc (702, MEMPROF_HOT), 702);
}
