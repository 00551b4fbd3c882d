#include "loops/tree.h"

#include "ir/graph.h"
#include "types/types.h"

#include <assert.h>

enum { MOST_INVARIANT_DEPTH = 6 };

bool block_faults(const Block *block) {
  return block->last->op == OP_THROW || block->last->op == OP_UNREACHABLE;
}

/* Recurrences */

/* A sum wraps alike whatever its sign. */
static Instruction *without_sign_change(Instruction *value) {
  while (value->op == OP_CONVERT && type_is_integer(value->type) && type_is_integer(OPERAND(value, 0)->type) &&
         type_scalar_size(value->type) > 1 &&
         type_scalar_size(OPERAND(value, 0)->type) == type_scalar_size(value->type))
    value = OPERAND(value, 0);
  return value;
}

static bool can_recur(Opcode op) {
  return op == OP_ADD || op == OP_SUBTRACT || op == OP_ADVANCE || op == OP_MULTIPLY || op == OP_DIVIDE ||
         op == OP_SHIFT_LEFT || op == OP_SHIFT_RIGHT;
}

static bool find_start_and_next(const Instruction *phi, Recurrence *recurrence) {
  int entries = 0;
  FOR_EACH (value, phi->operands) {
    if (!block_is_in_loop(phi->block->predecessors.items[value_index], phi->block)) {
      bool agrees = !entries++ || (recurrence->start && instructions_are_same(recurrence->start, value));
      recurrence->start = agrees ? value : NULL;
    } else if (recurrence->next && recurrence->next != value) {
      return false;
    } else {
      recurrence->next = value;
    }
  }
  return recurrence->next != NULL;
}

bool recurrence_is_additive(const Recurrence *recurrence) {
  return recurrence->operation == OP_ADD || recurrence->operation == OP_SUBTRACT || recurrence->operation == OP_ADVANCE;
}

bool recurrence_of(const Instruction *phi, Recurrence *recurrence) {
  *recurrence = (Recurrence){.phi = (Instruction *)phi};
  if (phi->op != OP_PHI || phi->block->loop != phi->block || !find_start_and_next(phi, recurrence)) return false;
  const Instruction *update = without_sign_change(recurrence->next);
  Opcode op = recurrence->operation = instruction_unchecked_opcode(update);
  if (!can_recur(op)) return false;
  int side = (op == OP_ADD || op == OP_MULTIPLY) && without_sign_change(OPERAND(update, 1)) == phi;
  if (without_sign_change(OPERAND(update, side)) != phi) return false;
  Instruction *step = recurrence->step = OPERAND(update, !side);
  recurrence->is_direct = update == recurrence->next && update->op == op && OPERAND(update, side) == phi;
  if (recurrence_is_additive(recurrence) && step->op == OP_CONSTANT && type_is_integer(step->type) &&
      step->integer == (int32_t)step->integer)
    recurrence->increment = op == OP_SUBTRACT ? -step->integer : step->integer;
  return true;
}

/* Questions about a loop */

bool loop_has_block(const Loop *loop, const Block *block) {
  assert(loop->header);
  return block->function == loop->header->function && block_is_in_loop(block, loop->header);
}

bool loop_defines(const Loop *loop, const Instruction *value) {
  return value->block && loop_has_block(loop, value->block);
}

static bool is_index_from(const Loop *axis, const Instruction *value) {
  FOR_EACH (inner, axis->children)
    if (!inner->header && is_index_from(inner, value)) return true;
  return axis->trips.counter == value;
}

static bool is_invariant(const Loop *loop, const Instruction *value, int depth) {
  if (!loop->header && !value->block) return !is_index_from(loop, value);
  if (loop->header && !loop_defines(loop, value)) return true;
  bool is_pure = opcode_is(value->op, CLASS_COMPUTATION | CLASS_PART | CLASS_ADDRESS) || value->op == OP_THREAD_VALUE;
  if (!is_pure || depth == MOST_INVARIANT_DEPTH) return false;
  FOR_EACH (operand, value->operands)
    if (!is_invariant(loop, operand, depth + 1)) return false;
  return true;
}

