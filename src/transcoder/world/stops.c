#include "world/stops.h"

#include "analysis/call_graph.h"
#include "analysis/effects.h"
#include "ir/builder.h"
#include "ir/graph.h"
#include "loops/tree.h"
#include "passes/clone.h"
#include "types/types.h"
#include "world/closing.h"

#include <hybridizer/launch.h>

/* How many instructions may run between two checks. On a full GPU that takes from 0.2 ms to a few. */
enum { MOST_UNCHECKED = 16384, LEAST_STRIP = 8 };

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

/* Of a loop. */
typedef struct {
  int64_t cost;   /* as for a function */
  int64_t strip;  /* its trips between two checks; 0 if it needs none */
} Plan;

static void build_stop(Builder builder, HybStop level) {
  build_intrinsic(&builder, INTRINSIC_CHECK_STOP, NULL, OPERANDS(build_int32(&builder, level)));
}

/* .NET's collections are in no state to be used halfway through their loops, so those get more time. */
static HybStop level_at(const Function *function, const Instruction *instruction) {
  bool is_users = instruction ? !function->is_library && !instruction->via : !function->is_library;
  return is_users ? HYB_STOP_IN_LOOPS : HYB_STOP_ANYWHERE;
}

static void check_entry(const Function *function) {
  build_stop(builder_before(function->blocks.items[0]->first), level_at(function, NULL));
}

/* Strip-mining */

static bool can_hoist(const Loop *loop, const Instruction *value) {
  if (!loop_defines(loop, value)) return true;
  if (value->op == OP_DIVIDE || value->op == OP_REMAINDER) return false;
  FOR_EACH (operand, value->operands)
    if (!can_hoist(loop, operand)) return false;
  return true;
}

static Instruction *hoisted(Builder *builder, const Loop *loop, Instruction *value) {
  if (!loop_defines(loop, value)) return value;
  Instruction *copy = instruction_copy(builder->function, value);
  FOR_EACH (operand, copy->operands) OPERAND(copy, operand_index) = hoisted(builder, loop, operand);
  instruction_insert(copy, builder->block, builder->before);
  return copy;
}

/* The header runs once more for each strip. */
static bool can_strip_mine(const Loop *loop) {
  const TripCount *trips = &loop->trips;
  bool rises = trips->comparison == OP_LESS || trips->comparison == OP_LESS_EQUAL;
  if (!trips->counter || !trips->never_wraps || !loop->entering || (rises ? 1 : -1) * trips->increment <= 0 ||
      type_scalar_size(trips->counter->type) < 4 || trips->increment * trips->increment > MOST_UNCHECKED ||
      loop->header->last->flags & FLAG_UNROLLED)
    return false;
  FOR_EACH_INSTRUCTION (instruction, loop->header)
    if (instruction_effects(instruction) & ~(EFFECT_READS | EFFECT_FAULTS | EFFECT_THREAD)) return false;
  return can_hoist(loop, trips->limit);
}

static Instruction *build_strip_end(Builder *builder, const TripCount *trips, Instruction *start, Instruction *limit,
                                    int64_t strip) {
  Type *type = start->type;
  Type *bits = type_integer(builder->universe, type_scalar_size(type), true);
  bool rises = trips->increment > 0;
  Instruction *left = build(builder, OP_SUBTRACT, type, rises ? limit : start, rises ? start : limit);
  Instruction *is_long = build_compare(builder, OP_GREATER, build_convert(builder, left, bits),
                                       build_constant(builder, bits, strip * trips->increment * (rises ? 1 : -1)));
  Instruction *runs = build_compare(builder, trips->comparison, start, limit);
  Instruction *end = build(builder, OP_ADD, type, start, build_constant(builder, type, strip * trips->increment));
  return build_select(builder, build(builder, OP_AND, runs->type, runs, is_long), end, limit);
}

static void strip_mine(const Loop *loop, int64_t strip, HybStop level) {
  Block *header = loop->header, *exit = loop_exit(loop);
  Function *function = header->function;
  bool stays_if = SUCCESSOR(header, 0) != exit;
  Block *outer = block_insert_on_edge(loop->entering, header), *tail = block_split_edge(header, exit);
  Block *again = block_new(function);
  Builder builder = builder_before(outer->last);
  builder.position = header->last->position;
  int entry = block_predecessor_index(header, outer);
  for (Instruction *phi = header->first; phi->op == OP_PHI; phi = phi->next) {
    Instruction *start = instruction_new(function, OP_PHI, phi->type);
    start->variable = phi->variable;
    LIST_PUSH(function->body_arena, start->operands, OPERAND(phi, entry));
    LIST_PUSH(function->body_arena, start->operands, phi);
    instruction_insert(OPERAND(phi, entry) = start, outer, outer->last);
  }
  Instruction *counter = loop->trips.counter, *limit = hoisted(&builder, loop, loop->trips.limit);
  Instruction *end = build_strip_end(&builder, &loop->trips, OPERAND(counter, entry), limit, strip);

  builder = builder_before(header->last);
  Opcode comparison = stays_if ? loop->trips.comparison : opcode_opposite(loop->trips.comparison);
  OPERAND(header->last, 0) = build_compare(&builder, comparison, counter, end);

  builder = builder_at_end(tail);
  builder.position = header->last->position;
  Instruction *branch = build_draft(&builder, OP_BRANCH, NULL, build_compare(&builder, OP_EQUAL, end, limit), NULL);
  instruction_insert(branch, tail, NULL);
  LIST_PUSH(function->body_arena, tail->successors, exit);
  block_add_edge(tail, again);
  builder.block = again;
  build_stop(builder, level);
  build_jump(&builder, outer);
}

