#include "warnings/iterations.h"

#include "ir/control.h"
#include "ir/exceptions.h"
#include "ir/graph.h"
#include "passes/passes.h"
#include "tuning/flatten.h"
#include "types/members.h"
#include "types/types.h"

#include <stdlib.h>

enum { MOST_SIZE = 1500, MOST_LIBRARY_SIZE = 60, MOST_ROUNDS = 8 };
/* A test of the index may cut off this many iterations, of a loop that is long. */
enum { MOST_TRIMMED = 4, LONG_TRIPS = 16, MOST_PERIOD = 8 };

/* The body */

static bool is_worth_inlining(const Function *callee) {
  if (!callee->is_reached || callee->is_recursive || callee->is_irreducible || !callee->blocks.count) return false;
  /* Arithmetic matters only where it may choose an element or an iteration. */
  if (!(callee->effects & EFFECT_WRITES) && (type_is_float(callee->result) || callee->result->kind == TYPE_VOID))
    return false;
  const Type *owner = callee->method ? callee->method->owner : NULL;
  if (!owner || owner->kind == TYPE_DELEGATE || !owner->assembly->is_library || type_is_closure(owner)) return true;
  bool is_ours = text_starts_with(owner->full_name, OUR_NAMESPACE) || type_is(owner, KERNEL_LIBRARY ".Locks");
  return is_ours && function_size(callee) <= MOST_LIBRARY_SIZE;
}

static bool inline_round(Function *function) {
  InstructionList calls = {0};
  int size = function_size(function);
  FOR_EACH_IN_FUNCTION (call, function) {
    if ((call->op != OP_CALL && call->op != OP_PARALLEL_FOR) || !is_worth_inlining(call->callee) ||
        size + function_size(call->callee) > MOST_SIZE)
      continue;
    size += function_size(call->callee);
    LIST_PUSH(function->arena, calls, call);
  }
  for (int i = calls.count - 1; i >= 0; i--)
    (calls.items[i]->op == OP_CALL ? inline_call : expand_parallel_loop)(calls.items[i]);
  return calls.count > 0;
}

static bool is_library_call(const Instruction *call, const char *name) {
  const Method *method = call->op == OP_CALL ? call->callee->method : NULL;
  return method && method->owner->assembly->is_library && text_equal(method->name, name);
}

/* Only options that the function makes itself are known not to have a MaxDegreeOfParallelism of 1. */
static bool may_be_serial(const Instruction *loop) {
  const Function *function = loop->block->function;
  FOR_EACH_IN_FUNCTION (call, function) {
    if (!is_library_call(call, "MostWorkers") || !value_depends_on(OPERAND(loop, 1), call)) continue;
    const Instruction *options = instruction_strip_casts(OPERAND(call, 0));
    if (options->op != OP_NEW_OBJECT) return true;
    FOR_EACH_IN_FUNCTION (store, function)
      if (store->op == OP_STORE && instruction_address_root(OPERAND(store, 0)) == options &&
          OPERAND(store, 1)->op == OP_CONSTANT && OPERAND(store, 1)->integer == 1)
        return true;
  }
  return false;
}

Nest *iterations_flatten(EntryPoint *entry, Instruction *loop) {
  Function *body = loop->callee;
  /* Each iteration of Parallel.Invoke has code of its own. */
  bool is_invoke = loop->via && loop->via->method && text_equal(loop->via->method->name, "Invoke");
  if (is_invoke || body->effects & EFFECT_BARRIER || !(body->effects & EFFECT_WRITES) || may_be_serial(loop))
    return NULL;
  Nest written = {.arena = body->arena, .call = loop, .function = body}, *nest = NEW(body->arena, Nest);
  for (int i = instruction_first_argument(loop), first = i; i < loop->operands.count; i++)
    *map_place_pair(body->arena, &written.arguments, body->parameters.items[i - first], NULL) = OPERAND(loop, i);
  *nest = (Nest){.arena = body->arena, .entry = entry};
  flatten_fork(nest, &written);
  for (int round = 0; round < MOST_ROUNDS && inline_round(nest->function); round++) flatten_tidy(nest);
  return nest->function->is_irreducible ? NULL : nest;
}

