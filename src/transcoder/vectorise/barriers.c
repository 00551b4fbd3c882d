/* barriers.c: turns a kernel into a coroutine. At a barrier a gang saves the live values and returns, and the next call
 * starts just after it. A pause is the same, except that the gang need not wait for the others.
 *
 *   x = f();  barrier;  use(x)   ->   switch (resume) { case 0: state->x = f(); return 1;
 *                                                       case 1: use(state->x); return 0; }
 *
 * A pause returns its number negated.
 * Limits: each barrier stands in the kernel itself, and all threads of a block reach it. */
#include "vectorise/lowering.h"

#include "ir/graph.h"
#include "ir/value_names.h"
#include "loops/tree.h"
#include "passes/passes.h"

enum { ITERATIONS_PER_TURN = 8 };

typedef struct {
  Block *before, *after;
  bool is_pause;
} Cut;

typedef struct {
  Instruction *state;
  LIST(Cut) cuts;
  const Instruction **live; /* by block: the last value that was found to be needed at its start */
} Splitting;

/* In a grid-stride loop, a gang that ran on alone would use a part of one cache line in each page. */
bool barriers_wants_pauses(const Lowering *lowering, const Block *header) {
  if (header->loop != header || header->outer_loop) return false;
  for (const Instruction *phi = header->first; phi->op == OP_PHI; phi = phi->next) {
    Recurrence counter;
    if (lowering->strides[phi->id] != 0 && lowering->strides[phi->id] != STRIDE_VARIES &&
        recurrence_of(phi, &counter) && counter.operation == OP_ADD && counter.step->op != OP_CONSTANT)
      return true;
  }
  return false;
}

void barriers_pause(Lowering *lowering) {
  Builder *builder = &lowering->builder;
  Type *int32 = builder->universe->int32;
  Block *pause = block_new(builder->function), *rest = block_new(builder->function);
  Instruction *turn = build_slot(builder, int32, "turn");
  Instruction *count = build(builder, OP_ADD, int32, build_load(builder, turn), build_int32(builder, 1));
  build_store(builder, turn, count);
  build_branch(builder, build_compare(builder, OP_EQUAL, count, build_int32(builder, ITERATIONS_PER_TURN)), pause,
               rest);
  builder->block = pause;
  build(builder, OP_BARRIER, NULL, NULL, NULL)->integer = true;
  build_store(builder, turn, build_int32(builder, 0));
  build_jump(builder, rest);
  builder->block = rest;
}

Field *barriers_add_field(const Instruction *state, Type *type, const char *name) {
  Type *owner = state->type->element;
  Field *field = NEW(owner->universe->arena, Field);
  *field = (Field){.owner = owner, .name = name, .type = type};
  LIST_PUSH(owner->universe->arena, owner->fields, field);
  return field;
}

static Block *split_block(Instruction *first) {
  Builder builder = builder_at_end(first->block);
  Block *tail = block_new(builder.function);
  block_move_tail(first, tail);
  build_jump(&builder, tail);
  return tail;
}

/* Where an operand is needed: for a phi, at the end of the block that it comes from. */
static Instruction *place_of_use(Instruction *user, int index) {
  return user->op == OP_PHI ? user->block->predecessors.items[index]->last : user;
}

static void mark_live(Splitting *splitting, const Instruction *value, const Block *block) {
  if (block == value->block || splitting->live[block->index] == value) return;
  splitting->live[block->index] = value;
  FOR_EACH (predecessor, block->predecessors) mark_live(splitting, value, predecessor);
}

static bool crosses_barrier(Splitting *splitting, const Instruction *value) {
  FOR_EACH (user, value->users) {
    FOR_EACH (operand, user->operands)
      if (operand == value) mark_live(splitting, value, place_of_use(user, operand_index)->block);
  }
  FOR_EACH (cut, splitting->cuts)
    if (splitting->live[cut.after->index] == value) return true;
  return false;
}

static bool can_rematerialise(const Instruction *value) {
  return !value->variable &&
         (value->op == OP_THREAD_VALUE || (value->op == OP_LENGTH && OPERAND(value, 0)->op == OP_PARAMETER));
}

