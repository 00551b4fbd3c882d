/* shared_loops.c: gives each instruction of a shared loop its stage. team_code.c writes them. */
#include "tuning/shared_loops.h"

#include "tuning/checks.h"
#include "tuning/costs.h"
#include "tuning/guard_code.h"
#include "tuning/independence.h"
#include "types/types.h"

enum { LIGHT_CARRY_COST = 24, MOST_CARRY_COST = 64 };

static bool is_shared_write(const Instruction *instruction) {
  return instruction_effects(instruction) & EFFECT_WRITES && !instruction_uses_local_memory(instruction);
}

/* Gives a search a first companion: how many iterations had begun when its best was found. Lanes settle ties by it. */
static void time_search(const Loop *loop, const Reduction *search) {
  Builder builder = builder_before(loop->header->first);
  Type *type = builder.universe->elements[ELEMENT_U4];
  Instruction *time = build(&builder, OP_PHI, type, NULL, NULL), *counter = loop->trips.counter;
  time->variable = build_slot(&builder, type, "found_at");
  builder = builder_before(search->test->next);
  Instruction *passed =
      build_convert(&builder, build(&builder, OP_SUBTRACT, counter->type, counter, loop->trips.first), type);
  Instruction *now = build(&builder, OP_ADD, type, passed, build_constant(&builder, type, 1));
  Instruction *next = build_select(&builder, search->test, search->wins_if ? now : time, search->wins_if ? time : now);
  FOR_EACH (predecessor, loop->header->predecessors)
    build_add_operand(&builder, time, predecessor == loop->entering ? build_constant(&builder, type, 0) : next);
}

static void time_searches(Nest *nest, const Loop *loop) {
  Reduction search;
  for (Instruction *phi = loop->header->first; phi->op == OP_PHI; phi = phi->next)
    if (reduction_of(nest->arena, loop, phi, &search) && search.operation == OP_SELECT) time_search(loop, &search);
}

static void find_reductions(SharedLoop *shared) {
  Batch *batch = &shared->batch;
  bool may_reassociate = batch->nest->function->program->options.may_reassociate;
  BatchStage stage = shared->has_checks ? BATCH_COMMIT : BATCH_COMPUTE;
  FOR_EACH (phi, batch->carried) {
    Reduction reduction;
    if (!reduction_of(batch->nest->arena, batch->loop, phi, &reduction) ||
        !(reduction_is_associative(&reduction) || (may_reassociate && type_is_float(phi->type))))
      continue;
    batch->stages[phi->id] = stage;
    FOR_EACH (companion, reduction.companions) batch->stages[companion->id] = stage;
    LIST_PUSH(batch->nest->arena, shared->reductions, reduction);
  }
}

/* A reduction whose terms come late is relayed like any other value. */
static bool delay_late_reductions(SharedLoop *shared) {
  Batch *batch = &shared->batch;
  FOR_EACH (reduction, shared->reductions) {
    FOR_EACH (update, reduction.updates) {
      BatchStage stage = batch_stage(batch, update);
      if (!batch_delay(batch, reduction.phi, stage)) continue;
      FOR_EACH (companion, reduction.companions) batch_delay(batch, companion, stage);
      if (stage >= BATCH_CARRY) LIST_REMOVE(shared->reductions, reduction_index);
      return true;
    }
  }
  return false;
}

static bool delay_writes(SharedLoop *shared) {
  Batch *batch = &shared->batch;
  bool changed = false;
  FOR_EACH (write, batch->instructions) {
    if (!is_shared_write(write) || write == shared->conflicts.ticket) continue;
    BatchStage earliest = shared->has_checks ? BATCH_COMMIT : BATCH_COMPUTE;
    changed |= batch_delay(batch, write, batch_stage(batch, write) == BATCH_CARRY ? BATCH_FINISH : earliest);
  }
  return changed;
}