/* Locks and signals */

/* That of a loop's state or of a cancellation token hands nothing over. */
static bool reads_signal(const Instruction *value) {
  if (!(instruction_effects(value) & EFFECT_ORDERED) && instruction_atomic_operator(value) == ATOMIC_NONE) return false;
  if (!value->position || instruction_is_allocation(value) || instruction_is_intrinsic(value, INTRINSIC_EXIT_LOCK) ||
      instruction_is_intrinsic(value, INTRINSIC_FIND_LOCK))
    return false;
  const Function *source = value->via ? value->via : value->callee;
  const char *owner = source && source->method ? source->method->owner->full_name : "";
  return !text_equal(owner, "System.Random") && !text_starts_with(owner, "System.Threading.CancellationToken");
}

static bool follows_signal(Arena *arena, Map *seen, const Instruction *value) {
  if (!value->block || !map_add_pair(arena, seen, value, NULL)) return false;
  if (reads_signal(value)) return true;
  FOR_EACH (operand, value->operands)
    if (follows_signal(arena, seen, operand)) return true;
  return false;
}

/* Such as SemaphoreSlim.Wait, or a lock of the user's that was not inlined. */
static bool may_wait(const Instruction *call) {
  if (call->op == OP_NATIVE) return instruction_is_foreign(call) && instruction_has(call, PROPERTY_MAY_SYNCHRONISE);
  if (call->op != OP_CALL || !(call->callee->effects & EFFECT_ORDERED) || !call->position) return false;
  const Function *source = call->via ? call->via : call->callee;
  const Type *owner = source->method ? source->method->owner : NULL;
  return !owner || !owner->assembly->is_library || text_starts_with(owner->full_name, "System.Threading.");
}

/* After a wait, nothing tells where its protection ends. */
enum { AFTER_WAIT = 16 };

static int locks_after(Arena *arena, const Instruction *instruction, int held) {
  if (held >= AFTER_WAIT || may_wait(instruction)) return AFTER_WAIT;
  if (instruction_is_intrinsic(instruction, INTRINSIC_EXIT_LOCK)) return held - (held > 0);
  if (instruction_is_intrinsic(instruction, INTRINSIC_ENTER_LOCK) ||
      instruction_is_intrinsic(instruction, INTRINSIC_ENTER_TO_REPLACE) ||
      instruction_is_intrinsic(instruction, INTRINSIC_TRY_LOCK))
    return held + 1;
  if (held || (instruction->op != OP_BRANCH && instruction->op != OP_SWITCH)) return held;
  const Instruction *condition = OPERAND(instruction, 0);
  if (block_faults(SUCCESSOR(instruction->block, 0)) || block_faults(SUCCESSOR(instruction->block, 1))) return 0;
  Arena *scratch = arena_open_scratch(arena);
  bool waits = follows_signal(scratch, &(Map){0}, condition);
  arena_close_scratch(scratch);
  return waits ? AFTER_WAIT : 0;
}

static void find_synchronised(Iterations *iterations) {
  Arena *arena = iterations->nest->arena;
  const Function *function = iterations->nest->function;
  int *at_start = NEW_ARRAY(arena, int, function->blocks.count);
  for (bool changed = true; changed;) {
    changed = false;
    FOR_EACH_BLOCK (block, function) {
      int held = at_start[block_index];
      FOR_EACH_INSTRUCTION (instruction, block) {
        if (held) map_add_pair(arena, &iterations->synchronised, instruction, NULL);
        held = locks_after(arena, instruction, held);
      }
      FOR_EACH (successor, block->successors) {
        if (at_start[successor->index] >= held) continue;
        at_start[successor->index] = held;
        changed |= successor->index <= block_index;
      }
    }
  }
}

bool iterations_synchronise_at(const Iterations *iterations, const Instruction *instruction) {
  return map_get_pair(&iterations->synchronised, instruction, NULL);
}

/* Values */

typedef bool (*Question)(Iterations *iterations, Instruction *value);

