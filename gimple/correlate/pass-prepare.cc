/* SPDX-License-Identifier: GPL-3.0-or-later */
/* pass-prepare.cc -- make a unit's calls tell their contexts apart.

   This simple IPA pass runs once in each compilation, before any optimization,
   while every call is still in the function whose source has it.  It has four
   stages:

   1. Each function gets a description, with the name by which profiles know
   it. Descriptions live as long as the compiler, and later passes find them
   from the origin of an inlined BLOCK.  A hinted build looks each up in the
   profile.

   2. The calls of each function are listed, and those that share a line and a
      column are moved apart, in the same way in both builds.  A hinted build
   does that only for the functions that the profile may have.

   3. A hinted build completes the frame map, which gives each call its frame
   in the profile.  The map lives until the end of the match pass.

   4. A profiling build finds the functions that cannot allocate, and gives the
   unit a constructor that registers it with the profiler.  What LTRANS needs
   of a description goes into an attribute.  */
#include "gimple/support/passes.h"

#include "gimple/correlate/profile.h"
#include "gimple/correlate/static-data.h"
#include "gimple/instrument/callsite-table.h"
#include "gimple/source/callsite-locations.h"
#include "gimple/source/function-table.h"
#include "gimple/summary/lto-link-warning.h"
#include "gimple/support/options.h"
#include "gimple/support/remarks.h"
#include "gimple/support/reproducible.h"
#include "gimple/support/tree-utils.h"
#include "plugin/correlate/correlate.h"
#include "plugin/correlate/unit-lookup.h"
#include "plugin/instrument/callsite-table.h"
#include "plugin/support/reachability.h"

/* Mark each of NODES for profiling, with whether it can reach an
   allocation.  */

static void
mark_functions (const vec<cgraph_node *> &nodes)
{
  hash_map<cgraph_node *, uint32_t> indices;
  for (unsigned i = 0; i < nodes.length (); i++)
    indices.put (nodes[i], i);

  bool *allocates = XCNEWVEC (bool, nodes.length ());
  auto_vec<mp_arc> arcs;
  for (unsigned i = 0; i < nodes.length (); i++)
    {
      for (cgraph_edge *edge = nodes[i]->indirect_calls; edge;
           edge = edge->next_callee)
        allocates[i] |= callee_may_allocate (edge->call_stmt);
      for (cgraph_edge *edge = nodes[i]->callees; edge;
           edge = edge->next_callee)
        if (callee_may_allocate (edge->call_stmt))
          {
            tree decl = edge->callee->decl;
            uint32_t *callee = indices.get (edge->callee->function_symbol ());
            if (callee && !is_dispatched (edge->callee)
                && !allocation_function (decl)
                && (!DECL_WEAK (decl) || DECL_COMDAT (decl)))
              arcs.safe_push ({ *callee, i });
            else
              allocates[i] = true;
          }
    }
  mp_reach (allocates, nodes.length (), arcs.address (), arcs.length ());

  for (unsigned i = 0; i < nodes.length (); i++)
    {
      mark_for_profiling (nodes[i]->decl, allocates[i]);
      /* ICF would fold together functions that differ only in context.  */
      if (allocates[i])
        add_attribute (nodes[i]->decl, "no_icf");
    }
  free (allocates);
}

/* Add to FINGERPRINT those of NODES that the main file defines.  */

static void
compute_fingerprint (const vec<cgraph_node *> &nodes, uint64_t *fingerprint)
{
  for (cgraph_node *node : nodes)
    {
      const mp_source_function *source = describe_function (node->decl);
      if (!DECL_COMDAT (node->decl) && !DECL_ARTIFICIAL (node->decl)
          && !strcmp (source->file, main_input_filename))
        mp_add_to_fingerprint (fingerprint, source->name);
    }
}

/* Say that the profile does not know the unit.  Configure probes and a
   project's other programs are such units, so by default there is a warning
   only if the profiled program called into it.  */

