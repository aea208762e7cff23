/* SPDX-License-Identifier: GPL-3.0-or-later */
/* known-allocators.c -- the allocation functions, and their hinted forms. They
   are known by name, since GCC does not flag nothrow new as replaceable.  */
#include "plugin/source/known-allocators.h"
#include <string.h>

#define FORWARDER_PREFIX "__memprof_forward_"
#define FOURTH(first, second, third, fourth, ...) fourth
#define COUNT(...) FOURTH (__VA_ARGS__, 3, 2, 1, 0)

/* The entries for the function NAME and for its form HINTED.  */
#define BOTH(name, hinted, forwarder, family, arguments, factors)               \
  {                                                                             \
    name, hinted, FORWARDER_PREFIX #forwarder, family, COUNT arguments, factors \
  },                                                                            \
      { hinted, NULL, NULL, family, COUNT arguments + 1, 0 },

static const struct mp_allocation_function functions[] = {
#define MP_MALLOC(type, name, size, factors, is_new_block, arguments, ...)    \
  BOTH (#name, "memprof_" #name, name, MP_MALLOC_FAMILY, arguments, factors)
#define MP_NEW(name, suffix, alignment, nothrow, arguments, ...)              \
  BOTH ("_Znwm" #suffix, "_Znwm" #suffix "12__hot_cold_t", name,              \
        MP_OPERATOR_NEW, arguments, sizeof #alignment == sizeof "0")          \
  BOTH ("_Znam" #suffix, "_Znam" #suffix "12__hot_cold_t", name,              \
        MP_OPERATOR_NEW, arguments, 0)
#define MP_SIZED_NEW(name, operator, arguments, ...)                          \
  BOTH ("__" #name, "__" #name "_hot_cold", name, MP_OPERATOR_NEW, arguments, \
        0)
#include "profile/format/allocation-functions.def"
  { MP_ENTER_REGION, NULL, NULL, MP_REGION_ENTRY, 1, 0 },
};

/* Stands for all the forwarders, which only an audit build's instrumentation
   meets.  */
static const struct mp_allocation_function forwarder
    = { FORWARDER_PREFIX, NULL, NULL, MP_MALLOC_FAMILY, 0, 0 };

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

bool
mp_is_thread_state_function (const char *name)
{
  static const char *const names[] = { MP_THREAD_STATE_FUNCTIONS };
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
                                       "mallocx",
                                       "rallocx",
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

unsigned
mp_kernel_buffers_argument (const char *name, unsigned count)
{
  static const char *const names[]
      = { "io_uring_register_buffers", "io_uring_register_buffers_tags",
          "io_uring_register_buffers_update_tag" };
  size_t index = count - 3;
  return index < ARRAY_SIZE (names) && !strcmp (name, names[index])
             ? 1 + index / 2
             : 0;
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
