#include "tuning/teams.h"

#include "ir/graph.h"
#include "tuning/costs.h"
#include "tuning/guard_code.h"
#include "tuning/heavy_rows.h"
#include "tuning/independence.h"
#include "tuning/remarks.h"
#include "tuning/shared_loops.h"
#include "types/types.h"

/* Eight lanes take a sector of floats. */
enum { SMALL_TEAM = 8 };
enum { MOST_RELAY_SHARE = 2, MOST_BOUND_DEPTH = 6 };
/* Beyond this, threads that each have an iteration of their own keep the GPU busy enough. */
enum { FEW_ITERATIONS = 16384 };
/* In a nest of several axes the rows often overlap, and the cache serves a short one to each thread. */
enum { LEAST_TRIPS_IN_NEST = 256 };

typedef struct {
  Guard *guard;
  Nest *nest;
  MemoryAccesses accesses;
  LIST(SharedLoop *) loops;
  const char *reason;                   /* why the first loop that was tried is not shared */
  SharedLoop *main;                     /* the deepest */
  bool is_irregular, has_unknown_trips; /* its runs differ in length; their bounds come from data */
  Instruction *rows;                    /* the array that its runs then share among them, or null */
} Teams;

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
  const char *reason = shared_loop_plan(teams->nest, loop->header, shared);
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
    bool is_repeated = loop_constant_trips(loop) < 0 || loop_constant_trips(loop) > LEAST_SHARED_TRIPS;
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

/* Neighbouring iterations of the parallel loop read neighbours, so a warp should hold several. */
static bool walks_down_columns(Teams *teams, const Loop *loop) {
  const Instruction *outer = teams->nest->tree.axes[0]->trips.counter;
  FOR_EACH (access, teams->accesses.all)
    if (loop_defines(loop, access.instruction) && access_is_coalesced(access_sectors(teams->nest, &access, outer)))
      return true;
  return false;
}

static bool need_few_iterations(Teams *teams, Range iterations) {
  teams->nest->most_iterations = FEW_ITERATIONS;
  return prover_need(&teams->guard->prover, iterations.high, linear_constant(FEW_ITERATIONS));
}

static bool is_loaded(Nest *nest, Instruction *value, int depth) {
  if (!depth || !value->block || nest_is_invariant(nest, value)) return false;
  FOR_EACH (operand, value->operands)
    if (is_loaded(nest, operand, depth - 1)) return true;
  return value->op == OP_LOAD;
}

/* Where the bounds come from data, as in a sparse matrix, the rows are taken to share an array among them. */
static bool need_long_loop(Teams *teams, const Loop *loop, Range iterations, int least_trips) {
  Prover *prover = &teams->guard->prover;
  FactList facts = facts_at(prover, loop->header->dominator);
  int mark = prover->needs.count;
  Range trips = range_of_trips(prover, loop, facts);
  teams->is_irregular = !trips.is_known || trips.is_loose;
  teams->has_unknown_trips = teams->is_irregular && is_loaded(teams->nest, loop->trips.limit, MOST_BOUND_DEPTH);
  if (!teams->is_irregular) return prover_need(prover, linear_constant(least_trips), trips.high);
  prover->needs.count = mark;
  FOR_EACH (access, teams->accesses.all) {
    if (!walks_along_rows(teams, loop, &access) || !access.has_invariant_base || access.base->type->kind != TYPE_ARRAY)
      continue;
    teams->rows = access.base;
    return prover_need(prover, linear_times(LEAST_SHARED_TRIPS, iterations.high), prover_length(prover, access.base));
  }
  return need_few_iterations(teams, iterations);
}

/* Each lane waits through the whole relay, so that costs more as a team grows. But then fewer rows are under way, and
 * a second loop over one finds it in the cache. */
static int lanes_for_relays(const Teams *teams) {
  int relay_cost = 0, other_cost = 0, lanes = WARP_LANES;
  FOR_EACH (shared, teams->loops) {
    relay_cost += shared->relay_cost;
    other_cost += shared->other_cost;
  }
  while (lanes > SMALL_TEAM && lanes * relay_cost > MOST_RELAY_SHARE * other_cost) lanes /= 2;
  return lanes;
}

