#include "passes/lock_bodies.h"

#include "analysis/critical_sections.h"
#include "ir/graph.h"
#include "passes/passes.h"

enum { MOST_INLINED_SIZE = 120, MOST_INLINE_ROUNDS = 20 };
enum { PLAIN_EFFECTS = EFFECT_THREAD | EFFECT_FAULTS, MEMORY_EFFECTS = EFFECT_READS | EFFECT_WRITES };

static bool share_handles(InstructionList finds) {
  bool changed = false;
  FOR_EACH (later, finds) {
    for (int i = 0; i < later_index && !later->replacement; i++) {
      Instruction *earlier = finds.items[i];
      if (earlier->replacement || !instruction_dominates(earlier, later) ||
          instruction_strip_casts(OPERAND(earlier, 0)) != instruction_strip_casts(OPERAND(later, 0)) ||
          !instructions_are_same(OPERAND(earlier, 2), OPERAND(later, 2)))
        continue;
      instruction_replace(later, earlier);
      changed = true;
    }
  }
  return changed;
}

static bool hides_accesses(const Instruction *call) {
  const Function *callee = call->callee;
  return call->op == OP_CALL && callee->state == FUNCTION_READY && callee->kind == FUNCTION_METHOD &&
         !callee->is_recursive && callee->effects & MEMORY_EFFECTS && function_size(callee) <= MOST_INLINED_SIZE &&
         !(callee->effects & ~(MEMORY_EFFECTS | PLAIN_EFFECTS));
}

bool open_critical_sections(Function *function) {
  InstructionList finds = {0}, enters = {0};
  FOR_EACH_IN_FUNCTION (instruction, function) {
    if (instruction_is_intrinsic(instruction, INTRINSIC_FIND_LOCK)) LIST_PUSH(function->body_arena, finds, instruction);
    if (instruction_is_intrinsic(instruction, INTRINSIC_ENTER_LOCK))
      LIST_PUSH(function->body_arena, enters, instruction);
  }
  if (!finds.count) return false;
  function_find_dominators(function);
  function_find_users(function);
  if (share_handles(finds)) return true;
  FOR_EACH (enter, enters) {
    CriticalSection section = critical_section_at(function->body_arena, enter);
    if (!section.is_closed || function->inline_rounds >= MOST_INLINE_ROUNDS) continue;
    FOR_EACH (call, section.body) {
      if (!hides_accesses(call)) continue;
      function->inline_rounds++;
      inline_call(call);
      return true;
    }
  }
  return false;
}