/* A cycle of phis gets the `assumed` answer. */
static bool answer_once(Iterations *iterations, Map *answers, Instruction *value, Question question, bool assumed) {
  void **known = map_place_pair(iterations->nest->arena, answers, value, NULL);
  if (*known) return *known == value;
  *known = assumed ? (void *)value : (void *)iterations;
  bool answer = question(iterations, value);
  *known = answer ? (void *)value : (void *)iterations;
  return answer;
}

/* Whether some branch that chooses among a phi's operands gets this answer. */
static bool is_chosen_by(Iterations *iterations, const Instruction *phi, Question question, bool answer) {
  const Block *top = phi->block->dominator;
  for (int i = top->index; i < phi->block->index; i++) {
    const Block *block = iterations->nest->function->blocks.items[i];
    if (block->successors.count > 1 && block_dominates(top, block) &&
        question(iterations, OPERAND(block->last, 0)) == answer)
      return true;
  }
  return false;
}

static bool is_pure(const Instruction *value) {
  return !(instruction_effects(value) & ~(EFFECT_READS | EFFECT_FAULTS)) && !instruction_is_foreign(value);
}

/* A loop may end at another point in each iteration. */
static bool share_operand(Iterations *iterations, const Instruction *user, Instruction *operand) {
  const Loop *loop = operand->block ? loop_of_block(&iterations->nest->tree, operand->block) : NULL;
  if (loop && !loop_has_block(loop, user->block) && !loop_is_invariant(loop, operand)) return false;
  return iterations_share(iterations, operand);
}

static bool find_common(Iterations *iterations, Instruction *value) {
  Nest *nest = iterations->nest;
  if (value == iterations->index || value == iterations->axis->trips.counter || value->op == OP_SLOT) return false;
  if (!value->block) return true;
  if (!is_pure(value)) return false;
  if (instruction_effects(value) & EFFECT_READS) {
    const Instruction *field = value->op == OP_LOAD ? address_field(OPERAND(value, 0)) : NULL;
    if (iterations_synchronise_at(iterations, value) ||
        (field && map_get_pair(&nest->written_fields, field_place(field->field), NULL)))
      return false;
  }
  const Loop *loop = loop_of_counter(&nest->tree, value);
  if (loop && llabs(loop->trips.increment) == 1 && !loop->has_early_exit &&
      iterations_share(iterations, loop->trips.limit))
    return true;
  if (loop) return iterations_share(iterations, loop->trips.first) && iterations_share(iterations, loop->trips.step);
  if (value->op == OP_PHI &&
      (value->block->loop == value->block || is_chosen_by(iterations, value, iterations_share, false)))
    return false;
  FOR_EACH (operand, value->operands)
    if (!share_operand(iterations, value, operand)) return false;
  return true;
}

bool iterations_share(Iterations *iterations, Instruction *value) {
  return answer_once(iterations, &iterations->common, value, find_common, false);
}

static bool is_indexed(Iterations *iterations, Instruction *value);

static bool find_indexed(Iterations *iterations, Instruction *value) {
  if (value == iterations->index) return true;
  if (iterations_share(iterations, value)) return false;
  /* What the iteration has made itself may hold anything. */
  if (value->op == OP_LOAD) {
    const Instruction *root = instruction_address_root(OPERAND(value, 0));
    return root->op == OP_SLOT || instruction_is_allocation(root);
  }
  if (value->op == OP_PHI && value->block->loop != value->block && is_chosen_by(iterations, value, is_indexed, true))
    return true;
  FOR_EACH (operand, value->operands)
    if (operand->op == OP_SLOT || (!type_is_address(operand->type) && is_indexed(iterations, operand))) return true;
  return instruction_has(value, PROPERTY_OF_THREAD) || value->op == OP_THREAD_VALUE;
}

/* It follows from the iteration's index, rather than from its data. */
static bool is_indexed(Iterations *iterations, Instruction *value) {
  return answer_once(iterations, &iterations->indexed, value, find_indexed, false);
}

/* Conditions */

static Reach least(Reach first, Reach second) {
  return first < second ? first : second;
}

