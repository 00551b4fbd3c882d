#include "world/stops.h"

#include "analysis/call_graph.h"
#include "analysis/effects.h"
#include "ir/builder.h"
#include "ir/graph.h"
#include "loops/tree.h"
#include "passes/clone.h"
#include "world/closing.h"
#include "world/strips.h"

#include <hybridizer/launch.h>

/* How many instructions may run between two checks. On a full GPU that takes from 0.2 ms to a few. */
enum { MOST_UNCHECKED = 16384, LEAST_STRIP = 8 };
/* The same where only a run can tell. Its count is generous, and a core is quick. */
enum { MOST_COUNTED_ON_GPU = 1 << 16, MOST_COUNTED_ON_CPU = 1 << 22, MOST_COPIED_SIZE = 400 };
/* Reading a GPU's clock takes as long as some ten instructions. */
enum { MOST_UNROLLED_TRIPS = 16, MOST_UNROLLED_SIZE = 512, LEAST_UNROLLED_TRIPS = 4 };
/* A core runs thousands of iterations between the checks of the device headers. */
enum { MOST_UNCHECKED_ITERATION = 512 };

static Function *own_copy(Map *copies, const Map *shared, Function *source) {
  Function **known = (Function **)map_place_pair(source->arena, copies, source, NULL);
  if (*known) return *known;
  Function *copy = *known = map_get_pair(shared, source, NULL) ? clone_function(source) : source;
  FOR_EACH_IN_FUNCTION (call, copy)
    if (instruction_is_call(call)) call->callee = own_copy(copies, shared, call->callee);
  return copy;
}

void stops_separate_kernels(Program *program) {
  bool has_any = false;
  FOR_EACH (entry, program->entry_points) has_any |= entry->is_cancellable;
  if (!has_any) return;
  Map shared = {0}, copies = {0};
  FOR_EACH (entry, program->entry_points) {
    FunctionList reached = entry->is_cancellable ? (FunctionList){0} : call_graph_from(program->arena, entry->function);
    FOR_EACH (function, reached) map_add_pair(program->arena, &shared, function, NULL);
  }
  FOR_EACH (entry, program->entry_points)
    if (entry->is_cancellable) entry->function = own_copy(&copies, &shared, entry->function);
  world_list_reached(program);
}

typedef struct {
  Arena *arena;
  Map costs; /* from a function to the instructions that a call may run without a check */
} Checker;

typedef enum { CHECK_NEVER, CHECK_EACH_TRIP, CHECK_EACH_STRIP, CHECK_AFTER_UNROLLED, CHECK_AFTER_TRIPS } CheckKind;

/* Of a loop. */
typedef struct {
  CheckKind kind;
  int64_t trips; /* between two checks */
  int64_t own;   /* the instructions of a trip, without those of its inner loops */
  int64_t cost;  /* as for a function */
  int64_t lanes; /* that run it together */
} Plan;

static void build_stop(Builder builder, HybStop level, int64_t lanes) {
  build_intrinsic(&builder, INTRINSIC_CHECK_STOP, NULL,
                  OPERANDS(build_int32(&builder, level), build_int32(&builder, lanes)));
}

/* .NET's collections are in no state to be used halfway through their loops, so those get more time. */
static HybStop level_at(const Instruction *place) {
  return place->block->function->is_library || place->via ? HYB_STOP_ANYWHERE : HYB_STOP_IN_LOOPS;
}

static Builder at_entry(const Function *function) {
  return builder_before(function->blocks.items[0]->first);
}

static void check_entry(const Function *function) {
  build_stop(at_entry(function), function->is_library ? HYB_STOP_ANYWHERE : HYB_STOP_IN_LOOPS, 1);
}

/* Teams */

/* How many lanes must come to it together, or 0. */
static int64_t lanes_of(const Instruction *instruction) {
  static const IntrinsicId joins[] = {INTRINSIC_TEAM_SHUFFLE, INTRINSIC_TEAM_ANY,         INTRINSIC_TEAM_FIRST,
                                      INTRINSIC_TEAM_REPEATS, INTRINSIC_TEAM_TICKET,      INTRINSIC_TEAM_SYNC,
                                      INTRINSIC_TEAM_PUT_OFF, INTRINSIC_TEAM_FOLLOW_FAULT};
  for (int i = 0; i < COUNT_OF(joins); i++)
    if (instruction_is_intrinsic(instruction, joins[i])) return LIST_LAST(instruction->operands)->integer;
  return 0;
}

