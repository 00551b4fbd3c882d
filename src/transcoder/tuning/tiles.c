#include "tuning/tiles.h"

#include "analysis/effects.h"
#include "ir/control.h"
#include "ir/verify.h"
#include "passes/clone.h"
#include "passes/passes.h"
#include "tuning/checks.h"
#include "tuning/costs.h"
#include "tuning/independence.h"
#include "tuning/remarks.h"
#include "tuning/views.h"
#include "types/layout.h"
#include "types/types.h"

#include <assert.h>

enum { COLUMN_AXIS, ROW_AXIS, LAYER_AXIS };
enum { LEFT, RIGHT, SIDE_COUNT };
/* What 16 sums in registers, and 32 KiB of shared memory, have room for. */
enum { MOST_SUM_BYTES = 16, MOST_OPERAND_BYTES = 28 };
/* Below these, much of a tile is idle, or most of the GPU is. */
enum { LEAST_SIDE = 32, LEAST_STEPS = 8, LEAST_RESULTS = 1 << 17 };
enum { MOST_STEP_COST = 100 };
/* A CPU has fewer cores to fill. A step with a division or a call of mathematics would hardly wait for its loads. */
enum { LEAST_CPU_RESULTS = 1 << 10, MOST_CPU_OPERAND_BYTES = 48, MOST_CPU_STEP_COST = 19 };

/* What a value is computed from. */
typedef enum {
  FROM_COLUMN = 1 << 0,
  FROM_ROW = 1 << 1,
  FROM_SUM = 1 << 2,
  FROM_MEMORY = 1 << 3,
  FROM_ELSEWHERE = 1 << 4, /* so it cannot be computed again */
} Ingredient;

typedef struct {
  Guard *guard;
  Nest *nest;
  const Loop *loop;
  MemoryAccesses accesses;
  int entry_edge; /* among the predecessors of the loop's header, of which there are two */
  bool always_runs;
  InstructionList sums, operands[SIDE_COUNT];
  int step_cost;
  Map ingredients, visited;
} Tiling;

/* The pattern */

static int ingredients_of(Tiling *tiling, Instruction *value);

static int find_ingredients(Tiling *tiling, Instruction *value) {
  int axis = nest_axis(tiling->nest, value);
  if (axis >= 0) return axis == COLUMN_AXIS ? FROM_COLUMN : axis == ROW_AXIS ? FROM_ROW : 0;
  if (value == tiling->loop->trips.counter) return 0;
  if (value->op == OP_PHI) return value->block == tiling->loop->header ? FROM_SUM : FROM_ELSEWHERE;
  int ingredients = 0;
  if (value->op == OP_LOAD)
    ingredients = value->flags & FLAG_UNWRITTEN ? FROM_MEMORY : FROM_ELSEWHERE;
  else if (value->op == OP_SLOT || instruction_effects(value) & ~EFFECT_THREAD ||
           (opcode_is(value->op, CLASS_DIVISION) && type_is_integer(value->type) && !tiling->always_runs))
    ingredients = FROM_ELSEWHERE;
  FOR_EACH (operand, value->operands) ingredients |= ingredients_of(tiling, operand);
  return ingredients;
}

static int ingredients_of(Tiling *tiling, Instruction *value) {
  int **known = (int **)map_place_pair(tiling->nest->arena, &tiling->ingredients, value, NULL);
  if (!*known) {
    *known = NEW(tiling->nest->arena, int);
    **known = find_ingredients(tiling, value);
  }
  return **known;
}

/* An operand is as much of the step as takes loads and only one of the two indices. */
static bool find_operands(Tiling *tiling, Instruction *value) {
  int ingredients = ingredients_of(tiling, value), both = FROM_COLUMN | FROM_ROW;
  if (ingredients & FROM_ELSEWHERE) return false;
  if (value->op == OP_PHI || !value->block || !map_add_pair(tiling->nest->arena, &tiling->visited, value, NULL))
    return true;
  if (ingredients & FROM_MEMORY && !(ingredients & FROM_SUM) && (ingredients & both) != both) {
    LIST_PUSH(tiling->nest->arena, tiling->operands[ingredients & FROM_COLUMN ? RIGHT : LEFT], value);
    return true;
  }
  tiling->step_cost += instruction_cost(value);
  /* The C++ compiler does not vectorise .NET's rules for these, as a gang does. */
  if (instruction_is_intrinsic(value, INTRINSIC_MINIMUM) || instruction_is_intrinsic(value, INTRINSIC_MAXIMUM))
    tiling->step_cost += tiling->nest->function->program->target.has_gangs ? MOST_CPU_STEP_COST : 0;
  FOR_EACH (operand, value->operands)
    if (!find_operands(tiling, operand)) return false;
  return value->op != OP_LOAD;
}

