/* A library whose function NAME allocates SIZE bytes, and its constructor 100
   more.  Its thread-local variable makes the loader allocate.  */
#include <stdlib.h>

static __thread void *volatile kept;

#define JOIN(a, b) a##b
#define ON_LOAD(name) JOIN (name, _on_load)

static __attribute__ ((constructor)) void ON_LOAD (NAME) (void) { kept = malloc (SIZE + 100); }
void NAME (void) { kept = malloc (SIZE); }
