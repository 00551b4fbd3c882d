#include "world/local_heaps.h"

#include "analysis/size_program.h"
#include "ir/builder.h"
#include "ir/graph.h"
#include "passes/passes.h"
#include "types/hierarchy.h"
#include "types/layout.h"
#include "types/list_capacity.h"
#include "types/members.h"
#include "types/types.h"

/* A cell's tag and padding; the most that an object has besides its fields, and that a field is padded by. */
enum { CELL_OVERHEAD = 23, OBJECT_OVERHEAD = 24, FIELD_OVERHEAD = 15 };
enum { MOST_STEPS = 200 };

/* What an iteration allocates is its thread's own, or else comes from another arena. The method's allocations may be
 * read as global memory, and the host reads a thrown object where it is. */
static bool can_have_local_heap(const EntryPoint *entry) {
  bool loops_allocate = false;
  FOR_EACH_IN_FUNCTION (instruction, entry->function) {
    if (!(instruction_effects(instruction) & EFFECT_HEAP)) continue;
    if (instruction->flags & FLAG_DISTRIBUTED)
      loops_allocate = true;
    else if (entry->mode != HYB_MODE_STAGED)
      return false;
  }
  return loops_allocate && entry->mode != HYB_MODE_BLOCKS && !(entry->traits & HYB_TRAIT_LEAVES_OBJECTS);
}

/* Adds up an iteration's bytes ahead of its loop, as a double, which cannot overflow. */
typedef struct {
  Builder builder;
  Instruction *most, *usual; /* the second leaves out what is behind a condition */
  int steps;
} Budget;

static Instruction *build_bytes(Budget *budget, int64_t bytes) {
  Builder *builder = &budget->builder;
  return build_convert(builder, build_constant(builder, builder->universe->int64, bytes),
                       builder->universe->elements[ELEMENT_R8]);
}

/* Null if it may differ between iterations. */
static Instruction *hoist(Budget *budget, const CallChain *chain, Instruction *value) {
  if (!chain) return value;
  if (++budget->steps > MOST_STEPS) return NULL;
  if (value->op == OP_PARAMETER) {
    int operand = instruction_first_argument(chain->call) + (int)value->integer;
    return operand < chain->call->operands.count ? hoist(budget, chain->outer, OPERAND(chain->call, operand)) : NULL;
  }
  bool is_safe = opcode_is(value->op, CLASS_DIVISION)
                     ? OPERAND(value, 1)->op == OP_CONSTANT && OPERAND(value, 1)->integer > 0
                     : opcode_is(value->op, CLASS_COMPUTATION | CLASS_PART) || value->op == OP_CONSTANT;
  if (!is_safe) return NULL;
  Instruction *copy = instruction_copy(budget->builder.function, value);
  copy->flags = 0;
  copy->variable = NULL;
  FOR_EACH (operand, value->operands)
    if (!(OPERAND(copy, operand_index) = hoist(budget, chain, operand))) return NULL;
  return value->op == OP_CONSTANT ? copy : build_finish(&budget->builder, copy);
}

static int64_t object_bytes(Type *type) {
  int64_t bytes = OBJECT_OVERHEAD;
  for (; type; type = type_base(type)) {
    FieldList fields = type_fields(type);
    FOR_EACH (field, fields) bytes += type_layout(field->type)->size + FIELD_OVERHEAD;
  }
  return bytes;
}

static bool is_unconditional(const Block *block) {
  const Block *loop = block->loop == block ? block->outer_loop : block->loop;
  FOR_EACH_BLOCK (end, block->function) {
    bool is_end = !loop && end->last->op == OP_RETURN;
    FOR_EACH (successor, end->successors) is_end |= successor == loop && block_is_in_loop(end, loop);
    if (is_end && !block_dominates(block, end)) return false;
  }
  return !loop || is_unconditional(loop);
}

static void add_bytes(Budget *budget, Instruction **sum, Instruction *bytes) {
  *sum = *sum ? build(&budget->builder, OP_ADD, bytes->type, *sum, bytes) : bytes;
}