/* 0 unless there are some, all of one plain type. */
static int bytes_of(InstructionList values) {
  FOR_EACH (value, values)
    if (value->type != values.items[0]->type || type_layout(value->type)->has_pointers) return 0;
  return values.count ? values.count * type_layout(values.items[0]->type)->size : 0;
}

static bool is_ahead_of_loop(const Tiling *tiling, const Instruction *instruction) {
  return instruction->block->index < tiling->loop->header->index;
}

/* The code after the loop runs apart from the code ahead of it, and cannot load again what that may have changed. */
static bool only_starts_sums(const Tiling *tiling, const Instruction *value, int depth) {
  enum { MOST_DEPTH = 8 };
  FOR_EACH (user, value->users) {
    if (user->op == OP_PHI && user->block == tiling->loop->header && OPERAND(user, !tiling->entry_edge) != value)
      continue;
    if (!is_ahead_of_loop(tiling, user) || instruction_is_terminator(user) || depth == MOST_DEPTH ||
        !only_starts_sums(tiling, user, depth + 1))
      return false;
  }
  return true;
}

/* A tile also loads for the pairs that skip the loop. */
static bool can_always_load(Tiling *tiling, const MemoryAccess *load) {
  Prover *prover = &tiling->guard->prover;
  const ExitTest *test = &tiling->loop->tests.items[0];
  if (!access_is_in_bounds(prover, load, facts_with(prover, (FactList){0}, test->condition, test->holds))) return false;
  guard_accept(tiling->guard);
  return true;
}

static bool can_be_cut(Tiling *tiling) {
  if (tiling->accesses.has_claims) return false;
  FOR_EACH_IN_FUNCTION (instruction, tiling->nest->function)
    if (instruction_may_fault(instruction) || instruction_uses_local_memory(instruction)) return false;
  FOR_EACH (access, tiling->accesses.all) {
    Instruction *instruction = access.instruction;
    bool is_unwritten = instruction->flags & FLAG_UNWRITTEN;
    if (loop_defines(tiling->loop, instruction) && !is_unwritten) return false;
    if (is_ahead_of_loop(tiling, instruction) && !is_unwritten && !only_starts_sums(tiling, instruction, 0))
      return false;
    bool is_operand = map_get_pair(&tiling->ingredients, instruction, NULL);
    if (is_operand && !tiling->always_runs && !can_always_load(tiling, &access)) return false;
  }
  return true;
}

static const char *match(Tiling *tiling) {
  Nest *nest = tiling->nest;
  const Loop *loop = tiling->loop;
  if (nest->tree.loops.count > 1) return "it has several inner loops";
  if (!loop_is_canonical(loop) || !loop->entering || loop->blocks.count != 2 || loop->has_early_exit ||
      !nest_is_invariant(nest, loop->trips.first) || !nest_is_invariant(nest, loop->trips.limit))
    return "its inner loop has a branch, or bounds that vary";
  tiling->entry_edge = block_predecessor_index(loop->header, loop->entering);
  tiling->always_runs = function_always_reaches(nest->function, (InstructionList){&loop->header->last, 1, 1}, false);
  bool is_product = true;
  for (Instruction *phi = loop->header->first; phi->op == OP_PHI; phi = phi->next) {
    if (phi == loop->trips.counter) continue;
    LIST_PUSH(nest->arena, tiling->sums, phi);
    is_product = is_product && find_operands(tiling, OPERAND(phi, !tiling->entry_edge));
  }
  int sums = bytes_of(tiling->sums), left = bytes_of(tiling->operands[LEFT]), right = bytes_of(tiling->operands[RIGHT]);
  if (!is_product || !sums || !left || !right) return "the loads of its inner loop do not each follow one index";
  if (sums > MOST_SUM_BYTES ||
      left + right > (nest_is_for_gpu(tiling->nest) ? MOST_OPERAND_BYTES : MOST_CPU_OPERAND_BYTES) ||
      tiling->step_cost > (nest_is_for_gpu(tiling->nest) ? MOST_STEP_COST : MOST_CPU_STEP_COST))
    return "each step of its inner loop takes too much";
  return can_be_cut(tiling) ? NULL : "it may throw, or reads what it has written";
}

