/* team_code.c: writes the loops that the lanes of a team share. Whole batches come first, with many loads under way;
 * then short ones, in which the lanes past the end sit out. */
#include "tuning/teams.h"

#include "ir/uses.h"
#include "tuning/costs.h"
#include "tuning/guard_code.h"

/* In a relay, a lane takes a run of neighbouring iterations for each turn, unless that would scatter its stores. */
enum { RELAY_RUN = 4 };
/* Iterations for each lane in a whole batch, by the cost of one. */
enum { LIGHT_COST = 16, MODERATE_COST = 120, LIGHT_BATCH = 16, MODERATE_BATCH = 8, WIDEST_SPAN = 128 };
enum { MOST_UNROLLED_CARRY_COST = 8 };

typedef struct {
  SharedLoop *shared;
  Batch *batch;
  Builder builder;
  Instruction *lanes, *lane;
  int run;
  Block *done;
  /* Of the batch that is being written. */
  Instruction *first;
  Instruction *count; /* of its iterations; null for a whole one */
} Team;

static Instruction *number(Team *team, int64_t value) {
  return build_int32(&team->builder, value);
}

static Instruction *exact(Team *team, Opcode op, Instruction *first, Instruction *second) {
  return build_exact(&team->builder, op, first, second);
}

static Instruction *from_lane(Builder *builder, Instruction *value, Instruction *lane, Instruction *lanes) {
  return build_intrinsic(builder, INTRINSIC_TEAM_SHUFFLE, value->type, OPERANDS(value, lane, lanes));
}

static OpenLoop open_unrolled(Team *team, const char *name, int count) {
  if (count == 1) return (OpenLoop){.index = number(team, 0)};
  OpenLoop loop = build_for(&team->builder, name, number(team, 0), number(team, count));
  header_set_unrolling(loop.header, 0);
  return loop;
}

static void close_loop(Team *team, const OpenLoop *loop) {
  if (loop->header) build_end_for(&team->builder, loop);
}

static int span_of_group(const Team *team) {
  return (int)team->lanes->integer * team->run;
}

/* The lane's own iterations of one group: a run. */
static void write_run(Team *team, BatchStage stage, Instruction *group) {
  OpenLoop item = open_unrolled(team, "item", team->run);
  Instruction *own = exact(team, OP_MULTIPLY, team->lane, number(team, team->run));
  Instruction *ahead =
      exact(team, OP_ADD, exact(team, OP_MULTIPLY, group, number(team, span_of_group(team))), item.index);
  Block *after =
      team->count ? build_if(&team->builder, exact(team, OP_LESS, exact(team, OP_ADD, own, ahead), team->count)) : NULL;
  batch_write_stage(team->batch, &team->builder, stage,
                    exact(team, OP_ADD, exact(team, OP_ADD, team->first, own), ahead),
                    exact(team, OP_ADD, exact(team, OP_MULTIPLY, group, number(team, team->run)), item.index));
  if (after) build_end(&team->builder, after);
  close_loop(team, &item);
}

static int cost_of_stage(const Batch *batch, BatchStage stage) {
  int cost = 0;
  FOR_EACH (instruction, batch->instructions)
    if (batch_stage(batch, instruction) == stage) cost += instruction_cost(instruction);
  return cost;
}

/* Every lane folds its run into the values so far, and all take the result of the one whose turn it is. */
static void write_relay(Team *team, Instruction *group) {
  Builder *builder = &team->builder;
  Batch *batch = team->batch;
  Instruction *turns = team->lanes;
  if (team->count)
    turns = build(builder, OP_DIVIDE, turns->type, exact(team, OP_ADD, team->count, number(team, team->run - 1)),
                  number(team, team->run));
  OpenLoop turn = build_for(builder, "turn", number(team, 0), turns);
  header_set_unrolling(turn.header,
                       !team->count && cost_of_stage(batch, BATCH_CARRY) <= MOST_UNROLLED_CARRY_COST ? 0 : 1);
  /* What a lane keeps for later has to be from its own turn. */
  Block *after =
      batch_has_stage(batch, BATCH_FINISH) ? build_if(builder, exact(team, OP_EQUAL, team->lane, turn.index)) : NULL;
  write_run(team, BATCH_CARRY, group);
  if (after) build_end(builder, after);
  FOR_EACH (phi, batch->carried) {
    Instruction *slot = batch_slot(batch, phi);
    if (batch_stage(batch, phi) == BATCH_CARRY)
      build_store(builder, slot, from_lane(builder, build_load(builder, slot), turn.index, team->lanes));
  }
  build_end_for(builder, &turn);
}

static void leave_if_any_failed(Team *team) {
  Builder *builder = &team->builder;
  Instruction *failed = build_load(builder, team->batch->failed);
  Block *passed = block_new(builder->function);
  build_branch(builder, build_intrinsic(builder, INTRINSIC_TEAM_ANY, failed->type, OPERANDS(failed, team->lanes)),
               team->done, passed);
  builder->block = passed;
}

static void write_stages(Team *team, int groups) {
  batch_begin(team->batch, groups * team->run);
  for (BatchStage stage = BATCH_FETCH; stage < BATCH_STAGE_COUNT; stage++) {
    if (batch_has_stage(team->batch, stage)) {
      OpenLoop group = open_unrolled(team, "group", groups);
      if (stage == BATCH_CARRY)
        write_relay(team, group.index);
      else
        write_run(team, stage, group.index);
      close_loop(team, &group);
    }
    if (stage == BATCH_COMPUTE && team->shared->has_checks) leave_if_any_failed(team);
  }
}

