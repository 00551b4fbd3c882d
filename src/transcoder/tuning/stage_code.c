/* stage_code.c: writes a copy of the loop's body that has only the instructions of one stage. It keeps the branches
 * that lead to those, and skips from any other to its join. Phis become slots. */
#include "tuning/stages.h"

#include "tuning/checks.h"
#include "tuning/loop_copy.h"
#include "types/layout.h"
#include "types/types.h"

#include <assert.h>

typedef struct {
  Batch *batch;
  Builder *builder;
  BatchStage stage;
  Instruction *index;
  Map blocks, slots;
  Block *end;
} Copy;

static const char *name_of(const Batch *batch, Instruction *value) {
  if (value->op == OP_LOAD || value->variable)
    return text_format(batch->nest->arena, "%s_batch",
                       nest_name(batch->nest, value->op == OP_LOAD ? OPERAND(value, 0) : value));
  return value->type->kind == TYPE_BOOL ? "conditions" : "terms";
}

/* Values */

static Instruction *place_in(Builder *builder, Instruction *array, Instruction *position) {
  return array->op != OP_SLOT || array->integer ? build(builder, OP_ADVANCE, array->type, array, position) : array;
}

/* The earlier stage has been written, and learns only now that it has to keep the value. */
static Instruction *array_for(Batch *batch, Instruction *value) {
  Instruction **array = (Instruction **)map_place_pair(batch->nest->arena, &batch->arrays, value, NULL);
  if (*array) return *array;
  Instruction *copy = map_get_pair(&batch->copies, value, NULL);
  assert(copy && copy->next);
  Builder builder = builder_before(copy->next);
  /* It is alive beside later values of its variable. */
  copy->variable = NULL;
  if (batch->is_in_warp_tile) {
    *array = build_intrinsic(&builder, INTRINSIC_WARP_TILE, type_reference_to(value->type),
                             OPERANDS(build_int32(&builder, batch->tile_bytes)));
    batch->tile_bytes += type_layout(value->type)->size;
  } else {
    *array = build_slot(&builder, value->type, name_of(batch, value));
    (*array)->integer = batch->size > 1 ? batch->size : 0;
  }
  build_store(&builder, place_in(&builder, *array, batch->positions[batch_stage(batch, value)]), copy);
  return *array;
}

static Instruction *copy_here(Copy *copy, Instruction *original, Map *recomputed);

static Instruction *value_here(Copy *copy, Instruction *value, Map *recomputed) {
  Batch *batch = copy->batch;
  if (value == batch->loop->trips.counter) return copy->index;
  if (!loop_defines(batch->loop, value)) return value;
  assert(batch_stage(batch, value) <= copy->stage);
  if (batch_stage(batch, value) == copy->stage) return map_get_pair(&batch->copies, value, NULL);
  if (!batch_recomputes(value))
    return build_load(copy->builder, place_in(copy->builder, array_for(batch, value), batch->positions[copy->stage]));
  Instruction **again = (Instruction **)map_place_pair(batch->nest->arena, recomputed, value, NULL);
  if (!*again) *again = copy_here(copy, value, recomputed);
  return *again;
}

static Instruction *use(Copy *copy, Instruction *value) {
  return value_here(copy, value, &(Map){0});
}

static Instruction *copy_here(Copy *copy, Instruction *original, Map *recomputed) {
  Instruction *own = instruction_copy(copy->builder->function, original);
  FOR_EACH (operand, original->operands) OPERAND(own, operand_index) = value_here(copy, operand, recomputed);
  instruction_insert(own, copy->builder->block, NULL);
  return own;
}

static Instruction *slot_like(Builder *builder, const Instruction *phi) {
  Instruction *slot = build_slot(builder, phi->type, phi->variable ? phi->variable->text : NULL);
  slot->variable = phi->variable;
  return slot;
}

static Instruction *slot_of_phi(Copy *copy, Instruction *phi) {
  if (phi->block == copy->batch->loop->header) return batch_slot(copy->batch, phi);
  Instruction **slot = (Instruction **)map_place_pair(copy->batch->nest->arena, &copy->slots, phi, NULL);
  if (!*slot) *slot = slot_like(copy->builder, phi);
  return *slot;
}

/* Checks */

