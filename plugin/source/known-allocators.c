/* SPDX-License-Identifier: GPL-3.0-or-later */
/* known-allocators.c -- the allocation functions, and their hinted forms. They
   are known by name, since GCC does not flag nothrow new as replaceable.  */
#include "plugin/source/known-allocators.h"
#include <string.h>

#define FORWARDER_PREFIX "__memprof_forward_"
#define NEW(name, shape, arguments)                                           \
  { name, name "12__hot_cold_t", FORWARDER_PREFIX shape, MP_OPERATOR_NEW,     \
    arguments },                                                              \
  {                                                                           \
    name "12__hot_cold_t", NULL, NULL, MP_OPERATOR_NEW, (arguments) + 1       \
  }
#define MALLOC(name, arguments)                                               \
  { name, "memprof_" name, FORWARDER_PREFIX name, MP_MALLOC_FAMILY,           \
    arguments },                                                              \
  {                                                                           \
    "memprof_" name, NULL, NULL, MP_MALLOC_FAMILY, (arguments) + 1            \
  }

static const struct mp_allocation_function functions[] = {
  NEW ("_Znwm", "new", 1),
  NEW ("_Znam", "new", 1),
  NEW ("_ZnwmRKSt9nothrow_t", "new_nothrow", 2),
  NEW ("_ZnamRKSt9nothrow_t", "new_nothrow", 2),
  NEW ("_ZnwmSt11align_val_t", "new_aligned", 2),
  NEW ("_ZnamSt11align_val_t", "new_aligned", 2),
  NEW ("_ZnwmSt11align_val_tRKSt9nothrow_t", "new_aligned_nothrow", 3),
  NEW ("_ZnamSt11align_val_tRKSt9nothrow_t", "new_aligned_nothrow", 3),
  MALLOC ("malloc", 1),
  MALLOC ("calloc", 2),
  MALLOC ("realloc", 2),
  MALLOC ("aligned_alloc", 2),
  MALLOC ("posix_memalign", 3),
  { MP_ENTER_REGION, NULL, NULL, MP_REGION_ENTRY, 1 },
};

/* Stands for all the forwarders, which only an audit build's instrumentation
   meets.  */
static const struct mp_allocation_function forwarder
    = { FORWARDER_PREFIX, NULL, NULL, MP_MALLOC_FAMILY, 0 };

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
  return strncmp (name, FORWARDER_PREFIX, strlen (FORWARDER_PREFIX))
             ? NULL
             : &forwarder;
}

bool
mp_reallocates (const struct mp_allocation_function *allocator)
{
  return !strcmp (allocator->name, "realloc");
}

/* Return whether NAME is one of the COUNT NAMES.  */

static bool
is_among (const char *name, const char *const *names, size_t count)
{
  bool found = false;
  for (size_t i = 0; i < count && !found; i++)
    found = !strcmp (name, names[i]);
  return found;
}

unsigned
mp_size_factors (const struct mp_allocation_function *allocator)
{
  static const char *const names[]
      = { "malloc", "_Znwm", "_ZnwmRKSt9nothrow_t" };
  return strcmp (allocator->name, "calloc")
             ? is_among (allocator->name, names, ARRAY_SIZE (names))
             : 2;
}

bool
mp_is_thread_state_function (const char *name)
{
  static const char *const names[]
      = { MP_LEAVE_REGION, MP_SET_MARKS, MP_CLEAR_MARKS, MP_SAVE_MARKS,
          MP_RESTORE_MARKS };
  return name[0] == '_' && name[1] == '_'
         && is_among (name, names, ARRAY_SIZE (names));
}

bool
mp_is_fiber_switch (const char *name)
{
  /* POSIX, Boost.Context and libco.  */
  static const char *const names[]
      = { "swapcontext", "jump_fcontext", "ontop_fcontext", "co_switch" };
  return is_among (name, names, ARRAY_SIZE (names));
}

bool
mp_leaves_memory_to_caller (const char *name)
{
  static const char *const names[] = { "reallocarray",
                                       "memalign",
                                       "valloc",
                                       "pvalloc",
                                       "strdup",
                                       "strndup",
                                       "wcsdup",
                                       "asprintf",
                                       "vasprintf",
                                       "__asprintf_chk",
                                       "__vasprintf_chk",
                                       "getline",
                                       "getdelim",
                                       "__getdelim",
                                       "realpath",
                                       "__realpath_chk",
                                       "getcwd",
                                       "get_current_dir_name",
                                       "canonicalize_file_name" };
  /* The members of std::basic_string in both ABIs, its operator+, getline, and
     the members of the string streams that return a copy.  */
  static const char *const prefixes[]
      = { "_ZNSt7__cxx1112basic_string",
          "_ZNKSt7__cxx1112basic_string",
          "_ZNSs",
          "_ZNKSs",
          "_ZNSb",
          "_ZNKSb",
          "_ZStpl",
          "_ZSt7getline",
          "_ZNKSt7__cxx1115basic_stringbuf",
          "_ZNKSt7__cxx1118basic_stringstream",
          "_ZNKSt7__cxx1119basic_ostringstream" };
  for (size_t i = 0; i < ARRAY_SIZE (prefixes); i++)
    if (!strncmp (name, prefixes[i], strlen (prefixes[i])))
      return true;
  return is_among (name, names, ARRAY_SIZE (names));
}

bool
mp_is_operator_delete (const char *name)
{
  return !strncmp (name, "_ZdlPv", 6) || !strncmp (name, "_ZdaPv", 6);
}

bool
mp_is_cxx_runtime (const char *name)
{
  return !strncmp (name, "__cxa_", 6) || !strcmp (name, "__dynamic_cast")
         || mp_is_operator_delete (name);
}

bool
mp_is_atomic_builtin (const char *name)
{
  return !strncmp (name, "__atomic_", 9) || !strncmp (name, "__sync_", 7);
}
