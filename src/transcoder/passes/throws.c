/* throws.c: .NET's code formats a message before it throws. None of that can run in a kernel, and none is needed. */
#include "passes/passes.h"

#include "ir/builder.h"
#include "types/types.h"

/* The type that every path from the block throws, or null. Later blocks have theirs in `scratch`. */
static Type *certain_exception(const Block *block) {
  const Instruction *last = block->last;
  if (last->op == OP_THROW)
    return last->operands.count == 1 && instruction_is_zero(OPERAND(last, 0)) ? last->subject : NULL;
  Type *type = NULL;
  FOR_EACH (successor, block->successors) {
    Type *other = successor->index > block->index ? successor->scratch : NULL;
    if (!other || (type && type != other)) return NULL;
    type = other;
  }
  return type;
}

/* Spans and resident arrays check their indices in C#, and those are checks too. */
static bool drop_index_check(Block *block) {
  for (int side = 0; side < 2 && block->last->op == OP_BRANCH; side++) {
    Type *type = SUCCESSOR(block, side)->scratch;
    if (!type || !type_is(type, "System.IndexOutOfRangeException")) continue;
    block_jump_to(block, SUCCESSOR(block, !side));
    return true;
  }
  return false;
}

bool trim_throws(Function *function) {
  if (!function->is_library) return false;
  FOR_EACH_BLOCK (block, function) instruction_resolve_operands(block->last);
  for (int i = function->blocks.count - 1; i >= 0; i--)
    function->blocks.items[i]->scratch = certain_exception(function->blocks.items[i]);
  bool changed = false;
  FOR_EACH_BLOCK (block, function) {
    Type *type = block->scratch;
    if (!type && !function->program->has_checks) changed |= drop_index_check(block);
    if (!type || block->first->op == OP_THROW) continue;
    block_remove_terminator(block);
    block->first = block->last = NULL;
    Builder builder = builder_at_end(block);
    build(&builder, OP_THROW, NULL, build_constant(&builder, builder.universe->string, 0), NULL)->subject = type;
    changed = true;
  }
  return changed;
}
