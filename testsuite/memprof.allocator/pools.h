/* Ask for pools as hinted code does.  */
#include <memprof.h>
#include <stdlib.h>

enum { POOLS = 28, MAX_POOLED = 512, ALIGN_8 = 0x200 };
#define POOL(number) (129 + (number))

__BEGIN_DECLS
void *__memprof_forward_malloc (size_t, unsigned, void *(*) (size_t));
void *__memprof_forward_calloc (size_t, size_t, unsigned, void *(*) (size_t, size_t));
void *__memprof_forward_realloc (void *, size_t, unsigned, void *(*) (void *, size_t));
void *__memprof_forward_new (size_t, unsigned, void *(*) (size_t));
uint64_t __memprof_enter (int);
void __memprof_leave (uint64_t);
__END_DECLS

#define pool_malloc(size, hint) __memprof_forward_malloc (size, hint, malloc)
