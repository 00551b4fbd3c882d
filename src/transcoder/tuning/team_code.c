/* team_code.c: writes the loops that the lanes of a team share. A whole batch has many loads under way. Where there
 * is no room for one, a short batch takes its place, in which the lanes past the end sit out. */
#include "tuning/shared_loops.h"

#include "ir/uses.h"
#include "tuning/costs.h"
#include "tuning/loop_copy.h"

/* Iterations for each lane in a whole batch, by the cost of one. */
enum { LIGHT_COST = 16, MODERATE_COST = 120, LIGHT_BATCH = 16, MODERATE_BATCH = 8, WIDEST_SPAN = 256 };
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

static void pass_on_carried(Team *team, Instruction *lane, Instruction *lanes) {
  Builder *builder = &team->builder;
  FOR_EACH (phi, team->batch->carried) {
    Instruction *slot = batch_slot(team->batch, phi);
    if (batch_stage(team->batch, phi) == BATCH_CARRY)
      build_store(builder, slot, from_lane(builder, build_load(builder, slot), lane, lanes));
  }
}

/* Every lane folds its run into the values so far, and all take the result of the one whose turn it is. */
static void write_turns(Team *team, Instruction *group, Instruction *turns, Instruction *lane, Instruction *lanes) {
  Builder *builder = &team->builder;
  Batch *batch = team->batch;
  OpenLoop turn = build_for(builder, "turn", number(team, 0), turns);
  header_set_unrolling(turn.header,
                       !team->count && cost_of_stage(batch, BATCH_CARRY) <= MOST_UNROLLED_CARRY_COST ? 0 : 1);
  /* What a lane keeps for later has to be from its own turn. */
  Block *after =
      batch_has_stage(batch, BATCH_FINISH) ? build_if(builder, exact(team, OP_EQUAL, lane, turn.index)) : NULL;
  write_run(team, BATCH_CARRY, group);
  if (after) build_end(builder, after);
  pass_on_carried(team, turn.index, lanes);
  build_end_for(builder, &turn);
}

/* A block's lanes meet only at barriers, so there the warps take turns, and the lanes within each. */
static void write_relay(Team *team, Instruction *group) {
  Builder *builder = &team->builder;
  Instruction *turns = team->lanes;
  if (team->lanes->integer <= WARP_LANES) {
    if (team->count)
      turns = build(builder, OP_DIVIDE, turns->type, exact(team, OP_ADD, team->count, number(team, team->run - 1)),
                    number(team, team->run));
    write_turns(team, group, turns, team->lane, team->lanes);
    return;
  }
  Instruction *lanes = number(team, WARP_LANES);
  Instruction *lane = build_intrinsic(builder, INTRINSIC_TEAM_LANE, lanes->type, OPERANDS(lanes));
  OpenLoop warp = build_for(builder, "warp", number(team, 0), number(team, BLOCK_LANES / WARP_LANES));
  header_set_unrolling(warp.header, 1);
  Instruction *first = exact(team, OP_MULTIPLY, warp.index, lanes);
  Block *after = build_if(builder, exact(team, OP_EQUAL, exact(team, OP_ADD, first, lane), team->lane));
  write_turns(team, group, lanes, lane, lanes);
  build_end(builder, after);
  pass_on_carried(team, first, team->lanes);
  build_end_for(builder, &warp);
}

static void leave_if_any_failed(Team *team) {
  Builder *builder = &team->builder;
  Instruction *failed = build_load(builder, team->batch->failed);
  Block *passed = block_new(builder->function);
  build_branch(builder, build_intrinsic(builder, INTRINSIC_TEAM_ANY, failed->type, OPERANDS(failed, team->lanes)),
               team->done, passed);
  builder->block = passed;
}

/* Conflicts */

static Instruction *least(Team *team, Instruction *first, Instruction *second) {
  return build_select(&team->builder, exact(team, OP_LESS, first, second), first, second);
}

/* An iteration that may meet any other goes by itself. */
static Instruction *at_least_one(Team *team, Instruction *count) {
  Instruction *one = build_constant(&team->builder, count->type, 1);
  return build_select(&team->builder, exact(team, OP_LESS, count, one), one, count);
}

static Instruction *first_lane_with(Team *team, Instruction *condition) {
  return build_intrinsic(&team->builder, INTRINSIC_TEAM_FIRST, team->lanes->type, OPERANDS(condition, team->lanes));
}

static Instruction *value_in_lane(Team *team, Instruction *value) {
  Instruction *index = build(&team->builder, OP_ADD, team->first->type, team->first, team->lane);
  return batch_write_value(team->batch, &team->builder, value, index, number(team, 0));
}

