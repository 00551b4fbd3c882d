#include "warnings/slope.h"

#include "types/layout.h"
#include "types/types.h"

#include <stdlib.h>
#include <string.h>

/* Each level of calls can multiply the work. */
enum { MOST_DEPTH = 16, MOST_RESULT_DEPTH = 6, MOST_STEP = INT32_MAX };

static const Slope flat = {SLOPE_LINEAR, 0}, unit = {SLOPE_LINEAR, 1}, scaled = {SLOPE_SCALED, 0},
                   irregular = {SLOPE_IRREGULAR, 0};

CallChain *chain_start(Function *kernel, SlopeRange range) {
  CallChain *chain = NEW(kernel->arena, CallChain);
  *chain = (CallChain){.function = kernel, .range = range};
  return chain;
}

CallChain *chain_extend(CallChain *chain, const Instruction *call) {
  if (call->callee->is_recursive || chain->depth >= MOST_DEPTH) return NULL;
  CallChain **longer = (CallChain **)map_place_pair(chain->function->arena, &chain->callees, call, NULL);
  if (*longer) return *longer;
  *longer = NEW(chain->function->arena, CallChain);
  **longer = (CallChain){
      .function = call->callee, .call = call, .caller = chain, .range = chain->range, .depth = chain->depth + 1};
  return *longer;
}

const Position *chain_position(const CallChain *chain, const Instruction *instruction) {
  for (; !instruction->position && chain->caller; chain = chain->caller) instruction = chain->call;
  return instruction->position ? instruction->position : chain->function->position;
}

bool slope_is_flat(Slope slope) {
  return slope.kind == SLOPE_LINEAR && slope.step == 0;
}

bool slope_has_source(const Instruction *instruction, SlopeRange range) {
  if (instruction->op == OP_THREAD_VALUE && range == ACROSS_WARP) return instruction->integer == 3 * THREAD_INDEX;
  if (instruction->op == OP_THREAD_VALUE)
    return instruction->integer / 3 == THREAD_INDEX ||
           (instruction->integer / 3 == BLOCK_INDEX && range == ACROSS_GRID);
  return instruction_atomic_operator(instruction) != ATOMIC_NONE ||
         instruction_has(instruction, PROPERTY_READS_THREAD_INDEX);
}

static Slope linear(int64_t step) {
  return llabs(step) <= MOST_STEP ? (Slope){SLOPE_LINEAR, step} : scaled;
}

static Slope sum(Slope first, Slope second) {
  if (first.kind == SLOPE_LINEAR && second.kind == SLOPE_LINEAR) return linear(first.step + second.step);
  return first.kind > second.kind ? first : second;
}

static Slope times(Slope slope, int64_t factor) {
  if (slope.kind != SLOPE_LINEAR || !slope.step) return slope;
  return factor >= -MOST_STEP && factor <= MOST_STEP ? linear(slope.step * factor) : scaled;
}

static Slope of_operands(CallChain *chain, const Instruction *instruction) {
  FOR_EACH (operand, instruction->operands)
    if (!slope_is_flat(slope_of(chain, operand))) return irregular;
  return flat;
}

static Slope of_product(CallChain *chain, const Instruction *product) {
  for (int side = 0; side < 2; side++) {
    Instruction *factor = OPERAND(product, side);
    if (!slope_is_flat(slope_of(chain, factor))) continue;
    Slope other = slope_of(chain, OPERAND(product, !side));
    return factor->op == OP_CONSTANT ? times(other, factor->integer) : other.step ? scaled : other;
  }
  return irregular;
}

static Slope of_parameter(const CallChain *chain, const Instruction *parameter) {
  const Instruction *call = chain->call;
  if (!call) return flat;
  int index = instruction_first_argument(call) + (int)parameter->integer;
  if (index < call->operands.count) return slope_of(chain->caller, OPERAND(call, index));
  bool is_fastest = index == call->operands.count;
  if (call->flags & FLAG_DISTRIBUTED) return is_fastest ? unit : flat;
  return slope_of(chain->caller, OPERAND(call, is_fastest ? 2 * (call->integer - 1) : 0));
}

