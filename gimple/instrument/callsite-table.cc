/* SPDX-License-Identifier: GPL-3.0-or-later */
/* callsite-table.cc -- give the profiler the callsite table of a unit.
   The instrumentation notes each tracked call under its location.  When the
   final pass prints a call insn with that location, a record follows it.  */
#include "gimple/instrument/callsite-table.h"

#include "gimple/source/function-table.h"
#include "gimple/source/inline-stack.h"
#include "gimple/support/options.h"
#include "gimple/support/reproducible.h"
#include "gimple/support/tree-utils.h"
#include "plugin/instrument/callsite-table.h"
#include "plugin/source/known-allocators.h"
#include "profile/format/indexed.h"

/* Before the constructors of users, which start at 101.  */
static const int registration_priority = MAX_RESERVED_INIT_PRIORITY - 1;

namespace
{

struct tracked_call
{
  mp_inline_stack stack;
  uint32_t increment, flags;
};

}

static mp_callsite_table table = { recorded_path, {}, {}, {}, 0, 0, 0 };

/* The tracked calls of the function with the DECL_UID OWNER, and the index of
   each by its location.  */
static unsigned owner;
static vec<tracked_call> calls;
static mp_map call_indices;

/* Where the last record's code was, or NULL in a new function.  */
static section *last_section;

static void (*previous_hook) (FILE *, rtx_insn *, rtx *, int);

/* Write a record to OUT if INSN, which has just been printed with its COUNT
   OPERANDS, is a tracked call.  */

static void
after_insn (FILE *out, rtx_insn *insn, rtx *operands, int count)
{
  uint32_t index = CALL_P (insn) && !SIBLING_CALL_P (insn)
                           && DECL_UID (current_function_decl) == owner
                       ? mp_map_find (&call_indices, INSN_LOCATION (insn))
                       : MP_NONE;
  if (index != MP_NONE)
    {
      const tracked_call &call = calls[index];
      bool varies = cfun->calls_alloca || crtl->stack_realign_needed;
      mp_write_callsite (&table, out, &call.stack, call.increment,
                         call.flags | (varies ? 0 : MP_CALL_FIXED_FRAME),
                         in_section != last_section);
      last_section = in_section;
    }
  if (previous_hook)
    previous_hook (out, insn, operands, count);
}

/* Forget the calls of the previous function.  */

static void
begin_function ()
{
  if (targetm.asm_out.final_postscan_insn != after_insn)
    {
      previous_hook = targetm.asm_out.final_postscan_insn;
      targetm.asm_out.final_postscan_insn = after_insn;
    }
  for (tracked_call &call : calls)
    MP_RELEASE (call.stack.frames);
  calls.truncate (0);
  mp_map_release (&call_indices);
  last_section = NULL;
  owner = DECL_UID (current_function_decl);
}

/* Return the mp_call_flags for a call of CALLEE, which may be NULL.  */

static uint32_t
callee_flags (tree callee)
{
  if (!callee)
    return MP_CALL_INDIRECT | MP_CALL_OPAQUE;
  if (allocation_function (callee))
    return MP_CALL_ALLOCATOR;
  return mp_leaves_memory_to_caller (assembler_name (callee)) ? 0
                                                              : MP_CALL_OPAQUE;
}

/* Return the mp_call_flags for every call in FUNCTION.  An event handler keeps
   what it allocates.  An allocation callback returns it, and an inline
   function whose address is not taken can only be standing in for its
   caller's own copy.  */

static uint32_t
caller_flags (tree function)
{
  const cgraph_node *node = cgraph_node::get (function);
  return POINTER_TYPE_P (TREE_TYPE (TREE_TYPE (function)))
                 || (DECL_COMDAT (function) && !DECL_VIRTUAL_P (function)
                     && node && !node->address_taken)
             ? MP_CALL_FOR_CALLER
             : 0;
}