/* sum += (float)left * (float)right, of Half. The operands are then taken as their bits. */
static bool choose_tensor_cores(Tiling *tiling) {
  if (!tiling->nest->function->program->options.may_reassociate || tiling->sums.count != 1) return false;
  Instruction *sum = tiling->sums.items[0], *next = OPERAND(sum, !tiling->entry_edge);
  if (sum->type->kind != TYPE_FLOAT32 || next->op != OP_ADD) return false;
  const Instruction *product = OPERAND(next, OPERAND(next, 0) == sum);
  if (product->op != OP_MULTIPLY || OPERAND(next, OPERAND(next, 0) != sum) != sum) return false;
  for (int side = 0; side < SIDE_COUNT; side++) {
    Instruction *operand = tiling->operands[side].items[0];
    if ((OPERAND(product, 0) != operand && OPERAND(product, 1) != operand) ||
        !instruction_is_intrinsic(operand, INTRINSIC_HALF_TO_FLOAT) || OPERAND(operand, 0)->type->kind != TYPE_UINT16)
      return false;
  }
  for (int side = 0; side < SIDE_COUNT; side++)
    tiling->operands[side].items[0] = OPERAND(tiling->operands[side].items[0], 0);
  return true;
}

static bool runs_along_steps(Tiling *tiling, const Instruction *operand) {
  FOR_EACH (access, tiling->accesses.all)
    if (value_depends_on(operand, access.instruction) && access.instruction->type->kind != TYPE_ARRAY &&
        access_is_coalesced(access_sectors(tiling->nest, &access, tiling->loop->trips.counter)))
      return true;
  return false;
}

/* MatMul often has a few rows and many steps. A CPU then gains by packing, if the columns would be read downwards. */
static int least_rows(Tiling *tiling) {
  if (nest_is_for_gpu(tiling->nest) || !tiling->nest->entry->method->owner->assembly->is_library) return LEAST_SIDE;
  FOR_EACH (operand, tiling->operands[RIGHT])
    if (runs_along_steps(tiling, operand)) return 4;
  return 1;
}

static bool ask_for_sizes(Tiling *tiling) {
  Prover *prover = &tiling->guard->prover;
  const LoopTree *tree = &tiling->nest->tree;
  prover_start(prover);
  Range results = range_at(linear_constant(1));
  for (int axis = 0; axis < tree->axis_count; axis++) {
    Range side = range_of_trips(prover, tree->axes[axis], (FactList){0});
    int least = axis == ROW_AXIS ? least_rows(tiling) : LEAST_SIDE;
    if (axis != LAYER_AXIS && !range_is_at_least(prover, side, least)) return false;
    results = range_multiply(prover, results, side);
  }
  if (!range_is_at_least(prover, range_of_trips(prover, tiling->loop, (FactList){0}), LEAST_STEPS) ||
      !range_is_at_least(prover, results, nest_is_for_gpu(tiling->nest) ? LEAST_RESULTS : LEAST_CPU_RESULTS))
    return false;
  guard_accept(tiling->guard);
  return true;
}

/* The parts */

typedef struct {
  Tiling *tiling;
  Builder builder;
  Map values; /* from those of the nest's function */
  InstructionList arguments;
} Part;

static Instruction *add_parameter(Part *part, Instruction *original) {
  Function *function = part->builder.function;
  Instruction *parameter = function_add_parameter(function, original->type, nest_name(part->tiling->nest, original));
  *map_place_pair(function->arena, &part->values, original, NULL) = parameter;
  return parameter;
}

static Part open_part(Tiling *tiling, const char *name, Type *result) {
  Nest *nest = tiling->nest;
  Function *function = clone_declaration(nest->function);
  function->name = text_format(nest->arena, "%s.%s", function->name, name);
  function->result = result ? result : function->result;
  Part part = {.tiling = tiling, .builder = builder_at_end(function->blocks.items[0])};
  part.builder.position = tiling->loop->header->last->position;
  FOR_EACH (parameter, nest->function->parameters) {
    if (nest_axis(nest, parameter) >= 0) continue;
    add_parameter(&part, parameter)->flags = parameter->flags;
    LIST_PUSH(nest->arena, part.arguments, nest_resolve(nest, parameter));
  }
  return part;
}