static void
report_unknown_unit ()
{
  const char *profile = options.values[MP_OPT_USE].text;
  auto_diagnostic_group group;
  if (!global_options_set.x_warn_missing_profile
      && !mp_find_uninstrumented_callee (&frame_map))
    mp_remark (remark_sink (), MP_MISSED, {},
               "'%s' was not part of the build that '%s' profiled",
               main_input_filename, profile);
  else if (warning_at (
               UNKNOWN_LOCATION, OPT_Wmissing_profile,
               "memprof: %qs was not part of the build that %qs profiled",
               main_input_filename, profile))
    inform (UNKNOWN_LOCATION, "build it with %<memprof flags --generate%>, "
                              "link it in, and profile again");
}

/* Look for each of NODES in the profile.  The variants of a constructor or a
   destructor are one function there.  */

static void
match_functions (const vec<cgraph_node *> &nodes)
{
  hash_set<mp_source_function *> seen;
  for (cgraph_node *node : nodes)
    if (!seen.add (describe_function (node->decl)))
      mp_match_function (&frame_map, describe_function (node->decl));
}

/* Tell the frame map of the versions that each resolver chooses from: those of
   an ifunc, or of a multiversioned function.  The copies that target_clones
   makes later have the description of their origin.  */

static void
match_versions ()
{
  cgraph_node *node;
  FOR_EACH_FUNCTION (node)
  {
    auto_vec<cgraph_node *> choices;
    cgraph_function_version_info *version = node->function_version ();
    if (version && !version->prev)
      for (; version; version = version->next)
        choices.safe_push (version->this_node);
    else if (!version && node->ifunc_resolver && node->alias && node->analyzed)
      {
        cgraph_node *resolver = node->ultimate_alias_target ();
        ipa_ref *reference;
        for (unsigned i = 0; resolver->iterate_reference (i, reference); i++)
          if (cgraph_node *choice
              = dyn_cast<cgraph_node *> (reference->referred))
            if (types_compatible_p (TREE_TYPE (choice->decl),
                                    TREE_TYPE (node->decl)))
              choices.safe_push (choice->ultimate_alias_target ());
      }

    auto_vec<mp_source_function *> versions;
    for (cgraph_node *choice : choices)
      if (has_source_body (choice))
        versions.safe_push (describe_function (choice->decl));
    mp_match_versions (versions.address (), versions.length ());
  }
}

namespace
{

struct prepare_pass : simple_ipa_opt_pass
{
  prepare_pass ()
      : simple_ipa_opt_pass (
          describe_pass (SIMPLE_IPA_PASS, "*memprof-prepare"), g)
  {
  }

  bool
  gate (function *) override
  {
    return !in_lto_p && !seen_error ()
           && (generating () || options.values[MP_OPT_USE].given);
  }

  unsigned execute (function *) override;
};

unsigned
prepare_pass::execute (function *)
{
  auto_vec<cgraph_node *> nodes;
  cgraph_node *node;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
    if (has_source_body (node))
      nodes.safe_push (node);
  if (frame_map.profile)
    {
      match_functions (nodes);
      match_versions ();
    }
  for (cgraph_node *node : nodes)
    {
      mp_source_function *source = describe_function (node->decl);
      if (!source->library
          && (generating () || mp_wants_body (&frame_map, source)))
        describe_body (node, source);
    }

  uint64_t fingerprint[MP_FINGERPRINT_LENGTH] = {};
  compute_fingerprint (nodes, fingerprint);
  if (frame_map.profile && !nodes.is_empty ())
    {
      char *path = unit_path ();
      mp_correlate (&frame_map, path, fingerprint);
      free (path);
      if (!frame_map.unit_known)
        report_unknown_unit ();
    }
  mark_variables ();
  if (generating ())
    {
      mark_functions (nodes);
      register_unit (fingerprint);
      arm_link_warning ();
    }
  return 0;
}

}

opt_pass *
make_prepare_pass ()
{
  return new prepare_pass;
}
