#include "ir/control.h"

#include <assert.h>

Block *build_split(Builder *builder) {
  assert(builder->before);
  Block *after = block_new(builder->function);
  block_move_tail(builder->before, after);
  builder->before = NULL;
  return after;
}

Block *build_if(Builder *builder, Instruction *condition) {
  Block *taken = block_new(builder->function), *after = block_new(builder->function);
  build_branch(builder, condition, taken, after);
  builder->block = taken;
  return after;
}

void build_end(Builder *builder, Block *after) {
  build_jump(builder, after);
  builder->block = after;
}

void instruction_run_only_if(Instruction *instruction, Instruction *condition) {
  Builder builder = builder_before(instruction);
  Block *after = build_split(&builder), *taken = block_new(builder.function);
  build_branch(&builder, condition, taken, after);
  instruction_remove(instruction);
  instruction_insert(instruction, builder.block = taken, NULL);
  build_jump(&builder, after);
}

Instruction *build_exact(Builder *builder, Opcode op, Instruction *first, Instruction *second) {
  Type *type = opcode_is(op, CLASS_COMPARISON) ? builder->universe->boolean : first->type;
  Instruction *result = build_draft(builder, op, type, first, second);
  result->flags |= FLAG_NO_OVERFLOW;
  return build_finish(builder, result);
}

OpenLoop build_for(Builder *builder, const char *name, Instruction *first, Instruction *limit) {
  OpenLoop loop = {.slot = build_slot(builder, first->type, name), .header = block_new(builder->function)};
  build_store(builder, loop.slot, first);
  build_end(builder, loop.header);
  loop.index = build_load(builder, loop.slot);
  loop.exit = build_if(builder, build_compare(builder, OP_LESS, loop.index, limit));
  return loop;
}

void build_end_for(Builder *builder, const OpenLoop *loop) {
  build_store(builder, loop->slot,
              build_exact(builder, OP_ADD, loop->index, build_constant(builder, loop->index->type, 1)));
  build_jump(builder, loop->header);
  builder->block = loop->exit;
}

void header_set_unrolling(Block *header, int count) {
  assert(header->last->op == OP_BRANCH);
  header->last->flags |= FLAG_UNROLLED;
  header->last->integer = count;
}

/* The bounds of the rows come first, but the index of the column does. */
static void build_axes(Builder *builder, const Instruction *loop, int bound, Instruction **arguments) {
  if (bound == instruction_first_argument(loop)) {
    build_call(builder, loop->callee, arguments);
    return;
  }
  InstructionList parameters = loop->callee->parameters;
  int place = parameters.count - 1 - bound / 2;
  Type *type = parameters.items[place]->type;
  OpenLoop axis = build_for(builder, parameters.items[place]->text, build_coerce(builder, OPERAND(loop, bound), type),
                            build_convert(builder, OPERAND(loop, bound + 1), type));
  axis.header->last->flags |= FLAG_PARALLEL;
  arguments[place] = axis.index;
  build_axes(builder, loop, bound + 2, arguments);
  build_end_for(builder, &axis);
}

void expand_parallel_loop(Instruction *loop) {
  Builder builder = builder_before(loop);
  Instruction **arguments = NEW_ARRAY(builder.function->arena, Instruction *, loop->callee->parameters.count);
  int first = instruction_first_argument(loop);
  for (int i = first; i < loop->operands.count; i++) arguments[i - first] = OPERAND(loop, i);
  Block *after = build_split(&builder);
  build_axes(&builder, loop, 0, arguments);
  build_end(&builder, after);
  instruction_remove(loop);
}