static Reach greatest(Reach first, Reach second) {
  return first > second ? first : second;
}

static bool differs(const void *iterations, Instruction *value) {
  return !iterations_share((Iterations *)iterations, value);
}

static bool is_constant_up_to(const Instruction *value, int64_t most) {
  return value->op == OP_CONSTANT && value->integer > 0 && value->integer <= most;
}

static bool is_periodic(const Instruction *value) {
  return (value->op == OP_REMAINDER || value->op == OP_AND) && is_constant_up_to(OPERAND(value, 1), MOST_PERIOD);
}

/* The index, or the row or column that it stands for. */
static bool is_coordinate(Iterations *iterations, const Instruction *value) {
  return value == iterations->index ||
         ((value->op == OP_REMAINDER || value->op == OP_DIVIDE) && OPERAND(value, 0) == iterations->index &&
          !is_constant_up_to(OPERAND(value, 1), LONG_TRIPS - 1) && iterations_share(iterations, OPERAND(value, 1)));
}

/* Of `coordinate op bound`. */
static Reach reach_of_bound(const Iterations *iterations, Opcode op, const Affine *bound, bool is_index) {
  if (op == OP_NOT_EQUAL || op == OP_EQUAL) return op == OP_EQUAL ? REACH_UNKNOWN : REACH_MOST;
  const Instruction *first = iterations->axis->trips.first;
  int64_t constant = 0, start = is_index && first->op == OP_CONSTANT ? first->integer : 0;
  bool is_constant = affine_is_constant(bound, &constant);
  if (op == OP_GREATER || op == OP_GREATER_EQUAL)
    return is_constant && constant < start + MOST_TRIMMED ? REACH_MOST : REACH_UNKNOWN;
  if (is_constant) return constant >= start + LONG_TRIPS - MOST_TRIMMED ? REACH_MOST : REACH_UNKNOWN;
  return first->op == OP_CONSTANT ? REACH_MOST : REACH_UNKNOWN;
}

static Reach reach_of_index_test(Iterations *iterations, const Instruction *test, Opcode op) {
  if (iterations->trips < LONG_TRIPS) return REACH_UNKNOWN;
  Instruction *left = OPERAND(test, 0), *right = OPERAND(test, 1);
  if (!type_is_integer(left->type)) return type_is_float(left->type) && op != OP_EQUAL ? REACH_SOME : REACH_UNKNOWN;
  if (is_periodic(left) && right->op == OP_CONSTANT) return REACH_SOME;
  Affine first = affine_of(left), second = affine_of(right), rest = affine_add(&first, -1, &second);
  Affine moving = affine_extract(&rest, (ValueTest){differs, iterations});
  const Monomial *term = moving.items;
  if (moving.count != 1 || term->degree != 1 || llabs(term->coefficient) != 1 ||
      !is_coordinate(iterations, term->factors[0]))
    return op == OP_NOT_EQUAL && type_scalar_size(left->type) > 1 && left->op == OP_REMAINDER ? REACH_SOME
                                                                                              : REACH_UNKNOWN;
  Affine bound = affine_add(&(Affine){0}, -term->coefficient, &rest);
  return reach_of_bound(iterations, term->coefficient > 0 ? op : opcode_mirrored(op), &bound,
                        term->factors[0] == iterations->index);
}

static Reach reach_of_edge(Iterations *iterations, const Block *from, const Block *to);