static void fail_unless(Copy *copy, Instruction *passes) {
  Builder *builder = copy->builder;
  Block *passed = block_new(builder->function), *failed = block_new(builder->function);
  build_branch(builder, passes, passed, failed);
  builder->block = failed;
  build_store(builder, copy->batch->failed, build_constant(builder, passes->type, true));
  build_jump(builder, copy->end);
  builder->block = passed;
}

/* It may be false where the check would pass, since the loop as written has the last word. */
static Instruction *condition_of_check(Copy *copy, Instruction *check) {
  Builder *builder = copy->builder;
  Type *boolean = builder->universe->boolean, *uint64 = builder->universe->elements[ELEMENT_U8];
  Instruction *first = use(copy, OPERAND(check, 0));
  if (check->op == OP_CHECK) return first;
  if (check->op == OP_BRANCH)
    return block_faults(SUCCESSOR(check->block, 0)) ? build(builder, OP_NOT, boolean, first, NULL) : first;
  if (check->op == OP_CHECK_NULL) return build(builder, OP_NOT, boolean, build_is_null(builder, first), NULL);
  Instruction *second = use(copy, OPERAND(check, 1));
  if (check->op == OP_CHECK_DIVISION)
    return build(builder, OP_AND, boolean,
                 build_compare(builder, OP_NOT_EQUAL, second, build_constant(builder, second->type, 0)),
                 build_compare(builder, OP_NOT_EQUAL, second, build_constant(builder, second->type, -1)));
  Type *wide =
      type_scalar_size(second->type) == type_scalar_size(uint64) ? uint64 : builder->universe->elements[ELEMENT_U4];
  Instruction *length = build(builder, OP_LENGTH, builder->universe->int32, first, NULL);
  return build_compare(builder, OP_LESS, build_convert(builder, second, wide), build_convert(builder, length, wide));
}

/* Control */

static Block *block_here(Copy *copy, Block *block) {
  if (block == copy->batch->loop->header) return copy->end;
  Block **own = (Block **)map_place_pair(copy->batch->nest->arena, &copy->blocks, block, NULL);
  if (!*own) *own = block_new(block->function);
  return *own;
}

static bool has_phi_of_stage(const Copy *copy, const Block *block) {
  for (const Instruction *phi = block->first; phi->op == OP_PHI; phi = phi->next)
    if (phi != copy->batch->loop->trips.counter && batch_stage(copy->batch, phi) == copy->stage) return true;
  return false;
}

static bool is_needed(const Copy *copy, const Fork *fork) {
  BatchStage own = batch_stage(copy->batch, fork->block->last);
  if (own >= copy->stage) return own == copy->stage;
  FOR_EACH (block, fork->controlled) {
    FOR_EACH_INSTRUCTION (instruction, block)
      if (batch_stage(copy->batch, instruction) == copy->stage) return true;
  }
  return has_phi_of_stage(copy, fork->join);
}

static void copy_jump(Copy *copy, const Block *from, Block *to) {
  int edge = block_predecessor_index(to, from);
  for (Instruction *phi = to->first; phi->op == OP_PHI; phi = phi->next)
    if (phi != copy->batch->loop->trips.counter && batch_stage(copy->batch, phi) == copy->stage)
      build_store(copy->builder, slot_of_phi(copy, phi), use(copy, OPERAND(phi, edge)));
  build_jump(copy->builder, block_here(copy, to));
}

static const Fork *fork_of(const Batch *batch, const Block *block) {
  const Fork *fork = batch->forks.items;
  while (fork->block != block) fork++;
  return fork;
}

static void copy_terminator(Copy *copy, Block *block) {
  const Loop *loop = copy->batch->loop;
  Instruction *last = block->last;
  if (block == loop->header || last->op == OP_JUMP) {
    copy_jump(copy, block, block == loop->header ? loop_body(loop) : SUCCESSOR(block, 0));
  } else if (instruction_is_check(last)) {
    if (batch_stage(copy->batch, last) == copy->stage && batch_has_check(copy->batch, last))
      fail_unless(copy, condition_of_check(copy, last));
    copy_jump(copy, block, SUCCESSOR(block, block_faults(SUCCESSOR(block, 0))));
  } else if (is_needed(copy, fork_of(copy->batch, block))) {
    copy_here(copy, last, &(Map){0});
    FOR_EACH (successor, block->successors) block_add_edge(copy->builder->block, block_here(copy, successor));
  } else {
    build_jump(copy->builder, block_here(copy, fork_of(copy->batch, block)->join));
  }
}

