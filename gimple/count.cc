/* count.cc -- make a function count its accesses to the heap.

   Each thread has a countdown of accesses until its next sample.  Between two
   calls of a basic block, all accesses through one pointer share one statement
   that subtracts their number, and only when the countdown runs out is the
   address looked at.  The countdown lives in a register, and goes back to
   thread-local memory before a call or a return.  So no access writes to
   shared memory, or even computes a counter's address.

   An access counts once for each started 8 bytes.  The profiler counts inside
   the string functions itself, so those that GCC might expand become calls. */
#include "gimple/memprof.h"

/* GCC always expands a memcpy or memset of up to this many bytes.  */
static const unsigned most_inline_bytes = 64;

/* Keeps a weight within an immediate operand.  */
static const unsigned greatest_weight = 1U << 28;

/* How many of the latest groups an access may join.  */
static const unsigned open_groups = 16;

namespace
{

/* The accesses through POINTER, of which FIRST makes the first, to BYTE.  */
struct group
{
  gimple *first;
  tree pointer, byte;
  unsigned weight;
};

/* The STATEMENTS that count a whole loop, on its way IN.  */
struct loop_count
{
  edge in;
  gimple_seq statements;
};

struct counter
{
  auto_vec<group> groups;
  auto_vec<loop_count> before_loops;
  /* Where the groups since the last call start.  */
  unsigned segment = 0;
};

}

/* Return the weight of an access of SIZE bytes, which may be unknown.  */

static unsigned
weight_of (tree size)
{
  return size && tree_fits_uhwi_p (size)
             ? MIN (CEIL (tree_to_uhwi (size), 8), greatest_weight)
             : 1;
}

/* Add to COUNTER that STATEMENT makes WEIGHT accesses at BYTE, through
   POINTER.  */

static void
add_access (counter *counter, gimple *statement, tree pointer, tree byte,
            unsigned weight)
{
  vec<group> &groups = counter->groups;
  for (unsigned i = groups.length ();
       i > counter->segment && groups.length () - i < open_groups; i--)
    if (groups[i - 1].pointer == pointer
        && groups[i - 1].weight < greatest_weight)
      {
        groups[i - 1].weight += weight;
        return;
      }
  if (weight)
    groups.safe_push ({ statement, pointer, byte, weight });
}

/* Add to COUNTER that STATEMENT makes WEIGHT accesses at ARGUMENT, if that can
   point to the heap.  */

static void
add_pointer (counter *counter, gimple *statement, tree argument,
             unsigned weight)
{
  if (TREE_CODE (argument) == SSA_NAME && POINTER_TYPE_P (TREE_TYPE (argument))
      && ADDR_SPACE_GENERIC_P (
          TYPE_ADDR_SPACE (TREE_TYPE (TREE_TYPE (argument)))))
    add_access (counter, statement, argument,
                build2 (MEM_REF, char_type_node, argument,
                        build_zero_cst (ptr_type_node)),
                weight);
}

/* Add to the counter DATA that STATEMENT accesses REFERENCE, a part of BASE,
   unless that is a variable.  */

static bool
visit_reference (gimple *statement, tree base, tree reference, void *data)
{
  if ((TREE_CODE (base) != MEM_REF && TREE_CODE (base) != TARGET_MEM_REF)
      || !ADDR_SPACE_GENERIC_P (TYPE_ADDR_SPACE (TREE_TYPE (base))))
    return false;
  /* An address that is made of indices alone shares a group with no other.  */
  tree pointer = TREE_OPERAND (base, 0);
  if (TREE_CODE (base) == TARGET_MEM_REF && integer_zerop (pointer))
    pointer = base;
  else if (TREE_CODE (pointer) != SSA_NAME)
    return false;

  tree byte = copy_node (base);
  TREE_TYPE (byte) = char_type_node;
  TREE_THIS_VOLATILE (byte) = TREE_SIDE_EFFECTS (byte) = 0;
  add_access (static_cast<counter *> (data), statement, pointer, byte,
              weight_of (TYPE_SIZE_UNIT (TREE_TYPE (reference))));
  return false;
}

/* Return the library function that the profiler counts for the builtin CALL,
   or END_BUILTINS.  */

