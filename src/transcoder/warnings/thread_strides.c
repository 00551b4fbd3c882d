#include "warnings/thread_strides.h"

/* Each level of calls can multiply the work. */
enum { MOST_DEPTH = 16, MOST_RESULT_DEPTH = 6 };

static const Stride uniform = {STRIDE_CONSTANT, 0}, unit = {STRIDE_CONSTANT, 1}, irregular = {STRIDE_IRREGULAR, 0};

CallContext *context_of_kernel(Function *kernel, ThreadGroup group) {
  CallContext *context = NEW(kernel->arena, CallContext);
  *context = (CallContext){.function = kernel, .group = group};
  return context;
}

CallContext *context_of_call(CallContext *context, const Instruction *call) {
  if (call->callee->is_recursive || context->depth >= MOST_DEPTH) return NULL;
  CallContext **longer = (CallContext **)map_place_pair(context->function->arena, &context->callees, call, NULL);
  if (*longer) return *longer;
  *longer = NEW(context->function->arena, CallContext);
  **longer = (CallContext){
      .function = call->callee, .call = call, .caller = context, .group = context->group, .depth = context->depth + 1};
  return *longer;
}

const Position *context_position(const CallContext *context, const Instruction *instruction) {
  for (; !instruction->position && context->caller; context = context->caller) instruction = context->call;
  return instruction->position ? instruction->position : context->function->position;
}

static bool is_thread_value(const Instruction *value, ThreadValue which, int axis) {
  return value->op == OP_THREAD_VALUE && instruction_thread_value(value) == which &&
         instruction_thread_axis(value) == axis;
}

bool instruction_tells_threads_apart(const Instruction *instruction, ThreadGroup group) {
  if (instruction->op == OP_THREAD_VALUE) {
    if (group == ACROSS_WARP) return is_thread_value(instruction, THREAD_INDEX, AXIS_X);
    ThreadValue which = instruction_thread_value(instruction);
    return which == THREAD_INDEX || (which == BLOCK_INDEX && group == ACROSS_GRID);
  }
  return instruction_atomic_operator(instruction) != ATOMIC_NONE ||
         instruction_has(instruction, PROPERTY_READS_THREAD_INDEX);
}

static Stride of_operands(CallContext *context, const Instruction *instruction) {
  FOR_EACH (operand, instruction->operands)
    if (!stride_is_uniform(thread_stride_of(context, operand))) return irregular;
  return uniform;
}

static Stride of_parameter(const CallContext *context, const Instruction *parameter) {
  const Instruction *call = context->call;
  if (!call) return uniform;
  int index = instruction_first_argument(call) + (int)parameter->integer;
  if (index < call->operands.count) return thread_stride_of(context->caller, OPERAND(call, index));
  bool is_fastest = index == call->operands.count;
  if (call->flags & FLAG_DISTRIBUTED) return is_fastest ? unit : uniform;
  return thread_stride_of(context->caller, OPERAND(call, is_fastest ? 2 * (call->integer - 1) : 0));
}

/* What comes round a loop is worked out as if the phi kept the stride that it starts with. */
static Stride of_phi(CallContext *context, const Instruction *phi, Stride *known) {
  int first = 0;
  FOR_EACH (predecessor, phi->block->predecessors)
    if (predecessor->index < phi->block->index) first = predecessor_index;
  Stride stride = *known = thread_stride_of(context, OPERAND(phi, first));
  FOR_EACH (operand, phi->operands) stride = stride_join(stride, thread_stride_of(context, operand));
  return stride;
}

static Stride of_result(CallContext *context, const Instruction *call) {
  CallContext *callee = context->depth < MOST_RESULT_DEPTH ? context_of_call(context, call) : NULL;
  Stride stride = uniform;
  int count = 0;
  for (int i = 0; callee && i < callee->function->blocks.count; i++) {
    const Instruction *last = callee->function->blocks.items[i]->last;
    if (last->op != OP_RETURN || !last->operands.count) continue;
    Stride returned = thread_stride_of(callee, OPERAND(last, 0));
    stride = count++ ? stride_join(stride, returned) : returned;
  }
  return stride;
}

static Stride of_factor(void *context, Instruction *factor) {
  return thread_stride_of(context, factor);
}

/* A global index over blockDim.x is the block's. */
static bool is_block_number(CallContext *context, const Instruction *value) {
  return value->op == OP_DIVIDE && context->group != ACROSS_GRID &&
         is_thread_value(OPERAND(value, 1), BLOCK_SIZE, AXIS_X) &&
         thread_stride_of(context, OPERAND(value, 0)).step == 1;
}

static Stride compute(CallContext *context, const Instruction *value, Stride *known) {
  if (instruction_tells_threads_apart(value, context->group))
    return is_thread_value(value, THREAD_INDEX, AXIS_X) ? unit : irregular;
  if (is_block_number(context, value)) return uniform;
  Affine form = affine_of_operation(value);
  if (affine_is_valid(&form)) return stride_of_form(&form, (FactorStrides){of_factor, context});
  switch (value->op) {
  case OP_PARAMETER: return of_parameter(context, value);
  case OP_PHI: return of_phi(context, value, known);
  case OP_CALL: return of_result(context, value);
  case OP_FIELD:
  case OP_CONVERT: return thread_stride_of(context, OPERAND(value, 0));
  case OP_NATIVE: /* a vote or a sum may give all threads the same */
    return instruction_effects(value) & EFFECT_BARRIER ? uniform : of_operands(context, value);
  default: return of_operands(context, value);
  }
}

Stride thread_stride_of(CallContext *context, Instruction *value) {
  Arena *arena = context->function->arena;
  Stride **place = (Stride **)map_place_pair(arena, &context->strides, value, NULL);
  if (*place) return **place;
  Stride *known = *place = NEW(arena, Stride);
  return *known = compute(context, value, known);
}
