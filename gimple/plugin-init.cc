/* SPDX-License-Identifier: GPL-3.0-or-later */
/* plugin-init.cc -- put the passes in place, once loader/version-check.cc has
   checked the compiler.  The same passes load into cc1, cc1plus and lto1, and
   each finds out for itself whether it has work to do, since a link learns the
   mode from its objects.  */
#include "gimple/support/passes.h"

#include "gimple/correlate/profile.h"
#include "gimple/support/decl-cache.h"
#include "gimple/support/gcc-workarounds.h"
#include "gimple/support/options.h"
#include "gimple/support/reproducible.h"

/* Have the plugin NAME put PASS at POSITION next to the pass REFERENCE: its
   first INSTANCE, or with 0 each one.  */

static void
add_pass (const char *name, opt_pass *pass, pass_positioning_ops position,
          const char *reference, int instance = 1)
{
  register_pass_info info = { pass, reference, instance, position };
  register_callback (name, PLUGIN_PASS_MANAGER_SETUP, NULL, &info);
  if (mp_setting (&options, MP_OPT_DUMP) && pass->name[0] != '*')
    enable_dump (pass);
}

/* Clear *GATE if the current pass must not run, as a callback.  */

static void
override_gate (void *gate, void *)
{
  protect_frames ();
  if (cfun && !strcmp (current_pass->name, "tailr")
      && keeps_tail_recursion (cfun))
    *static_cast<bool *> (gate) = false;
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

  if (char *message = option_layout_mismatch ())
    {
      fprintf (stderr, "memprof: %s\n", message);
      free (message);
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
                     const_cast<ggc_root_tab *> (decl_cache_roots));
  register_callback (name, PLUGIN_OVERRIDE_GATE, override_gate, NULL);
  register_callback (name, PLUGIN_START_UNIT, start_unit, NULL);
  register_callback (name, PLUGIN_ALL_IPA_PASSES_START, find_overaligned_types,
                     NULL);
  register_callback (name, PLUGIN_ALL_IPA_PASSES_START, find_allocated_types,
                     NULL);
  register_callback (name, PLUGIN_ALL_IPA_PASSES_END, partition_variables,
                     NULL);
  register_callback (name, PLUGIN_FINISH_UNIT, list_variables, NULL);
  register_callback (name, PLUGIN_PRAGMAS, add_dependencies, NULL);

  add_pass (name, make_prepare_pass (), PASS_POS_INSERT_BEFORE, "visibility");
  add_pass (name, make_locate_loads_pass (), PASS_POS_INSERT_BEFORE,
            "visibility");
  add_pass (name, make_after_tailr_pass (), PASS_POS_INSERT_AFTER, "tailr", 0);
  add_pass (name, make_match_pass (), PASS_POS_INSERT_AFTER, "emutls");
  /* This comes to lie before the match pass.  */
  add_pass (name, make_openmp_pass (), PASS_POS_INSERT_AFTER, "emutls");
  /* After ICF and devirtualization, while the graph still matches the
     summaries, and so that ipa-cp and the inliner optimize the clones.  */
  add_pass (name, make_clone_pass (), PASS_POS_INSERT_BEFORE, "cp");
  add_pass (name, make_promote_pass (), PASS_POS_INSERT_AFTER, "inline");
  add_pass (name, make_early_rewrite_pass (), PASS_POS_INSERT_BEFORE,
            "ehdisp");
  add_pass (name, make_scalar_loops_pass (), PASS_POS_INSERT_BEFORE, "ifcvt");
  add_pass (name, make_before_tailc_pass (), PASS_POS_INSERT_BEFORE, "tailc");
  add_pass (name, make_rewrite_pass (), PASS_POS_INSERT_BEFORE, "optimized");
  add_pass (name, make_prefetch_pass (), PASS_POS_INSERT_BEFORE, "optimized");
  add_pass (name, make_instrument_pass (), PASS_POS_INSERT_AFTER, "optimized");
  return 0;
}