static Slope either(Slope first, Slope second) {
  return first.kind == second.kind && first.step == second.step ? first : irregular;
}

/* What comes round a loop is worked out as if the phi kept the slope that it starts with. */
static Slope of_phi(CallChain *chain, const Instruction *phi, Slope *known) {
  int first = 0;
  FOR_EACH (predecessor, phi->block->predecessors)
    if (predecessor->index < phi->block->index) first = predecessor_index;
  Slope slope = *known = slope_of(chain, OPERAND(phi, first));
  FOR_EACH (operand, phi->operands) slope = either(slope, slope_of(chain, operand));
  return slope;
}

static Slope of_result(CallChain *chain, const Instruction *call) {
  CallChain *callee = chain->depth < MOST_RESULT_DEPTH ? chain_extend(chain, call) : NULL;
  Slope slope = flat;
  int count = 0;
  for (int i = 0; callee && i < callee->function->blocks.count; i++) {
    const Instruction *last = callee->function->blocks.items[i]->last;
    if (last->op != OP_RETURN || !last->operands.count) continue;
    Slope returned = slope_of(callee, OPERAND(last, 0));
    slope = count++ ? either(slope, returned) : returned;
  }
  return slope;
}

static Slope of_arithmetic(CallChain *chain, const Instruction *value) {
  Instruction *second = LIST_LAST(value->operands);
  Slope first = slope_of(chain, OPERAND(value, 0));
  switch (value->op) {
  case OP_ADD: return sum(first, slope_of(chain, second));
  case OP_SUBTRACT: return sum(first, times(slope_of(chain, second), -1));
  case OP_NEGATE: return times(first, -1);
  case OP_MULTIPLY: return of_product(chain, value);
  case OP_SHIFT_LEFT:
    if (second->op == OP_CONSTANT) return times(first, INT64_C(1) << (second->integer & 31));
    break;
  case OP_DIVIDE: /* a global index over blockDim.x is the block's */
    if (first.step == 1 && chain->range != ACROSS_GRID && second->op == OP_THREAD_VALUE &&
        second->integer == 3 * BLOCK_SIZE)
      return flat;
    break;
  default: break;
  }
  return of_operands(chain, value);
}

static Slope compute(CallChain *chain, const Instruction *value, Slope *known) {
  if (slope_has_source(value, chain->range))
    return value->op == OP_THREAD_VALUE && value->integer == 3 * THREAD_INDEX ? unit : irregular;
  if (instruction_is_arithmetic(value) && type_is_integer(value->type)) return of_arithmetic(chain, value);
  switch (value->op) {
  case OP_PARAMETER: return of_parameter(chain, value);
  case OP_PHI: return of_phi(chain, value, known);
  case OP_CALL: return of_result(chain, value);
  case OP_FIELD:
  case OP_CONVERT: return slope_of(chain, OPERAND(value, 0));
  case OP_ELEMENT:
  case OP_ADVANCE:
    return sum(slope_of(chain, OPERAND(value, 0)),
               times(slope_of(chain, OPERAND(value, 1)), type_layout(value->type->element)->size));
  case OP_NATIVE: /* a vote or a sum may give all threads the same */
    return instruction_effects(value) & EFFECT_BARRIER ? flat : of_operands(chain, value);
  default: return of_operands(chain, value);
  }
}

Slope slope_of(CallChain *chain, Instruction *value) {
  Arena *arena = chain->function->arena;
  Slope **place = (Slope **)map_place_pair(arena, &chain->slopes, value, NULL);
  if (*place) return **place;
  Slope *known = *place = NEW(arena, Slope);
  return *known = compute(chain, value, known);
}
