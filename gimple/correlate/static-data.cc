/* SPDX-License-Identifier: GPL-3.0-or-later */
/* static-data.cc -- partition static data.

   The prepare pass chooses each variable's prefix.  Its section is set after
   the IPA passes, which may find the variable constant.  */

#include "gimple/correlate/static-data.h"

#include "gimple/correlate/profile.h"
#include "gimple/instrument/target/target.h"
#include "gimple/source/variables.h"
#include "gimple/support/options.h"
#include "gimple/support/passes.h"
#include "gimple/support/remarks.h"
#include "gimple/support/tree-utils.h"
#include "plugin/correlate/partition.h"

void
mark_variables ()
{
  if (!mp_setting (&options, MP_OPT_PARTITION))
    return;
  if (frame_map.profile && !generating ()
      && !mp_profile_count (frame_map.profile, MP_VARIABLES))
    warning_at (UNKNOWN_LOCATION, OPT_Wmissing_profile,
                "memprof: %qs has no static data; give "
                "%<partition-static-data%> to the profiling build too",
                options.values[MP_OPT_USE].text);
  varpool_node *node;
  FOR_EACH_VARIABLE (node)
  {
    tree decl = node->decl;
    if (!is_movable (node))
      continue;
    tree function
        = TREE_PUBLIC (decl) ? NULL_TREE : decl_function_context (decl);
    const char *file = DECL_SOURCE_FILE (decl);
    char *name = mp_variable_name (
        function ? IDENTIFIER_POINTER (DECL_NAME (decl))
                 : targetm.strip_name_encoding (assembler_name (decl)),
        function ? assembler_name (function) : NULL,
        TREE_PUBLIC (decl) ? NULL
        : file             ? file
                           : "");
    if (generating ())
      add_text (decl, NAME_ATTRIBUTE, name);
    else if (const char *prefix
             = frame_map.profile ? mp_section_prefix (frame_map.profile, name)
                                 : NULL)
      add_text (decl, PREFIX_ATTRIBUTE, prefix);
    free (name);
  }
}

static const char *
base_section (tree decl)
{
  tree value = DECL_INITIAL (decl);
  switch (categorize_decl_for_section (
      decl, value ? compute_reloc_for_constant (value) : 0))
    {
    case SECCAT_RODATA:
    case SECCAT_RODATA_MERGE_STR_INIT:
    case SECCAT_RODATA_MERGE_CONST:
      return ".rodata";
    case SECCAT_DATA:
    case SECCAT_DATA_REL:
    case SECCAT_DATA_REL_LOCAL:
      return ".data";
    case SECCAT_DATA_REL_RO:
    case SECCAT_DATA_REL_RO_LOCAL:
      return ".data.rel.ro";
    case SECCAT_BSS:
      return ".bss";
    default:
      return NULL;
    }
}

void
partition_variables (void *, void *)
{
  varpool_node *node;
  FOR_EACH_DEFINED_VARIABLE (node)
  {
    tree decl = node->decl;
    const char *prefix = attribute_text (decl, PREFIX_ATTRIBUTE);
    if (!prefix || flag_wpa || node->alias || node->in_other_partition
        || DECL_EXTERNAL (decl) || TREE_ASM_WRITTEN (decl)
        || (DECL_COMMON (decl) && TREE_PUBLIC (decl) && !DECL_INITIAL (decl))
        || !is_movable (node) || may_have_large_data ())
      continue;
    node->get_constructor ();
    const char *base = base_section (decl);
    if (!base)
      continue;
    /* A COMDAT variable cannot share the name of a plain one's section.  */
    const char *symbol = targetm.strip_name_encoding (assembler_name (decl));
    char *name = mp_section_name (
        base, prefix,
        flag_data_sections || DECL_COMDAT_GROUP (decl) ? symbol : NULL);
    node->set_section (name);
    node->call_for_symbol_and_aliases (
        [] (varpool_node *each, void *) {
          return !(each->implicit_section = true);
        },
        NULL, true);
    if (mp_remark_sink *sink = remark_sink ())
      mp_remark (sink, MP_OPTIMIZED,
                 describe_location (DECL_SOURCE_LOCATION (decl)),
                 "'%s' is in the section %s", symbol, name);
    free (name);
  }
}
