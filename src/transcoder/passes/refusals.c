#include "passes/refusals.h"

#include "ir/builder.h"
#include "passes/clone.h"
#include "passes/pipeline.h"

/* The OP_UNSUPPORTED that the instruction is, or that is all of its callee. dead_ends.c sees to the calls in .NET. */
static const Instruction *refusal_of(const Instruction *instruction) {
  if (instruction->op == OP_UNSUPPORTED) return instruction;
  const Function *callee = instruction->op == OP_CALL ? instruction->callee : NULL;
  if (!callee || callee->state != FUNCTION_READY || callee->kind != FUNCTION_METHOD) return NULL;
  const Instruction *first = callee->blocks.items[0]->first;
  return first->op == OP_UNSUPPORTED && !instruction->block->function->is_library ? first : NULL;
}

static bool may_throw_for_user(const Instruction *instruction) {
  const Function *callee = instruction_is_call(instruction) ? instruction->callee : NULL;
  return callee && callee->effects & EFFECT_FAULTS && (!callee->is_library || callee->kind != FUNCTION_METHOD);
}

/* The instruction that is refused wherever the block leads. Later blocks have theirs in `scratch`. */
static Instruction *refused_after(const Block *block) {
  Instruction *refused = NULL;
  FOR_EACH (successor, block->successors) {
    bool is_library_check = successor->first->op == OP_THROW && successor->first->via;
    if (is_library_check) continue;
    if (successor->index <= block->index || !successor->scratch || (refused && refused != successor->scratch))
      return NULL;
    refused = successor->scratch;
  }
  return refused;
}

static void keep_uncut(Function *function) {
  Function *copy = function->uncut = clone_declaration(function);
  copy->kind = function->kind;
  FOR_EACH (parameter, function->parameters) clone_parameter(copy, parameter);
  Builder builder = builder_at_end(copy->blocks.items[0]);
  build_jump(&builder, clone_body(function, copy, copy->parameters.items).items[0]);
}

static void refuse_from(Instruction *first, const Instruction *refused) {
  Block *block = first->block;
  const Instruction *refusal = refusal_of(refused);
  Builder builder = builder_at_end(block);
  builder.position = refusal->position ? refusal->position : refused->position;
  block_move_tail(first, block_new(block->function));
  Instruction *copy = build_unsupported(&builder, NULL, (DiagnosticCode)refusal->integer, "%s", refusal->text);
  copy->via = refusal->position ? refusal->via : refused->via ? refused->via : refused->callee;
  build(&builder, OP_UNREACHABLE, NULL, NULL, NULL);
}

static bool cut_once(Function *function) {
  bool changed = false;
  for (int i = function->blocks.count - 1; i >= 0; i--) {
    Block *block = function->blocks.items[i];
    Instruction *first = block->first, *refused = first;
    for (; refused != block->last && !refusal_of(refused); refused = refused->next)
      if (may_throw_for_user(refused)) first = refused->next;
    if (refused == block->last) refused = refused_after(block);
    block->scratch = first == block->first ? refused : NULL;
    if (!refused || (first->op == OP_UNSUPPORTED && first->next->op == OP_UNREACHABLE)) continue;
    if (!function->uncut) keep_uncut(function);
    refuse_from(first, refused);
    changed = true;
  }
  return changed;
}

void cut_at_refusals(Function *function) {
  while (cut_once(function)) pipeline_optimise(function);
}
