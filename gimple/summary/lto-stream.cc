/* SPDX-License-Identifier: GPL-3.0-or-later */
/* lto-stream.cc -- keep a record on each call that lies on a context, and
   carry the records and the summary from the compilation to the link.  In the
   stream, a call is known by its function's index in the symbol table and its
   statement's uid.  */
#include "gimple/summary/lto-stream.h"

#include "gimple/support/gcc-workarounds.h"
#include "gimple/support/options.h"

mp_summary summary;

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
    to->callsite = from->callsite;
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

edge_record *
bind_edge (cgraph_edge *edge, uint32_t index, bool is_site)
{
  if (!records)
    records = new record_table;
  edge_record *record = records->get_create (edge);
  (is_site ? record->site : record->callsite) = index;
  return record;
}

void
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
  if (!records && !summary.prefetches)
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
          const edge_record *record = record_of (edge);
          bool is_site = record->site != MP_NONE;
          if (is_site || record->callsite != MP_NONE)
            MP_PUSH (bindings,
                     mp_binding{ (uint32_t) i, statement,
                                 is_site ? record->site : record->callsite,
                                 is_site });
        }
    }

  mp_buffer bytes = {};
  mp_summary_write (&summary, &options, &bindings, &bytes);
  write_lto_section (bytes.at, bytes.length);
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
      mp_map indices = {};
      for (;
           next < bindings->length && bindings->at[next].function == function;
           next++)
        mp_map_intern (&indices, bindings->at[next].statement, next);

      if (cgraph_node *node = encoded_function (encoder, function))
        {
          all_edges (node, &edges);
          for (cgraph_edge *edge : edges)
            {
              uint32_t index = mp_map_find (&indices, edge->lto_stmt_uid);
              if (index != MP_NONE)
                bind_edge (edge, bindings->at[index].callsite,
                           bindings->at[index].is_site);
            }
        }
      mp_map_release (&indices);
    }
}

void
read_summaries ()
{
  mp_bindings bindings = {};
  for (lto_file_decl_data **file = lto_get_file_decl_data (); *file; file++)
    {
      size_t size = 0;
      const char *data = read_lto_section (*file, &size);
      if (!data)
        continue;
      mp_error error;
      if (!mp_summary_read (&summary, &options, &bindings, data, size, &error))
        fatal_error (UNKNOWN_LOCATION,
                     "memprof: cannot use %qs: %s; compile it again",
                     (*file)->file_name, error.message);
      bind_file (*file, &bindings);
      free_lto_section (*file, data, size);
    }
  MP_RELEASE (bindings);
}