static void rematerialise_at_uses(Function *kernel, Instruction *value) {
  FOR_EACH (user, value->users) {
    FOR_EACH (operand, user->operands) {
      if (operand != value) continue;
      Instruction *place = place_of_use(user, operand_index);
      instruction_insert(OPERAND(user, operand_index) = instruction_copy(kernel, value), place->block, place);
    }
  }
}

static void keep_across_barriers(Splitting *splitting, Instruction *value) {
  Instruction *state = splitting->state, *next = value->next;
  const char *name = value_name(value->block->function->arena, value);
  Field *field = barriers_add_field(state, value->type, name);
  while (next->op == OP_PHI) next = next->next;
  Builder builder = builder_before(next);
  Instruction *slot = build_slot(&builder, value->type, name);
  build_store(&builder, slot, value);
  if (!value->block->loop) build_intrinsic(&builder, INTRINSIC_GANG_SAVE, NULL, OPERANDS(state, value))->field = field;
  FOR_EACH (user, value->users) {
    FOR_EACH (operand, user->operands) {
      if (operand != value) continue;
      builder = builder_before(place_of_use(user, operand_index));
      OPERAND(user, operand_index) = build_load(&builder, slot);
    }
  }
  FOR_EACH (cut, splitting->cuts) {
    if (splitting->live[cut.after->index] != value) continue;
    builder = builder_before(cut.before->last);
    if (value->block->loop)
      build_intrinsic(&builder, INTRINSIC_GANG_SAVE, NULL, OPERANDS(state, build_load(&builder, slot)))->field = field;
    builder = builder_before(cut.after->first);
    Instruction *restored = build_intrinsic(&builder, INTRINSIC_GANG_RESTORE, value->type, OPERANDS(state));
    restored->field = field;
    build_store(&builder, slot, restored);
  }
}

static void return_number(Block *block, int number) {
  block_remove_terminator(block);
  Builder builder = builder_at_end(block);
  build_return(&builder, build_int32(&builder, number));
}

static void resume_at_cuts(const Splitting *splitting, Function *kernel) {
  Type *int32 = kernel->result = kernel->program->universe->int32;
  FOR_EACH_BLOCK (block, kernel)
    if (block->last->op == OP_RETURN) return_number(block, 0);
  FOR_EACH (cut, splitting->cuts) return_number(cut.before, (cut.is_pause ? -1 : 1) * (cut_index + 1));
  Block *entry = kernel->blocks.items[0];
  split_block(entry->first);
  Instruction *choice = entry->last;
  choice->op = OP_SWITCH;
  LIST_PUSH(kernel->arena, choice->operands, function_add_parameter(kernel, int32, "resume"));
  choice->integer = splitting->cuts.count + 1;
  choice->cases = NEW_ARRAY(kernel->arena, int, choice->integer);
  FOR_EACH (cut, splitting->cuts) {
    choice->cases[cut_index + 1] = cut_index + 1;
    block_add_edge(entry, cut.after);
  }
}

void barriers_split(Function *kernel, Instruction *state) {
  Splitting splitting = {.state = state};
  InstructionList barriers = {0}, values = {0};
  FOR_EACH_IN_FUNCTION (instruction, kernel)
    LIST_PUSH(kernel->arena, *(instruction->op == OP_BARRIER ? &barriers : &values), instruction);
  FOR_EACH (barrier, barriers) {
    Block *before = barrier->block;
    LIST_PUSH(kernel->arena, splitting.cuts, ((Cut){before, split_block(barrier), barrier->integer}));
    instruction_remove(barrier);
  }
  function_find_loops(kernel);
  function_find_users(kernel);
  splitting.live = NEW_ARRAY(kernel->arena, const Instruction *, kernel->blocks.count);
  FOR_EACH (value, values) {
    if (!crosses_barrier(&splitting, value)) continue;
    if (can_rematerialise(value))
      rematerialise_at_uses(kernel, value);
    else
      keep_across_barriers(&splitting, value);
  }
  resume_at_cuts(&splitting, kernel);
  function_clean_up(kernel);
}
