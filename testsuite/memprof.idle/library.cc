/* This is built without the plugin.  */
#include "library.h"

long *new_table () { return new long[1000] (); }
long *new_table_with (void *(*allocate) (size_t)) { return (long *) __builtin_memset (allocate (8000), 0, 8000); }
void fill_table (long **table) { inline_fill (table); ++**table; }
void run_handler (void (*handler) ()) { handler (); __asm__ (""); }

void
use_table (long *table)
{
  for (int i = 0; i < 1000; i++)
    table[i]++;
}