static built_in_function
string_function (gcall *call)
{
  if (!gimple_call_builtin_p (call, BUILT_IN_NORMAL))
    return END_BUILTINS;
  switch (built_in_function code
          = DECL_FUNCTION_CODE (gimple_call_fndecl (call)))
    {
    case BUILT_IN_MEMCMP_EQ:
      return BUILT_IN_MEMCMP;
    case BUILT_IN_STRCMP_EQ:
    case BUILT_IN_STRNCMP_EQ:
      return BUILT_IN_STRNCMP;
    case BUILT_IN_MEMCPY:
    case BUILT_IN_MEMMOVE:
    case BUILT_IN_MEMPCPY:
    case BUILT_IN_MEMSET:
    case BUILT_IN_MEMCMP:
    case BUILT_IN_STRLEN:
    case BUILT_IN_STRCPY:
    case BUILT_IN_STPCPY:
    case BUILT_IN_STRNCPY:
    case BUILT_IN_STRCMP:
    case BUILT_IN_STRNCMP:
      return code;
    default:
      return END_BUILTINS;
    }
}

/* Return whether CALL is a copy or a fill that is surely expanded.  */

static bool
is_short_block_operation (gcall *call)
{
  built_in_function code = string_function (call);
  if (!optimize || (code != BUILT_IN_MEMCPY && code != BUILT_IN_MEMSET))
    return false;
  tree size = gimple_call_arg (call, 2);
  return tree_fits_uhwi_p (size) && tree_to_uhwi (size) <= most_inline_bytes;
}

/* Return whether STATEMENT really calls a function, which may count too.  */

static bool
leaves_function (gimple *statement)
{
  gcall *call = dyn_cast<gcall *> (statement);
  if (!call || gimple_call_internal_p (call)
      || is_short_block_operation (call))
    return false;
  tree callee = gimple_call_fndecl (call);
  return !callee || !fndecl_built_in_p (callee)
         || !(is_inexpensive_builtin (callee) || TREE_READONLY (callee)
              || mp_is_atomic_builtin (
                  IDENTIFIER_POINTER (DECL_NAME (callee))));
}

/* Add the accesses of STATEMENT to COUNTER.  */

static void
visit_statement (counter *counter, gimple *statement)
{
  gcall *call = dyn_cast<gcall *> (statement);
  if (!gimple_vuse (statement) || gimple_clobber_p (statement)
      || (!call && !is_gimple_assign (statement))
      || (call && gimple_call_flags (call) & ECF_RETURNS_TWICE))
    return;
  walk_stmt_load_store_ops (statement, counter, visit_reference,
                            visit_reference);
  if (!call || leaves_function (call)
      || gimple_call_builtin_p (call, BUILT_IN_PREFETCH))
    return;

  /* Atomics, masked and gathering accesses, and the target's own.  */
  unsigned weight = is_short_block_operation (call)
                        ? weight_of (gimple_call_arg (call, 2))
                        : 1;
  for (unsigned i = 0; i < gimple_call_num_args (call); i++)
    add_pointer (counter, call, gimple_call_arg (call, i), weight);
}

/* Make CALL go to the library if it is to a string function.  */

static void
force_library_call (gcall *call)
{
  built_in_function code = string_function (call);
  if (code != END_BUILTINS && builtin_decl_explicit (code))
    {
      tree twin = plain_twin (builtin_decl_explicit (code));
      mark_as_not_allocating (twin);
      gimple_call_set_fndecl (call, twin);
      gimple_call_set_fntype (call, TREE_TYPE (twin));
      cgraph_node::get_create (twin);
    }
}

/* Return a statement that loads COUNTDOWN from the thread's memory.  */

static gimple *
build_load (tree countdown)
{
  return gimple_build_assign (countdown, thread_word (MP_THREAD_COUNTDOWN));
}

/* Return the blocks of FN at whose start the register may be ahead of memory.
   It is so at the end of those in COUNTING, and passes through all but those
   in CALLING.  */

static sbitmap
find_unsaved (function *fn, const_sbitmap counting, const_sbitmap calling)
{
  sbitmap unsaved = sbitmap_alloc (last_basic_block_for_fn (fn));
  bitmap_clear (unsaved);
  auto_vec<basic_block> pending;
  basic_block block;
  FOR_EACH_BB_FN (block, fn)
    if (bitmap_bit_p (counting, block->index))
      pending.safe_push (block);
  while (!pending.is_empty ())
    {
      edge way;
      edge_iterator ways;
      block = pending.pop ();
      FOR_EACH_EDGE (way, ways, block->succs)
        if (!bitmap_bit_p (unsaved, way->dest->index))
          {
            bitmap_set_bit (unsaved, way->dest->index);
            if (!bitmap_bit_p (calling, way->dest->index))
              pending.safe_push (way->dest);
          }
    }
  return unsaved;
}

/* Put the countdowns of BLOCK in place, from *NEXT of COUNTER's groups on, and
   keep memory in step with COUNTDOWN.  UNSAVED says that it is behind.  */

