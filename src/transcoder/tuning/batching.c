/* batching.c: a GPU thread waits for each load before it starts the next round's, unless the compiler can count the
 * rounds and nothing in between branches, as division and square roots do. So where several rounds are sure to come,
 * a loop takes them in one block, with their loads first. The order of all arithmetic stays. */
#include "tuning/inner_loops.h"

#include "ir/builder.h"
#include "ir/graph.h"
#include "tuning/remarks.h"
#include "types/types.h"

enum { SHORT_SIZE = 16, SEARCH_SIZE = 30, SEARCH_UNROLL_COUNT = 4, MOST_SIZE = 60, SHORT_ROUNDS = 8, ROUNDS = 4 };

typedef struct {
  Region *region;
  Block *header, *body;
  int back; /* the number of the body among the header's predecessors */
  Instruction *counter, *step, *limit;
  InstructionList instructions; /* of one round, without phis and jumps */
  bool writes;
  Builder builder;
  Map copies[SHORT_ROUNDS + 1];
} Batch;

static bool is_in_loop(const Batch *batch, const Instruction *value) {
  return value->block == batch->header || value->block == batch->body;
}

static bool find_counter(Batch *batch) {
  Instruction *test = OPERAND(batch->header->last, 0);
  if (test->op != OP_LESS && test->op != OP_GREATER_EQUAL) return false;
  batch->counter = OPERAND(test, 0);
  batch->limit = OPERAND(test, 1);
  if (SUCCESSOR(batch->header, test->op != OP_LESS) != batch->body || batch->counter->op != OP_PHI ||
      batch->counter->block != batch->header || batch->counter->type->kind != TYPE_INT32)
    return false;
  Instruction *next = OPERAND(batch->counter, batch->back);
  if (next->op != OP_ADD || !(next->flags & FLAG_NO_OVERFLOW) || OPERAND(next, 0) != batch->counter) return false;
  batch->step = OPERAND(next, 1);
  return !is_in_loop(batch, batch->step) && !is_in_loop(batch, batch->limit) && batch->limit->op != OP_CONSTANT;
}

/* It can be computed before any of the batch's other work. */
static bool is_early(const Batch *batch, const Instruction *value) {
  if (!is_in_loop(batch, value) || value == batch->counter) return true;
  if (value->op == OP_LOAD && batch->writes && !(value->flags & FLAG_READ_ONLY)) return false;
  if (value->op == OP_PHI || (value->op != OP_LOAD && instruction_effects(value) & ~(EFFECT_THREAD | EFFECT_INDEX)))
    return false;
  return value->scratch != NULL;
}

static bool is_worth_it(Batch *batch) {
  bool has_load = false, hinders = batch->step->op != OP_CONSTANT;
  FOR_EACH (instruction, batch->instructions) {
    int effects = instruction_effects(instruction);
    if (effects & (EFFECT_FAULTS | EFFECT_ORDERED | EFFECT_LOOP) || instruction_is_interlocked(instruction))
      return false;
    batch->writes |= (effects & EFFECT_WRITES) != 0;
    hinders |= (instruction->op == OP_NATIVE && type_is_float(instruction->type)) || instruction->op == OP_CALL ||
               (instruction->op == OP_DIVIDE && type_is_float(instruction->type));
  }
  FOR_EACH (instruction, batch->instructions) {
    instruction->scratch = instruction;
    FOR_EACH (operand, instruction->operands)
      if (!is_early(batch, operand)) instruction->scratch = NULL;
    has_load |=
        instruction->op == OP_LOAD && is_early(batch, instruction) && !address_is_private(OPERAND(instruction, 0));
  }
  return has_load && hinders;
}

static bool find_batch(Batch *batch) {
  Block *header = batch->header;
  if (header->predecessors.count != 2 || header->last->op != OP_BRANCH) return false;
  batch->back = header->predecessors.items[1]->loop == header;
  Block *body = batch->body = header->predecessors.items[batch->back];
  if (body->loop != header || body->predecessors.count != 1 || body->predecessors.items[0] != header ||
      body->last->op != OP_JUMP || !find_counter(batch))
    return false;
  /* The header runs once more for the batch, so it may only test. */
  FOR_EACH_INSTRUCTION (instruction, header)
    if (instruction->op != OP_PHI && instruction != header->last &&
        (instruction != OPERAND(header->last, 0) || instruction->users.count > 1))
      return false;
  FOR_EACH_INSTRUCTION (instruction, body)
    if (instruction != body->last) LIST_PUSH(batch->region->arena, batch->instructions, instruction);
  return batch->instructions.count <= MOST_SIZE && is_worth_it(batch);
}

