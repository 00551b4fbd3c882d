#include "analysis/shared_size.h"

#include "ir/graph.h"
#include "types/layout.h"
#include "types/types.h"

enum { MOST_STEPS = 1024 };

typedef struct Frame Frame;
struct Frame {
  const Instruction *call; /* null in the kernel itself */
  const Frame *caller;
};

static bool add_step(EntryPoint *entry, HybSizeOperation operation, int64_t operand) {
  LIST_PUSH(entry->function->arena, entry->shared_steps, ((HybSizeStep){operation, (int32_t)operand}));
  return entry->shared_steps.count < MOST_STEPS && operand == (int32_t)operand;
}

static bool add_value(EntryPoint *entry, const Frame *frame, Instruction *value, int depth) {
  bool is_length = value->op == OP_LENGTH;
  if (is_length) value = instruction_strip_casts(OPERAND(value, 0));
  for (; value->op == OP_PARAMETER && frame->call; frame = frame->caller)
    value = instruction_strip_casts(OPERAND(frame->call, value->integer));
  if (value->op == OP_PARAMETER && (is_length || value->type->kind == TYPE_INT32))
    return add_step(entry, HYB_SIZE_ARGUMENT, value->integer);
  if (is_length || depth >= HYB_SIZE_STACK_DEPTH || !type_is_integer(value->type)) return false;
  HybSizeOperation operation = HYB_SIZE_ADD;
  switch (value->op) {
  case OP_CONSTANT: return add_step(entry, HYB_SIZE_CONSTANT, value->integer);
  case OP_LENGTH: return add_value(entry, frame, value, depth);
  case OP_THREAD_VALUE:
    return value->integer / 3 >= BLOCK_SIZE &&
           add_step(entry, value->integer / 3 == BLOCK_SIZE ? HYB_SIZE_BLOCK : HYB_SIZE_GRID, value->integer % 3);
  case OP_ADD: break;
  case OP_SUBTRACT: operation = HYB_SIZE_SUBTRACT; break;
  case OP_MULTIPLY: operation = HYB_SIZE_MULTIPLY; break;
  case OP_DIVIDE: operation = HYB_SIZE_DIVIDE; break;
  case OP_SHIFT_LEFT: operation = HYB_SIZE_SHIFT_LEFT; break;
  case OP_SHIFT_RIGHT: operation = HYB_SIZE_SHIFT_RIGHT; break;
  default: return false;
  }
  return add_value(entry, frame, OPERAND(value, 0), depth + 1) &&
         add_value(entry, frame, OPERAND(value, 1), depth + 1) && add_step(entry, operation, 0);
}

/* total = (total + alignment - 1) / alignment * alignment + count * size */
static bool add_allocation(EntryPoint *entry, const Frame *frame, const Instruction *allocation) {
  const Layout *layout = type_layout(allocation->type->element);
  const HybSizeStep align[] = {{HYB_SIZE_CONSTANT, layout->access_alignment - 1}, {HYB_SIZE_ADD, 0},
                               {HYB_SIZE_CONSTANT, layout->access_alignment},     {HYB_SIZE_DIVIDE, 0},
                               {HYB_SIZE_CONSTANT, layout->access_alignment},     {HYB_SIZE_MULTIPLY, 0}};
  for (int i = 0; i < COUNT_OF(align); i++) add_step(entry, (HybSizeOperation)align[i].operation, align[i].operand);
  return add_value(entry, frame, OPERAND(allocation, 0), 2) && add_step(entry, HYB_SIZE_CONSTANT, layout->size) &&
         add_step(entry, HYB_SIZE_MULTIPLY, 0) && add_step(entry, HYB_SIZE_ADD, 0);
}

static bool add_function(EntryPoint *entry, const Frame *frame, const Function *function) {
  FOR_EACH_IN_FUNCTION (instruction, function) {
    if (!(instruction_effects(instruction) & EFFECT_SHARED)) continue;
    if (function->is_recursive || block_may_repeat(instruction->block) || instruction->op == OP_PARALLEL_FOR)
      return false;
    bool is_known = instruction->op == OP_CALL ? add_function(entry, &(Frame){instruction, frame}, instruction->callee)
                                               : add_allocation(entry, frame, instruction);
    if (!is_known) return false;
  }
  return true;
}

void shared_size_find(EntryPoint *entry) {
  if (!(entry->function->effects & EFFECT_SHARED)) return;
  add_step(entry, HYB_SIZE_CONSTANT, 0);
  if (!add_function(entry, &(Frame){0}, entry->function)) entry->shared_steps.count = 0;
}
