/* Fork handlers that allocate, and that run inside the allocator's own.  */
#include "cold.h"
#include <pthread.h>

static struct data before[2], after[2];
static int armed;

static void
prepare (void)
{
  if (armed)
    before[0] = fill (MIB / 4, 512, MEMPROF_COLD), before[1] = fill (MIB / 4, 65536, MEMPROF_COLD);
}

static void
resume (void)
{
  if (armed)
    after[0] = fill (MIB / 4, 512, MEMPROF_COLD), after[1] = fill (MIB / 4, 65536, MEMPROF_COLD);
}

/* A parent would see what its child leaves here.  */
void
check_handlers (void)
{
  assert (!armed || before->count);
  for (int i = 0; i < 4; i++)
    {
      struct data data = i < 2 ? before[i] : after[i - 2];
      check (data);
      for (size_t j = 0; j < data.count; j++)
        *data.blocks[j] = 0;
    }
  armed = 1;
}

static void
start (void)
{
  /* jemalloc's handlers must run inside these.  */
  free (malloc (1));
  pthread_atfork (prepare, resume, resume);
}

static void (*const early) (void) __attribute__ ((used, section (".preinit_array"))) = start;