static Reach reach_of_outcome(Iterations *iterations, Instruction *test, bool holds) {
  if (test->op == OP_CONSTANT) return (test->integer != 0) == holds ? REACH_MOST : REACH_UNKNOWN;
  if (iterations_share(iterations, test)) return REACH_MOST;
  bool is_truth = test->type->kind == TYPE_BOOL || type_is_bool_byte(test->type);
  if (test->op == OP_NOT || (test->op == OP_CONVERT && type_is_integer(OPERAND(test, 0)->type)))
    return reach_of_outcome(iterations, OPERAND(test, 0), holds != (test->op == OP_NOT));
  if (is_truth && (test->op == OP_AND || test->op == OP_OR)) {
    Reach first = reach_of_outcome(iterations, OPERAND(test, 0), holds);
    return (holds == (test->op == OP_AND) ? least : greatest)(first,
                                                              reach_of_outcome(iterations, OPERAND(test, 1), holds));
  }
  Reach reach = REACH_UNKNOWN;
  if (is_truth && test->op == OP_SELECT) {
    for (int arm = 1; arm <= 2; arm++)
      reach = greatest(reach, least(reach_of_outcome(iterations, OPERAND(test, 0), arm == 1),
                                    reach_of_outcome(iterations, OPERAND(test, arm), holds)));
    return reach;
  }
  if (is_truth && test->op == OP_PHI && test->block->loop != test->block) {
    FOR_EACH (way, test->block->predecessors)
      reach = greatest(reach, least(reach_of_edge(iterations, way, test->block),
                                    reach_of_outcome(iterations, OPERAND(test, way_index), holds)));
    return reach;
  }
  if (!instruction_is_comparison(test)) return is_indexed(iterations, test) ? REACH_UNKNOWN : REACH_SOME;
  Opcode op = holds ? test->op : opcode_opposite(test->op);
  if (is_indexed(iterations, test)) return reach_of_index_test(iterations, test, op);
  return op == OP_EQUAL && !is_periodic(OPERAND(test, 0)) ? REACH_MATCHES : REACH_SOME;
}

static bool block_fails(const Block *block) {
  return block_faults(block) || block_raises(block);
}

static Reach reach_of_edge(Iterations *iterations, const Block *from, const Block *to) {
  Reach reach = iterations->reach[from->index];
  /* The kernel library's own branches only deal out the iterations. */
  if (from->successors.count < 2 || !from->last->position) return reach;
  Instruction *test = OPERAND(from->last, 0);
  if (from->last->op == OP_SWITCH)
    return least(reach, iterations_share(iterations, test) ? REACH_MOST
                        : is_indexed(iterations, test)     ? REACH_UNKNOWN
                                                           : REACH_MATCHES);
  bool holds = SUCCESSOR(from, 0) == to;
  const Loop *loop = from->loop == from ? loop_of_block(&iterations->nest->tree, from) : NULL;
  if (block_fails(SUCCESSOR(from, holds)) || (loop && loop->trips.counter)) return reach;
  return least(reach, greatest(loop ? REACH_SOME : REACH_UNKNOWN, reach_of_outcome(iterations, test, holds)));
}

static bool returns_around(const Block *block, const Block *avoided, int *seen) {
  if (block == avoided || seen[block->index] == avoided->index || block_raises(block)) return false;
  seen[block->index] = avoided->index;
  FOR_EACH (successor, block->successors)
    if (returns_around(successor, avoided, seen)) return true;
  return block->last->op == OP_RETURN;
}

/* A block is reached as often as by its best path, or as the branch at which all its paths have parted. */
static void find_reach(Iterations *iterations) {
  const Function *function = iterations->nest->function;
  Reach *reach = iterations->reach = NEW_ARRAY(iterations->nest->arena, Reach, function->blocks.count);
  int *seen = NEW_ARRAY(iterations->nest->arena, int, function->blocks.count);
  reach[0] = REACH_MOST;
  FOR_EACH_BLOCK (block, function) {
    FOR_EACH (way, block->predecessors)
      if (way->index < block_index)
        reach[block_index] = greatest(reach[block_index], reach_of_edge(iterations, way, block));
    const Block *top = block->dominator;
    if (block_index && reach[block_index] < reach[top->index] && !block_fails(block) &&
        !returns_around(top, block, seen))
      reach[block_index] = reach[top->index];
  }
}

Reach iterations_reaching(const Iterations *iterations, const Instruction *instruction) {
  return iterations->reach[instruction->block->index];
}

/* Places */

static const MemoryAccess *access_of(const Iterations *iterations, const Instruction *load) {
  FOR_EACH (access, iterations->accesses.all)
    if (access.instruction == load) return &iterations->accesses.all.items[access_index];
  return NULL;
}

