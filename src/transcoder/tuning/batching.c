/* batching.c: a GPU thread waits for each load before it starts the next iteration's, unless the compiler can count
 * the iterations and nothing in between branches, as division and square roots do. So where several iterations are sure
 * to come, a loop makes their loads first: see stages.h. The order of all arithmetic stays.
 * Limits: the body is one short block, and the counter rises without wrapping. */
#include "tuning/inner_loops.h"

#include "tuning/loop_copy.h"
#include "tuning/remarks.h"
#include "tuning/stages.h"
#include "types/types.h"

enum { SHORT_SIZE = 16, SEARCH_SIZE = 30, MOST_SIZE = 64, SHORT_BATCH = 8, LONG_BATCH = 4 };

static bool is_slow(const Instruction *instruction) {
  return instruction->op == OP_CALL ||
         ((instruction->op == OP_NATIVE || instruction->op == OP_DIVIDE) && type_is_float(instruction->type));
}

static bool suits_batches(const Loop *loop) {
  const TripCount *trips = &loop->trips;
  if (!trips->counter || trips->counter->type->kind != TYPE_INT32 || trips->comparison != OP_LESS ||
      !trips->never_wraps || trips->increment < 0 || trips->limit->op == OP_CONSTANT || loop->blocks.count != 2 ||
      loop_size(loop) > MOST_SIZE || loop->header->last->flags & FLAG_UNROLLED)
    return false;
  bool hinders_compiler = !trips->increment;
  FOR_EACH_INSTRUCTION (instruction, loop_body(loop)) {
    if (instruction_effects(instruction) & (EFFECT_FAULTS | EFFECT_ORDERED | EFFECT_LOOP) ||
        instruction_is_interlocked(instruction))
      return false;
    hinders_compiler |= is_slow(instruction);
  }
  return hinders_compiler;
}

static bool choose_stages(Batch *batch) {
  bool writes = false, fetches = false;
  FOR_EACH (instruction, batch->instructions) {
    batch_delay(batch, instruction, BATCH_CARRY);
    writes |= (instruction_effects(instruction) & EFFECT_WRITES) != 0;
  }
  FOR_EACH (load, batch->instructions)
    if (load->op == OP_LOAD && (!writes || load->flags & (FLAG_READ_ONLY | FLAG_UNWRITTEN)) &&
        !address_is_private(OPERAND(load, 0)))
      fetches |= batch_fetch(batch, load);
  return fetches;
}

/* A step that only a run can tell may overflow when it is multiplied, though the counter does not. */
static Instruction *after_steps(Builder *builder, Instruction *counter, Instruction *step, Instruction *count) {
  if (step->op == OP_CONSTANT && step->integer == 1) return build_exact(builder, OP_ADD, counter, count);
  return build(builder, OP_ADD, counter->type, counter, build(builder, OP_MULTIPLY, counter->type, count, step));
}

static Instruction *batch_fits(Builder *builder, const Batch *batch, Instruction *counter, Instruction *step) {
  Type *int64 = builder->universe->int64;
  Instruction *ahead = build_exact(builder, OP_MULTIPLY, build_convert(builder, step, int64),
                                   build_constant(builder, int64, batch->size - 1));
  Instruction *last = build_exact(builder, OP_ADD, build_convert(builder, counter, int64), ahead);
  Instruction *fits = build_exact(builder, OP_LESS, last, build_convert(builder, batch->limit, int64));
  if (step->op == OP_CONSTANT) return fits;
  return build(builder, OP_AND, fits->type, build_exact(builder, OP_LESS, counter, batch->limit), fits);
}

static void write_batches(Batch *batch, int size) {
  const TripCount *trips = &batch->loop->trips;
  Builder builder = batch_detach(batch);
  Instruction *slot = batch_slot(batch, trips->counter);
  Instruction *step = trips->increment ? build_int32(&builder, trips->increment)
                                       : loop_copy_invariant(&builder, batch->loop, trips->step);
  Block *header = block_new(builder.function);
  batch_begin(batch, size);
  build_end(&builder, header);
  Instruction *first = build_load(&builder, slot);
  Block *exit = build_if(&builder, batch_fits(&builder, batch, first, step));
  header_set_unrolling(header, 1);
  const BatchStage stages[] = {BATCH_FETCH, BATCH_CARRY};
  for (int i = 0; i < COUNT_OF(stages); i++) {
    OpenLoop each = build_for(&builder, "ahead", build_int32(&builder, 0), build_int32(&builder, size));
    header_set_unrolling(each.header, 0);
    batch_write_stage(batch, &builder, stages[i], after_steps(&builder, first, step, each.index), each.index);
    build_end_for(&builder, &each);
  }
  build_store(&builder, slot, after_steps(&builder, first, step, build_int32(&builder, size)));
  build_jump(&builder, header);
  builder.block = exit;
  batch_attach(batch, &builder);
  header_set_unrolling(batch->loop->header, 1);
  remark_batch(batch->nest, builder.position, size);
}

/* nvcc leaves a loop alone if it can also end early, though counting and jumping are much of a short one's work. */
static bool is_short_search(const Loop *loop) {
  const Instruction *test = loop->header->last;
  if (test->op != OP_BRANCH || (OPERAND(test, 0)->op != OP_AND && OPERAND(test, 0)->op != OP_OR) ||
      test->flags & FLAG_UNROLLED || loop->children.count)
    return false;
  int size = 0;
  FOR_EACH (block, loop->blocks) {
    FOR_EACH_INSTRUCTION (instruction, block) {
      if (instruction->op == OP_PHI) continue;
      if (!opcode_is(instruction->op, (CLASS_COMPUTATION & ~CLASS_DIVISION) | CLASS_JUMP)) return false;
      size++;
    }
  }
  return size <= SEARCH_SIZE;
}

bool batch_inner_loops(Nest *nest) {
  enum { SEARCH_UNROLLING = 4 };
  bool changed = false;
  LoopList loops = nest->tree.loops;
  FOR_EACH (found, loops) {
    const Loop *loop = loop_of_block(&nest->tree, found->header);
    Batch batch;
    if (is_short_search(loop)) {
      header_set_unrolling(loop->header, SEARCH_UNROLLING);
      changed = true;
    } else if (suits_batches(loop) && batch_open(&batch, nest, loop->header) && choose_stages(&batch)) {
      write_batches(&batch, batch.instructions.count <= SHORT_SIZE ? SHORT_BATCH : LONG_BATCH);
      nest_refresh(nest);
      changed = true;
    }
  }
  return changed;
}
