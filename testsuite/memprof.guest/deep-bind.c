/* SPDX-License-Identifier: GPL-3.0-or-later */
/* deep-bind.c -- a host, itself a library, that trades blocks with a
   plugin.  */

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <stdio.h>
#include <stdlib.h>

int
main (void)
{
  Dl_info owner;
  void *libc = dlopen (LIBC_SO, RTLD_NOW);
  Dl_info real;
  if (dladdr (dlsym (libc, "free"), &owner)
      && dladdr (dlsym (libc, "puts"), &real)
      && owner.dli_fbase == real.dli_fbase)
    puts ("libc is as it was");

  void *plugin = dlopen ("plugin.so", RTLD_LAZY | RTLD_DEEPBIND);
  if (!plugin)
    return puts (dlerror ());
  char *(*exchange) (char *) = dlsym (plugin, "exchange");
  free (exchange (malloc (100)));
  puts ("exchanged");
}
