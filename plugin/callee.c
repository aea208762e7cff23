/* callee.c -- the allocation functions, and their hinted forms.  They are
   known by name, since GCC does not flag nothrow new as replaceable.  */
#include "plugin/callee.h"
#include <string.h>

#define NEW(name, arguments)                                                  \
  { name, name "12__hot_cold_t", MP_OPERATOR_NEW, arguments },                \
  {                                                                           \
    name "12__hot_cold_t", NULL, MP_OPERATOR_NEW, (arguments) + 1             \
  }
#define MALLOC(name, arguments)                                               \
  { name, "memprof_" name, MP_MALLOC_FAMILY, arguments },                     \
  {                                                                           \
    "memprof_" name, NULL, MP_MALLOC_FAMILY, (arguments) + 1                  \
  }

static const struct mp_allocation_function functions[] = {
  NEW ("_Znwm", 1),
  NEW ("_Znam", 1),
  NEW ("_ZnwmRKSt9nothrow_t", 2),
  NEW ("_ZnamRKSt9nothrow_t", 2),
  NEW ("_ZnwmSt11align_val_t", 2),
  NEW ("_ZnamSt11align_val_t", 2),
  NEW ("_ZnwmSt11align_val_tRKSt9nothrow_t", 3),
  NEW ("_ZnamSt11align_val_tRKSt9nothrow_t", 3),
  MALLOC ("malloc", 1),
  MALLOC ("calloc", 2),
  MALLOC ("realloc", 2),
  MALLOC ("aligned_alloc", 2),
  MALLOC ("posix_memalign", 3),
  { MP_ENTER_SCOPE, NULL, MP_SCOPE_ENTRY, 1 },
};

const struct mp_allocation_function *
mp_find_allocation_function (const char *name)
{
  name += *name == '*';
  /* Most callees of a C++ program end here.  */
  if (name[0] == '_' && name[1] == 'Z' && name[2] != 'n')
    return NULL;
  for (size_t i = 0; i < ARRAY_SIZE (functions); i++)
    if (!strcmp (functions[i].name, name))
      return &functions[i];
  return NULL;
}

bool
mp_is_operator_delete (const char *name)
{
  return !strncmp (name, "_ZdlPv", 6) || !strncmp (name, "_ZdaPv", 6);
}

bool
mp_is_atomic_builtin (const char *name)
{
  return !strncmp (name, "__atomic_", 9) || !strncmp (name, "__sync_", 7);
}