/* A lane may stop by itself. The others must follow it before they use what it would have given them. */
static void follow_stop(Arena *arena, Map *seen, Instruction *first) {
  const Block *block = first->block;
  if (!map_add_pair(arena, seen, first, NULL)) return;
  for (Instruction *instruction = first; instruction; instruction = instruction->next) {
    if (!lanes_of(instruction)) continue;
    /* Once is enough for the loops that it has come into since. */
    Instruction *place = instruction;
    while (place->block->loop && !map_get_pair(seen, place->block->loop, seen) &&
           place->block->loop->dominator->successors.count == 1)
      place = place->block->loop->dominator->last;
    Builder builder = builder_before(place);
    if (!instruction_is_intrinsic(instruction, INTRINSIC_TEAM_FOLLOW_FAULT))
      build_intrinsic(&builder, INTRINSIC_TEAM_FOLLOW_FAULT, NULL, OPERANDS(LIST_LAST(instruction->operands)));
    return;
  }
  FOR_EACH (successor, block->successors) follow_stop(arena, seen, successor->first);
}

static void keep_teams_whole(Arena *arena, Function *function) {
  function_find_loops(function);
  InstructionList stops = {0};
  Map seen = {0}; /* also has the loops around the stops */
  FOR_EACH_IN_FUNCTION (stop, function) {
    bool is_of_lane = instruction_is_intrinsic(stop, INTRINSIC_CHECK_STOP) && OPERAND(stop, 1)->integer == 1;
    if (!is_of_lane && stop->op != OP_CALL) continue;
    LIST_PUSH(arena, stops, stop);
    for (Block *loop = stop->block->loop; loop; loop = loop->outer_loop) map_add_pair(arena, &seen, loop, &seen);
  }
  FOR_EACH (stop, stops) follow_stop(arena, &seen, stop->next);
}

/* Plans */

static int64_t check_function(Checker *checker, Function *function);

static int64_t cost_of_block(Checker *checker, const Block *block) {
  int64_t cost = 0;
  FOR_EACH_INSTRUCTION (instruction, block) {
    bool calls = instruction_is_call(instruction) || (instruction->op == OP_NATIVE && instruction->callee);
    cost += 1 + (calls ? check_function(checker, instruction->callee) : 0);
  }
  return cost;
}

/* As in `i < n && !found`. */
static TripCount count_in(const Loop *loop, const Instruction *test) {
  FOR_EACH (counter, loop->recurrences)
    if (test->op == OP_LESS && OPERAND(test, 0) == counter.phi && counter.increment == 1 && counter.start &&
        loop_is_invariant(loop, OPERAND(test, 1)))
      return (TripCount){counter.phi, counter.start, OPERAND(test, 1), OP_LESS, counter.step, 1, .never_wraps = true};
  if (test->op != OP_AND || test->type->kind != TYPE_BOOL) return (TripCount){0};
  TripCount first = count_in(loop, OPERAND(test, 0));
  return first.counter ? first : count_in(loop, OPERAND(test, 1));
}

/* A count that the loop cannot go beyond. */
static TripCount bound_of(const Loop *loop) {
  TripCount bound = loop->trips;
  FOR_EACH (test, loop->tests)
    if (!bound.counter && test.holds) bound = count_in(loop, test.condition);
  return bound;
}

/* Negative if that is not known. A relay has a trip for each lane at most. */
static int64_t most_trips(const Loop *loop) {
  FOR_EACH (block, loop->blocks) {
    FOR_EACH_INSTRUCTION (relay, block)
      if (instruction_is_intrinsic(relay, INTRINSIC_TEAM_SHUFFLE) && OPERAND(relay, 1) == loop->trips.counter)
        return lanes_of(relay);
  }
  Loop whole = *loop;
  whole.trips = bound_of(loop);
  whole.has_early_exit = false;
  return whole.trips.never_wraps || loop->header->last->flags & FLAG_UNROLLED ? loop_constant_trips(&whole) : -1;
}

static int64_t power_of_two_within(int64_t most) {
  int64_t power = 1;
  while (2 * power <= most) power *= 2;
  return power;
}

