/* iterator_loops.c: gives the loops that partial evaluation leaves of iterators the form of a `for`, which is the one
 * that tuning knows.
 *
 *   for (;;) { do x = a[i++]; while (!p(x)); use(x); }      ->   for (;;) { x = a[i++]; if (p(x)) use(x); }
 *   for (s = 1; s >= 1 && s != n + 1; s++) use(s - 1);      ->   for (t = 0; t < n; t++) use(t);
 *   v = first; do use(v); while (++v != first + n);         ->   for (t = 0; t < n; t++) use(first + t);
 *
 * Limits: counters are ints that rise by one. The last form needs a test ahead of it that shows n to be positive. */
#include "passes/passes.h"

#include "ir/builder.h"
#include "ir/graph.h"
#include "loops/affine.h"
#include "loops/tree.h"
#include "passes/duplication.h"

enum { MOST_CHANGES = 40, MOST_DUPLICATING_SIZE = 1500 };

/* base + offset, where the base of a constant is null. */
typedef struct {
  Instruction *base;
  int32_t offset;
} Offset;

static Offset offset_of(Instruction *value) {
  value = instruction_resolve(value);
  if (value->type->kind != TYPE_INT32 && value->type->kind != TYPE_UINT32) return (Offset){value, 0};
  if (value->op == OP_CONSTANT) return (Offset){NULL, (int32_t)value->integer};
  if (value->op == OP_CONVERT && OPERAND(value, 0)->type->kind == TYPE_INT32) return offset_of(OPERAND(value, 0));
  if ((value->op != OP_ADD && value->op != OP_SUBTRACT) || OPERAND(value, 1)->op != OP_CONSTANT)
    return (Offset){value, 0};
  Offset inner = offset_of(OPERAND(value, 0));
  int64_t step = OPERAND(value, 1)->integer;
  return (Offset){inner.base, (int32_t)(inner.offset + (value->op == OP_ADD ? step : -step))};
}

static Instruction *start_of(const Loop *loop, const Instruction *phi) {
  return OPERAND(phi, block_predecessor_index(loop->header, loop->entering));
}

static bool rises_by_one(const Loop *loop, const Instruction *phi) {
  if (!phi || phi->op != OP_PHI || phi->block != loop->header || phi->type != phi->type->universe->int32) return false;
  FOR_EACH (operand, phi->operands) {
    Offset next = offset_of(operand);
    if (loop->header->predecessors.items[operand_index] != loop->entering && (next.base != phi || next.offset != 1))
      return false;
  }
  return true;
}

/* (t + 1) - 1 is left where a state was also an index. */
static bool join_offsets(Function *function) {
  bool changed = false;
  FOR_EACH_IN_FUNCTION (sum, function) {
    instruction_resolve_operands(sum);
    Offset whole = offset_of(sum);
    if (sum->type != function->program->universe->int32 || !whole.base || whole.base == sum ||
        whole.base == OPERAND(sum, 0))
      continue;
    Builder builder = builder_before(sum);
    instruction_replace(sum, build(&builder, OP_ADD, sum->type, whole.base, build_int32(&builder, whole.offset)));
    changed = true;
  }
  return changed;
}

/* Filters */

/* Each variable of the inner loop goes on from where the outer one has kept it. */
static bool only_resumes(const Loop *outer, const Loop *inner) {
  for (const Instruction *step = block_first_after_phis(outer->header); step->op != OP_JUMP; step = step->next)
    if (!opcode_is(step->op, CLASS_COMPUTATION | CLASS_PART)) return false;
  for (const Instruction *phi = inner->header->first; phi->op == OP_PHI; phi = phi->next) {
    const Instruction *kept = offset_of(start_of(inner, phi)).base;
    if (!kept || kept->block != outer->header || kept->op != OP_PHI || rises_by_one(outer, kept)) return false;
  }
  return true;
}

/* In a loop of its own, each thread of a warp would wait for the one that skips the most. */
static bool merge_with_inner_loop(Arena *arena, const Loop *outer) {
  Block *header = outer->header;
  const Loop *inner = outer->children.count ? outer->children.items[0] : NULL;
  if (!inner || inner->entering != header || header->last->op != OP_JUMP || !only_resumes(outer, inner)) return false;
  bool *cycle = NEW_ARRAY(arena, bool, header->function->blocks.count);
  FOR_EACH (block, outer->blocks) cycle[block->index] = true;
  return duplicate_for_entries(header->function, (BlockList){&header, 1, 1}, cycle);
}

