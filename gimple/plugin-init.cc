/* SPDX-License-Identifier: GPL-3.0-or-later */
/* plugin-init.cc -- read the arguments and put the passes in place, once
   gate.cc has checked the compiler.  The same passes load into cc1, cc1plus
   and lto1, and each finds out for itself whether it has work to do, since a
   link learns the mode from its objects.  */
#include "gimple/memprof.h"

mp_options options;

/* A TREE_LIST from identifier to node.  */
static tree remembered_nodes;

static const ggc_root_tab roots[]
    = { { &remembered_nodes, 1, sizeof (tree), &gt_ggc_mx_tree_node,
          &gt_pch_nx_tree_node },
        LAST_GGC_ROOT_TAB };

tree
remember (const char *key, tree node)
{
  remembered_nodes = tree_cons (get_identifier (key), node, remembered_nodes);
  return node;
}

tree
remembered (const char *key)
{
  tree found = purpose_member (get_identifier (key), remembered_nodes);
  return found ? TREE_VALUE (found) : NULL_TREE;
}

bool
generating ()
{
  return options.values[MP_OPT_GENERATE].given && !in_lto_p;
}

/* Give LINE, a remark of KIND, to -fopt-info and the dump file.  The line
   brings its own location, as WPA has no statements to take one from.  */

static void
print_remark (mp_remark_kind kind, const char *line)
{
  dump_printf (kind == MP_OPTIMIZED ? MSG_OPTIMIZED_LOCATIONS
               : kind == MP_MISSED  ? MSG_MISSED_OPTIMIZATION
                                    : MSG_NOTE,
               "%s", line);
}

mp_remark_sink *
remark_sink ()
{
  return dump_enabled_p () ? print_remark : NULL;
}

/* Return the value of ARGUMENT as it was typed.  */

static const char *
whole_value (const plugin_argument &argument)
{
  const char *value = argument.value;
  for (unsigned i = 0; argument.value && i < save_decoded_options_count; i++)
    if (const char *whole = mp_untruncated_value (
            save_decoded_options[i].orig_option_with_args_text, argument.key,
            argument.value))
      value = whole;
  return value;
}

/* Set the options from the arguments in INFO.  Return whether they are
   sound.  */

static bool
read_arguments (const plugin_name_args *info)
{
  bool sound = true;
  mp_options_init (&options);
  for (int i = 0; i < info->argc; i++)
    if (char *complaint = mp_options_set (&options, info->argv[i].key,
                                          whole_value (info->argv[i])))
      {
        error ("memprof: %s", complaint);
        free (complaint);
        sound = false;
      }
  if (const char *conflict = mp_rule_conflict (options.values, NULL))
    {
      error ("memprof: %s", conflict);
      sound = false;
    }
  return sound;
}

/* Have the plugin NAME put PASS at POSITION next to the pass REFERENCE: its
   first INSTANCE, or with 0 each one.  */

static void
add_pass (const char *name, opt_pass *pass, pass_positioning_ops position,
          const char *reference, int instance = 1)
{
  register_pass_info info = { pass, reference, instance, position };
  register_callback (name, PLUGIN_PASS_MANAGER_SETUP, NULL, &info);
  /* GCC parses -fdump-tree-NAME before it loads any plugin.  */
  if (mp_setting (&options, MP_OPT_DUMP) && pass->name[0] != '*')
    g->get_dumps ()->get_dump_file_info (pass->static_pass_number)->pstate
        = -1;
}

void
check_hint_values ()
{
  for (int type = 0; type < MP_TYPES; type++)
    if (char *problem = mp_check_hint_value (&options, (mp_type) type))
      {
        warning_at (UNKNOWN_LOCATION, 0, "memprof: %s", problem);
        free (problem);
      }
}

/* Make ready for a unit, before any of it is parsed.  */

static void
start_unit (void *, void *)
{
  if (in_lto_p)
    return;
  if (TYPE_PRECISION (ptr_type_node) != 64)
    error_at (UNKNOWN_LOCATION, "memprof: only 64-bit code is supported; drop "
                                "the plugin from this build");
  else if (options.values[MP_OPT_USE].given)
    {
      check_hint_values ();
      open_profile ();
    }
}

extern "C" int
plugin_init (plugin_name_args *info, plugin_gcc_version *)
{
  static plugin_info about
      = { PACKAGE_VERSION, "-fplugin-arg-memprof-help lists the options" };
  const char *name = info->base_name;

  if (char *complaint = option_layout_mismatch ())
    {
      fprintf (stderr, "memprof: %s\n", complaint);
      free (complaint);
      return 1;
    }
  if (!read_arguments (info))
    return 0;
  hide_path_arguments ();
  /* The linker reads lto1's standard output as a list of files.  */
  if (mp_setting (&options, MP_OPT_HELP))
    mp_options_help (stderr);

  register_callback (name, PLUGIN_INFO, NULL, &about);
  register_callback (name, PLUGIN_REGISTER_GGC_ROOTS, NULL,
                     const_cast<ggc_root_tab *> (roots));
  register_callback (name, PLUGIN_OVERRIDE_GATE, hold_back_passes, NULL);
  register_callback (name, PLUGIN_START_UNIT, start_unit, NULL);
  register_callback (name, PLUGIN_PRAGMAS, add_dependencies, NULL);

  add_pass (name, make_prepare_pass (), PASS_POS_INSERT_BEFORE, "visibility");
  add_pass (name, make_after_tailr_pass (), PASS_POS_INSERT_AFTER, "tailr", 0);
  add_pass (name, make_match_pass (), PASS_POS_INSERT_AFTER, "emutls");
  /* After ICF and devirtualization, while the graph still matches the
     summaries, and so that ipa-cp and the inliner optimize the clones.  */
  add_pass (name, make_clone_pass (), PASS_POS_INSERT_BEFORE, "cp");
  add_pass (name, make_promote_pass (), PASS_POS_INSERT_AFTER, "inline");
  add_pass (name, make_survey_pass (), PASS_POS_INSERT_BEFORE, "ehdisp");
  add_pass (name, make_before_tailc_pass (), PASS_POS_INSERT_BEFORE, "tailc");
  add_pass (name, make_rewrite_pass (), PASS_POS_INSERT_BEFORE, "optimized");
  add_pass (name, make_instrument_pass (), PASS_POS_INSERT_AFTER, "optimized");
  return 0;
}