static bool takes_votes(const Conflicts *conflicts) {
  FOR_EACH (crossing, conflicts->crossings)
    if (!crossing.step) return true;
  return conflicts->keys.count;
}

static void end_batch_at_conflict(Team *team) {
  Builder *builder = &team->builder;
  const Conflicts *conflicts = &team->shared->conflicts;
  FOR_EACH (key, conflicts->keys) {
    Instruction *repeats = build_intrinsic(builder, INTRINSIC_TEAM_REPEATS, builder->universe->boolean,
                                           OPERANDS(value_in_lane(team, key), team->lanes));
    team->count = least(team, team->count, first_lane_with(team, repeats));
  }
  FOR_EACH (crossing, conflicts->crossings) {
    if (crossing.step) continue;
    Instruction *moving = value_in_lane(team, crossing.moving);
    Instruction *meets = exact(team, OP_EQUAL, moving, value_in_lane(team, crossing.fixed));
    team->count = least(team, team->count, at_least_one(team, first_lane_with(team, meets)));
  }
}

/* How many iterations are left, or come ahead of the next crossing. It is unsigned, since it may pass 2^31. */
static Instruction *room_for_batch(Team *team) {
  Builder *builder = &team->builder;
  Type *int32 = team->first->type, *uint32 = builder->universe->elements[ELEMENT_U4];
  Instruction *room =
      build_convert(builder, build(builder, OP_SUBTRACT, int32, team->batch->limit, team->first), uint32);
  FOR_EACH (crossing, team->shared->conflicts.crossings) {
    if (!crossing.step) continue;
    Instruction *moving = batch_write_value(team->batch, builder, crossing.moving, team->first, NULL);
    Instruction *fixed = batch_write_value(team->batch, builder, crossing.fixed, team->first, NULL);
    Instruction *distance = build_convert(builder, build(builder, OP_SUBTRACT, int32, fixed, moving), uint32);
    Instruction *steps = build(builder, OP_DIVIDE, uint32, distance, build_constant(builder, uint32, crossing.step));
    room = least(team, room, at_least_one(team, steps));
  }
  return room;
}

static void make_early_checks(Team *team) {
  Builder *builder = &team->builder;
  Type *uint32 = builder->universe->elements[ELEMENT_U4];
  FOR_EACH (check, team->shared->early_checks) {
    Instruction *index = build_convert(builder, value_in_lane(team, OPERAND(check, 1)), uint32);
    Instruction *length = build(builder, OP_LENGTH, team->lane->type, OPERAND(check, 0), NULL);
    Instruction *is_outside = exact(team, OP_GREATER_EQUAL, index, build_convert(builder, length, uint32));
    Block *after = build_if(
        builder, build(builder, OP_AND, is_outside->type, exact(team, OP_LESS, team->lane, team->count), is_outside));
    build_store(builder, team->batch->failed, build_constant(builder, is_outside->type, true));
    build_end(builder, after);
  }
}

/* The stage runs twice: to learn which lanes come to the ticket, and with those taken. */
static void write_tickets(Team *team) {
  Builder *builder = &team->builder;
  Batch *batch = team->batch;
  Instruction *ticket = batch->replaced = team->shared->conflicts.ticket;
  Instruction *wants = batch->stand_in = build_slot(builder, builder->universe->boolean, "wants_ticket");
  build_store(builder, wants, build_constant(builder, builder->universe->boolean, false));
  write_run(team, BATCH_CARRY, number(team, 0));
  Instruction *taken = build_intrinsic(builder, INTRINSIC_TEAM_TICKET, ticket->type,
                                       OPERANDS(OPERAND(ticket, 0), build_load(builder, wants), team->lanes));
  build_store(builder, batch->stand_in = build_slot(builder, ticket->type, "ticket"), taken);
  write_run(team, BATCH_CARRY, number(team, 0));
}

/* Batches */

static void write_stage(Team *team, BatchStage stage, int groups) {
  OpenLoop group = open_unrolled(team, "group", groups);
  if (stage != BATCH_CARRY)
    write_run(team, stage, group.index);
  else if (team->shared->relays)
    write_relay(team, group.index);
  else
    write_tickets(team);
  close_loop(team, &group);
}