static bool holders_meet(Iterations *iterations, Instruction *first, Instruction *second, int distance) {
  first = instruction_strip_casts(first);
  second = instruction_strip_casts(second);
  if (nest_resolve(iterations->nest, first) == nest_resolve(iterations->nest, second))
    return !distance || iterations_share(iterations, first);
  const MemoryAccess *one = first->op == OP_LOAD ? access_of(iterations, first) : NULL;
  const MemoryAccess *other = one && second->op == OP_LOAD ? access_of(iterations, second) : NULL;
  return other && iterations_meet(iterations, one, other, distance);
}

static bool have_same_members(const Instruction *first, const Instruction *second, const Instruction *first_end,
                              const Instruction *second_end) {
  if (first == first_end || second == second_end) return true;
  return first->op == OP_FIELD && second->op == OP_FIELD && first->field == second->field &&
         have_same_members(OPERAND(first, 0), OPERAND(second, 0), first_end, second_end);
}

static bool is_unknown_to_shift(const void *iterations, Instruction *value) {
  return value != ((const Iterations *)iterations)->index && differs(iterations, value);
}

bool iterations_meet(Iterations *iterations, const MemoryAccess *first, const MemoryAccess *second, int distance) {
  Instruction *one = first->element, *other = second->element;
  if (!one || !other || one->type->element != other->type->element || first->field != second->field ||
      !have_same_members(OPERAND(first->instruction, 0), OPERAND(second->instruction, 0), one, other))
    return false;
  if (first->field)
    return one->op == OP_STATIC || holders_meet(iterations, OPERAND(one, 0), OPERAND(other, 0), distance);
  if (!first->base || !second->base) return holders_meet(iterations, one, other, distance);
  Affine own = access_subscript(first), later = access_subscript(second), rest = later;
  Affine stride = affine_extract_coefficient(&rest, iterations->index), unknown = later;
  if (distance && affine_extract(&unknown, (ValueTest){is_unknown_to_shift, iterations}).count) return false;
  if (distance) later = affine_add(&later, distance, &stride);
  return affine_equal(&own, &later) && holders_meet(iterations, first->base, second->base, distance);
}

/* The loop */

/* Math.Min, and the kernel library's count of workers, are no more than a constant that they are given. */
static int64_t most_of(Instruction *value) {
  while (value->op == OP_CONVERT) value = OPERAND(value, 0);
  if (is_library_call(value, "Count") && value->operands.count > 1) return most_of(OPERAND(value, 0));
  for (int arm = 1; arm <= 2 && value->op == OP_SELECT; arm++)
    if (OPERAND(value, arm)->op == OP_CONSTANT) return OPERAND(value, arm)->integer;
  if (value->op == OP_LENGTH && OPERAND(value, 0)->op == OP_NEW_ARRAY) return most_of(OPERAND(OPERAND(value, 0), 0));
  if (value->op != OP_PHI) return value->op == OP_CONSTANT ? value->integer : INT64_MAX;
  int64_t most = 0;
  FOR_EACH (operand, value->operands) {
    if (operand->op != OP_CONSTANT) return INT64_MAX;
    if (most < operand->integer) most = operand->integer;
  }
  return most;
}

static int64_t most_trips(const TripCount *trips) {
  if (instruction_is_zero(trips->first)) return most_of(trips->limit);
  Affine limit = affine_of(trips->limit), first = affine_of(trips->first), span = affine_add(&limit, -1, &first);
  int64_t constant = 0;
  return affine_is_constant(&span, &constant) ? constant : INT64_MAX;
}

Iterations iterations_along(Nest *nest, int axis) {
  const Loop *loop = nest->tree.axes[axis];
  Iterations iterations = {.nest = nest,
                           .index = loop->trips.counter,
                           .axis = loop,
                           .trips = most_trips(&loop->trips),
                           .accesses = accesses_of(nest)};
  /* A worker of the kernel library's counts the user's index itself. */
  FOR_EACH (inner, nest->tree.loops)
    if (inner->trips.counter && !inner->header->last->position) iterations.index = inner->trips.counter;
  find_synchronised(&iterations);
  find_reach(&iterations);
  return iterations;
}