bool loop_is_invariant(const Loop *loop, const Instruction *value) {
  return is_invariant(loop, value, 0);
}

bool loop_always_runs(const Loop *loop, const Block *block) {
  FOR_EACH (latch, loop->header->predecessors)
    if (loop_has_block(loop, latch) && !block_dominates(block, latch)) return false;
  return true;
}

bool loop_is_canonical(const Loop *loop) {
  const TripCount *trips = &loop->trips;
  return trips->counter && trips->counter->type->kind == TYPE_INT32 && trips->increment == 1 &&
         trips->comparison == OP_LESS;
}

Block *loop_body(const Loop *loop) {
  assert(loop->trips.counter);
  return SUCCESSOR(loop->header, !loop_has_block(loop, SUCCESSOR(loop->header, 0)));
}

Block *loop_exit(const Loop *loop) {
  return SUCCESSOR(loop->header, SUCCESSOR(loop->header, 0) == loop_body(loop));
}

int64_t loop_constant_trips(const Loop *loop) {
  const TripCount *trips = &loop->trips;
  if (!trips->counter || !trips->increment || trips->counter->type->kind != TYPE_INT32 || loop->has_early_exit ||
      trips->first->op != OP_CONSTANT || trips->limit->op != OP_CONSTANT)
    return -1;
  bool rises = trips->comparison == OP_LESS || trips->comparison == OP_LESS_EQUAL;
  bool is_inclusive = trips->comparison == OP_LESS_EQUAL || trips->comparison == OP_GREATER_EQUAL;
  int64_t step = rises ? trips->increment : -trips->increment;
  int64_t span = (trips->limit->integer - trips->first->integer) * (rises ? 1 : -1) + is_inclusive;
  return step < 0 ? -1 : span <= 0 ? 0 : (span + step - 1) / step;
}

int loop_size(const Loop *loop) {
  int size = 0;
  FOR_EACH (block, loop->blocks) {
    FOR_EACH_INSTRUCTION (instruction, block) size++;
  }
  return size;
}

/* Trip counts */

/* The last block that every iteration passes. */
static Block *end_of_iteration(const Loop *loop) {
  Block *end = NULL;
  FOR_EACH (latch, loop->header->predecessors) {
    if (!loop_has_block(loop, latch)) continue;
    if (!end) end = latch;
    while (!block_dominates(end, latch)) end = end->dominator;
  }
  return end;
}

static void find_exits(Arena *arena, Loop *loop) {
  const Block *end = end_of_iteration(loop);
  FOR_EACH (block, loop->blocks) {
    FOR_EACH (successor, block->successors) {
      if (loop_has_block(loop, successor)) continue;
      loop->has_early_exit |= block != loop->header && !block_faults(successor);
      if (block->last->op == OP_BRANCH && block_dominates(block, end))
        LIST_PUSH(arena, loop->tests, ((ExitTest){block, OPERAND(block->last, 0), successor_index == 1}));
    }
  }
}

/* A counter that moves by one cannot step over a limit that it stays short of. */
static bool stops_at_limit(const TripCount *trips) {
  bool ends_at_zero = trips->comparison == OP_GREATER_EQUAL && instruction_is_zero(trips->limit) &&
                      !type_is_unsigned(trips->counter->type);
  return (trips->increment == 1 && trips->comparison == OP_LESS) ||
         (trips->increment == -1 && (trips->comparison == OP_GREATER || ends_at_zero));
}

