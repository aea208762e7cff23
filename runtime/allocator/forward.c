/* SPDX-License-Identifier: MIT */
/* forward.c -- the forwarders that can allocate without the plain function.
   They take the place of those in common/forward.c, and go on to them unless
   the plain function is known to be ours or the C++ library's.  */
#include "runtime/allocator/init.h"
#include "runtime/allocator/allocate.h"
#include "runtime/common/forward.h"
#include "runtime/common/hinted-api.h"
#include "runtime/common/support/symbols.h"
#include <stdlib.h>
#include <string.h>

/* The addresses by which the program knows those functions, or NULL.  Each
   operator has a form for objects and one for arrays.  */
static struct
{
  void *(*malloc) (size_t);
  void *(*calloc) (size_t, size_t);
  void *(*realloc) (void *, size_t);
  void *(*new[2]) (size_t);
  void *(*new_nothrow[2]) (size_t, const void *);
  /* Whether the aligned operator is the C++ library's too.  */
  bool has_standard_new;
} direct;

#ifdef MP_STATIC_LINK

/* The linker turns these names into ours.  Nothing tells whether the program
   has replaced operator new.  */

void
mp_find_direct_functions (void)
{
  direct.malloc = malloc;
  direct.calloc = calloc;
  direct.realloc = realloc;
}

#else

/* A C program has none of these.  */
#define OPERATOR extern MP_EXPORT __attribute__ ((weak)) void *
OPERATOR _Znwm (size_t);
OPERATOR _Znam (size_t);
OPERATOR _ZnwmRKSt9nothrow_t (size_t, const void *);
OPERATOR _ZnamRKSt9nothrow_t (size_t, const void *);

/* Return whether calls of the function NAME reach SELF first.  */
static bool
is_ours (const char *name, const struct dl_phdr_info *self)
{
  struct dl_phdr_info object;
  return mp_find_definer (name, &object)
         && object.dlpi_phdr == self->dlpi_phdr;
}

/* Return whether calls of the operator NAME reach the C++ library's.  */
static bool
is_standard (const char *name)
{
  struct dl_phdr_info object;
  return mp_find_definer (name, &object)
         && strstr (object.dlpi_name, "/libstdc++.so");
}

#define IF_OURS(name) (is_ours (#name, &self) ? (name) : NULL)
#define IF_STANDARD(name) (is_standard (#name) ? (name) : NULL)

void
mp_find_direct_functions (void)
{
  struct dl_phdr_info self;
  mp_find_self (&self);
  direct.malloc = IF_OURS (malloc);
  direct.calloc = IF_OURS (calloc);
  direct.realloc = IF_OURS (realloc);
  /* Each standard operator calls one that comes before it here.  */
  if (!direct.malloc || !(direct.new[0] = IF_STANDARD (_Znwm)))
    return;
  direct.has_standard_new = is_standard ("_ZnwmSt11align_val_t");
  direct.new_nothrow[0] = IF_STANDARD (_ZnwmRKSt9nothrow_t);
  if ((direct.new[1] = IF_STANDARD (_Znam)))
    direct.new_nothrow[1] = IF_STANDARD (_ZnamRKSt9nothrow_t);
}

#endif

/* The program's own operator new may keep something behind the object.  */

size_t
mp_new_capacity (const void *ptr, size_t size)
{
  const struct mp_span *span
      = direct.has_standard_new ? mp_span_at (ptr) : NULL;
  return span ? span->block_size : size;
}

#define IS_DIRECT_OPERATOR(plain, forms)                                      \
  (MP_LIKELY ((plain) == (forms)[0]) || (plain) == (forms)[1])

/* Return whether a request that missed the fast path may skip its plain
   function, which IS_DIRECT or not.  A pending one-shot hint means that this
   call is within the program's own operator new.  */

static inline bool
may_skip_plain (bool is_direct)
{
  return is_direct && !mp_thread_hint.one_shot;
}

/* The slow paths.  On failure the plain operators call the new_handler.  */

static __attribute__ ((noinline)) void *
slow_malloc (size_t size, unsigned hint, void *(*plain) (size_t))
{
  return may_skip_plain (plain == direct.malloc)
             ? mp_slow_malloc (size, hint)
             : mp_forward_malloc (size, hint, plain);
}

static __attribute__ ((noinline)) void *
slow_new (size_t size, unsigned hint, void *(*plain) (size_t))
{
  void *ptr = may_skip_plain (IS_DIRECT_OPERATOR (plain, direct.new))
                  ? mp_slow_malloc (size, hint)
                  : NULL;
  return ptr ? ptr : mp_forward_new (size, hint, plain);
}

void *
__memprof_forward_malloc (size_t size, unsigned hint, void *(*plain) (size_t))
{
  void *block;
  return MP_LIKELY (plain == direct.malloc)
                 && mp_fast_malloc (size, hint, &block)
             ? block
             : slow_malloc (size, hint, plain);
}

void *
__memprof_forward_new (size_t size, unsigned hint, void *(*plain) (size_t))
{
  void *block;
  return IS_DIRECT_OPERATOR (plain, direct.new)
                 && mp_fast_malloc (size, hint, &block)
             ? block
             : slow_new (size, hint, plain);
}

void *
__memprof_forward_new_nothrow (size_t size, const void *tag, unsigned hint,
                               void *(*plain) (size_t, const void *) )
{
  void *ptr = may_skip_plain (IS_DIRECT_OPERATOR (plain, direct.new_nothrow))
                  ? mp_malloc (size, hint)
                  : NULL;
  return ptr ? ptr : mp_forward_new_nothrow (size, tag, hint, plain);
}

void *
__memprof_forward_calloc (size_t count, size_t size, unsigned hint,
                          void *(*plain) (size_t, size_t))
{
  return may_skip_plain (plain == direct.calloc)
             ? mp_allocate (mp_saturating_product (count, size), 1, hint, true)
             : mp_forward_calloc (count, size, hint, plain);
}

void *
__memprof_forward_realloc (void *ptr, size_t size, unsigned hint,
                           void *(*plain) (void *, size_t))
{
  if (MP_UNLIKELY (!may_skip_plain (plain == direct.realloc)))
    return mp_forward_realloc (ptr, size, hint, plain);
  return ptr ? mp_reallocate (ptr, size, hint) : mp_malloc (size, hint);
}
