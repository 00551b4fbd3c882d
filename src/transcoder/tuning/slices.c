#include "tuning/slices.h"

#include "analysis/size_program.h"
#include "ir/uses.h"
#include "loops/accesses.h"
#include "types/layout.h"
#include "types/types.h"

void slices_find_bounds(EntryPoint *entry, Instruction *loop) {
  SizeProgram bounds = {.arena = entry->function->arena, .is_exact = true};
  bool is_known = function_always_reaches(entry->function, (InstructionList){&loop, 1, 1}, false);
  for (int i = 0; i < instruction_first_argument(loop); i++)
    is_known = is_known && size_program_add_value(&bounds, NULL, OPERAND(loop, i));
  if (is_known) entry->loop_steps = bounds.steps;
}

static bool add_factor(SizeProgram *program, HybSizeOperation operation, int64_t factor) {
  return size_program_add_step(program, HYB_SIZE_CONSTANT, factor) && size_program_add_step(program, operation, 0);
}

static bool add_iterations(SizeProgram *program, const Instruction *loop) {
  bool is_known = size_program_add_step(program, HYB_SIZE_CONSTANT, 1);
  for (int i = 0; i < instruction_first_argument(loop); i += 2)
    is_known = is_known && size_program_add_value(program, NULL, OPERAND(loop, i + 1)) &&
               size_program_add_value(program, NULL, OPERAND(loop, i)) &&
               size_program_add_step(program, HYB_SIZE_SUBTRACT, 0) &&
               size_program_add_step(program, HYB_SIZE_MULTIPLY, 0);
  return is_known;
}

/* Idle blocks would leave the busy ones of another version unevenly spread. A formula cannot choose, but
 * 2 * most / (most + iterations) is 1 up to `most` iterations, and 0 beyond. */
static bool add_lanes(SizeProgram *program, const Instruction *loop, int most_iterations) {
  if (loop->mapping != MAPPING_TEAMS) return true;
  if (!most_iterations) return add_factor(program, HYB_SIZE_MULTIPLY, loop->width);
  return size_program_add_step(program, HYB_SIZE_CONSTANT, 2 * (int64_t)most_iterations) &&
         add_iterations(program, loop) && add_factor(program, HYB_SIZE_ADD, most_iterations) &&
         size_program_add_step(program, HYB_SIZE_DIVIDE, 0) &&
         add_factor(program, HYB_SIZE_MULTIPLY, loop->width - 1) && add_factor(program, HYB_SIZE_ADD, 1) &&
         size_program_add_step(program, HYB_SIZE_MULTIPLY, 0);
}

void slices_ask_for_own_shape(EntryPoint *entry, const Instruction *loop, int most_iterations) {
  if (entry->mode != HYB_MODE_FLAT || !entry->function->program->target.is_gpu) return;
  /* Another version of the loop may have asked for all threads. */
  if (entry->needs & HYB_NEEDS_OWN_SHAPE && !entry->loop_steps.count) return;
  entry->needs = (entry->needs | HYB_NEEDS_OWN_SHAPE) & ~HYB_NEEDS_TWO_DIMENSIONS;
  for (int i = 0; i < entry->function->parameters.count; i++)
    entry->access[i] &= ~(HYB_ACCESS_SLICED | HYB_ACCESS_FILLED);
  SizeProgram threads = {.arena = entry->function->arena};
  bool is_known = size_program_add_step(&threads, HYB_SIZE_CONSTANT, 0) && add_iterations(&threads, loop) &&
                  add_lanes(&threads, loop, most_iterations) &&
                  add_factor(&threads, HYB_SIZE_DIVIDE, loop->depth ? loop->depth : 1);
  entry->loop_steps = is_known ? threads.steps : (SizeSteps){0};
}

static bool is_own_element(const Nest *nest, const Instruction *element) {
  return element->op == OP_ELEMENT && OPERAND(element, 1) == nest->tree.axes[0]->trips.counter;
}

static bool is_field(const Instruction *user) {
  return user->op == OP_FIELD;
}

/* Follows an array from the kernel into the loop. */
static bool is_sliced(const Nest *nest, const Instruction *array, InstructionList *accesses) {
  FOR_EACH (user, array->users) {
    if (user->op == OP_LENGTH || user->op == OP_CHECK_NULL || user->op == OP_CHECK_INDEX) continue;
    if (is_own_element(nest, user) && uses_are_accesses(user, is_field, accesses)) continue;
    if (user != nest->call) return false;
    FOR_EACH (parameter, nest->function->parameters)
      if (nest_resolve(nest, parameter) == array && !is_sliced(nest, parameter, accesses)) return false;
  }
  return true;
}

void slices_mark_parameters(EntryPoint *entry, Nest *nest) {
  Instruction *loop = nest->call;
  if (!entry->loop_steps.count || loop->integer != 1 || OPERAND(loop, 0)->type->kind != TYPE_INT32 ||
      accesses_of(nest).is_ordered)
    return;
  FOR_EACH (array, entry->function->parameters) {
    InstructionList accesses = {0}, whole_stores = {0};
    if (array->type->kind != TYPE_ARRAY || array->type->rank != 1 || type_layout(array->type->element)->has_pointers ||
        !is_sliced(nest, array, &accesses))
      continue;
    bool reads = false;
    FOR_EACH (access, accesses) {
      reads |= access->op == OP_LOAD;
      if (access->op == OP_STORE && OPERAND(access, 0)->op == OP_ELEMENT) LIST_PUSH(nest->arena, whole_stores, access);
    }
    bool is_filled = !reads && whole_stores.count && function_always_reaches(nest->function, whole_stores, false);
    entry->access[array_index] |= HYB_ACCESS_SLICED | (is_filled ? HYB_ACCESS_FILLED : 0);
  }
}