/* Variables that move together */

static bool keeps_distance(const Instruction *phi, const Instruction *leader, int32_t distance) {
  FOR_EACH (operand, phi->operands) {
    Offset own = offset_of(operand), other = offset_of(OPERAND(leader, operand_index));
    if (own.base == phi) own = (Offset){(Instruction *)leader, (int32_t)((int64_t)own.offset + distance)};
    if (own.base != other.base || own.offset != (int32_t)((int64_t)other.offset + distance)) return false;
  }
  return true;
}

static bool replace_follower(const Loop *loop) {
  Type *int32 = loop->header->function->program->universe->int32;
  for (Instruction *leader = loop->header->first; leader->op == OP_PHI; leader = leader->next) {
    for (Instruction *phi = loop->header->first; phi->op == OP_PHI && leader->type == int32; phi = phi->next) {
      if (phi == leader || phi->type != int32) continue;
      int32_t distance =
          (int32_t)((int64_t)offset_of(start_of(loop, phi)).offset - offset_of(start_of(loop, leader)).offset);
      if (!keeps_distance(phi, leader, distance)) continue;
      Builder builder = builder_before(block_first_after_phis(loop->header));
      instruction_replace(phi, build(&builder, OP_ADD, int32, leader, build_int32(&builder, distance)));
      return true;
    }
  }
  return false;
}

/* Trip counts */

typedef struct {
  Opcode op;
  Instruction *left, *right;
} Comparison;

typedef LIST(Comparison) Comparisons;

/* Adds the comparisons of integers that follow from the condition. Returns whether they also say all that it does. */
static bool add_comparisons(Arena *arena, Comparisons *all, const Instruction *condition, bool holds) {
  if (condition->op == OP_NOT) return add_comparisons(arena, all, OPERAND(condition, 0), !holds);
  if (condition->op == (holds ? OP_AND : OP_OR)) {
    bool is_whole = add_comparisons(arena, all, OPERAND(condition, 0), holds);
    return add_comparisons(arena, all, OPERAND(condition, 1), holds) && is_whole;
  }
  if (!instruction_is_comparison(condition)) return false;
  TypeKind kind = OPERAND(condition, 0)->type->kind;
  if (kind != TYPE_INT32 && kind != TYPE_UINT32) return false;
  Opcode op = holds ? condition->op : opcode_opposite(condition->op);
  LIST_PUSH(arena, *all, ((Comparison){op, OPERAND(condition, 0), OPERAND(condition, 1)}));
  return true;
}

/* A value that equals the form and that the tests on the way to the loop show to be at least `least`, 0 or 1. */
static Instruction *proven_count(Builder *builder, const Loop *loop, const Affine *form, int least) {
  int64_t constant = 0;
  if (affine_is_constant(form, &constant))
    return constant >= least && constant <= INT32_MAX ? build_int32(builder, constant) : NULL;
  Comparisons facts = {0};
  for (const Block *block = loop->header; block->dominator; block = block->dominator) {
    const Block *from = block == loop->header ? loop->entering : block->dominator;
    if (from->last->op == OP_BRANCH && (block == loop->header || block->predecessors.count == 1))
      add_comparisons(builder->function->body_arena, &facts, OPERAND(from->last, 0), SUCCESSOR(from, 0) == block);
  }
  Instruction *count = NULL;
  bool is_natural = false, is_nonzero = !least;
  FOR_EACH (fact, facts) {
    Affine own = affine_of(fact.left);
    if (fact.left->type != builder->universe->int32 || !instruction_is_zero(fact.right) || !affine_equal(&own, form))
      continue;
    count = fact.left;
    is_natural |= fact.op == OP_GREATER_EQUAL || fact.op == OP_GREATER || count->op == OP_LENGTH;
    is_nonzero |= fact.op == OP_GREATER || fact.op == OP_NOT_EQUAL;
  }
  if (is_natural && is_nonzero) return count;
  const Monomial *only = form->count == 1 && form->items[0].coefficient == 1 ? form->items : NULL;
  return !least && only && only->degree == 1 && only->factors[0]->op == OP_LENGTH ? only->factors[0] : NULL;
}

