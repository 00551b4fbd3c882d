#include "analysis/undoing.h"

#include "analysis/call_graph.h"
#include "analysis/followed_pointers.h"
#include "analysis/traits.h"

static bool is_called_for_effect(const Instruction *call) {
  return instruction_is_foreign(call) && !call->subject->assembly->is_library && !call->users.count;
}

/* As a spin lock does. A thread that stopped with the lock would leave the others waiting for ever. */
static bool may_wait_for_thread(const Instruction *instruction) {
  if (instruction->op == OP_LOAD) return instruction->flags & FLAG_VOLATILE && instruction->block->loop;
  if (!instruction_is_interlocked(instruction) || !instruction_is_exchange(instruction)) return false;
  /* A lock is compared with a constant, where an update is compared with the value that it read. */
  FOR_EACH (user, instruction->users)
    if (user->op == OP_RETURN || (instruction_is_comparison(user) &&
                                  (OPERAND(user, 0)->op == OP_CONSTANT || OPERAND(user, 1)->op == OP_CONSTANT)))
      return true;
  return false;
}

bool entry_can_be_undone(Arena *scratch, const EntryPoint *entry) {
  FunctionList functions = call_graph_from(scratch, entry->function);
  FOR_EACH (function, functions) {
    FOR_EACH_IN_FUNCTION (instruction, function)
      if (is_called_for_effect(instruction) || (entry->mode != HYB_MODE_SINGLE && may_wait_for_thread(instruction)))
        return false;
  }
  bool follows_pointers = false, writes_raw_memory = traits_of(entry) & HYB_TRAIT_USES_ADDRESSES;
  FOR_EACH (write, entry->writes) {
    follows_pointers |= write_is_followed_pointer(&write);
    writes_raw_memory |= !write_is_followed_pointer(&write) && !write.field && !write.element;
  }
  return !follows_pointers || !writes_raw_memory;
}
