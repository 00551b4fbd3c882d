#include "world/strips.h"

#include "types/types.h"

#include <stdlib.h>

enum { MOST_DEPTH = 6, MOST_INCREMENT = 1 << 16 };

static bool is_at_hand(const Loop *loop, const Instruction *value) {
  return loop ? !loop_defines(loop, value) : !value->block;
}

/* A division may have a check ahead of it. */
static bool can_hoist(const Loop *loop, const Instruction *value, int depth) {
  if (is_at_hand(loop, value)) return true;
  bool divides = (value->op == OP_DIVIDE || value->op == OP_REMAINDER) &&
                 !(OPERAND(value, 1)->op == OP_CONSTANT && OPERAND(value, 1)->integer > 0);
  bool is_pure = opcode_is(value->op, CLASS_COMPUTATION | CLASS_PART) && !instruction_effects(value);
  if (divides || !is_pure || depth == MOST_DEPTH) return false;
  FOR_EACH (operand, value->operands)
    if (!can_hoist(loop, operand, depth + 1)) return false;
  return true;
}

bool value_can_be_hoisted(const Loop *loop, const Instruction *value) {
  return can_hoist(loop, value, 0);
}

Instruction *value_hoisted(Builder *builder, const Loop *loop, Instruction *value) {
  if (is_at_hand(loop, value)) return value;
  Instruction *copy = instruction_copy(builder->function, value);
  copy->flags &= ~FLAG_NO_OVERFLOW;
  FOR_EACH (operand, copy->operands) OPERAND(copy, operand_index) = value_hoisted(builder, loop, operand);
  instruction_insert(copy, builder->block, builder->before);
  return copy;
}

static bool rises(const TripCount *trips) {
  return trips->comparison == OP_LESS || trips->comparison == OP_LESS_EQUAL;
}

/* 0 for all trips, and negative if it has none. */
static int64_t unroll_hint(const Loop *loop) {
  return loop->header->last->flags & FLAG_UNROLLED ? loop->header->last->integer : -1;
}

bool strips_lose_unrolling(const Loop *loop) {
  return unroll_hint(loop) == 0;
}

bool strips_can_be_unrolled(const Loop *loop) {
  return loop->entering && !loop->children.count && unroll_hint(loop) != 0 && unroll_hint(loop) != 1;
}

/* The header runs once more for each strip. */
bool strips_can_be_counted(const Loop *loop) {
  const TripCount *trips = &loop->trips;
  int64_t step = rises(trips) ? trips->increment : -trips->increment;
  if (!trips->counter || !trips->never_wraps || !loop->entering || step <= 0 || step > MOST_INCREMENT ||
      type_scalar_size(trips->counter->type) < 4 || unroll_hint(loop) == 0)
    return false;
  FOR_EACH_INSTRUCTION (instruction, loop->header)
    if (instruction_effects(instruction) & ~(EFFECT_READS | EFFECT_FAULTS | EFFECT_THREAD)) return false;
  return value_can_be_hoisted(loop, trips->limit);
}

Instruction *strips_build_distance(Builder *builder, const TripCount *trips, Instruction *start, Instruction *limit) {
  Type *type = trips->counter->type, *bits = type_integer(builder->universe, type_scalar_size(type), true);
  Instruction *left = build(builder, OP_SUBTRACT, type, rises(trips) ? limit : start, rises(trips) ? start : limit);
  return build_select(builder, build_compare(builder, trips->comparison, start, limit),
                      build_convert(builder, left, bits), build_constant(builder, bits, 0));
}

/* A block ahead of the loop, whose phis expect a second edge: from where the header's phis are the next to start with.
 */
static Block *add_outer_header(const Loop *loop) {
  Block *header = loop->header, *entering = NULL;
  Function *function = header->function;
  /* The cutting of another loop may have put a block in the place of the one that the tree knows. */
  FOR_EACH (predecessor, header->predecessors)
    if (!loop_has_block(loop, predecessor)) entering = predecessor;
  Block *outer = block_insert_on_edge(entering, header);
  int entry = block_predecessor_index(header, outer);
  for (Instruction *phi = header->first; phi->op == OP_PHI; phi = phi->next) {
    Instruction *start = instruction_new(function, OP_PHI, phi->type);
    start->variable = phi->variable;
    LIST_PUSH(function->body_arena, start->operands, OPERAND(phi, entry));
    LIST_PUSH(function->body_arena, start->operands, phi);
    instruction_insert(OPERAND(phi, entry) = start, outer, outer->last);
  }
  return outer;
}

static Block *jump_to(Block *outer, const Position *position) {
  Builder builder = builder_at_end(block_new(outer->function));
  builder.position = position;
  build_jump(&builder, outer);
  return builder.block;
}

Block *strips_count(const Loop *loop, int64_t trips) {
  Block *header = loop->header, *exit = loop_exit(loop);
  const TripCount *count = &loop->trips;
  Opcode test = SUCCESSOR(header, 0) != exit ? count->comparison : opcode_opposite(count->comparison);
  Block *outer = add_outer_header(loop), *tail = block_split_edge(header, exit);
  Builder builder = builder_before(outer->last);
  builder.position = header->last->position;
  Instruction *start = OPERAND(count->counter, block_predecessor_index(header, outer)),
              *limit = value_hoisted(&builder, loop, count->limit);
  Instruction *left = strips_build_distance(&builder, count, start, limit);
  int64_t span = trips * count->increment;
  Instruction *is_long = build_compare(&builder, OP_GREATER, left, build_constant(&builder, left->type, llabs(span)));
  Instruction *far = build(&builder, OP_ADD, start->type, start, build_constant(&builder, start->type, span));
  Instruction *end = build_select(&builder, is_long, far, limit);

  builder = builder_before(header->last);
  OPERAND(header->last, 0) = build_compare(&builder, test, count->counter, end);

  /* Its edge to the exit is there already. */
  builder = builder_at_end(tail);
  builder.position = header->last->position;
  Block *between = jump_to(outer, builder.position);
  instruction_insert(build_draft(&builder, OP_BRANCH, NULL, build_compare(&builder, OP_EQUAL, end, limit), NULL), tail,
                     NULL);
  LIST_PUSH(builder.function->body_arena, tail->successors, exit);
  block_add_edge(tail, between);
  return between;
}

Block *strips_add_counter(const Loop *loop, int64_t trips, bool unrolls) {
  Block *header = loop->header, *outer = add_outer_header(loop);
  Function *function = header->function;
  Block *rest = block_new(function), *between = jump_to(outer, header->last->position);
  Builder builder = builder_at_end(header);
  builder.position = header->last->position;
  header->last->flags &= ~FLAG_UNROLLED;
  block_move_tail(block_first_after_phis(header), rest);
  Instruction *trip = instruction_new(function, OP_PHI, builder.universe->int32);
  instruction_insert(trip, header, NULL);
  build_branch(&builder, build_compare(&builder, OP_LESS, trip, build_int32(&builder, trips)), rest, between);
  header->last->flags |= FLAG_UNROLLED;
  header->last->integer = unrolls ? 0 : 1;
  builder = builder_before(rest->first);
  Instruction *next = build(&builder, OP_ADD, trip->type, trip, build_int32(&builder, 1));
  next->flags |= FLAG_NO_OVERFLOW;
  FOR_EACH (predecessor, header->predecessors)
    LIST_PUSH(function->body_arena, trip->operands, predecessor == outer ? build_int32(&builder, 0) : next);
  return between;
}
