/* startup.c -- find out who owns malloc, and start the allocator.  */
#include "runtime/allocator/allocator.h"
#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>

struct mp_routing mp_routing = { .free = mp_release_warm };

static struct mp_timer advice_timer = { .action = mp_advise_cold_heap };

/* The blocks that the probe saw us return and get back.  */
static void *volatile probed_malloc, *volatile probed_free;

/* Do as malloc with SIZE, and as free with BLOCK, and take note.  */

static void *
probing_malloc (size_t size)
{
  return probed_malloc = mp_allocate (size, 1, MP_RAW_NO_HINT, false);
}

static void
probing_free (void *block)
{
  probed_free = block;
  mp_release_warm (block);
}

/* Return whether a block of the program's malloc is ours, unchanged, and comes
   back to us from its free.  The symbols' addresses would not tell, since a
   program may have stubs of its own for them.  */

static bool
probe_ownership (void)
{
  void *(*volatile allocate) (size_t) = malloc;
  void (*volatile release) (void *) = free;
  void *(*usual_malloc) (size_t) = mp_thread_malloc;
  mp_thread_malloc = probing_malloc;
  void *block = allocate (1);
  mp_thread_malloc = usual_malloc;
  mp_routing.malloc = usual_malloc;
  bool ours = block && block == probed_malloc;

  mp_routing.free = probing_free;
  uintptr_t address = (uintptr_t) block;
  release (block);
  mp_routing.free = mp_release_warm;
  return ours && address == (uintptr_t) probed_free;
}

#ifdef MP_STATIC_LINK

extern void *__real_malloc (size_t size);
extern void __real_free (void *block);

/* Find jemalloc's malloc and free, which have fast paths that mallocx lacks.
   A static link cannot tell who defines operator new, so that always gets an
   offer.  */

static void
find_functions (void)
{
  mp_routing.malloc = __real_malloc;
  mp_routing.free = __real_free;
}

#else

/* Find jemalloc's malloc and free, which have fast paths that mallocx lacks,
   and see who defines operator new.  */

static void
find_functions (void)
{
  Dl_info info;
  mp_find_all_next ();
  const void *anchor = dlsym (RTLD_DEFAULT, "mallocx");
  void *library = dladdr (anchor, &info)
                      ? dlopen (info.dli_fname, RTLD_LAZY | RTLD_NOLOAD)
                      : NULL;
  void *quick_malloc = library ? dlsym (library, "malloc") : NULL;
  void *quick_free = library ? dlsym (library, "free") : NULL;
  if (quick_malloc && quick_free)
    {
      mp_routing.malloc = (void *(*) (size_t)) quick_malloc;
      mp_routing.free = (void (*) (void *)) quick_free;
    }
  mp_routing.new_is_replaced = mp_new_is_replaced (anchor);
  mp_routing.owns_new = !mp_routing.new_is_replaced;
}

#endif

/* Give a forked child its own statistics and timer.  */

static void
start_child (void)
{
  mp_clear_stats ();
  mp_start_timer (&advice_timer);
}

/* Start the allocator, before the constructors of a static link's program.  */

static __attribute__ ((constructor (101))) void
start (void)
{
  int saved_errno = errno;
  bool owns_malloc = probe_ownership ();
  if (owns_malloc)
    find_functions ();
  mp_read_allocator_settings ();
  if (mp_settings.advice != MP_ADVISE_NONE)
    advice_timer.interval_ms = mp_settings.advice_interval_ms;
  if (!owns_malloc || mp_routing.new_is_replaced)
    mp_note_excuse (owns_malloc ? MP_FOREIGN_NEW : MP_FOREIGN_MALLOC);
  mp_routing.owns_malloc = owns_malloc;
  mp_routing.started = true;
  pthread_atfork (NULL, NULL, start_child);
  start_child ();
  errno = saved_errno;
}

/* Print the statistics at exit, if they were asked for.  */

static __attribute__ ((destructor (101))) void
finish (void)
{
  if (mp_settings.stats)
    mp_print_stats ();
}
