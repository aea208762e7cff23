/* SPDX-License-Identifier: MIT */
/* bindings.c -- which definition of a function the program's calls reach.
   dlsym cannot tell.  If a program that is not position-independent takes a
   function's address, dlsym returns the program's stub for it.  So this reads
   the symbol tables, in the dynamic linker's order.  */
#include "runtime/allocator/direct/bindings.h"
#include <link.h>
#include <stdint.h>
#include <string.h>

struct search
{
  const char *name;
  /* Whether to pass over the definitions of this library and of jemalloc.  */
  bool skip_allocators;
  /* The first object that may define the name: its path and dynamic
     section.  */
  const char *path;
  const Elf64_Dyn *dynamic;
};

/* Return the dynamic section of OBJECT, or NULL.  */

static const Elf64_Dyn *
dynamic_section (const struct dl_phdr_info *object)
{
  for (int i = 0; i < object->dlpi_phnum; i++)
    if (object->dlpi_phdr[i].p_type == PT_DYNAMIC)
      return (const Elf64_Dyn *) (object->dlpi_addr
                                  + object->dlpi_phdr[i].p_vaddr);
  return NULL;
}

/* Return the table with TAG in the section DYNAMIC of the object at BASE, or
   NULL.  The dynamic linker relocates only the sections that it can write.  */

static const void *
find_table (const Elf64_Dyn *dynamic, uintptr_t base, Elf64_Sxword tag)
{
  for (; dynamic->d_tag != DT_NULL; dynamic++)
    if (dynamic->d_tag == tag)
      return (const void *) (dynamic->d_un.d_ptr
                             + (dynamic->d_un.d_ptr < base ? base : 0));
  return NULL;
}

/* Return whether the object at BASE with the section DYNAMIC defines NAME, or
   has no GNU hash table to tell by.  */

static bool
may_define (const Elf64_Dyn *dynamic, uintptr_t base, const char *name)
{
  const struct
  {
    uint32_t bucket_count, first_symbol, filter_words, filter_shift;
    uint64_t filter[];
  } *table = find_table (dynamic, base, DT_GNU_HASH);
  const Elf64_Sym *symbols = find_table (dynamic, base, DT_SYMTAB);
  const char *strings = find_table (dynamic, base, DT_STRTAB);
  if (!table || !table->bucket_count || !symbols || !strings)
    return true;

  uint32_t hash = 5381;
  for (const char *c = name; *c; c++)
    hash = hash * 33 + (unsigned char) *c;
  const uint32_t *buckets
      = (const uint32_t *) (table->filter + table->filter_words);
  const uint32_t *chains = buckets + table->bucket_count;
  for (uint32_t i = buckets[hash % table->bucket_count]; i;
       i = chains[i - table->first_symbol] & 1 ? 0 : i + 1)
    if (symbols[i].st_shndx != SHN_UNDEF
        && !strcmp (strings + symbols[i].st_name, name))
      return true;
  return false;
}

/* Return 1 if OBJECT ends the search DATA, and otherwise 0.  */

static int
search_object (struct dl_phdr_info *object, size_t size, void *data)
{
  (void) size;
  struct search *search = data;
  search->path = object->dlpi_name;
  search->dynamic = dynamic_section (object);
  if (search->skip_allocators
      && (search->dynamic == _DYNAMIC
          || strstr (search->path, "/libjemalloc.so")))
    return 0;
  return search->dynamic
         && may_define (search->dynamic, object->dlpi_addr, search->name);
}

bool
mp_binds_here (const char *name)
{
  struct search search = { .name = name };
  return dl_iterate_phdr (search_object, &search)
         && search.dynamic == _DYNAMIC;
}

bool
mp_is_standard_operator (const char *name)
{
  struct search search = { .name = name, .skip_allocators = true };
  return dl_iterate_phdr (search_object, &search)
         && strstr (search.path, "/libstdc++.so");
}
