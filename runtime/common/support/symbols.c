/* SPDX-License-Identifier: MIT */
/* symbols.c -- read the dynamic symbol tables of the loaded objects.

   dlsym cannot tell which definition calls reach.  If a program that is not
   position-independent takes a function's address, dlsym returns the program's
   stub for it.  */
#include "runtime/common/support/symbols.h"
#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct gnu_hash_table
{
  uint32_t bucket_count, first_symbol, filter_words, filter_shift;
  uint64_t filter[];
};

struct search
{
  /* The name that the object may define, or NULL to find this code.  */
  const char *name;
  /* Whether an object that cannot be searched ends the search.  */
  bool cautious;
  struct dl_phdr_info *found;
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

/* Return the table of OBJECT with TAG, or NULL.  The dynamic linker relocates
   only the sections that it can write.  */
static void *
find_table (const struct dl_phdr_info *object, Elf64_Sxword tag)
{
  for (const Elf64_Dyn *entry = dynamic_section (object);
       entry && entry->d_tag != DT_NULL; entry++)
    if (entry->d_tag == tag)
      return (void *) (entry->d_un.d_ptr
                       + (entry->d_un.d_ptr < object->dlpi_addr
                              ? object->dlpi_addr
                              : 0));
  return NULL;
}

/* The profiler replaces strcmp, and needs this before it can look that up.  */
static bool
same_name (const char *a, const char *b)
{
  while (*a && *a == *b)
    a++, b++;
  return *a == *b;
}

Elf64_Sym *
mp_next_definition (const struct dl_phdr_info *object, const char *name,
                    const Elf64_Sym *after)
{
  const struct gnu_hash_table *table = find_table (object, DT_GNU_HASH);
  Elf64_Sym *symbols = find_table (object, DT_SYMTAB);
  const char *strings = find_table (object, DT_STRTAB);
  if (!table || !table->bucket_count || !symbols || !strings)
    return NULL;
  uint32_t hash = 5381;
  for (const char *c = name; *c; c++)
    hash = hash * 33 + (unsigned char) *c;
  const uint32_t *buckets
      = (const uint32_t *) (table->filter + table->filter_words);
  const uint32_t *chains = buckets + table->bucket_count;
  for (uint32_t i = buckets[hash % table->bucket_count]; i;
       i = chains[i - table->first_symbol] & 1 ? 0 : i + 1)
    if ((!after || &symbols[i] > after) && symbols[i].st_shndx != SHN_UNDEF
        && same_name (strings + symbols[i].st_name, name))
      return &symbols[i];
  return NULL;
}

/* Return 1 if OBJECT ends the search DATA, and otherwise 0.  */
static int
search_object (struct dl_phdr_info *object, size_t size, void *data)
{
  (void) size;
  const struct search *search = data;
  search->found->dlpi_addr = object->dlpi_addr;
  search->found->dlpi_name = object->dlpi_name;
  search->found->dlpi_phdr = object->dlpi_phdr;
  search->found->dlpi_phnum = object->dlpi_phnum;
  if (!search->name)
    return dynamic_section (object) == _DYNAMIC;
  return mp_next_definition (object, search->name, NULL)
         || (search->cautious && dynamic_section (object)
             && !find_table (object, DT_GNU_HASH));
}

bool
mp_find_definer (const char *name, struct dl_phdr_info *object)
{
  return dl_iterate_phdr (search_object,
                          &(struct search){ name, true, object });
}

void
mp_find_self (struct dl_phdr_info *object)
{
  dl_iterate_phdr (search_object, &(struct search){ NULL, false, object });
}

void
mp_find_libc (struct dl_phdr_info *object)
{
  dl_iterate_phdr (search_object,
                   &(struct search){ "gnu_get_libc_version", false, object });
}