static void write_batch(Team *team, int groups) {
  const SharedLoop *shared = team->shared;
  batch_begin(team->batch, groups * team->run);
  for (BatchStage stage = BATCH_FETCH; stage < BATCH_STAGE_COUNT; stage++) {
    if (batch_has_stage(team->batch, stage)) write_stage(team, stage, groups);
    if (stage == BATCH_FETCH && team->count) end_batch_at_conflict(team);
    if (stage == BATCH_FETCH && shared->conflicts.early_loads.count)
      build_intrinsic(&team->builder, INTRINSIC_TEAM_SYNC, NULL, OPERANDS(team->lanes));
    if (stage == BATCH_COMPUTE) make_early_checks(team);
    if (stage == BATCH_COMPUTE && shared->has_checks) leave_if_any_failed(team);
    if (stage == BATCH_FINISH && shared->has_late_checks)
      build_intrinsic(&team->builder, INTRINSIC_TEAM_FOLLOW_FAULT, NULL, OPERANDS(team->lanes));
  }
  if (shared->conflicts.keys.count || shared->conflicts.crossings.count)
    build_intrinsic(&team->builder, INTRINSIC_TEAM_SYNC, NULL, OPERANDS(team->lanes));
  Instruction *taken = team->count ? team->count : number(team, groups * span_of_group(team));
  build_store(&team->builder, batch_slot(team->batch, team->batch->loop->trips.counter),
              exact(team, OP_ADD, team->first, taken));
}

typedef struct {
  Block *header;
  Instruction *room;
} BatchLoop;

static BatchLoop open_batch_loop(Team *team) {
  Builder *builder = &team->builder;
  Block *header = block_new(builder->function), *body = block_new(builder->function);
  build_end(builder, header);
  team->first = build_load(builder, batch_slot(team->batch, team->batch->loop->trips.counter));
  build_branch(builder, exact(team, OP_LESS, team->first, team->batch->limit), body, team->done);
  header_set_unrolling(header, 1);
  builder->block = body;
  return (BatchLoop){header, room_for_batch(team)};
}

/* A short batch has one group. Whole ones can follow it only past a crossing; otherwise each kind has a loop of its
 * own, which takes fewer registers. */
static void write_batches(Team *team, int groups) {
  Builder *builder = &team->builder;
  BatchLoop loop = open_batch_loop(team);
  if (groups > 1) {
    Instruction *span = build_constant(builder, loop.room->type, (int64_t)groups * span_of_group(team));
    Block *otherwise = build_if(builder, exact(team, OP_GREATER_EQUAL, loop.room, span));
    write_batch(team, groups);
    build_jump(builder, loop.header);
    builder->block = otherwise;
    if (!team->shared->conflicts.crossings.count) loop = open_batch_loop(team);
  }
  Instruction *span = build_constant(builder, loop.room->type, span_of_group(team));
  team->count = build_convert(builder, least(team, loop.room, span), team->first->type);
  team->count->variable = build_slot(builder, team->first->type, "count");
  write_batch(team, 1);
  build_jump(builder, loop.header);
  builder->block = team->done;
}

/* How many iterations a lane takes in a whole batch. */
static int batch_size(const Team *team) {
  if (takes_votes(&team->shared->conflicts) || team->shared->conflicts.has_claims) return team->run;
  int cost = 0;
  for (BatchStage stage = BATCH_FETCH; stage < BATCH_STAGE_COUNT; stage++) cost += cost_of_stage(team->batch, stage);
  if (cost > MODERATE_COST || team->batch->loop->children.count || !batch_has_stage(team->batch, BATCH_FETCH))
    return team->run;
  int size = cost <= LIGHT_COST && team->run > 1 ? LIGHT_BATCH : MODERATE_BATCH;
  int64_t lanes = team->lanes->integer < WARP_LANES ? team->lanes->integer : WARP_LANES;
  while (size > team->run && size * lanes > WIDEST_SPAN) size /= 2;
  return size;
}

/* Reductions */

static void start_reduction(Team *team, const Reduction *reduction) {
  Builder *builder = &team->builder;
  Instruction *slot = batch_slot(team->batch, reduction->phi);
  if (reduction_is_idempotent(reduction)) return;
  build_store(builder, slot,
              build_select(builder, exact(team, OP_EQUAL, team->lane, number(team, 0)), build_load(builder, slot),
                           build_constant(builder, reduction->phi->type, reduction_identity(reduction))));
}

/* A value that the loop carries, in this lane and in its partner. */
typedef struct {
  Instruction *slot, *own, *other;
} Pair;

static Pair exchange(Team *team, const Instruction *phi, Instruction *partner) {
  Instruction *slot = batch_slot(team->batch, phi), *own = build_load(&team->builder, slot);
  return (Pair){slot, own, from_lane(&team->builder, own, partner, team->lanes)};
}

static void keep_one(Builder *builder, Pair pair, Instruction *takes_other) {
  build_store(builder, pair.slot, build_select(builder, takes_other, pair.other, pair.own));
}