/* How far the comparison's right side lies ahead of the left one's first value. */
static Affine distance_of(const Loop *loop, Comparison test) {
  Offset left = offset_of(test.left);
  Affine limit = affine_of(test.right), start = affine_of(start_of(loop, left.base));
  Affine offset = affine_constant(left.offset), span = affine_add(&limit, -1, &start);
  return affine_add(&span, -1, &offset);
}

static Instruction *build_minimum(Builder *builder, Instruction *first, Instruction *second) {
  if (!first || (first->op == OP_CONSTANT && first->integer == INT32_MAX)) return second;
  return build_select(builder, build_compare(builder, OP_LESS, first, second), first, second);
}

/* How often the test passes. Where that may be more than an int holds, it is the largest int, and `ends` stays as it
 * is. Null for a test of another form. */
static Instruction *passes_of(Builder *builder, const Loop *loop, Comparison test, bool *ends) {
  Offset left = offset_of(test.left), start = offset_of(start_of(loop, left.base)), right = offset_of(test.right);
  int64_t first = (int64_t)start.offset + left.offset;
  bool is_signed = test.left->type->kind == TYPE_INT32;
  Instruction *most = build_int32(builder, INT32_MAX);
  if (test.op == OP_GREATER_EQUAL && is_signed && !start.base && !right.base && first == 1 && right.offset == 1) {
    *ends = true; /* by wrapping around */
    return most;
  }
  bool is_from_zero = !start.base && first == 0;
  if (test.op != OP_NOT_EQUAL && !(is_from_zero && (test.op == OP_LESS || (test.op == OP_LESS_EQUAL && !is_signed))))
    return NULL;
  Affine distance = distance_of(loop, test);
  Instruction *count = test.op == OP_LESS_EQUAL ? NULL : proven_count(builder, loop, &distance, 0);
  *ends |= count || (is_signed && test.op == OP_LESS);
  if (count || (is_signed && test.op == OP_LESS)) return count ? count : test.right;
  if (start.base) return NULL;
  Type *int32 = builder->universe->int32;
  count = build(builder, OP_SUBTRACT, int32, build_convert(builder, test.right, int32),
                build_int32(builder, first - (test.op == OP_LESS_EQUAL)));
  Instruction *least = build_int32(builder, test.op == OP_LESS_EQUAL);
  return build_select(builder, build_compare(builder, OP_LESS, count, least), most, count);
}

/* The tests of an exit, if they all compare one counter with invariants. */
static Comparisons counter_tests(Arena *arena, const Loop *loop, ExitTest exit) {
  Comparisons tests = {0};
  if (!add_comparisons(arena, &tests, exit.condition, exit.holds)) return (Comparisons){0};
  FOR_EACH (test, tests) {
    const Instruction *counter = offset_of(test.left).base;
    if (!rises_by_one(loop, counter) || counter != offset_of(tests.items[0].left).base ||
        !loop_is_invariant(loop, test.right))
      return (Comparisons){0};
  }
  return tests;
}

/* With several, threads that took different ways would each count for themselves. Returns the new latch. */
static Block *join_latches(const Loop *loop) {
  Block *header = loop->header;
  function_demote_values(header->function);
  Builder builder = builder_at_end(block_new(header->function));
  builder.position = header->last->position;
  build_jump(&builder, header);
  for (int i = header->predecessors.count - 1; i >= 0; i--) {
    Block *from = header->predecessors.items[i];
    if (from != loop->entering && from != builder.block) block_retarget(from, header, builder.block);
  }
  return builder.block;
}

/* Without a phi, the new latch would only be removed again. */
static bool has_unlike_latches(const Loop *loop) {
  const Block *first = NULL;
  FOR_EACH (latch, loop->header->predecessors) {
    if (latch == loop->entering) continue;
    if (!first) first = latch;
    if (!block_edges_agree(loop->header, first, latch)) return true;
  }
  return false;
}

