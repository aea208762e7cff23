/* SPDX-License-Identifier: MIT */
/* deep-bind.c -- keep one allocator in a process that uses RTLD_DEEPBIND.

   A library that is opened with that flag searches its own dependencies first.
   It would bind to glibc's free, and pass it our blocks.  So before the first
   such dlopen, the C library's own symbols for the allocation functions are
   pointed at ours.  */
#include "runtime/common/malloc-api.h"
#include "runtime/common/support/interpose.h"
#include "runtime/common/support/mmap.h"
#include "runtime/common/support/symbols.h"
#include "runtime/common/support/write.h"
#include <dlfcn.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>

/* Return the protection of ADDRESS in OBJECT.  */
static int
protection_of (const struct dl_phdr_info *object, const void *address)
{
  for (int i = 0; i < object->dlpi_phnum; i++)
    {
      const Elf64_Phdr *segment = &object->dlpi_phdr[i];
      if (segment->p_type == PT_LOAD
          && (uintptr_t) address - object->dlpi_addr - segment->p_vaddr
                 < segment->p_memsz)
        return PROT_READ | (segment->p_flags & PF_W ? PROT_WRITE : 0)
               | (segment->p_flags & PF_X ? PROT_EXEC : 0);
    }
  return PROT_READ;
}

/* Point SYMBOL of LIBC at TARGET, and return whether that worked.  */
static bool
redirect (const struct dl_phdr_info *libc, Elf64_Sym *symbol, uintptr_t target)
{
  void *page = (void *) ((uintptr_t) &symbol->st_value & -mp_page_size ());
  int protection = protection_of (libc, symbol);
  if (mprotect (page, mp_page_size (), protection | PROT_WRITE))
    return false;
  __atomic_store_n (&symbol->st_value, target - libc->dlpi_addr,
                    __ATOMIC_RELAXED);
  mprotect (page, mp_page_size (), protection);
  return true;
}

static void
redirect_libc (void)
{
#define NAME(name) #name,
  static const char *const names[] = { MP_MALLOC_SYMBOLS (NAME) };
  int saved_errno = errno;
  /* Afterwards a look-up of glibc's functions would find our own.  */
  mp_find_all_next ();
  struct dl_phdr_info self;
  struct dl_phdr_info libc;
  mp_find_self (&self);
  mp_find_libc (&libc);
  bool done = true;
  for (size_t i = 0; i < MP_COUNT_OF (names) && done; i++)
    {
      const Elf64_Sym *ours = mp_next_definition (&self, names[i], NULL);
      for (Elf64_Sym *symbol = NULL;
           ours && done
           && (symbol = mp_next_definition (&libc, names[i], symbol));)
        done = redirect (&libc, symbol, self.dlpi_addr + ours->st_value);
    }
  if (!done)
    mp_message ("a library that is opened with RTLD_DEEPBIND will use glibc's "
                "free: mprotect: ",
                strerrordesc_np (errno), "; open it without that flag", NULL);
  errno = saved_errno;
}

static __attribute__ ((noinline)) void
prepare_for (int flags)
{
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  if (flags & RTLD_DEEPBIND)
    pthread_once (&once, redirect_libc);
}

/* The dynamic linker takes the run path from its return address, so these end
   in jumps.  */

MP_TAIL_CALLS MP_EXPORT void *
dlopen (const char *file, int flags)
{
  prepare_for (flags);
  return MP_NEXT (dlopen) (file, flags);
}

MP_TAIL_CALLS MP_EXPORT void *
dlmopen (Lmid_t namespace, const char *file, int flags)
{
  if (namespace == LM_ID_BASE)
    prepare_for (flags);
  return MP_NEXT (dlmopen) (namespace, file, flags);
}
