#include "tuning/spreading.h"

#include "tuning/checks.h"
#include "tuning/guard_code.h"
#include "tuning/independence.h"
#include "tuning/remarks.h"
#include "tuning/shared_loops.h"
#include "types/types.h"

/* With fewer lanes or trips, a team does as well. */
enum { LEAST_LANES = 128, LEAST_TRIPS = 1024 };

static bool stands_alone(Nest *nest, const Loop *loop) {
  MemoryAccesses accesses = accesses_of(nest);
  FOR_EACH (access, accesses.all) {
    Instruction *instruction = access.instruction;
    if (!loop_defines(loop, instruction) && !(instruction->flags & FLAG_UNWRITTEN) &&
        !nest_is_unchanging_load(nest, instruction))
      return false;
  }
  FOR_EACH_IN_FUNCTION (instruction, nest->function)
    if (instruction->block->index > loop->header->index && !loop_defines(loop, instruction) &&
        !block_faults(instruction->block) && instruction_may_fault(instruction))
      return false;
  return !independence_obstacle(nest, &accesses);
}

static bool needs_no_words(const SharedLoop *shared) {
  const Conflicts *conflicts = &shared->conflicts;
  return !shared->has_checks && !shared->batch.carried.count && !conflicts->keys.count && !conflicts->crossings.count &&
         !conflicts->has_claims && !conflicts->early_loads.count;
}

static bool may_be_long(Guard *guard, const Loop *loop) {
  Prover *prover = &guard->prover;
  prover_start(prover);
  FactList facts = facts_at(prover, loop->header->dominator);
  Range trips = range_of_trips(prover, loop, facts);
  if (!trips.is_known || trips.is_loose) return true;
  if (!prover_need(prover, linear_constant(LEAST_TRIPS), trips.high)) return false;
  guard_accept(guard);
  return true;
}

/* The index is 64 bits wide, since a step past the limit could overflow. */
static void write_share(Batch *batch, Builder *builder, Instruction *lane, Instruction *lanes) {
  Type *int64 = builder->universe->int64;
  Instruction *first = build_load(builder, batch_slot(batch, batch->loop->trips.counter)),
              *slot = build_slot(builder, int64, "next");
  build_store(builder, slot,
              build_exact(builder, OP_ADD, build_convert(builder, first, int64), build_convert(builder, lane, int64)));
  Block *header = block_new(builder->function);
  build_end(builder, header);
  Instruction *next = build_load(builder, slot);
  Block *exit = build_if(builder, build_exact(builder, OP_LESS, next, build_convert(builder, batch->limit, int64)));
  Instruction *index = build_convert(builder, next, first->type);
  batch_begin(batch, 1);
  for (BatchStage stage = BATCH_FETCH; stage <= BATCH_COMPUTE; stage++)
    batch_write_stage(batch, builder, stage, index, build_int32(builder, 0));
  build_store(builder, slot, build_exact(builder, OP_ADD, next, build_convert(builder, lanes, int64)));
  build_jump(builder, header);
  builder->block = exit;
  build_return(builder, NULL);
}

static void write_loop(SharedLoop *shared, Instruction *lane, Instruction *lanes) {
  Builder builder = batch_detach(&shared->batch);
  Block *rest = shared_loop_write_guard(shared, &builder);
  write_share(&shared->batch, &builder, lane, lanes);
  builder.block = rest;
  Block *first_lane = build_if(&builder, build_exact(&builder, OP_NOT_EQUAL, lane, build_int32(&builder, 0)));
  build_return(&builder, NULL);
  builder.block = first_lane;
  batch_attach(&shared->batch, &builder);
}

bool spread_nest(Guard *guard) {
  Nest *nest = guard->nest;
  LoopList outermost = nest->tree.axes[0]->children;
  if (nest->tree.axis_count != 1 || outermost.count != 1 || !stands_alone(nest, outermost.items[0])) return false;
  SharedLoop *shared = NEW(nest->arena, SharedLoop);
  if (shared_loop_plan(nest, outermost.items[0]->header, shared) || !needs_no_words(shared) ||
      !may_be_long(guard, shared->batch.loop))
    return false;
  remark_tuned(nest, shared->batch.loop->header->last->position,
               "where the outer iterations are few, all threads share this loop");
  Builder *kernel = &guard->builder;
  Instruction *from = OPERAND(nest->call, 0), *to = OPERAND(nest->call, 1), *outer = nest->tree.axes[0]->trips.counter;
  Instruction *count = build_intrinsic(kernel, INTRINSIC_LANES_FOR_EACH, from->type, OPERANDS(from, to));
  guard_require(guard, build_exact(kernel, OP_GREATER_EQUAL, count, build_int32(kernel, LEAST_LANES)));
  Instruction *lanes = nest_pass(nest, count, "lanes"),
              *lane = function_add_parameter(nest->function, from->type, "lane");
  write_loop(shared, lane, lanes);
  InstructionList bounds = {0}, indices = {0};
  Instruction *const ends[] = {from, to, build_int32(kernel, 0), count};
  for (int i = 0; i < COUNT_OF(ends); i++) LIST_PUSH(nest->arena, bounds, ends[i]);
  LIST_PUSH(nest->arena, indices, lane);
  LIST_PUSH(nest->arena, indices, outer);
  nest_set_axes(nest, bounds, indices);
  nest->call->mapping = MAPPING_COLLAPSED;
  return true;
}
