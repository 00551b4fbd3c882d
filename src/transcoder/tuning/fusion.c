#include "tuning/fusion.h"

#include "ir/control.h"
#include "ir/graph.h"
#include "loops/dependences.h"
#include "passes/clone.h"
#include "tuning/checks.h"
#include "tuning/fences.h"
#include "tuning/independence.h"
#include "types/types.h"

enum { MOST_FUSED = 4, MOST_BODY_SIZE = 200 };
enum { PLAIN_EFFECTS = EFFECT_READS | EFFECT_WRITES | EFFECT_FAULTS | EFFECT_THREAD };

static bool is_light(const Instruction *loop) {
  if (loop->op != OP_PARALLEL_FOR || !(loop->flags & FLAG_DISTRIBUTED) || OPERAND(loop, 0)->type->kind != TYPE_INT32 ||
      loop->callee->effects & ~PLAIN_EFFECTS || function_size(loop->callee) > MOST_BODY_SIZE)
    return false;
  FOR_EACH_BLOCK (block, loop->callee)
    if (block->loop) return false;
  return true;
}

static bool can_move_ahead(const Instruction *instruction) {
  return !instruction_effects(instruction) &&
         opcode_is(instruction->op, (CLASS_COMPUTATION & ~CLASS_DIVISION) | CLASS_PART);
}

static bool shares_memory(InstructionList loops, const Instruction *next) {
  FOR_EACH (loop, loops) {
    FOR_EACH (argument, loop->operands) {
      FOR_EACH (other, next->operands)
        if (argument == other && !type_is_scalar(argument->type)) return true;
    }
  }
  return false;
}

InstructionList fusion_find_run(Instruction *first) {
  Arena *arena = first->block->function->arena;
  InstructionList loops = {0};
  LIST_PUSH(arena, loops, first);
  if (!is_light(first)) return loops;
  for (Instruction *next = first->next; loops.count < MOST_FUSED; next = next->next) {
    if (next->op == OP_CHECK_NULL || can_move_ahead(next)) continue;
    if (!is_light(next) || next->integer != first->integer || !shares_memory(loops, next)) break;
    LIST_PUSH(arena, loops, next);
  }
  return loops;
}

/* Each value is passed once, so that the analysis sees which arrays are the same. */
static Instruction *parameter_for(Instruction *fused, Builder *kernel, Instruction *argument,
                                  const Instruction *model) {
  int first = instruction_first_argument(fused);
  for (int i = first; i < fused->operands.count; i++)
    if (OPERAND(fused, i) == argument) return fused->callee->parameters.items[i - first];
  build_add_operand(kernel, fused, argument);
  return clone_parameter(fused->callee, model);
}

Instruction *fusion_join(InstructionList loops) {
  Instruction *first = loops.items[0];
  for (Instruction *between = first->next, *next = NULL; between != LIST_LAST(loops); between = next) {
    next = between->next;
    if (!can_move_ahead(between)) continue;
    instruction_remove(between);
    instruction_insert(between, first->block, first);
  }
  Builder kernel = builder_before(first);
  Instruction *fused = instruction_copy(kernel.function, first);
  Function *body = fused->callee = clone_declaration(first->callee);
  int bounds = fused->operands.count = instruction_first_argument(first);
  InstructionList arguments[MOST_FUSED] = {0};
  FOR_EACH (loop, loops) {
    for (int i = bounds; i < loop->operands.count; i++)
      LIST_PUSH(body->arena, arguments[loop_index],
                parameter_for(fused, &kernel, OPERAND(loop, i), loop->callee->parameters.items[i - bounds]));
  }
  for (int i = arguments[0].count; i < first->callee->parameters.count; i++) {
    Instruction *index = clone_parameter(body, first->callee->parameters.items[i]);
    for (int loop = 0; loop < loops.count; loop++) LIST_PUSH(body->arena, arguments[loop], index);
  }
  Builder builder = builder_at_end(body->blocks.items[0]);
  builder.position = first->position;
  FOR_EACH (loop, loops) build_call(&builder, loop->callee, arguments[loop_index].items);
  build_return(&builder, NULL);
  function_order_blocks(body);
  return fused;
}

static bool meet_only_within_iteration(Guard *guard, const MemoryAccess *first, const MemoryAccess *second) {
  if (!first->writes && !second->writes) return true;
  if (accesses_separate(guard, first, second, true)) return accesses_separate(guard, first, second, false);
  const LoopTree *tree = &guard->nest->tree;
  for (int axis = 0; axis < tree->axis_count; axis++) {
    const Instruction *index = tree->axes[axis]->trips.counter;
    if (!subscripts_tie_counters(guard, (LoopAccess){first, index}, (LoopAccess){second, index},
                                 tree->axes[tree->axis_count - 1]))
      return false;
  }
  return true;
}

static void require_same_runs(Guard *guard, InstructionList loops) {
  Builder *builder = &guard->builder;
  const Instruction *first = loops.items[0];
  for (const Instruction *next = first->next; next != LIST_LAST(loops)->next; next = next->next) {
    if (next->op == OP_CHECK_NULL)
      guard_require(guard,
                    build(builder, OP_NOT, builder->universe->boolean, build_is_null(builder, OPERAND(next, 0)), NULL));
    for (int i = 0; next->op == OP_PARALLEL_FOR && i < instruction_first_argument(next); i++)
      if (!instructions_are_same(OPERAND(first, i), OPERAND(next, i)))
        guard_require(guard, build_exact(builder, OP_EQUAL, OPERAND(first, i), OPERAND(next, i)));
  }
}

bool fusion_is_sound(Version *fused, InstructionList loops) {
  Nest *nest = &fused->nest;
  FOR_EACH_IN_FUNCTION (instruction, nest->function)
    if (instruction_may_fault(instruction) || instruction->block->loop) return false;
  MemoryAccesses accesses = accesses_of(nest);
  fences_relax(&fused->guard, &accesses);
  if (accesses.has_claims || independence_obstacle(nest, &accesses)) return false;
  /* An access need not be compared with itself, since the iterations of its own loop may come in any order. */
  FOR_EACH (second, accesses.all) {
    for (int i = 0; i < second_index; i++)
      if (!meet_only_within_iteration(&fused->guard, &accesses.all.items[i], &second)) return false;
  }
  require_same_runs(&fused->guard, loops);
  return true;
}