static Instruction *use_stand_in(Copy *copy) {
  Instruction *slot = copy->batch->stand_in;
  Type *type = slot->type->element;
  if (type->kind != TYPE_BOOL) return build_load(copy->builder, slot);
  return build_store(copy->builder, slot, build_constant(copy->builder, type, true));
}

static void copy_instruction(Copy *copy, Instruction *instruction) {
  Batch *batch = copy->batch;
  if (map_get_pair(&batch->left_out, instruction, NULL)) return;
  if (instruction_is_check(instruction) && copy->stage == BATCH_COMPUTE) {
    fail_unless(copy, condition_of_check(copy, instruction));
    return;
  }
  Instruction *own = instruction == batch->replaced ? use_stand_in(copy)
                     : instruction->op == OP_PHI    ? build_load(copy->builder, slot_of_phi(copy, instruction))
                                                    : copy_here(copy, instruction, &(Map){0});
  *map_place_pair(batch->nest->arena, &batch->copies, instruction, NULL) = own;
}

static void copy_block(Copy *copy, Block *block) {
  Batch *batch = copy->batch;
  FOR_EACH_INSTRUCTION (instruction, block)
    if (instruction != block->last && instruction != batch->loop->trips.counter &&
        batch_stage(batch, instruction) == copy->stage)
      copy_instruction(copy, instruction);
  copy_terminator(copy, block);
}

void batch_write_stage(Batch *batch, Builder *builder, BatchStage stage, Instruction *index, Instruction *position) {
  Copy copy = {.batch = batch, .builder = builder, .stage = stage, .index = index, .end = block_new(builder->function)};
  batch->positions[stage] = position;
  FOR_EACH (block, batch->loop->blocks) {
    if (block_index) builder->block = map_get_pair(&copy.blocks, block, NULL);
    if (builder->block) copy_block(&copy, block);
  }
  builder->block = copy.end;
}

Instruction *batch_write_value(Batch *batch, Builder *builder, Instruction *value, Instruction *index,
                               Instruction *position) {
  if (value == batch->loop->trips.counter) return index;
  if (!loop_defines(batch->loop, value)) return value;
  if (!batch_recomputes(value)) return build_load(builder, place_in(builder, array_for(batch, value), position));
  Instruction *own = instruction_copy(builder->function, value);
  FOR_EACH (operand, value->operands)
    OPERAND(own, operand_index) = batch_write_value(batch, builder, operand, index, position);
  own->flags &= ~FLAG_NO_OVERFLOW;
  own->variable = NULL;
  instruction_insert(own, builder->block, NULL);
  return own;
}

/* Around the batches */

Instruction *batch_slot(const Batch *batch, const Instruction *phi) {
  return map_get_pair(&batch->slots, phi, NULL);
}

Builder batch_detach(Batch *batch) {
  const Loop *loop = batch->loop;
  Block *start = block_insert_on_edge(loop->entering, loop->header);
  Builder builder = builder_before(start->last);
  builder.position = loop->header->last->position;
  batch->rejoin = build_split(&builder);
  int edge = block_predecessor_index(loop->header, batch->rejoin);
  for (Instruction *phi = loop->header->first; phi->op == OP_PHI; phi = phi->next) {
    Instruction *slot = slot_like(&builder, phi);
    build_store(&builder, *map_place_pair(batch->nest->arena, &batch->slots, phi, NULL) = slot, OPERAND(phi, edge));
  }
  batch->limit = loop_copy_invariant(&builder, loop, loop->trips.limit);
  return builder;
}

void batch_begin(Batch *batch, int size) {
  batch->size = size;
  batch->copies = batch->arrays = (Map){0};
}

void batch_attach(Batch *batch, Builder *builder) {
  Block *header = batch->loop->header;
  int edge = block_predecessor_index(header, batch->rejoin);
  for (Instruction *phi = header->first; phi->op == OP_PHI; phi = phi->next)
    OPERAND(phi, edge) = build_load(builder, batch_slot(batch, phi));
  build_jump(builder, batch->rejoin);
}
