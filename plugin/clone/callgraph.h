/* SPDX-License-Identifier: GPL-3.0-or-later */
/* callgraph.h -- the call graph, as the planner sees it.  */
#ifndef MEMPROF_PLUGIN_CLONE_CALLGRAPH_H
#define MEMPROF_PLUGIN_CLONE_CALLGRAPH_H

#include "plugin/support/remarks.h"

__BEGIN_DECLS

/* The callee of a call through a pointer or a virtual table.  */
#define MP_INDIRECT (MP_NONE - 1)

struct mp_program_function
{
  /* The assembler name.  */
  const char *name;
  struct mp_location location;
  /* An estimate of its code, in bytes.  */
  uint32_t size;
  /* Why it cannot be cloned, or MP_REASON_OK if it can.  */
  enum mp_reason not_versionable;
  /* Whether an indirect call can reach it.  */
  bool addressable;
  struct mp_span calls;
  /* How often GCC's profile saw it entered, or 0.  */
  uint64_t count;
};

/* A call that has a callsite in the summary.  */
struct mp_program_call
{
  uint32_t caller, callsite;
  /* A function, MP_INDIRECT, or MP_NONE if the callee has no such calls.  */
  uint32_t callee;
  /* Whether the callee is defined in the program rather than a library.  */
  bool callee_defined;
  /* How often GCC's profile saw it made, or 0.  */
  uint64_t count;
  /* Whether a resolver chooses its callee at run time.  */
  bool dispatched;
};

/* The functions that have such calls.  */
struct mp_program
{
  MP_VEC (struct mp_program_function) functions;
  MP_VEC (struct mp_program_call) calls;
  /* The size of all functions, also those that are not listed.  */
  uint64_t size;
  /* Whether this is a link, rather than a single unit.  */
  bool linked;
};

/* What bears on cloning a function.  */
struct mp_node_flags
{
  bool interposable, noipa, optimized, versionable;
  /* Whether GCC makes versions of it itself, for SIMD or for targets.  */
  bool multiversioned;
  /* Whether it, or a callee, is visible only inside a comdat group.  */
  bool tied_to_comdat;
  /* Whether a clone might repeat an asm that defines a symbol.  */
  bool has_asm_symbol;
};

/* Return whether the asm template TEXT defines a symbol or a macro whose name
   is the same in every copy.  */
extern bool mp_asm_defines_symbol (const char *text);

/* Return why a function with FLAGS cannot be cloned, or MP_REASON_OK.  */
extern enum mp_reason mp_why_not_versionable (struct mp_node_flags flags);

/* Return the bytes of a function that GCC counts as INSTRUCTIONS.  */
extern uint32_t mp_code_bytes (int instructions);

__END_DECLS

#endif
