/* Fill the cold heap, and ask the kernel which of its pages are in RAM.  */
#include <assert.h>
#include <memprof.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define MIB (1L << 20)
#define IS(name) (!strcmp (argv[1], name))
enum
{
  MOSTLY_IDLE = 156
};

struct data
{
  size_t size, count;
  unsigned char **blocks;
};

static inline struct data
fill (size_t bytes, size_t size, uint8_t hint)
{
  struct data data
      = { size, bytes / size, malloc (bytes / size * sizeof (void *)) };
  for (size_t i = 0; i < data.count; i++)
    data.blocks[i] = memset (memprof_malloc (size, hint), 1 + i % 251, size);
  return data;
}

static inline void
check (struct data data)
{
  for (size_t i = 0; i < data.count; i++)
    assert (
        !data.blocks[i]
        || (*data.blocks[i] == 1 + i % 251
            && !memcmp (data.blocks[i], data.blocks[i] + 1, data.size - 1)));
}

/* Free all of DATA but every KEPT block, or all if KEPT is 0.  */
static inline void
release (struct data data, size_t kept)
{
  for (size_t i = 0; i < data.count; i++)
    if (!kept || i % kept)
      free (data.blocks[i]), data.blocks[i] = NULL;
}

/* For a file's page, mincore looks in the page cache, whether it is mapped or
   not.  */
static inline int
in_ram (const void *address)
{
  unsigned char flags;
  assert (
      !mincore ((void *) ((uintptr_t) address & -getpagesize ()), 1, &flags));
  return flags & 1;
}

static inline size_t
percent_in_ram (struct data data)
{
  size_t in = 0, all = 0;
  for (size_t at = 0; at < data.count * data.size; at += getpagesize (), all++)
    in += in_ram (data.blocks[at / data.size] + at % data.size);
  assert (all);
  return 100 * in / all;
}

/* The limit is there only to end a test that has failed.  */
#define WAIT_UNTIL(condition)                                                 \
  for (int waited = 0; !(condition); usleep (5000))                           \
  assert (++waited < 6000)

static inline void
must_leave (struct data data)
{
  WAIT_UNTIL (percent_in_ram (data) < 3);
}

static inline void
reap (void)
{
  int status;
  assert (wait (&status) > 0 && !status);
}