static bool add_allocation(Budget *budget, const CallChain *chain, const Instruction *allocation) {
  Builder *builder = &budget->builder;
  bool is_object = allocation->op == OP_NEW_OBJECT;
  int64_t each = is_object ? (int64_t)sizeof(uint16_t) : type_layout(allocation->type->element)->size;
  Instruction *bytes = build_bytes(budget, each);
  FOR_EACH (length, allocation->operands) {
    Instruction *count = hoist(budget, chain, length);
    if (!count) return false;
    /* Behind a test, a negative length is never allocated. */
    count = build_intrinsic(builder, INTRINSIC_FABS, bytes->type, OPERANDS(build_convert(builder, count, bytes->type)));
    bytes = build(builder, OP_MULTIPLY, bytes->type, bytes, count);
  }
  Instruction *fixed = build_bytes(budget, CELL_OVERHEAD + (is_object ? object_bytes(allocation->type) : 0));
  add_bytes(budget, &bytes, fixed);
  add_bytes(budget, &budget->most, bytes);
  bool is_usual = is_unconditional(allocation->block);
  for (; is_usual && chain->outer; chain = chain->outer) is_usual = is_unconditional(chain->call->block);
  if (is_usual) add_bytes(budget, &budget->usual, bytes);
  return true;
}

static bool add_call(Budget *budget, const CallChain *chain) {
  Function *function = chain->call->callee;
  function_find_loops(function);
  if (function->is_recursive || function->is_irreducible || ++budget->steps > MOST_STEPS) return false;
  FOR_EACH_IN_FUNCTION (instruction, function) {
    if (instruction_is_intrinsic(instruction, INTRINSIC_COLLECT)) return false;
    if (!(instruction_effects(instruction) & EFFECT_HEAP) || instruction->block->last->op == OP_THROW) continue;
    bool is_known = instruction_is_call(instruction)
                        ? add_call(budget, &(CallChain){instruction, chain})
                        : instruction_is_allocation(instruction) && add_allocation(budget, chain, instruction);
    if (!is_known) return false;
  }
  return true;
}

static void share_heap(EntryPoint *entry) {
  Function *kernel = entry->function;
  LIST(Budget) budgets = {0};
  bool is_known = true;
  FOR_EACH_IN_FUNCTION (loop, kernel) {
    if (!is_known || !(instruction_effects(loop) & EFFECT_HEAP)) continue;
    Budget budget = {.builder = builder_before(loop)};
    is_known = loop->flags & FLAG_DISTRIBUTED && !(loop->flags & FLAG_ESCAPES) && loop->integer == 1 &&
               loop->mapping == MAPPING_AS_WRITTEN && add_call(&budget, &(CallChain){loop, NULL});
    if (!budget.usual) budget.usual = build_bytes(&budget, 0);
    if (budget.most) LIST_PUSH(kernel->arena, budgets, budget);
  }
  if (is_known) {
    FOR_EACH (budget, budgets)
      build_intrinsic(&budget.builder, INTRINSIC_SHARE_HEAP, NULL, OPERANDS(budget.usual, budget.most));
    entry->traits |= HYB_TRAIT_SHARES_HEAP;
  }
  remove_dead_code(kernel);
  function_find_users(kernel);
}

static bool may_see_capacities(const Program *program) {
  FOR_EACH (target, program->delegate_targets)
    if (target.function->method && method_shows_list_capacity(target.function->method)) return true;
  return program->sees_list_capacity;
}

static void keep_capacities(Function *function) {
  FOR_EACH_IN_FUNCTION (capacity, function)
    if (instruction_is_intrinsic(capacity, INTRINSIC_ROOMY_CAPACITY))
      instruction_replace(capacity, OPERAND(capacity, 0));
  function_find_users(function);
}

void local_heaps_plan(Program *program) {
  if (!program->target.is_gpu) return;
  if (may_see_capacities(program))
    FOR_EACH (function, program->reached) keep_capacities(function);
  FOR_EACH (entry, program->entry_points) {
    entry->has_local_heap = can_have_local_heap(entry);
    if (entry->mode == HYB_MODE_FLAT && entry->needs & HYB_NEEDS_HEAP) share_heap(entry);
  }
}
