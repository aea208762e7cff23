/* prepare.cc -- make a unit's calls tell their contexts apart.

   This pass runs before any optimization, in both modes.  It describes each
   function and gives each call that may allocate a line and column of its own,
   which is all that later identifies it.  A profiling build does so for every
   function, finds those that cannot allocate, and registers the unit.  A
   hinted build needs it only for the functions in the profile.  */
#include "gimple/memprof.h"

#include "plugin/reach.h"
#include "plugin/site-table.h"

/* Return a location at COLUMN of the line of NEARBY, which is at PLACE.  */

static location_t
location_at_column (location_t nearby, expanded_location place,
                    unsigned column)
{
  location_t start = get_pure_location (linemap_resolve_location (
      line_table, LOCATION_LOCUS (nearby), LRK_MACRO_EXPANSION_POINT, NULL));
  location_t shifted = linemap_position_for_loc_and_offset (
      line_table, start, column - place.column);
  expanded_location reached = expand_location (shifted);
  if (reached.line == place.line && (unsigned) reached.column == column)
    return shifted;

  /* The line's map has no room for that column, so start another.  */
  if (LINEMAPS_ORDINARY_USED (line_table) && !line_table->depth)
    linemap_add (line_table, LC_ENTER, place.sysp, place.file, place.line);
  else
    linemap_add (line_table, LC_RENAME, place.sysp, place.file, place.line);
  linemap_line_start (line_table, place.line, column + 1);
  return linemap_position_for_column (line_table, column);
}

/* Move CALL to LOCATION, within the same block.  */

static void
move_call (gcall *call, location_t location)
{
  tree block = gimple_block (call);
  gimple_set_location (call, location);
  gimple_set_block (call, block);
}

/* Give each call in the body of NODE, which SOURCE describes, a position of
   its own.  */

static void
separate_calls (cgraph_node *node, const mp_source_function *source)
{
  function *fn = DECL_STRUCT_FUNCTION (node->decl);
  auto_vec<gcall *, 32> calls;
  auto_vec<mp_position, 32> positions;
  basic_block block;
  FOR_EACH_BB_FN (block, fn)
    FOR_EACH_STATEMENT (iterator, block)
      {
        gcall *call = dyn_cast<gcall *> (gsi_stmt (iterator));
        if (!call || !callee_may_allocate (call))
          continue;
        /* Once inlined, it would get the location of its callee.  */
        if (!expand_location (gimple_location (call)).line)
          move_call (call, expand_location (fn->function_end_locus).line
                               ? LOCATION_LOCUS (fn->function_end_locus)
                               : DECL_SOURCE_LOCATION (node->decl));
        expanded_location place = expand_location (gimple_location (call));
        if (!place.line)
          continue;
        calls.safe_push (call);
        positions.safe_push (
            { (uint32_t) place.line, (uint32_t) place.column });
      }

  mp_spread_columns (source, positions.address (), positions.length ());
  for (unsigned i = 0; i < calls.length (); i++)
    {
      location_t location = gimple_location (calls[i]);
      expanded_location place = expand_location (location);
      if ((uint32_t) place.column != positions[i].column)
        move_call (calls[i],
                   location_at_column (location, place, positions[i].column));
    }
  if (source->profiled != MP_NONE)
    mp_match_body (&matcher, source, positions.address (),
                   positions.length ());
}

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
              arcs.safe_push ({ i, *callee });
            else
              allocates[i] = true;
          }
    }
  mp_propagate_allocation (allocates, nodes.length (), arcs.address (),
                           arcs.length ());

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

/* Warn if the profile does not know the unit with SAMPLES.  */

static void
check_unit (const uint64_t *samples)
{
  char *path = lrealpath (main_input_filename);
  auto_diagnostic_group group;
  if (!mp_match_unit (&matcher, path, samples)
      && warning_at (
          UNKNOWN_LOCATION, OPT_Wmissing_profile,
          "memprof: %qs was not part of the build that %qs profiled",
          main_input_filename, options.values[MP_OPT_USE].text))
    inform (UNKNOWN_LOCATION, "build it with %<memprof flags --generate%>, "
                              "link it in, and profile again");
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
    if (gimple_has_body_p (node->decl)
        && DECL_STRUCT_FUNCTION (node->decl)->cfg)
      {
        nodes.safe_push (node);
        const mp_source_function *source = describe_function (node->decl);
        if (!source->library && (generating () || source->profiled != MP_NONE))
          separate_calls (node, source);
      }

  uint64_t samples[MP_UNIT_SAMPLES] = {};
  sample_unit (nodes, samples);
  if (matcher.profile && !nodes.is_empty ())
    check_unit (samples);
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