static Plan plan_loop(Checker *checker, const Loop *loop, Plan *plans) {
  Plan plan = {.kind = CHECK_EACH_TRIP, .trips = 1, .own = 1, .lanes = 1};
  FOR_EACH (block, loop->blocks) {
    if (block->loop == loop->header) plan.own += cost_of_block(checker, block);
    FOR_EACH_INSTRUCTION (instruction, block)
      if (lanes_of(instruction)) plan.lanes = lanes_of(instruction);
  }
  int64_t round = plan.own;
  FOR_EACH (child, loop->children) round += plan_loop(checker, child, plans).cost;
  int64_t trips = most_trips(loop), strip = power_of_two_within(MOST_UNCHECKED / round);
  int64_t unrolled = power_of_two_within(MOST_UNROLLED_SIZE / round);
  const Function *function = loop->header->function;
  if (trips >= 0 && trips * round <= MOST_UNCHECKED) {
    plan.kind = CHECK_NEVER;
    plan.trips = trips;
  } else if (strip >= LEAST_STRIP && strips_can_be_counted(loop)) {
    plan.kind = CHECK_EACH_STRIP;
    plan.trips = strip;
  } else if (function->program->target.is_gpu && unrolled >= LEAST_UNROLLED_TRIPS && strips_can_be_unrolled(loop) &&
             level_at(loop->header->last) == HYB_STOP_IN_LOOPS) {
    plan.kind = CHECK_AFTER_UNROLLED;
    plan.trips = unrolled < MOST_UNROLLED_TRIPS ? unrolled : MOST_UNROLLED_TRIPS;
  } else if (plan.lanes > 1 && strip > 1 && loop->entering && !strips_lose_unrolling(loop)) {
    /* The vote of a team that is a part of a warp is slow. */
    plan.kind = CHECK_AFTER_TRIPS;
    plan.trips = loop->parent && strip > LEAST_STRIP ? LEAST_STRIP : strip;
  }
  plan.cost = plan.trips * round;
  return plans[loop->header->index] = plan;
}

/* Short runs */

/* Whether the arguments tell how long its loops take, and that is worth a copy. */
static bool can_count_work(const Function *function, const LoopTree *tree, const Plan *plans) {
  bool has_checks = false;
  FOR_EACH (loop, tree->loops) {
    Plan plan = plans[loop->header->index];
    TripCount bound = bound_of(loop);
    has_checks |= plan.kind != CHECK_NEVER;
    if (plan.kind != CHECK_NEVER && !(bound.never_wraps && bound.increment && value_can_be_hoisted(NULL, bound.first) &&
                                      value_can_be_hoisted(NULL, bound.limit)))
      return false;
    /* The lanes of a team must take the same way. */
    if (plan.lanes > 1) return false;
  }
  return has_checks && !function->is_library && !function->is_recursive && !function->is_irreducible &&
         !function->entry && !(function->effects & (EFFECT_BARRIER | EFFECT_SHARED | EFFECT_HEAP)) &&
         function_size(function) <= MOST_COPIED_SIZE;
}

/* As a float, which cannot overflow. */
static Instruction *build_work(Builder *builder, const Loop *loop, const Plan *plans) {
  Type *real = builder->universe->elements[ELEMENT_R4];
  Plan plan = plans[loop->header->index];
  Instruction *round = build_convert(builder, build_int32(builder, plan.own), real);
  FOR_EACH (child, loop->children) round = build(builder, OP_ADD, real, round, build_work(builder, child, plans));
  TripCount bound = bound_of(loop);
  Instruction *trips = build_int32(builder, plan.trips);
  if (plan.kind != CHECK_NEVER)
    trips = strips_build_distance(builder, &bound, value_hoisted(builder, NULL, bound.first),
                                  value_hoisted(builder, NULL, bound.limit));
  /* A limit may be inclusive. */
  Instruction *inner = build(builder, OP_MULTIPLY, real, build_convert(builder, trips, real), round);
  return build(builder, OP_ADD, real, inner, round);
}

/* Starts the function with: if (work <= most) return unchecked(arguments); */
static void add_short_way(Function *function, Function *unchecked, Instruction *is_short, Instruction *rest) {
  Block *checked = block_new(function), *direct = block_new(function);
  Builder builder = builder_at_end(rest->block);
  builder.position = function->position;
  block_move_tail(rest, checked);
  build_branch(&builder, is_short, direct, checked);
  builder.block = direct;
  build_return(&builder, build_call(&builder, unchecked, function->parameters.items));
  Program *program = function->program;
  FunctionList reached = {0};
  FOR_EACH (other, program->reached) {
    if (other == function) LIST_PUSH(program->arena, reached, unchecked);
    LIST_PUSH(program->arena, reached, other);
  }
  program->reached = reached;
  unchecked->is_reached = true;
  function->unchecked = unchecked;
}

