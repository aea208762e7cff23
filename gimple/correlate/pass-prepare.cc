/* SPDX-License-Identifier: GPL-3.0-or-later */
/* pass-prepare.cc -- make a unit's calls tell their contexts apart.

   This pass runs before any optimization, in both modes.  It describes each
   function and its calls.  A profiling build does so for every function, finds
   those that cannot allocate, and registers the unit.  A hinted build has the
   calls aligned with the profile's frames.  */
#include "gimple/memprof.h"

#include "plugin/support/reachability.h"
#include "plugin/instrument/callsite-table.h"
#include "plugin/correlate/unit-lookup.h"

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
            if (callee && !allocation_function (decl)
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

/* Offer to SAMPLES those of NODES that the main file defines.  */

static void
sample_unit (const vec<cgraph_node *> &nodes, uint64_t *samples)
{
  for (cgraph_node *node : nodes)
    {
      const mp_source_function *source = describe_function (node->decl);
      if (!DECL_COMDAT (node->decl) && !DECL_ARTIFICIAL (node->decl)
          && !strcmp (source->file, main_input_filename))
        mp_sample_function (samples, source->name);
    }
}

/* Say so if the profile does not know the unit with SAMPLES.  Configure probes
   and a project's other programs are such units, so by default there is a
   warning only if the profiled program called into it.  */

static void
check_unit (const uint64_t *samples)
{
  char *path = unit_path ();
  const char *profile = options.values[MP_OPT_USE].text;
  auto_diagnostic_group group;
  if (!mp_match_unit (&matcher, path, samples))
    {
      if (!global_options_set.x_warn_missing_profile
          && !mp_find_uninstrumented_callee (&matcher))
        mp_remark (matcher.sink, MP_MISSED, {},
                   "'%s' was not part of the build that '%s' profiled",
                   main_input_filename, profile);
      else if (warning_at (
                   UNKNOWN_LOCATION, OPT_Wmissing_profile,
                   "memprof: %qs was not part of the build that %qs profiled",
                   main_input_filename, profile))
        inform (UNKNOWN_LOCATION,
                "build it with %<memprof flags --generate%>, "
                "link it in, and profile again");
    }
  free (path);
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
      {
        nodes.safe_push (node);
        mp_source_function *source = describe_function (node->decl);
        if (!source->library
            && (generating () || mp_wants_body (&matcher, source)))
          describe_body (node, source);
      }

  uint64_t samples[MP_FINGERPRINT_LENGTH] = {};
  sample_unit (nodes, samples);
  if (matcher.profile && !nodes.is_empty ())
    {
      matcher.sink = remark_sink ();
      check_unit (samples);
      mp_match_bodies (&matcher);
    }
  if (generating ())
    {
      mark_functions (nodes);
      register_unit (samples);
    }
  return 0;
}

}

opt_pass *
make_prepare_pass ()
{
  return new prepare_pass;
}
