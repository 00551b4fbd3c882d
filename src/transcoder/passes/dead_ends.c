/* dead_ends.c: accepts a block of .NET's code from which every path throws one type of exception, or comes to something
 * that has no translation. The work on the way there is not needed, and mostly could not run.
 *
 *   if (n < 0) { m = Format(resource, n); throw new E(m); }   ->   if (n < 0) throw E;
 *
 * Limits: the exception loses its message, so the user's code is left alone. It does not see through a loop. */
#include "passes/passes.h"

#include "ir/exceptions.h"
#include "types/types.h"

static Instruction *refusal_in(const Block *block) {
  FOR_EACH_INSTRUCTION (instruction, block) {
    if (instruction->op == OP_UNSUPPORTED) return instruction;
    if (instruction->op == OP_CALL && instruction->callee->state == FUNCTION_READY && instruction->callee->refusal)
      return instruction->callee->refusal;
  }
  return NULL;
}

/* The throw or refusal that stands for every path from the block, or null. Later blocks have theirs in `scratch`. */
static Instruction *certain_end(const Block *block) {
  Instruction *last = block->last, *refusal = refusal_in(block), *end = NULL;
  if (last->op == OP_THROW && last->operands.count == 1 && !throw_takes_object(last) &&
      instruction_is_zero(OPERAND(last, 0)))
    return last;
  /* The handlers have their copies now, and this one has dropped its object. */
  if (last->op == OP_THROW && last->flags & FLAG_FOR_HANDLERS && !last->operands.count) return last;
  bool types_differ = false;
  FOR_EACH (successor, block->successors) {
    Instruction *other = successor->index > block->index ? successor->scratch : NULL;
    if (!other) return refusal;
    types_differ |= end && end->subject != other->subject;
    if (!end || other->op == OP_UNSUPPORTED) end = other;
  }
  if (end && end->op == OP_THROW && !types_differ) return end;
  return refusal || !end || end->op == OP_THROW ? refusal : end;
}

/* .NET's spans check their indices in C#, and those are checks too. */
static bool drop_index_check(Block *block) {
  for (int side = 0; side < 2 && block->last->op == OP_BRANCH; side++) {
    const Instruction *end = SUCCESSOR(block, side)->scratch;
    if (!end || !end->subject || !type_is(end->subject, "System.IndexOutOfRangeException")) continue;
    block_jump_to(block, SUCCESSOR(block, !side));
    return true;
  }
  return false;
}

static void end_at_once(Block *block, const Instruction *end) {
  block_remove_terminator(block);
  block->first = block->last = NULL;
  Builder builder = builder_at_end(block);
  if (end->op == OP_THROW) {
    Instruction *throw = build(&builder, OP_THROW, NULL, build_constant(&builder, builder.universe->string, 0), NULL);
    throw->subject = end->subject;
    throw->flags = end->flags;
    return;
  }
  build_unsupported(&builder, NULL, (DiagnosticCode)end->integer, "%s", end->text);
  build(&builder, OP_UNREACHABLE, NULL, NULL, NULL);
}

bool trim_dead_ends(Function *function) {
  if (!function->is_library) return false;
  for (int i = function->blocks.count - 1; i >= 0; i--) {
    Block *block = function->blocks.items[i];
    instruction_resolve_operands(block->last);
    block->scratch = certain_end(block);
  }
  bool changed = false;
  FOR_EACH_BLOCK (block, function) {
    const Instruction *end = block->scratch, *first = block->first;
    if (!end && !function->program->options.has_checks) changed |= drop_index_check(block);
    if (!end || first->op == OP_THROW || (first->op == OP_UNSUPPORTED && first->next->op == OP_UNREACHABLE)) continue;
    end_at_once(block, end);
    changed = true;
  }
  Instruction *first = function->blocks.items[0]->first;
  function->refusal = first->op == OP_UNSUPPORTED ? first : NULL;
  return changed;
}
