/* loader.c -- the memprof.so that lies on the dynamic loader's path.
   GCC hands a plugin's name straight to dlopen if it has a dot, so every
   version of GCC finds this one file.  It opens the plugin for that version.
 */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The start of GCC's plugin_gcc_version, which never changes.  */
struct gcc_version
{
  const char *release;
};

typedef int init_fn (void *arguments, struct gcc_version *version);

extern init_fn plugin_init;

int plugin_is_GPL_compatible;

/* Pass ARGUMENTS and VERSION on to the plugin for that VERSION.  */

int
plugin_init (void *arguments, struct gcc_version *version)
{
  Dl_info self;
  char *path;
  if (!dladdr (&plugin_is_GPL_compatible, &self))
    return 1;
  const char *slash = strrchr (self.dli_fname, '/');
  if (asprintf (&path, "%.*smemprof/" GCC_TARGET "/%s/memprof.so",
                slash ? (int) (slash + 1 - self.dli_fname) : 0, self.dli_fname,
                version->release)
      < 0)
    return 1;

  void *plugin = dlopen (path, RTLD_NOW);
  init_fn *init = plugin ? (init_fn *) dlsym (plugin, "plugin_init") : NULL;
  free (path);
  if (init)
    return init (arguments, version);
  fprintf (stderr,
           "memprof: no plugin for GCC %s: %s; configure and build "
           "gcc-memprof with CC and "
           "CXX set to that compiler\n",
           version->release, dlerror ());
  return 1;
}