static Instruction *add_array(Function *function, InstructionList values, const char *name) {
  assert(values.count > 0);
  return function_add_parameter(function, type_reference_to(values.items[0]->type), name);
}

static Instruction *item_of(Builder *builder, Instruction *array, int index) {
  return build(builder, OP_ADVANCE, array->type, array, build_int32(builder, index));
}

static Instruction *add_inputs(Part *part, InstructionList values, const char *name) {
  Instruction *array = add_array(part->builder.function, values, name);
  FOR_EACH (value, values)
    *map_place_pair(part->builder.function->arena, &part->values, value, NULL) =
        build_load(&part->builder, item_of(&part->builder, array, value_index));
  return array;
}

static void add_axis(Part *part, int axis) {
  const LoopTree *tree = &part->tiling->nest->tree;
  if (axis < tree->axis_count) add_parameter(part, tree->axes[axis]->trips.counter);
}

static Instruction *compute_again(Part *part, Instruction *value) {
  Instruction **copy = (Instruction **)map_place_pair(part->builder.function->arena, &part->values, value, NULL);
  if (*copy) return *copy;
  *copy = instruction_copy(part->builder.function, value);
  FOR_EACH (operand, value->operands) OPERAND(*copy, operand_index) = compute_again(part, operand);
  if (!part->tiling->always_runs) (*copy)->flags &= ~FLAG_NO_OVERFLOW;
  if (value->block) instruction_insert(*copy, part->builder.block, NULL);
  return *copy;
}

/* It captures only the arguments that it uses. */
static Instruction *close_part(Part *part, Type *type) {
  Function *function = part->builder.function;
  function_clean_up(function);
  function_find_users(function);
  Builder *kernel = &part->tiling->guard->builder;
  Instruction *closure = build_draft(kernel, OP_CLOSURE, type_reference_to(type), NULL, NULL);
  closure->callee = function;
  InstructionList parameters = function->parameters;
  function->parameters = (InstructionList){0};
  FOR_EACH (parameter, parameters) {
    bool is_captured = parameter_index < part->arguments.count;
    if (is_captured && !parameter->users.count) continue;
    if (is_captured) build_add_operand(kernel, closure, part->arguments.items[parameter_index]);
    parameter->integer = function->parameters.count;
    LIST_PUSH(function->arena, function->parameters, parameter);
  }
  function->effects = effects_of_body(function);
  function->state = FUNCTION_READY;
  verify_function(function, "tiling");
  return build_finish(kernel, closure);
}

static Instruction *write_operand(Tiling *tiling, int side) {
  InstructionList values = tiling->operands[side];
  Part part = open_part(tiling, side == LEFT ? "left" : "right", NULL);
  Instruction *results = add_array(part.builder.function, values, "values");
  add_parameter(&part, tiling->loop->trips.counter);
  add_axis(&part, side == LEFT ? ROW_AXIS : COLUMN_AXIS);
  add_axis(&part, LAYER_AXIS);
  FOR_EACH (value, values) {
    Instruction *result = compute_again(&part, value);
    build_store(&part.builder, item_of(&part.builder, results, value_index), result);
  }
  build_return(&part.builder, NULL);
  Builder *kernel = &tiling->guard->builder;
  Instruction *closure = close_part(&part, values.items[0]->type);
  return build_intrinsic(kernel, INTRINSIC_TILE_OPERAND, closure->type,
                         OPERANDS(closure, build_int32(kernel, values.count),
                                  build_int32(kernel, runs_along_steps(tiling, values.items[0]))));
}

static Instruction *write_step(Tiling *tiling) {
  Part part = open_part(tiling, "step", NULL);
  Instruction *sums = add_inputs(&part, tiling->sums, "sums");
  add_inputs(&part, tiling->operands[LEFT], "left");
  add_inputs(&part, tiling->operands[RIGHT], "right");
  add_parameter(&part, tiling->loop->trips.counter);
  for (int axis = 0; axis < MOST_AXES; axis++) add_axis(&part, axis);
  FOR_EACH (sum, tiling->sums) {
    Instruction *next = compute_again(&part, OPERAND(sum, !tiling->entry_edge));
    build_store(&part.builder, item_of(&part.builder, sums, sum_index), next);
  }
  build_return(&part.builder, NULL);
  return close_part(&part, tiling->sums.items[0]->type);
}