/* Teams */

static bool joins_team(const Instruction *instruction) {
  static const IntrinsicId joins[] = {INTRINSIC_TEAM_SHUFFLE, INTRINSIC_TEAM_ANY,    INTRINSIC_TEAM_FIRST,
                                      INTRINSIC_TEAM_REPEATS, INTRINSIC_TEAM_TICKET, INTRINSIC_TEAM_SYNC,
                                      INTRINSIC_TEAM_PUT_OFF, INTRINSIC_TEAM_FOLLOW_FAULT};
  for (int i = 0; i < COUNT_OF(joins); i++)
    if (instruction_is_intrinsic(instruction, joins[i])) return true;
  return false;
}

/* A lane stops by itself. The others must follow it before they use what it would have given them. */
static void follow_stop(Arena *arena, Map *seen, Instruction *first) {
  if (!map_add_pair(arena, seen, first, NULL)) return;
  for (Instruction *instruction = first; instruction; instruction = instruction->next) {
    if (!joins_team(instruction)) continue;
    Builder builder = builder_before(instruction);
    if (!instruction_is_intrinsic(instruction, INTRINSIC_TEAM_FOLLOW_FAULT))
      build_intrinsic(&builder, INTRINSIC_TEAM_FOLLOW_FAULT, NULL, OPERANDS(LIST_LAST(instruction->operands)));
    return;
  }
  FOR_EACH (successor, first->block->successors) follow_stop(arena, seen, successor->first);
}

/* Checks */

static int64_t check_function(Checker *checker, Function *function);

static int64_t cost_of_block(Checker *checker, const Block *block) {
  int64_t cost = 0;
  FOR_EACH_INSTRUCTION (instruction, block) {
    bool calls = instruction_is_call(instruction) || (instruction->op == OP_NATIVE && instruction->callee);
    cost += 1 + (calls ? check_function(checker, instruction->callee) : 0);
  }
  return cost;
}

static Plan plan_loop(Checker *checker, const Loop *loop, Plan *plans) {
  int64_t round = 0, trips = loop_constant_trips(loop);
  FOR_EACH (block, loop->blocks)
    if (block->loop == loop->header) round += cost_of_block(checker, block);
  FOR_EACH (child, loop->children) round += plan_loop(checker, child, plans).cost;
  Plan *plan = &plans[loop->header->index];
  if (trips >= 0 && loop->trips.never_wraps && trips * round <= MOST_UNCHECKED) return *plan = (Plan){trips * round, 0};
  int64_t strip = LEAST_STRIP;
  while (2 * strip * round <= MOST_UNCHECKED) strip *= 2;
  if (strip * round > MOST_UNCHECKED || !can_strip_mine(loop)) strip = 1;
  return *plan = (Plan){strip * round, strip};
}

/* Each cycle of the graph, also an irreducible one, has an edge that leads back in the order of the blocks. */
static bool closes_checked_loop(const Block *block, const Plan *plans) {
  FOR_EACH (target, block->successors)
    if (target->index <= block->index && (!block_dominates(target, block) || plans[target->index].strip == 1))
      return true;
  return false;
}

/* The device headers have no check in these, since kernels without a token would pay for it. */
static bool is_unchecked_parallel_loop(const Instruction *loop) {
  const Function *function = loop->block->function;
  return loop->op == OP_PARALLEL_FOR && (!(loop->flags & FLAG_DISTRIBUTED) ||
                                         (!function->program->target.is_gpu && function->entry->mode == HYB_MODE_BLOCKS));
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
  FOR_EACH_BLOCK (block, function) {
    if (!block->loop) *cost += cost_of_block(checker, block);
    if (closes_checked_loop(block, plans)) build_stop(builder_before(block->last), level_at(function, block->last));
  }
  if (*cost > MOST_UNCHECKED) *cost = MOST_UNCHECKED;
  if (function->is_recursive) check_entry(function);
  FOR_EACH (loop, tree.loops)
    if (plans[loop->header->index].strip > 1)
      strip_mine(loop, plans[loop->header->index].strip, level_at(function, loop->header->last));
  function_order_blocks(function);
  Map seen = {0};
  FOR_EACH_IN_FUNCTION (instruction, function) {
    instruction->flags &= ~FLAG_UNWATCHED;
    if (is_unchecked_parallel_loop(instruction)) check_entry(instruction->callee);
    if (instruction->op == OP_CALL || instruction_is_intrinsic(instruction, INTRINSIC_CHECK_STOP))
      follow_stop(checker->arena, &seen, instruction->next);
  }
  function_find_users(function);
  return *cost;
}

void stops_add_checks(Program *program) {
  Checker checker = {.arena = program->arena};
  FOR_EACH (entry, program->entry_points) {
    if (!entry->is_cancellable) continue;
    check_function(&checker, entry->function);
    FOR_EACH_IN_FUNCTION (loop, entry->function)
      if (entry->mode == HYB_MODE_STAGED && loop->op == OP_PARALLEL_FOR)
        build_stop(builder_before(loop), HYB_STOP_BETWEEN_LOOPS);
  }
  if (checker.costs.count) effects_solve(program);
}
