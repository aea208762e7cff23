#include <cstddef>

/* The library calls the program's copy of this.  */
inline __attribute__ ((noipa)) void inline_fill (long **table) { *table = new long[1000] (); }

long *new_table ();
long *new_table_with (void *(*allocate) (size_t));
void fill_table (long **table);
void run_handler (void (*handler) ());
void use_table (long *table);
