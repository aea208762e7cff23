/* Load and unload two libraries in turn, which then get the same addresses.  */
#include <dlfcn.h>

void linked (void);

int
main (void)
{
  static const char *const names[][2] = { { "./libfirst.so", "first" }, { "./libsecond.so", "second" } };
  linked ();
  for (volatile int i = 0; i < 6; i++)
    {
      void *library = dlopen (names[i % 2][0], RTLD_NOW);
      if (!library || dlsym (library, "absent"))
        return 1;
      ((void (*) (void)) dlsym (library, names[i % 2][1])) ();
      dlclose (library);
    }
  return 0;
}