/* Returns the number of lanes, or 0 if no size would do. */
static int ask_for_sizes(Teams *teams) {
  Prover *prover = &teams->guard->prover;
  teams->main = teams->loops.items[0];
  bool coalesces = false, relays = false, has_rounds = false;
  FOR_EACH (shared, teams->loops) {
    if (depth_of(shared->batch.loop) > depth_of(teams->main->batch.loop)) teams->main = shared;
    coalesces |= improves_coalescing(teams, shared->batch.loop);
    relays |= shared->relays;
    has_rounds |= shared->conflicts.keys.count || shared->conflicts.ticket;
  }
  const Loop *main = teams->main->batch.loop;
  if (!coalesces && teams->nest->tree.axis_count > 1) return 0;
  int lanes = !coalesces && walks_down_columns(teams, main) ? SMALL_TEAM : lanes_for_relays(teams);
  int least_trips = relays && !main->children.count ? lanes * RELAY_RUN / 2 : LEAST_SHARED_TRIPS;
  if (teams->nest->tree.axis_count > 1 && !main->children.count) least_trips = LEAST_TRIPS_IN_NEST;
  prover_start(prover);
  Range iterations = range_of_iterations(prover);
  if (!iterations.is_known || !need_long_loop(teams, main, iterations, least_trips)) return 0;
  if ((!coalesces || has_repeated_loop(teams)) && !need_few_iterations(teams, iterations)) return 0;
  guard_accept(teams->guard);
  /* Rows may be short. But where a team can have only one group under way, or an iteration is long, it should be large.
   */
  return teams->is_irregular && !has_rounds && !main->children.count ? SMALL_TEAM : lanes;
}

/* Writing */

/* Where `by_block` leads, the team is a whole block. It may be null. */
static void write_teams(Teams *teams, int lanes, const Block *by_block) {
  Nest *nest = teams->nest;
  Builder *builder = &teams->guard->builder;
  /* Writing a loop adds blocks, so all questions of dominance come first. */
  Map in_block = {0};
  InstructionList common = {0};
  FOR_EACH (access, teams->accesses.all) {
    Instruction *instruction = access.instruction;
    if (instruction->flags & FLAG_UNWRITTEN || nest_is_unchanging_load(nest, instruction)) continue;
    LIST_PUSH(nest->arena, common, instruction);
    if (by_block && block_dominates(by_block, instruction->block))
      map_add_pair(nest->arena, &in_block, instruction, NULL);
  }
  FOR_EACH (shared, teams->loops)
    if (by_block && block_dominates(by_block, shared->batch.loop->header))
      map_add_pair(nest->arena, &in_block, shared, NULL);
  FOR_EACH (shared, teams->loops) {
    bool is_in_block = map_get_pair(&in_block, shared, NULL);
    if (!is_in_block) remark_shared_loop(nest, shared->batch.loop, lanes, shared->relays);
    if (shared->has_late_checks && !is_in_block) {
      nest->entry->traits |= HYB_TRAIT_SPECULATES;
      guard_require(teams->guard,
                    build_intrinsic(builder, INTRINSIC_MAY_SPECULATE, builder->universe->boolean, OPERANDS(NULL)));
    }
    team_write_loop(shared, is_in_block ? BLOCK_LANES : lanes);
  }
  function_find_users(nest->function);
  FOR_EACH (access, common) team_write_access(access, map_get_pair(&in_block, access, NULL) ? BLOCK_LANES : lanes);
}

const char *form_teams(Guard *guard, bool needs_irregular_loop) {
  Nest *nest = guard->nest;
  Teams teams = {.guard = guard, .nest = nest, .accesses = accesses_of(nest)};
  const char *obstacle = independence_obstacle(nest, &teams.accesses);
  if (obstacle) return obstacle;
  if (!choose_among(&teams, nest->tree.axes[0]->children)) return teams.reason;
  int lanes = ask_for_sizes(&teams);
  if (!lanes) return "its inner loops are short, and its iterations many";
  if (needs_irregular_loop && !teams.has_unknown_trips) return "gathering its atomic operations saves more";
  HeavyRows heavy = {.guard = guard, .lanes = lanes};
  if (teams.has_unknown_trips && heavy_rows_copy_body(&heavy, teams.main, teams.rows)) {
    teams = (Teams){.guard = guard, .nest = nest, .accesses = accesses_of(nest)};
    choose_among(&teams, nest->tree.axes[0]->children);
  }
  write_teams(&teams, lanes, heavy.by_block);
  if (heavy.by_block) heavy_rows_put_off(&heavy);
  nest->call->mapping = MAPPING_TEAMS;
  nest->call->width = lanes;
  return NULL;
}