/* All iterations of a batch share the locals, so each must be through with them in one stage. */
static bool keep_locals_together(Batch *batch) {
  bool changed = false;
  const Instruction *earlier = NULL;
  FOR_EACH (local, batch->instructions) {
    if (!instruction_uses_local_memory(local)) continue;
    if (earlier) changed |= batch_delay(batch, earlier, batch_stage(batch, local));
    if (earlier) changed |= batch_delay(batch, local, batch_stage(batch, earlier));
    earlier = local;
  }
  return changed;
}

/* Around claims, an iteration's effects keep their order. The ticket has BATCH_CARRY to itself. */
static bool order_around_claims(SharedLoop *shared) {
  Batch *batch = &shared->batch;
  Instruction *ticket = shared->conflicts.ticket;
  bool changed = ticket && batch_delay(batch, ticket, BATCH_CARRY);
  BatchStage reached = BATCH_FETCH;
  FOR_EACH (instruction, batch->instructions) {
    if (instruction != ticket && batch_stage(batch, instruction) == BATCH_CARRY)
      changed |= batch_delay(batch, instruction, BATCH_FINISH);
    if (!instruction_effects(instruction) && !instruction_is_check(instruction)) continue;
    if (batch_stage(batch, instruction) != BATCH_FETCH) changed |= batch_delay(batch, instruction, reached);
    if (batch_stage(batch, instruction) > reached) reached = batch_stage(batch, instruction);
  }
  return changed;
}

static void settle_stages(SharedLoop *shared) {
  Batch *batch = &shared->batch;
  for (bool changed = true; changed;) {
    batch_settle(batch);
    changed = delay_late_reductions(shared);
    FOR_EACH (order, shared->conflicts.orders)
      changed |= batch_delay(batch, order.second, batch_stage(batch, order.first));
    changed |= delay_writes(shared);
    changed |= keep_locals_together(batch);
    changed |= shared->conflicts.has_claims && order_around_claims(shared);
  }
}

/* Where a claim decides whether it is made, it is made ahead for all. A failure only leads to the loop as written. */
static void make_checks_ahead_of_claims(SharedLoop *shared) {
  Batch *batch = &shared->batch;
  bool has_claimed = false;
  FOR_EACH (check, batch->instructions) {
    has_claimed |= is_shared_write(check) && check->users.count;
    if (!has_claimed || check->op != OP_CHECK_INDEX || !batch_has_check(batch, check) ||
        loop_defines(batch->loop, OPERAND(check, 0)) || OPERAND(check, 1)->type->kind != TYPE_INT32 ||
        !batch_fetch_loads_of(batch, OPERAND(check, 1)))
      continue;
    LIST_PUSH(batch->nest->arena, shared->early_checks, check);
  }
  FOR_EACH (check, shared->early_checks) map_add_pair(batch->nest->arena, &batch->left_out, check, NULL);
}

/* What follows from a ticket cannot be checked ahead of it, so there the launch speculates. */
static bool can_make_check(SharedLoop *shared, const Instruction *check) {
  const Batch *batch = &shared->batch;
  if (batch_stage(batch, check) == BATCH_COMPUTE) return instruction_is_check(check);
  shared->has_late_checks = true;
  return shared->conflicts.ticket && batch_stage(batch, check) == BATCH_FINISH && check->op == OP_CHECK_INDEX;
}

static bool claims_are_in_place(const SharedLoop *shared) {
  const Instruction *ticket = shared->conflicts.ticket;
  bool is_carried = false;
  FOR_EACH (phi, shared->batch.carried) is_carried |= batch_stage(&shared->batch, phi) >= BATCH_CARRY;
  return !is_carried && (!ticket || batch_stage(&shared->batch, ticket) == BATCH_CARRY);
}