uint32_t
add_callsite (gcall *call)
{
  if (owner != DECL_UID (current_function_decl))
    begin_function ();
  /* Its insn would inherit the location of whatever came before.  */
  if (!gimple_has_location (call))
    {
      tree block = gimple_block (call);
      gimple_set_location (
          call,
          set_block (BUILTINS_LOCATION,
                     block ? block : DECL_INITIAL (current_function_decl)));
    }

  uint32_t index
      = mp_map_intern (&call_indices, gimple_location (call), calls.length ());
  if (index == calls.length ())
    {
      tracked_call tracked = {};
      read_inline_stack (current_function_decl, gimple_location (call),
                         &tracked.stack);
      tracked.increment = mp_callsite_increment (
          &table, &tracked.stack, assembler_name (current_function_decl));
      tracked.flags = callee_flags (gimple_call_fndecl (call))
                      | caller_flags (current_function_decl);
      calls.safe_push (tracked);
    }
  if (dump_file)
    fprintf (dump_file, "callsite in %s: %zu frames\n",
             assembler_name (current_function_decl),
             calls[index].stack.frames.length);
  return calls[index].increment;
}

char *
add_load (const load *load, unsigned words, unsigned bounds,
          const vec<mp_table_access> &accesses)
{
  auto_vec<inlined_scope, 16> scopes;
  if (load)
    list_load_scopes (*load, &scopes);
  mp_inline_stack stack = {};
  for (inlined_scope scope : scopes)
    {
      const mp_source_function *function = source_function (scope.function);
      if (!function || !function->loads
          || stack.frames.length == MP_LOAD_DEPTH)
        break;
      mp_location where = describe_location (scope.location);
      MP_PUSH (stack.frames, mp_source_frame{ function->loads, where.file,
                                              where.line, where.column });
    }
  char *reference = mp_write_load (
      &table, asm_out_file, &stack,
      { 0, (uint16_t) (load ? load->field : 0), (uint8_t) words,
        (uint8_t) (load ? bounds : (unsigned) MP_NOT_A_LOAD) },
      accesses.address (), accesses.length ());
  MP_RELEASE (stack.frames);
  return reference;
}

void
add_variable (const char *symbol, uint64_t size, const char *name)
{
  mp_write_variable (&table, asm_out_file, symbol, size, name);
}

/* Return the address of the linker's symbol NAME, which this module alone can
   define and which is null if it has no call callsites.  */

static tree
section_bound (const char *name)
{
  tree bound = declare_external (VAR_DECL, name, char_type_node);
  DECL_VISIBILITY (bound) = VISIBILITY_HIDDEN;
  TREE_ADDRESSABLE (bound) = 1;
  declare_weak (bound);
  return build_fold_addr_expr (bound);
}

/* Return the address of a literal with the SIZE bytes at DATA.  */

static tree
literal (const void *data, size_t size)
{
  return build_string_literal (size, static_cast<const char *> (data));
}

void
register_unit (const uint64_t *fingerprint)
{
  const char *pattern = options.values[MP_OPT_GENERATE].text
                            ? options.values[MP_OPT_GENERATE].text
                            : "";
  char *path = unit_path ();
  tree type = build_function_type_list (
      void_type_node, const_ptr_type_node, const_ptr_type_node,
      const_ptr_type_node, const_ptr_type_node, const_ptr_type_node,
      NULL_TREE);
  tree call = build_call_expr (
      runtime_function ("__memprof_register_v1", type), 5,
      section_bound ("__start_" MP_CALLSITES_SECTION),
      section_bound ("__stop_" MP_CALLSITES_SECTION),
      literal (path, strlen (path) + 1),
      literal (fingerprint, MP_FINGERPRINT_LENGTH * sizeof *fingerprint),
      literal (pattern, strlen (pattern) + 1));
  cgraph_build_static_cdtor ('I', call, registration_priority);
  free (path);

  if (mp_setting (&options, MP_OPT_PARTITION))
    cgraph_build_static_cdtor (
        'I',
        build_call_expr (
            runtime_function (
                "__memprof_register_variables_v1",
                build_function_type_list (void_type_node, const_ptr_type_node,
                                          const_ptr_type_node, NULL_TREE)),
            2, section_bound ("__start_" MP_VARIABLES_SECTION),
            section_bound ("__stop_" MP_VARIABLES_SECTION)),
        registration_priority);

  /* libgcov writes its files in a destructor with the priority between these
     two.  */
  for (int ignore = 0; profile_arc_flag && ignore < 2; ignore++)
    cgraph_build_static_cdtor (
        'D',
        build_call_expr (runtime_function ("__memprof_ignore_v1",
                                           build_function_type_list (
                                               void_type_node,
                                               integer_type_node, NULL_TREE)),
                         1, build_int_cst (integer_type_node, ignore)),
        MAX_RESERVED_INIT_PRIORITY + (ignore ? 1 : -1));
}