static Instruction *copy_in_round(Batch *batch, Instruction *value, int round) {
  if (!is_in_loop(batch, value)) return value;
  if (value->op == OP_PHI) return round ? copy_in_round(batch, OPERAND(value, batch->back), round - 1) : value;
  Instruction **copy = (Instruction **)map_place_pair(batch->region->arena, &batch->copies[round], value, NULL);
  if (*copy) return *copy;
  *copy = instruction_copy(batch->builder.function, value);
  FOR_EACH (operand, value->operands) OPERAND(*copy, operand_index) = copy_in_round(batch, operand, round);
  instruction_insert(*copy, batch->builder.block, NULL);
  return *copy;
}

static void write_batch(Batch *batch, Block *block, int rounds) {
  batch->builder = builder_at_end(block);
  for (int round = 0; round < rounds; round++) {
    FOR_EACH (load, batch->instructions)
      if (load->op == OP_LOAD && is_early(batch, load)) copy_in_round(batch, load, round);
  }
  for (int round = 0; round < rounds; round++) {
    FOR_EACH (instruction, batch->instructions) copy_in_round(batch, instruction, round);
  }
  for (Instruction *phi = batch->header->first; phi->op == OP_PHI; phi = phi->next)
    LIST_PUSH(batch->region->arena, phi->operands, copy_in_round(batch, phi, rounds));
  build_jump(&batch->builder, batch->header);
}

static void add_batch(Batch *batch) {
  int rounds = batch->instructions.count <= SHORT_SIZE ? SHORT_ROUNDS : ROUNDS;
  Block *test = block_split_edge(batch->header, batch->body), *block = block_new(batch->header->function);
  Builder builder = builder_at_end(test);
  builder.position = batch->header->last->position;
  Type *int64 = builder.universe->int64;
  Instruction *ahead = build_draft(&builder, OP_MULTIPLY, int64, build_convert(&builder, batch->step, int64),
                                   build_constant(&builder, int64, rounds - 1));
  ahead->flags |= FLAG_NO_OVERFLOW;
  ahead = build_finish(&builder, ahead);
  Instruction *last = build_draft(&builder, OP_ADD, int64, build_convert(&builder, batch->counter, int64), ahead);
  last->flags |= FLAG_NO_OVERFLOW;
  last = build_finish(&builder, last);
  Instruction *fits = build_compare(&builder, OP_LESS, last, build_convert(&builder, batch->limit, int64));
  fits->flags |= FLAG_NO_OVERFLOW;
  OPERAND(batch->header->last, 0)->flags |= FLAG_NO_OVERFLOW;
  build(&builder, OP_BRANCH, NULL, fits, NULL);
  block_add_edge(test, block);
  LIST_PUSH(batch->region->arena, test->successors, batch->body);
  write_batch(batch, block, rounds);
  remark_batch(batch->region, builder.position, rounds);
}

/* nvcc leaves a loop alone if it can also end early, though counting and jumping are much of a short one's work. */
static bool is_short_search(const Block *header) {
  if (header->last->op != OP_BRANCH || OPERAND(header->last, 0)->op < OP_AND || OPERAND(header->last, 0)->op > OP_OR)
    return false;
  int size = 0;
  FOR_EACH_IN_FUNCTION (instruction, header->function) {
    if (!block_is_in_loop(instruction->block, header)) continue;
    Opcode op = instruction->op;
    if (instruction->block->loop != header || (op > OP_CONVERT && op != OP_JUMP && op != OP_BRANCH) ||
        op == OP_DIVIDE || op == OP_REMAINDER)
      return false;
    size += op != OP_PHI;
  }
  return size <= SEARCH_SIZE;
}

static bool unroll_searches(const Function *function) {
  bool changed = false;
  FOR_EACH_BLOCK (header, function) {
    if (header->loop != header || !is_short_search(header)) continue;
    header->last->flags |= FLAG_UNROLLED;
    header->last->integer = SEARCH_UNROLL_COUNT;
    changed = true;
  }
  return changed;
}

bool batch_inner_loops(Region *region) {
  bool changed = unroll_searches(region->function);
  for (int i = 0, count = region->function->blocks.count; i < count; i++) {
    Batch batch = {.region = region, .header = region->function->blocks.items[i]};
    if (batch.header->loop != batch.header || !find_batch(&batch)) continue;
    add_batch(&batch);
    changed = true;
  }
  return changed;
}