static const char *judge_stages(SharedLoop *shared) {
  const Batch *batch = &shared->batch;
  int carry_cost = 0, other_cost = 0;
  FOR_EACH (instruction, batch->instructions) {
    BatchStage stage = batch_stage(batch, instruction);
    if (batch_has_check(batch, instruction) && !can_make_check(shared, instruction))
      return "an inner loop may throw after it has stored, or on a value that it carries";
    if (stage != BATCH_CARRY || shared->conflicts.has_claims) {
      other_cost += instruction_cost(instruction);
      continue;
    }
    bool is_heavy = instruction->block->loop != batch->loop->header || instruction_effects(instruction) & EFFECT_READS;
    carry_cost += is_heavy ? LOOP_COST : instruction_cost(instruction);
  }
  FOR_EACH (phi, batch->carried) {
    FOR_EACH (next, phi->operands)
      if (batch_stage(batch, next) > batch_stage(batch, phi) || batch_stage(batch, phi) > BATCH_CARRY)
        carry_cost += LOOP_COST;
  }
  FOR_EACH (load, shared->conflicts.early_loads)
    if (batch_stage(batch, load) != BATCH_FETCH) carry_cost += LOOP_COST;
  shared->relay_cost = carry_cost;
  shared->other_cost = other_cost;
  shared->relays = !shared->conflicts.has_claims && batch_has_stage(batch, BATCH_CARRY);
  bool is_serial = (shared->conflicts.has_claims && !claims_are_in_place(shared)) || carry_cost > MOST_CARRY_COST ||
                   (carry_cost > LIGHT_CARRY_COST && carry_cost > other_cost);
  return is_serial ? "each iteration of an inner loop has to wait for the one before" : NULL;
}

static void fetch_loads(SharedLoop *shared) {
  FOR_EACH (load, shared->batch.instructions) {
    bool can_move = load->op == OP_LOAD && !instruction_uses_local_memory(load);
    can_move &= !shared->conflicts.has_claims || load->flags & FLAG_UNWRITTEN;
    FOR_EACH (order, shared->conflicts.orders) can_move &= order.second != load;
    if (can_move) batch_fetch(&shared->batch, load);
  }
}

static const char *plan_stages(SharedLoop *shared) {
  Batch *batch = &shared->batch;
  Checks checks = checks_hoist(&shared->guard, HOIST_LIKELY);
  FOR_EACH (check, checks.hoisted) map_add_pair(batch->nest->arena, &batch->left_out, check, NULL);
  FOR_EACH (instruction, batch->instructions) {
    shared->has_checks |= batch_has_check(batch, instruction);
    shared->stores |= is_shared_write(instruction);
  }
  const char *obstacle = conflicts_find(&shared->guard, batch, &shared->conflicts);
  if (obstacle) return obstacle;
  FOR_EACH (mirror, shared->conflicts.mirrors) map_add_pair(batch->nest->arena, &batch->left_out, mirror.store, NULL);
  make_checks_ahead_of_claims(shared);
  find_reductions(shared);
  settle_stages(shared);
  obstacle = judge_stages(shared);
  /* A load must not pass the check that was made early for it. */
  if (!obstacle && !shared->early_checks.count) fetch_loads(shared);
  return obstacle;
}

const char *shared_loop_plan(Nest *nest, Block *header, SharedLoop *shared) {
  const Loop *loop = loop_of_block(&nest->tree, header);
  int64_t trips = loop_constant_trips(loop);
  if (trips >= 0 && trips < LEAST_SHARED_TRIPS) return "an inner loop is short";
  if (!loop_keeps_locals_inside(loop)) return "an inner loop leaves a value for later code";
  if (loop_is_canonical(loop)) time_searches(nest, loop);
  if (!loop_is_canonical(loop) || !batch_open(&shared->batch, nest, header))
    return "an inner loop has no plain trip count";
  nest->header = header;
  shared->guard = guard_for(nest);
  const char *obstacle = plan_stages(shared);
  nest->header = NULL;
  return obstacle;
}

Block *shared_loop_write_guard(SharedLoop *shared, Builder *builder) {
  Nest *nest = shared->batch.nest;
  Block *otherwise = block_new(builder->function), *passed = block_new(builder->function);
  nest->header = shared->batch.loop->header;
  guard_open(&shared->guard, builder->block, otherwise, builder->position);
  guard_close(&shared->guard, builder->block = passed);
  nest->header = NULL;
  return otherwise;
}