static void find_trip_count(Loop *loop) {
  if (!loop->tests.count || loop->tests.items[0].block != loop->header) return;
  ExitTest test = loop->tests.items[0];
  if (!instruction_is_ordering(test.condition) || !type_is_integer(OPERAND(test.condition, 0)->type)) return;
  Opcode comparison = test.holds ? test.condition->op : opcode_opposite(test.condition->op);
  FOR_EACH (counter, loop->recurrences) {
    int side = OPERAND(test.condition, 1) == counter.phi;
    Instruction *limit = OPERAND(test.condition, !side);
    if (OPERAND(test.condition, side) != counter.phi || !counter.is_direct || !counter.start ||
        (counter.operation != OP_ADD && !counter.increment) || !loop_is_invariant(loop, counter.step) ||
        !loop_is_invariant(loop, limit))
      continue;
    loop->trips = (TripCount){.counter = counter.phi,
                              .first = counter.start,
                              .limit = limit,
                              .comparison = side ? opcode_mirrored(comparison) : comparison,
                              .step = counter.step,
                              .increment = counter.increment};
    loop->trips.never_wraps = counter.next->flags & FLAG_NO_OVERFLOW || stops_at_limit(&loop->trips);
  }
}

/* The tree */

static void describe(Arena *arena, Loop *loop) {
  Block *header = loop->header;
  int entries = 0;
  FOR_EACH (predecessor, header->predecessors)
    if (!loop_has_block(loop, predecessor)) loop->entering = entries++ ? NULL : predecessor;
  Recurrence recurrence;
  for (const Instruction *phi = header->first; phi->op == OP_PHI; phi = phi->next)
    if (recurrence_of(phi, &recurrence)) LIST_PUSH(arena, loop->recurrences, recurrence);
  find_exits(arena, loop);
  find_trip_count(loop);
  loop->is_parallel = header->last->flags & FLAG_PARALLEL;
}

static Loop *new_loop(Arena *arena, Loop *parent) {
  Loop *loop = NEW(arena, Loop);
  loop->parent = parent;
  if (parent) LIST_PUSH(arena, parent->children, loop);
  return loop;
}

/* The bounds of the outermost axis come first, but the index of the innermost does. */
static void add_axes(Arena *arena, LoopTree *tree, const Function *function, const Instruction *call) {
  tree->axis_count = (int)call->integer;
  assert(tree->axis_count <= MOST_AXES);
  int first_index = call->operands.count - instruction_first_argument(call);
  Loop *loop = NULL;
  for (int axis = tree->axis_count - 1, bound = 0; axis >= 0; axis--, bound += 2) {
    loop = tree->axes[axis] = new_loop(arena, loop);
    loop->is_parallel = true;
    loop->trips = (TripCount){.counter = function->parameters.items[first_index + axis],
                              .first = OPERAND(call, bound),
                              .limit = OPERAND(call, bound + 1),
                              .comparison = OP_LESS,
                              .increment = 1,
                              .never_wraps = true};
  }
}

LoopTree loop_tree_of(Arena *arena, const Function *function, const Instruction *call) {
  LoopTree tree = {.of_header = NEW_ARRAY(arena, Loop *, function->blocks.count)};
  if (call && call->op == OP_PARALLEL_FOR) add_axes(arena, &tree, function, call);
  FOR_EACH_BLOCK (block, function) {
    if (block->loop == block) {
      Loop *loop = new_loop(arena, block->outer_loop ? tree.of_header[block->outer_loop->index] : tree.axes[0]);
      loop->header = block;
      LIST_PUSH(arena, tree.loops, tree.of_header[block->index] = loop);
    }
    for (const Block *header = block->loop; header; header = header->outer_loop)
      LIST_PUSH(arena, tree.of_header[header->index]->blocks, block);
  }
  FOR_EACH (loop, tree.loops) describe(arena, loop);
  return tree;
}

Loop *loop_of_block(const LoopTree *tree, const Block *block) {
  return block->loop ? tree->of_header[block->loop->index] : NULL;
}

Loop *loop_of_counter(const LoopTree *tree, const Instruction *value) {
  for (int axis = 0; axis < tree->axis_count; axis++)
    if (tree->axes[axis]->trips.counter == value) return tree->axes[axis];
  FOR_EACH (loop, tree->loops)
    if (loop->trips.counter == value) return loop;
  return NULL;
}

bool block_belongs_to_loop(const Block *block, const Block *header) {
  if (block_is_in_loop(block, header)) return true;
  return block->predecessors.count == 1 && block_faults(block) &&
         block_is_in_loop(block->predecessors.items[0], header);
}
