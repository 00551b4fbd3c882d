#include "tuning/teams.h"

#include "tuning/checks.h"
#include "tuning/costs.h"
#include "tuning/independence.h"
#include "tuning/remarks.h"
#include "types/types.h"

/* Eight lanes take a sector of floats, and make a relay four times cheaper than a warp does. */
enum { SMALL_TEAM = 8, WARP = 32 };
enum { LEAST_TRIPS = 16, LIGHT_CARRY_COST = 24, MOST_CARRY_COST = 64 };
/* Beyond this, threads that each have an iteration of their own keep the GPU busy enough. */
enum { FEW_ITERATIONS = 16384 };

typedef struct {
  Guard *guard;
  Nest *nest;
  MemoryAccesses accesses;
  LIST(SharedLoop *) loops;
  const char *reason; /* why the first loop that was tried is not shared */
} Teams;

/* The stages of one loop */

typedef struct {
  const Instruction *first, *second;
} Order;

typedef LIST(Order) OrderList;

/* Lists the pairs that may meet within one iteration. */
static const char *find_dependence(SharedLoop *shared, OrderList *orders) {
  Guard *guard = &shared->guard;
  const Loop *loop = shared->batch.loop;
  MemoryAccesses accesses = accesses_of(guard->nest);
  for (const MemoryAccess *second = accesses.all.items; second < accesses.all.items + accesses.all.count; second++) {
    if (!loop_defines(loop, second->instruction)) continue;
    shared->stores |= second->writes;
    for (const MemoryAccess *first = accesses.all.items; first <= second; first++) {
      if (!loop_defines(loop, first->instruction) || accesses_commute(guard, first, second, loop)) continue;
      const Instruction *counter = loop->trips.counter;
      if (!subscripts_tie_counters(guard, (LoopAccess){first, counter}, (LoopAccess){second, counter}, loop))
        return text_format(guard->nest->arena, "iterations of an inner loop may meet in '%s'",
                           nest_name(guard->nest, (first->writes ? first : second)->element));
      if (first != second) LIST_PUSH(guard->nest->arena, *orders, ((Order){first->instruction, second->instruction}));
    }
  }
  return NULL;
}

static bool is_shared_write(const Instruction *instruction) {
  return instruction_effects(instruction) & EFFECT_WRITES && !instruction_uses_local_memory(instruction);
}

static void find_reductions(SharedLoop *shared) {
  Batch *batch = &shared->batch;
  bool regroups_floats = batch->nest->function->program->options.may_reassociate;
  FOR_EACH (phi, batch->carried) {
    Reduction reduction;
    if (!(type_is_float(phi->type) ? regroups_floats : type_is_integer(phi->type)) ||
        !reduction_of(batch->nest->arena, batch->loop, phi, &reduction))
      continue;
    batch->stages[phi->id] = shared->has_checks ? BATCH_COMMIT : BATCH_COMPUTE;
    LIST_PUSH(batch->nest->arena, shared->reductions, reduction);
  }
}

/* A reduction whose terms come late is relayed like any other value. */
static bool delay_late_reductions(SharedLoop *shared) {
  Batch *batch = &shared->batch;
  FOR_EACH (reduction, shared->reductions) {
    FOR_EACH (update, reduction.updates) {
      if (!batch_delay(batch, reduction.phi, batch_stage(batch, update))) continue;
      if (batch_stage(batch, update) >= BATCH_CARRY) LIST_REMOVE(shared->reductions, reduction_index);
      return true;
    }
  }
  return false;
}

static void settle_stages(SharedLoop *shared, OrderList orders) {
  Batch *batch = &shared->batch;
  for (bool changed = true; changed;) {
    batch_settle(batch);
    changed = delay_late_reductions(shared);
    FOR_EACH (order, orders) changed |= batch_delay(batch, order.second, batch_stage(batch, order.first));
    const Instruction *local = NULL;
    FOR_EACH (instruction, batch->instructions) {
      if (is_shared_write(instruction)) {
        bool is_relayed = batch_stage(batch, instruction) == BATCH_CARRY;
        changed |= batch_delay(batch, instruction,
                               is_relayed           ? BATCH_FINISH
                               : shared->has_checks ? BATCH_COMMIT
                                                    : BATCH_COMPUTE);
      }
      if (!instruction_uses_local_memory(instruction)) continue;
      /* All iterations of a batch share the locals, so each must be through with them in one stage. */
      if (local) changed |= batch_delay(batch, local, batch_stage(batch, instruction));
      if (local) changed |= batch_delay(batch, instruction, batch_stage(batch, local));
      local = instruction;
    }
  }
}