static void
emit_block (basic_block block, const counter *counter, unsigned *next,
            tree countdown, bool unsaved)
{
  if (bb_has_eh_pred (block))
    {
      gimple_stmt_iterator start = gsi_after_labels (block);
      gsi_insert_before (&start, build_load (countdown), GSI_SAME_STMT);
    }
  FOR_EACH_STATEMENT (iterator, block)
    {
      gimple *statement = gsi_stmt (iterator);
      for (; *next < counter->groups.length ()
             && counter->groups[*next].first == statement;
           ++*next)
        {
          const group &group = counter->groups[*next];
          gimple_seq count = build_countdown (
              countdown, build_int_cst (uint64_type_node, group.weight),
              group.byte);
          gimple_seq_set_location (count, gimple_location (statement));
          gsi_insert_seq_before (&iterator, count, GSI_SAME_STMT);
          unsaved = true;
        }

      bool calls = leaves_function (statement);
      if (!calls && gimple_code (statement) != GIMPLE_RETURN)
        continue;
      /* Such a call must start its block.  */
      if (unsaved
          && !(calls && gimple_call_flags (statement) & ECF_RETURNS_TWICE))
        gsi_insert_before (
            &iterator,
            gimple_build_assign (thread_word (MP_THREAD_COUNTDOWN), countdown),
            GSI_SAME_STMT);
      unsaved = false;
      if (calls)
        insert_after_call (&iterator, build_load (countdown));
    }
}

/* If BLOCK is a loop without calls, count those of COUNTER's groups since its
   start before it, with COUNTDOWN, as far as that can be done.  */

static void
count_before_loop (counter *counter, basic_block block, tree countdown)
{
  vec<group> &groups = counter->groups;
  gimple_seq statements = NULL;
  tree iterations = counter->segment < groups.length ()
                        ? count_iterations (block, &statements)
                        : NULL_TREE;
  if (!iterations)
    return;
  unsigned kept = counter->segment;
  for (unsigned i = kept; i < groups.length (); i++)
    if (tree first = first_reference (block, groups[i].byte, &statements))
      {
        tree weight = gimple_build (
            &statements, MULT_EXPR, uint64_type_node, iterations,
            build_int_cst (uint64_type_node, groups[i].weight));
        gimple_seq_add_seq (&statements,
                            build_countdown (countdown, weight, first));
      }
    else
      groups[kept++] = groups[i];
  groups.truncate (kept);
  counter->before_loops.safe_push (
      { loop_preheader_edge (block->loop_father), statements });
}

void
count_accesses (function *fn)
{
  bool with_loops = optimize && current_loops;
  if (with_loops)
    {
      loop_optimizer_init (LOOPS_NORMAL | LOOPS_HAVE_RECORDED_EXITS);
      scev_initialize ();
    }
  tree countdown = create_tmp_reg (uint64_type_node, "memprof_countdown");
  counter counter;
  auto_sbitmap counting (last_basic_block_for_fn (fn));
  auto_sbitmap calling (last_basic_block_for_fn (fn));
  bitmap_clear (counting);
  bitmap_clear (calling);
  basic_block block;
  FOR_EACH_BB_FN (block, fn)
    {
      counter.segment = counter.groups.length ();
      FOR_EACH_STATEMENT (iterator, block)
        {
          visit_statement (&counter, gsi_stmt (iterator));
          if (leaves_function (gsi_stmt (iterator)))
            {
              force_library_call (as_a<gcall *> (gsi_stmt (iterator)));
              counter.segment = counter.groups.length ();
              bitmap_set_bit (calling, block->index);
            }
        }
      if (counter.segment < counter.groups.length ())
        bitmap_set_bit (counting, block->index);
      if (with_loops && !bitmap_bit_p (calling, block->index))
        count_before_loop (&counter, block, countdown);
    }
  if (with_loops)
    {
      scev_finalize ();
      loop_optimizer_finalize ();
      free_dominance_info (CDI_DOMINATORS);
    }
  if (dump_file)
    fprintf (dump_file, "%u countdowns and %u loops in %s\n",
             counter.groups.length (), counter.before_loops.length (),
             assembler_name (fn->decl));
  if (counter.groups.is_empty () && counter.before_loops.is_empty ())
    return;

  sbitmap unsaved = find_unsaved (fn, counting, calling);
  unsigned next = 0;
  gsi_insert_on_edge (single_succ_edge (ENTRY_BLOCK_PTR_FOR_FN (fn)),
                      build_load (countdown));
  FOR_EACH_BB_FN (block, fn)
    emit_block (block, &counter, &next, countdown,
                bitmap_bit_p (unsaved, block->index));
  for (loop_count count : counter.before_loops)
    gsi_insert_seq_on_edge (count.in, count.statements);
  gsi_commit_edge_inserts ();
  sbitmap_free (unsaved);
}
