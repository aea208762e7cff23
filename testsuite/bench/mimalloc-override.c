/* mimalloc-override.c -- put a mimalloc that was built without its override
   behind malloc and operator new.

   Mimalloc's own override consists of aliases, which cannot reach into another
   library.  So each name here is a jump, and at startup the addresses that the
   dynamic linker has bound to a jump become those of its target.  That needs
   LD_BIND_NOW.  */
#include <link.h>
#include <mimalloc.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* The symbol, the function of mimalloc's, and the latter's signature.  Those
   forms of new and delete that are left out call these.  */
#define OVERRIDES(X)                                                          \
  X (malloc, mi_malloc, void *, (size_t a), (a))                              \
  X (calloc, mi_calloc, void *, (size_t a, size_t b), (a, b))                 \
  X (realloc, mi_realloc, void *, (void *a, size_t b), (a, b))                \
  X (free, mi_free, void, (void *a), (a))                                     \
  X (aligned_alloc, mi_aligned_alloc, void *, (size_t a, size_t b), (a, b))   \
  X (memalign, mi_memalign, void *, (size_t a, size_t b), (a, b))             \
  X (posix_memalign, mi_posix_memalign, int, (void **a, size_t b, size_t c),  \
     (a, b, c))                                                               \
  X (valloc, mi_valloc, void *, (size_t a), (a))                              \
  X (pvalloc, mi_pvalloc, void *, (size_t a), (a))                            \
  X (malloc_usable_size, mi_usable_size, size_t, (const void *a), (a))        \
  X (_Znwm, mi_new, void *, (size_t a), (a))                                  \
  X (_Znam, mi_new, void *, (size_t a), (a))                                  \
  X (_ZnwmRKSt9nothrow_t, mi_new_nothrow, void *, (size_t a), (a))            \
  X (_ZnamRKSt9nothrow_t, mi_new_nothrow, void *, (size_t a), (a))            \
  X (_ZdlPv, mi_free, void, (void *a), (a))                                   \
  X (_ZdaPv, mi_free, void, (void *a), (a))                                   \
  X (_ZdlPvm, mi_free, void, (void *a), (a))                                  \
  X (_ZdaPvm, mi_free, void, (void *a), (a))

#define DEFINE(symbol, target, type, parameters, arguments)                   \
  type jump_##symbol parameters __asm__(#symbol);                             \
  type jump_##symbol parameters                                               \
  {                                                                           \
    return target arguments;                                                  \
  }
OVERRIDES (DEFINE)

/* Return the function that a call of ADDRESS ends in.  */

static uintptr_t
destination (uintptr_t address)
{
#define FOLLOW(symbol, target, type, parameters, arguments)                   \
  if (address == (uintptr_t) jump_##symbol)                                   \
    return (uintptr_t) target;
  OVERRIDES (FOLLOW)
  return address;
}

/* Replace the addresses of the jumps in the data of OBJECT.  */

static int
rebind (struct dl_phdr_info *object, size_t size, void *unused)
{
  (void) size;
  (void) unused;
  uintptr_t page = getpagesize ();
  for (int i = 0; i < object->dlpi_phnum; i++)
    {
      const Elf64_Phdr *segment = &object->dlpi_phdr[i];
      uintptr_t start = object->dlpi_addr + segment->p_vaddr;
      uintptr_t end = start + segment->p_memsz;
      /* The jumps' own addresses must stay, for the comparisons.  */
      bool ours = start <= (uintptr_t) _DYNAMIC && (uintptr_t) _DYNAMIC < end;
      if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_W) || ours)
        continue;
      for (uintptr_t *word = (uintptr_t *) (start & -sizeof *word);
           (uintptr_t) (word + 1) <= end; word++)
        if (*word && destination (*word) != *word)
          {
            if (mprotect ((void *) ((uintptr_t) word & -page), page,
                          PROT_READ | PROT_WRITE))
              abort ();
            *word = destination (*word);
          }
    }
  return 0;
}

__attribute__ ((constructor)) static void
start (void)
{
  dl_iterate_phdr (rebind, NULL);
}