static const char *judge_stages(const SharedLoop *shared) {
  const Batch *batch = &shared->batch;
  int carry_cost = 0, other_cost = 0;
  FOR_EACH (instruction, batch->instructions) {
    BatchStage stage = batch_stage(batch, instruction);
    if (batch_has_check(batch, instruction) && (stage != BATCH_COMPUTE || !instruction_is_check(instruction)))
      return "an inner loop may throw after it has stored, or on a value that it carries";
    if (stage != BATCH_CARRY) {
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
  bool is_serial = carry_cost > MOST_CARRY_COST || (carry_cost > LIGHT_CARRY_COST && carry_cost > other_cost);
  return is_serial ? "each iteration of an inner loop has to wait for the one before" : NULL;
}

static void fetch_loads(SharedLoop *shared, OrderList orders) {
  FOR_EACH (load, shared->batch.instructions) {
    bool can_move = load->op == OP_LOAD && !instruction_uses_local_memory(load);
    FOR_EACH (order, orders) can_move &= order.second != load;
    if (can_move) batch_fetch(&shared->batch, load);
  }
}

static const char *plan_stages(SharedLoop *shared) {
  Batch *batch = &shared->batch;
  Checks checks = checks_hoist(&shared->guard, HOIST_LIKELY);
  FOR_EACH (check, checks.hoisted) map_add_pair(batch->nest->arena, &batch->needless_checks, check, NULL);
  FOR_EACH (instruction, batch->instructions) shared->has_checks |= batch_has_check(batch, instruction);
  OrderList orders = {0};
  const char *obstacle = find_dependence(shared, &orders);
  if (obstacle) return obstacle;
  find_reductions(shared);
  settle_stages(shared, orders);
  obstacle = judge_stages(shared);
  if (!obstacle) fetch_loads(shared, orders);
  return obstacle;
}

static const char *plan_loop(Nest *nest, Block *header, SharedLoop *shared) {
  const Loop *loop = loop_of_block(&nest->tree, header);
  int64_t trips = loop_constant_trips(loop);
  if (trips >= 0 && trips < LEAST_TRIPS) return "an inner loop is short";
  if (!loop_keeps_locals_inside(loop)) return "an inner loop leaves a value for later code";
  if (!loop_is_canonical(loop) || !batch_open(&shared->batch, nest, header))
    return "an inner loop has no plain trip count";
  nest->header = header;
  shared->guard = guard_for(nest);
  const char *obstacle = plan_stages(shared);
  nest->header = NULL;
  return obstacle;
}

/* Which loops */

static bool walks_along_rows(Teams *teams, const Loop *loop, const MemoryAccess *access) {
  return loop->trips.counter && loop_defines(loop, access->instruction) &&
         access_is_coalesced(access_sectors(teams->nest, access, loop->trips.counter));
}

static bool choose_among(Teams *teams, LoopList loops);

/* The outermost loop that moves along rows, or else the innermost that can be shared at all. */
static bool choose(Teams *teams, const Loop *loop) {
  bool is_preferred = false;
  FOR_EACH (access, teams->accesses.all) is_preferred |= walks_along_rows(teams, loop, &access);
  if (!is_preferred && choose_among(teams, loop->children)) return true;
  SharedLoop *shared = NEW(teams->nest->arena, SharedLoop);
  const char *reason = plan_loop(teams->nest, loop->header, shared);
  if (!reason) LIST_PUSH(teams->nest->arena, teams->loops, shared);
  if (!teams->reason) teams->reason = reason;
  return !reason || (is_preferred && choose_among(teams, loop->children));
}

static bool choose_among(Teams *teams, LoopList loops) {
  bool has_any = false;
  FOR_EACH (loop, loops) has_any |= choose(teams, loop);
  return has_any;
}

/* At which sizes */

static int depth_of(const Loop *loop) {
  return loop->header ? 1 + depth_of(loop->parent) : 0;
}

/* It is outside the shared loops, so each lane repeats it. */
static bool has_repeated_loop(const Teams *teams) {
  FOR_EACH (loop, teams->nest->tree.loops) {
    bool is_repeated = loop_constant_trips(loop) < 0 || loop_constant_trips(loop) > LEAST_TRIPS;
    FOR_EACH (shared, teams->loops)
      is_repeated &=
          !loop_has_block(shared->batch.loop, loop->header) && !loop_has_block(loop, shared->batch.loop->header);
    if (is_repeated) return true;
  }
  return false;
}

static bool improves_coalescing(Teams *teams, const Loop *loop) {
  const Instruction *outer = teams->nest->tree.axes[0]->trips.counter;
  FOR_EACH (access, teams->accesses.all)
    if (walks_along_rows(teams, loop, &access) && access_sectors(teams->nest, &access, outer) == SCATTERED_SECTORS)
      return true;
  return false;
}

/* Where the bounds come from data, as in a sparse matrix, the rows are taken to share an array among them. */
static bool need_long_loop(Teams *teams, const Loop *loop, Range iterations, bool *is_irregular) {
  Prover *prover = &teams->guard->prover;
  FactList facts = facts_at(prover, loop->header->dominator);
  int mark = prover->needs.count;
  Range trips = range_add(range_of(prover, loop->trips.limit, facts), -1, range_of(prover, loop->trips.first, facts));
  *is_irregular = !trips.is_known || trips.is_loose;
  if (!*is_irregular) return prover_need(prover, linear_constant(LEAST_TRIPS), trips.high);
  prover->needs.count = mark;
  FOR_EACH (access, teams->accesses.all)
    if (walks_along_rows(teams, loop, &access) && access.has_invariant_base && access.base->type->kind == TYPE_ARRAY)
      return prover_need(prover, linear_times(LEAST_TRIPS, iterations.high), prover_length(prover, access.base));
  return prover_need(prover, iterations.high, linear_constant(FEW_ITERATIONS));
}

/* Returns the number of lanes, or 0 if no size would do. */
static int ask_for_sizes(Teams *teams) {
  Prover *prover = &teams->guard->prover;
  const TripCount *axis = &teams->nest->tree.axes[0]->trips;
  const Loop *main = teams->loops.items[0]->batch.loop;
  bool coalesces = false, relays = false, is_irregular = false;
  FOR_EACH (shared, teams->loops) {
    if (depth_of(shared->batch.loop) > depth_of(main)) main = shared->batch.loop;
    coalesces |= improves_coalescing(teams, shared->batch.loop);
    relays |= batch_has_stage(&shared->batch, BATCH_CARRY);
  }
  prover_start(prover);
  Range iterations =
      range_add(range_of(prover, axis->limit, (FactList){0}), -1, range_of(prover, axis->first, (FactList){0}));
  if (!iterations.is_known || !need_long_loop(teams, main, iterations, &is_irregular)) return 0;
  if ((!coalesces || has_repeated_loop(teams)) &&
      !prover_need(prover, iterations.high, linear_constant(FEW_ITERATIONS)))
    return 0;
  guard_accept(teams->guard);
  return relays || is_irregular || !coalesces ? SMALL_TEAM : WARP;
}

const char *form_teams(Guard *guard) {
  Nest *nest = guard->nest;
  Teams teams = {.guard = guard, .nest = nest, .accesses = accesses_of(nest)};
  const char *obstacle = independence_obstacle(nest, &teams.accesses);
  if (obstacle) return obstacle;
  if (!choose_among(&teams, nest->tree.axes[0]->children)) return teams.reason;
  int lanes = ask_for_sizes(&teams);
  if (!lanes) return "its inner loops are short, and its iterations many";
  InstructionList common = {0};
  FOR_EACH (access, teams.accesses.all)
    if (!(access.instruction->flags & FLAG_UNWRITTEN) && !nest_is_unchanging_load(nest, access.instruction))
      LIST_PUSH(nest->arena, common, access.instruction);
  FOR_EACH (shared, teams.loops) {
    remark_shared_loop(nest, shared->batch.loop, lanes, batch_has_stage(&shared->batch, BATCH_CARRY));
    team_write_loop(shared, lanes);
  }
  function_find_users(nest->function);
  FOR_EACH (access, common) team_write_access(access, lanes);
  nest->call->mapping = MAPPING_TEAMS;
  nest->call->width = lanes;
  return NULL;
}
