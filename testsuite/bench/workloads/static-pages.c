/* SPDX-License-Identifier: GPL-3.0-or-later */
/* static-pages.c -- preloaded, this counts the pages of static data that a run
   touches once it is loaded.  It looks at the executable, and at the libraries
   whose paths contain STATIC_PAGES from the environment.  */

#include <assert.h>
#include <fcntl.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static struct segment
{
  uintptr_t start, end;
} segments[64];
static size_t count;

/* Replace the data segments of OBJECT by anonymous copies.  A fault in a file
   would mark the neighbours of its page as referenced too.  */

static int
copy_segments (struct dl_phdr_info *object, size_t size, void *part)
{
  (void) size;
  uintptr_t page = getpagesize ();
  for (int i = 0; i < object->dlpi_phnum
                  && (!*object->dlpi_name || strstr (object->dlpi_name, part));
       i++)
    {
      const ElfW (Phdr) *header = &object->dlpi_phdr[i];
      /* The first segment has the dynamic linker's tables.  */
      if (header->p_type != PT_LOAD || (header->p_flags & PF_X)
          || !header->p_offset)
        continue;
      uintptr_t start = object->dlpi_addr + header->p_vaddr;
      struct segment segment
          = { start & -page, (start + header->p_memsz + page - 1) & -page };
      size_t bytes = segment.end - segment.start;
      void *copy = mmap (NULL, bytes, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
      assert (copy != MAP_FAILED
              && count < sizeof segments / sizeof *segments);
      madvise (copy, bytes, MADV_NOHUGEPAGE);
      memcpy (copy, (void *) segment.start, bytes);
      copy = mremap (copy, bytes, bytes, MREMAP_MAYMOVE | MREMAP_FIXED,
                     segment.start);
      assert (copy != MAP_FAILED);
      segments[count++] = segment;
    }
  return 0;
}

static __attribute__ ((constructor)) void
start (void)
{
  char *part = getenv ("STATIC_PAGES");
  assert (part);
  dl_iterate_phdr (copy_segments, part);
  int fd = open ("/proc/self/clear_refs", O_WRONLY);
  if (write (fd, "1", 1) != 1 || close (fd))
    abort ();
  /* That leaves the pages in the TLB, where a use would not mark them.  */
  for (size_t i = 0; i < count; i++)
    for (int writable = 0; writable < 2; writable++)
      mprotect ((void *) segments[i].start,
                segments[i].end - segments[i].start,
                PROT_READ | (writable ? PROT_WRITE : 0));
}

static __attribute__ ((destructor)) void
finish (void)
{
  FILE *maps = fopen ("/proc/self/smaps", "re");
  char line[4096];
  unsigned long start = 0, touched = 0, all = 0, first, second;
  while (maps && fgets (line, sizeof line, maps))
    if (sscanf (line, "%lx-%lx", &first, &second) == 2)
      start = first;
    else if (sscanf (line, "Referenced: %lu", &first) == 1)
      for (size_t i = 0; i < count; i++)
        touched += start >= segments[i].start && start < segments[i].end
                       ? first * 1024
                       : 0;
  for (size_t i = 0; i < count; i++)
    all += segments[i].end - segments[i].start;
  fprintf (stderr, "static pages: %lu of %lu\n", touched / getpagesize (),
           all / getpagesize ());
}