static Instruction *span_fits(Team *team, Instruction *span) {
  Builder *builder = &team->builder;
  Type *int64 = builder->universe->int64;
  Instruction *end =
      exact(team, OP_ADD, build_convert(builder, team->first, int64), build_convert(builder, span, int64));
  return exact(team, OP_LESS_EQUAL, end, build_convert(builder, team->batch->limit, int64));
}

/* A short batch has one group. */
static void write_batches(Team *team, int groups, bool is_whole) {
  Builder *builder = &team->builder;
  Instruction *slot = batch_slot(team->batch, team->batch->loop->trips.counter), *limit = team->batch->limit;
  Block *header = block_new(builder->function);
  build_end(builder, header);
  Instruction *first = team->first = build_load(builder, slot), *span = number(team, groups * span_of_group(team));
  Block *exit = build_if(builder, is_whole ? span_fits(team, span) : exact(team, OP_LESS, first, limit));
  header_set_unrolling(header, 1);
  team->count = is_whole ? NULL
                         : build_select(builder, span_fits(team, span), span,
                                        build(builder, OP_SUBTRACT, first->type, limit, first));
  if (team->count) team->count->variable = build_slot(builder, first->type, "count");
  write_stages(team, groups);
  build_store(builder, slot, exact(team, OP_ADD, first, is_whole ? span : team->count));
  build_jump(builder, header);
  builder->block = exit;
}

/* How many iterations a lane takes in a whole batch. */
static int batch_size(const Team *team) {
  int cost = 0;
  for (BatchStage stage = BATCH_FETCH; stage < BATCH_STAGE_COUNT; stage++) cost += cost_of_stage(team->batch, stage);
  if (cost > MODERATE_COST || team->batch->loop->children.count || !batch_has_stage(team->batch, BATCH_FETCH))
    return team->run;
  int size = cost <= LIGHT_COST && team->run > 1 ? LIGHT_BATCH : MODERATE_BATCH;
  while (size * team->lanes->integer > WIDEST_SPAN) size /= 2;
  return size;
}

static void start_reduction(Team *team, const Reduction *reduction) {
  Builder *builder = &team->builder;
  Instruction *slot = batch_slot(team->batch, reduction->phi);
  build_store(builder, slot,
              build_select(builder, exact(team, OP_EQUAL, team->lane, number(team, 0)), build_load(builder, slot),
                           build_constant(builder, reduction->phi->type, reduction_identity(reduction))));
}

/* A butterfly, which leaves the total in every lane. */
static void finish_reduction(Team *team, const Reduction *reduction) {
  Builder *builder = &team->builder;
  Instruction *slot = batch_slot(team->batch, reduction->phi), *total = build_load(builder, slot);
  for (int64_t distance = team->lanes->integer / 2; distance; distance /= 2) {
    Instruction *partner = build(builder, OP_XOR, team->lane->type, team->lane, number(team, distance));
    total = build(builder, reduction->operation, total->type, total, from_lane(builder, total, partner, team->lanes));
  }
  build_store(builder, slot, total);
}

void team_write_loop(SharedLoop *shared, int lanes) {
  Batch *batch = &shared->batch;
  const Loop *loop = batch->loop;
  Team team = {.shared = shared, .batch = batch, .builder = batch_detach(batch)};
  Builder *builder = &team.builder;
  team.lanes = number(&team, lanes);
  team.lane = build_intrinsic(builder, INTRINSIC_TEAM_LANE, team.lanes->type, OPERANDS(team.lanes));
  team.lane->variable = build_slot(builder, team.lane->type, "lane");
  team.run = batch_has_stage(batch, BATCH_CARRY) && !shared->stores && !shared->has_checks ? RELAY_RUN : 1;
  team.done = block_new(builder->function);
  build_intrinsic(builder, INTRINSIC_TEAM_SYNC, NULL, OPERANDS(team.lanes));
  Block *rest = block_new(builder->function), *passed = block_new(builder->function);
  batch->nest->header = loop->header;
  guard_open(&shared->guard, builder->block, rest, builder->position);
  guard_close(&shared->guard, builder->block = passed);
  batch->nest->header = NULL;
  bool may_stop_early = shared->has_checks || rest->predecessors.count;
  if (shared->has_checks) {
    batch->failed = build_slot(builder, builder->universe->boolean, "failed");
    build_store(builder, batch->failed, build_constant(builder, builder->universe->boolean, false));
  }
  FOR_EACH (reduction, shared->reductions) start_reduction(&team, &reduction);
  int groups = batch_size(&team) / team.run;
  if (groups > 1) write_batches(&team, groups, true);
  write_batches(&team, 1, false);
  build_end(builder, team.done);
  FOR_EACH (reduction, shared->reductions) finish_reduction(&team, &reduction);
  if (shared->stores) build_intrinsic(builder, INTRINSIC_TEAM_SYNC, NULL, OPERANDS(team.lanes));
  build_end(builder, rest);
  batch_attach(batch, builder);
  header_set_unrolling(loop->header, 1);
  if (!may_stop_early)
    OPERAND(loop->header->last, 0) = build_constant(builder, builder->universe->boolean, !loop->tests.items[0].holds);
}

/* The first lane makes the stores, so it also says what the loads give. The lanes cannot come apart then, even where
 * another iteration races with this one. */
void team_write_access(Instruction *access, int lanes) {
  Builder builder = builder_before(access->next);
  Instruction *size = build_int32(&builder, lanes), *first = build_int32(&builder, 0);
  if (access->op == OP_LOAD) {
    uses_replace(access, from_lane(&builder, access, first, size));
    return;
  }
  builder.before = access;
  Instruction *lane = build_intrinsic(&builder, INTRINSIC_TEAM_LANE, size->type, OPERANDS(size));
  instruction_run_only_if(access, build_exact(&builder, OP_EQUAL, lane, first));
}
