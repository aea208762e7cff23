/* SPDX-License-Identifier: GPL-3.0-or-later */
/* lto-stream.cc -- keep a record on each call that lies on a context, and
   carry the records and the summary from the compilation to the link.

   GCC has no LTO section for plugins, so ours poses as the body of a function
   that cannot exist.  A call is known there by its function's index in the
   symbol table and its statement's uid.  */
#include "gimple/memprof.h"

static const char section_name[] = "memprof.summary";

namespace
{

struct record_table : call_summary<edge_record *>
{
  record_table () : call_summary<edge_record *> (symtab)
  {
  }

  void
  duplicate (cgraph_edge *, cgraph_edge *, edge_record *from,
             edge_record *to) override
  {
    to->site = from->site;
    to->call = from->call;
    to->promotions.safe_splice (from->promotions);
  }
};

}

static record_table *records;

edge_record *
record_of (cgraph_edge *edge)
{
  return records ? records->get (edge) : NULL;
}

void
bind_edge (cgraph_edge *edge, uint32_t site)
{
  if (!records)
    records = new record_table;
  records->get_create (edge)->site = site;
}

/* Set *EDGES to the calls of NODE.  A speculative call has an edge for each
   guess, and counts as its indirect one.  */

static void
all_edges (cgraph_node *node, vec<cgraph_edge *> *edges)
{
  edges->truncate (0);
  for (cgraph_edge *edge = node->callees; edge; edge = edge->next_callee)
    if (!edge->speculative)
      edges->safe_push (edge);
  for (cgraph_edge *edge = node->indirect_calls; edge;
       edge = edge->next_callee)
    edges->safe_push (edge);
}

void
recorded_edges (cgraph_node *node, vec<cgraph_edge *> *edges)
{
  all_edges (node, edges);
  unsigned kept = 0;
  for (cgraph_edge *edge : *edges)
    if (record_of (edge))
      (*edges)[kept++] = edge;
  edges->truncate (kept);
}

/* Return the function at INDEX of ENCODER, or NULL if there is none.  */

static cgraph_node *
encoded_function (lto_symtab_encoder_t encoder, uint32_t index)
{
  if (index >= (uint32_t) lto_symtab_encoder_size (encoder))
    return NULL;
  auto *symbol = lto_symtab_encoder_deref (encoder, (int) index);
  return symbol ? dyn_cast<cgraph_node *> (symbol) : NULL;
}

void
write_summary ()
{
  if (!records)
    return;
  lto_symtab_encoder_t encoder
      = lto_get_out_decl_state ()->symtab_node_encoder;
  mp_bindings bindings = {};
  auto_vec<cgraph_edge *> edges;
  for (int i = 0; i < lto_symtab_encoder_size (encoder); i++)
    {
      cgraph_node *node = encoded_function (encoder, i);
      if (!node || !lto_symtab_encoder_in_partition_p (encoder, node))
        continue;
      recorded_edges (node, &edges);
      for (cgraph_edge *edge : edges)
        {
          uint32_t statement = edge->call_stmt
                                   ? gimple_uid (edge->call_stmt) + 1
                                   : edge->lto_stmt_uid;
          MP_PUSH (bindings, mp_binding{ (uint32_t) i, statement,
                                         record_of (edge)->site });
        }
    }

  mp_buffer bytes = {};
  mp_summary_write (&summary, &options, &bindings, &bytes);
  char *name = lto_get_section_name (LTO_section_function_body, section_name,
                                     0, NULL);
  lto_begin_section (name, !flag_wpa);
  lto_write_data (bytes.at, bytes.length);
  lto_end_section ();
  free (name);
  MP_RELEASE (bytes);
  MP_RELEASE (bindings);
}

/* Bind the calls of FILE as BINDINGS say, which go function by function.  */

static void
bind_file (lto_file_decl_data *file, const mp_bindings *bindings)
{
  lto_symtab_encoder_t encoder = file->symtab_node_encoder;
  auto_vec<cgraph_edge *> edges;
  for (size_t next = 0; next < bindings->length;)
    {
      uint32_t function = bindings->at[next].function;
      mp_map sites = {};
      for (;
           next < bindings->length && bindings->at[next].function == function;
           next++)
        mp_map_intern (&sites, bindings->at[next].statement,
                       bindings->at[next].site);

      if (cgraph_node *node = encoded_function (encoder, function))
        {
          all_edges (node, &edges);
          for (cgraph_edge *edge : edges)
            {
              uint32_t site = mp_map_find (&sites, edge->lto_stmt_uid);
              if (site != MP_NONE)
                bind_edge (edge, site);
            }
        }
      mp_map_release (&sites);
    }
}

void
read_summaries ()
{
  mp_bindings bindings = {};
  for (lto_file_decl_data **file = lto_get_file_decl_data (); *file; file++)
    {
      size_t size = 0;
      const char *data = lto_get_section_data (
          *file, LTO_section_function_body, section_name, 0, &size);
      if (!data)
        continue;
      mp_error fault;
      if (!mp_summary_read (&summary, &options, &bindings, data, size, &fault))
        fatal_error (UNKNOWN_LOCATION,
                     "memprof: cannot use %qs: %s; compile it again",
                     (*file)->file_name, fault.message);
      bind_file (*file, &bindings);
      lto_free_section_data (*file, LTO_section_function_body, section_name,
                             data, size);
    }
  MP_RELEASE (bindings);
  if (records)
    {
      check_hint_values ();
      keep_hinted_definitions ();
    }
}