static Instruction *build_is_short(Builder builder, const LoopTree *tree, const Plan *plans) {
  Type *real = builder.universe->elements[ELEMENT_R4];
  Instruction *work = NULL;
  FOR_EACH (loop, tree->loops) {
    if (loop->parent) continue;
    Instruction *more = build_work(&builder, loop, plans);
    work = work ? build(&builder, OP_ADD, real, work, more) : more;
  }
  Instruction *most = build_int32(&builder, builder.program->target.is_gpu ? MOST_COUNTED_ON_GPU : MOST_COUNTED_ON_CPU);
  return build_compare(&builder, OP_LESS_EQUAL, work, build_convert(&builder, most, real));
}

/* Checks */

/* Each cycle of the graph, also an irreducible one, has an edge that leads back in the order of the blocks. */
static void check_ways_back(const Block *block, const Plan *plans) {
  FOR_EACH (target, block->successors) {
    bool is_natural = block_dominates(target, block);
    if (target->index <= block->index && (!is_natural || plans[target->index].kind == CHECK_EACH_TRIP))
      build_stop(builder_before(block->last), level_at(block->last), is_natural ? plans[target->index].lanes : 1);
  }
}

static void check_strips(const Loop *loop, Plan plan) {
  if (plan.kind == CHECK_NEVER || plan.kind == CHECK_EACH_TRIP) return;
  HybStop level = level_at(loop->header->last);
  Block *between = plan.kind == CHECK_EACH_STRIP
                       ? strips_count(loop, plan.trips)
                       : strips_add_counter(loop, plan.trips, plan.kind == CHECK_AFTER_UNROLLED);
  build_stop(builder_before(between->last), level, plan.lanes);
}

/* The device headers have no check in some, since kernels without a token would pay for it. */
static void check_parallel_loop(Checker *checker, const Instruction *loop) {
  const Function *function = loop->block->function;
  bool is_on_cpu = !function->program->target.is_gpu;
  if (!(loop->flags & FLAG_DISTRIBUTED) || (is_on_cpu && function->entry->mode == HYB_MODE_BLOCKS))
    check_entry(loop->callee);
  else if (is_on_cpu && check_function(checker, loop->callee) > MOST_UNCHECKED_ITERATION)
    build_stop(at_entry(loop->callee), HYB_STOP_BETWEEN_ITERATIONS, 1);
}

static int64_t check_function(Checker *checker, Function *function) {
  int64_t **known = (int64_t **)map_place_pair(checker->arena, &checker->costs, function, NULL);
  if (*known) return **known;
  int64_t *cost = *known = NEW(checker->arena, int64_t);
  function_find_loops(function);
  LoopTree tree = loop_tree_of(checker->arena, function, NULL);
  Plan *plans = NEW_ARRAY(checker->arena, Plan, function->blocks.count);
  FOR_EACH (loop, tree.loops)
    if (!loop->parent) *cost += plan_loop(checker, loop, plans).cost;
  FOR_EACH_BLOCK (block, function)
    if (!block->loop) *cost += cost_of_block(checker, block);
  Function *unchecked = can_count_work(function, &tree, plans) ? clone_function(function) : NULL;
  if (*cost > MOST_UNCHECKED || unchecked) *cost = MOST_UNCHECKED;
  Instruction *first = function->blocks.items[0]->first;
  Instruction *is_short = unchecked ? build_is_short(at_entry(function), &tree, plans) : NULL;

  int size = function_size(function);
  FOR_EACH_BLOCK (block, function) check_ways_back(block, plans);
  FOR_EACH (loop, tree.loops) check_strips(loop, plans[loop->header->index]);
  if (function->is_recursive) check_entry(function);
  if (unchecked) add_short_way(function, unchecked, is_short, first);
  keep_teams_whole(checker->arena, function);
  FOR_EACH_IN_FUNCTION (instruction, function) {
    instruction->flags &= ~FLAG_UNWATCHED;
    if (instruction->op == OP_PARALLEL_FOR) check_parallel_loop(checker, instruction);
  }
  function_find_users(function);
  function->size_of_checks = function_size(function) - size;
  return *cost;
}

void stops_add_checks(Program *program) {
  Checker checker = {.arena = program->arena};
  FOR_EACH (entry, program->entry_points) {
    if (!entry->is_cancellable) continue;
    check_function(&checker, entry->function);
    FOR_EACH_IN_FUNCTION (loop, entry->function)
      if (entry->mode == HYB_MODE_STAGED && loop->op == OP_PARALLEL_FOR)
        build_stop(builder_before(loop), HYB_STOP_BETWEEN_LOOPS, 1);
  }
  if (checker.costs.count) effects_solve(program);
}