/* Puts the old counter in terms of a new one from 0, which is in the slot. Returns the new latch. */
static Block *count_from_zero(const Loop *loop, Instruction *old, Instruction *slot) {
  Builder builder = builder_before(loop->entering->last);
  build_store(&builder, slot, build_int32(&builder, 0));
  builder = builder_before(block_first_after_phis(loop->header));
  instruction_replace(old, build(&builder, OP_ADD, old->type, build_load(&builder, slot), start_of(loop, old)));
  builder = builder_before(join_latches(loop)->last);
  build_store(&builder, slot, build(&builder, OP_ADD, old->type, build_load(&builder, slot), build_int32(&builder, 1)));
  return builder.block;
}

static bool count_at_header(const Loop *loop, ExitTest exit, Comparisons tests) {
  Builder builder = builder_before(loop->header->last);
  Instruction *limit = NULL;
  bool ends = false;
  FOR_EACH (test, tests) {
    Instruction *passes = passes_of(&builder, loop, test, &ends);
    if (!passes) return false;
    limit = build_minimum(&builder, limit, passes);
  }
  if (!ends) return false;
  Instruction *slot = build_slot(&builder, limit->type, "step"), *step = build_load(&builder, slot);
  OPERAND(loop->header->last, 0) = build_compare(&builder, exit.holds ? OP_LESS : OP_GREATER_EQUAL, step, limit);
  count_from_zero(loop, offset_of(tests.items[0].left).base, slot);
  return true;
}

/* The test moves from the end of an iteration to a new header. */
static bool count_at_latch(const Loop *loop, ExitTest exit, Comparison test) {
  Block *header = loop->header, *after = SUCCESSOR(exit.block, exit.holds);
  if (test.op != OP_NOT_EQUAL || SUCCESSOR(exit.block, !exit.holds) != header || header->predecessors.count != 2)
    return false;
  Builder builder = builder_before(loop->entering->last);
  Affine distance = distance_of(loop, test), one = affine_constant(1), trips = affine_add(&distance, 1, &one);
  Instruction *count = proven_count(&builder, loop, &trips, 1);
  if (!count) return false;
  Instruction *limit = build_spill(&builder, count), *slot = build_slot(&builder, count->type, "step");
  after = block_insert_on_edge(exit.block, after);
  Block *latch = count_from_zero(loop, offset_of(test.left).base, slot);
  block_jump_to(exit.block, latch);
  builder.block = block_new(header->function);
  builder.before = NULL;
  builder.position = exit.block->last->position;
  Instruction *goes_on = build_compare(&builder, OP_LESS, build_load(&builder, slot), build_load(&builder, limit));
  build_branch(&builder, goes_on, header, after);
  block_retarget(loop->entering, header, builder.block);
  block_retarget(latch, header, builder.block);
  return true;
}

static bool count_trips(Arena *arena, const Loop *loop) {
  if (loop->trips.counter) return false;
  FOR_EACH (exit, loop->tests) {
    Comparisons tests = counter_tests(arena, loop, exit);
    if (tests.count == 1 && count_at_latch(loop, exit, tests.items[0])) return true;
    if (tests.count && exit.block == loop->header && count_at_header(loop, exit, tests)) return true;
  }
  return false;
}

static bool change_one_loop(Function *function) {
  if (function_size(function) <= MOST_DUPLICATING_SIZE && split_irreducible_cycle(function)) return true;
  function_find_loops(function);
  if (function->is_irreducible) return false;
  Arena *arena = function->body_arena;
  LoopTree tree = loop_tree_of(arena, function, NULL);
  FOR_EACH (loop, tree.loops)
    if (loop->entering && (merge_with_inner_loop(arena, loop) || replace_follower(loop))) return true;
  FOR_EACH (loop, tree.loops)
    if (loop->entering && (count_trips(arena, loop) || (has_unlike_latches(loop) && join_latches(loop)))) return true;
  return false;
}

void reshape_iterator_loops(Function *function) {
  for (int changes = 0; changes < MOST_CHANGES; changes++) {
    do function_clean_up(function);
    while (merge_conditions(function) || join_offsets(function));
    if (!change_one_loop(function)) break;
  }
  function_clean_up(function);
}