/* The body up to the loop. It returns whether it came there; if not, it has done all that there was to do. */
static Instruction *write_start(Tiling *tiling) {
  Function *body = tiling->nest->function;
  Type *boolean = body->program->universe->boolean;
  Part part = open_part(tiling, "start", boolean);
  Instruction *sums = add_array(part.builder.function, tiling->sums, "sums");
  for (int axis = 0; axis < MOST_AXES; axis++) add_axis(&part, axis);
  InstructionList arguments = {0};
  FOR_EACH (parameter, body->parameters) LIST_PUSH(body->arena, arguments, compute_again(&part, parameter));
  BlockList blocks = clone_body(body, part.builder.function, arguments.items);
  build_jump(&part.builder, blocks.items[0]);
  FOR_EACH (block, blocks)
    if (block->last->op == OP_RETURN)
      build_add_operand(&part.builder, block->last, build_constant(&part.builder, boolean, false));
  Block *header = blocks.items[tiling->loop->header->index];
  Builder builder = builder_at_end(block_insert_on_edge(blocks.items[tiling->loop->entering->index], header));
  builder.before = builder.block->last;
  int count = 0;
  for (Instruction *phi = header->first, *original = tiling->loop->header->first; phi->op == OP_PHI;
       phi = phi->next, original = original->next)
    if (original != tiling->loop->trips.counter)
      build_store(&builder, item_of(&builder, sums, count++), OPERAND(phi, tiling->entry_edge));
  block_remove_terminator(builder.block);
  builder.before = NULL;
  build_return(&builder, build_constant(&builder, boolean, true));
  return close_part(&part, tiling->sums.items[0]->type);
}

/* What is left of the body takes the sums from a view. */
static void leave_finish(Tiling *tiling, Instruction *sums, Instruction *limit) {
  const Loop *loop = tiling->loop;
  FOR_EACH (access, tiling->accesses.all)
    if (access.writes && is_ahead_of_loop(tiling, access.instruction)) instruction_remove(access.instruction);
  Builder builder = builder_before(block_insert_on_edge(loop->entering, loop->header)->last);
  FOR_EACH (sum, tiling->sums) instruction_replace(sum, build_load(&builder, item_of(&builder, sums, sum_index)));
  instruction_replace(loop->trips.counter, nest_pass(tiling->nest, limit, "limit"));
  OPERAND(loop->header->last, 0) = build_constant(&builder, builder.universe->boolean, !loop->tests.items[0].holds);
}

const char *tile_nest(Guard *guard) {
  Nest *nest = guard->nest;
  Tiling tiling = {.guard = guard, .nest = nest, .loop = nest->tree.loops.items[0], .accesses = accesses_of(nest)};
  const char *obstacle = independence_obstacle(nest, &tiling.accesses);
  if (!obstacle) obstacle = match(&tiling);
  if (obstacle) return obstacle;
  if (!ask_for_sizes(&tiling)) return "it is small";
  bool has_tensors = nest_is_for_gpu(tiling.nest) && choose_tensor_cores(&tiling);
  remark_tuned(nest, tiling.loop->header->last->position,
               has_tensors                    ? "at large sizes, this loop runs on tensor cores"
               : nest_is_for_gpu(tiling.nest) ? "at large sizes, this loop runs on tiles in shared memory and registers"
                                              : "at large sizes, this loop runs on tiles in the cache and registers");
  Instruction *first = guard_value(guard, tiling.loop->trips.first),
              *limit = guard_value(guard, tiling.loop->trips.limit);
  Instruction *start = write_start(&tiling), *left = write_operand(&tiling, LEFT),
              *right = write_operand(&tiling, RIGHT);
  Instruction *step = write_step(&tiling), *count = build_int32(&guard->builder, tiling.sums.count);
  Instruction *sums =
      has_tensors
          ? view_pass(guard, INTRINSIC_VIEW_TENSOR_TILES, OPERANDS(start, left, right, step, first, limit), "sums")
          : view_pass(guard, INTRINSIC_VIEW_TILES, OPERANDS(start, left, right, step, first, limit, count), "sums");
  leave_finish(&tiling, sums, limit);
  nest->call->mapping = MAPPING_TILES;
  return NULL;
}
