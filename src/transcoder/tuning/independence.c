#include "tuning/independence.h"

#include "ir/graph.h"
#include "tuning/totals.h"

/* Each pair of accesses is compared, for each loop. */
enum { MOST_ACCESSES = 120, MOST_LOOPS = 32 };

bool instruction_uses_local_memory(const Instruction *instruction) {
  if (instruction->flags & FLAG_ON_STACK) return true;
  if (!(instruction_effects(instruction) & (EFFECT_READS | EFFECT_WRITES))) return false;
  FOR_EACH (operand, instruction->operands) {
    const Instruction *root = instruction_address_root(operand);
    if (root->op == OP_SLOT || root->flags & FLAG_ON_STACK) return true;
  }
  return false;
}

const char *independence_obstacle(const Nest *nest, const MemoryAccesses *accesses) {
  if (accesses->is_ordered) return "it synchronises with other threads";
  if (accesses->all.count > MOST_ACCESSES || nest->tree.loops.count > MOST_LOOPS) return "it is too long";
  bool has_locals = false;
  FOR_EACH_IN_FUNCTION (instruction, nest->function) {
    has_locals |= instruction_uses_local_memory(instruction);
    if (instruction_is_foreign(instruction)) return "it calls a native function";
  }
  FOR_EACH (access, accesses->all) {
    if (!access.element) return "it makes a call that cannot be followed";
    if (has_locals && !access.has_invariant_base &&
        !nest_is_invariant((Nest *)nest, instruction_address_root(access.element)))
      return "an address may lead to one of its locals";
    if (instruction_is_interlocked(access.instruction) && !(access.instruction->flags & FLAG_RELAXED))
      return "another iteration may read what it changes with Interlocked";
    if (totals_has_fixed_order(nest, &access)) return "it adds floating-point numbers in an order of its own";
  }
  return NULL;
}

static bool are_like_atomics(const Instruction *first, const Instruction *second) {
  AtomicOperator operation = instruction_atomic_operator(first);
  return operation != ATOMIC_NONE && !instruction_is_exchange(first) && !first->users.count && !second->users.count &&
         operation == instruction_atomic_operator(second) && first->type == second->type;
}

bool accesses_commute(Guard *guard, const MemoryAccess *first, const MemoryAccess *second, const Loop *scope) {
  if ((!first->writes && !second->writes) || are_like_atomics(first->instruction, second->instruction) ||
      (first->instruction->flags | second->instruction->flags) & FLAG_UNWRITTEN)
    return true;
  if (accesses_separate(guard, first, second, true)) return accesses_separate(guard, first, second, false);
  return subscripts_differ(guard, first, second, scope);
}

static bool all_accesses_follow(const Loop *loop, const Instruction *address, const Instruction *store) {
  FOR_EACH (user, address->users) {
    bool is_part = opcode_is(user->op, CLASS_ADDRESS) || user->op == OP_CONVERT;
    if (is_part ? !all_accesses_follow(loop, user, store)
                : !loop_defines(loop, user) || !instruction_dominates(store, user))
      return false;
  }
  return true;
}

/* Each iteration makes it anew, or gives all of it a value first. */
static bool belongs_to_iteration(const Loop *loop, const Instruction *root) {
  if (root->op != OP_SLOT) return loop_defines(loop, root);
  FOR_EACH (store, root->users)
    if (store->op == OP_STORE && OPERAND(store, 0) == root && all_accesses_follow(loop, root, store)) return true;
  return false;
}

bool loop_keeps_locals_inside(const Loop *loop) {
  FOR_EACH (block, loop->blocks) {
    FOR_EACH_INSTRUCTION (write, block) {
      if (!(instruction_effects(write) & EFFECT_WRITES)) continue;
      FOR_EACH (operand, write->operands) {
        const Instruction *root = instruction_address_root(operand);
        if ((root->op == OP_SLOT || root->flags & FLAG_ON_STACK) && !belongs_to_iteration(loop, root)) return false;
      }
    }
  }
  return true;
}