/* The later find has to beat the earlier one, as it would have had to in the loop. */
static void merge_searches(Team *team, const Reduction *search, Instruction *partner) {
  Builder *builder = &team->builder;
  Pair best = exchange(team, search->phi, partner), time = exchange(team, search->companions.items[0], partner);
  Instruction *other_wins = build_compare(builder, search->preference, best.other, best.own);
  Instruction *own_wins = build_compare(builder, search->preference, best.own, best.other);
  Instruction *takes_other = build_select(builder, build_compare(builder, OP_GREATER, time.other, time.own), other_wins,
                                          build(builder, OP_NOT, own_wins->type, own_wins, NULL));
  keep_one(builder, best, takes_other);
  FOR_EACH (companion, search->companions)
    keep_one(builder, companion_index ? exchange(team, companion, partner) : time, takes_other);
}

static void merge_totals(Team *team, const Reduction *reduction, Instruction *partner) {
  Builder *builder = &team->builder;
  Pair total = exchange(team, reduction->phi, partner);
  Type *type = total.own->type;
  build_store(builder, total.slot,
              reduction->intrinsic
                  ? build_intrinsic(builder, reduction->intrinsic, type, OPERANDS(total.own, total.other))
                  : build(builder, reduction->operation, type, total.own, total.other));
}

/* A butterfly, which leaves the result in every lane. */
static void finish_reduction(Team *team, const Reduction *reduction) {
  for (int64_t distance = team->lanes->integer / 2; distance; distance /= 2) {
    Instruction *partner = build(&team->builder, OP_XOR, team->lane->type, team->lane, number(team, distance));
    (reduction->operation == OP_SELECT ? merge_searches : merge_totals)(team, reduction, partner);
  }
}

static void write_mirror(Team *team, Mirror mirror) {
  Builder *builder = &team->builder;
  const Loop *loop = team->batch->loop;
  Instruction *counter = build_load(builder, batch_slot(team->batch, loop->trips.counter));
  Block *after = build_if(builder, exact(team, OP_NOT_EQUAL, counter, loop->trips.first));
  build_store(builder, loop_copy_invariant(builder, loop, OPERAND(mirror.store, 0)),
              build_load(builder, batch_slot(team->batch, mirror.phi)));
  build_end(builder, after);
}

void team_write_loop(SharedLoop *shared, int lanes) {
  Batch *batch = &shared->batch;
  const Loop *loop = batch->loop;
  Team team = {.shared = shared, .batch = batch, .builder = batch_detach(batch)};
  Builder *builder = &team.builder;
  team.lanes = number(&team, lanes);
  team.lane = build_intrinsic(builder, INTRINSIC_TEAM_LANE, team.lanes->type, OPERANDS(team.lanes));
  team.lane->variable = build_slot(builder, team.lane->type, "lane");
  team.run = shared->relays && !shared->has_checks && !loop->children.count && !takes_votes(&shared->conflicts)
                 ? RELAY_RUN
                 : 1;
  team.done = block_new(builder->function);
  build_intrinsic(builder, INTRINSIC_TEAM_SYNC, NULL, OPERANDS(team.lanes));
  Block *rest = shared_loop_write_guard(shared, builder);
  bool may_stop_early = shared->has_checks || rest->predecessors.count;
  if (shared->has_checks) {
    batch->failed = build_slot(builder, builder->universe->boolean, "failed");
    build_store(builder, batch->failed, build_constant(builder, builder->universe->boolean, false));
  }
  FOR_EACH (reduction, shared->reductions) start_reduction(&team, &reduction);
  write_batches(&team, batch_size(&team) / team.run);
  FOR_EACH (reduction, shared->reductions) finish_reduction(&team, &reduction);
  FOR_EACH (mirror, shared->conflicts.mirrors) write_mirror(&team, mirror);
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
  Builder before = builder_before(access), after = builder_before(access->next);
  Instruction *size = build_int32(&before, lanes), *first = build_int32(&before, 0);
  if (access->op == OP_LOAD) {
    uses_replace(access, from_lane(&after, access, first, size));
    return;
  }
  Instruction *result = access->users.count ? build_slot(&after, access->type, "result") : NULL;
  if (result) uses_replace(access, from_lane(&after, build_load(&after, result), first, size));
  Instruction *lane = build_intrinsic(&before, INTRINSIC_TEAM_LANE, size->type, OPERANDS(size));
  instruction_run_only_if(access, build_exact(&before, OP_EQUAL, lane, first));
  after = builder_before(access->next);
  if (result) build_store(&after, result, access);
}
