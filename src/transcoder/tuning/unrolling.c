/* unrolling.c: a local array can live in registers only if all its indices are constants. So the loops of constant
 * length that index one are unrolled, where that leaves it no other index. */
#include "tuning/inner_loops.h"

#include "ir/control.h"
#include "tuning/independence.h"
#include "tuning/remarks.h"

enum { MOST_UNROLLED_SIZE = 8000, MOST_DEPTH = 12 };

typedef struct {
  Nest *nest;
  LoopList loops;
} Unrolling;

static bool is_constant_once_unrolled(Unrolling *unrolling, const Instruction *value, int depth) {
  Loop *loop = value->op == OP_PHI ? loop_of_counter(&unrolling->nest->tree, value) : NULL;
  if (loop) {
    FOR_EACH (known, unrolling->loops)
      if (known == loop) return true;
    LIST_PUSH(unrolling->nest->arena, unrolling->loops, loop);
    return loop_constant_trips(loop) >= 0;
  }
  if (value->op == OP_CONSTANT || value->op == OP_SLOT || value->flags & FLAG_ON_STACK) return true;
  if (!opcode_is(value->op, CLASS_COMPUTATION | CLASS_ADDRESS) || depth == MOST_DEPTH) return false;
  FOR_EACH (operand, value->operands)
    if (!is_constant_once_unrolled(unrolling, operand, depth + 1)) return false;
  return true;
}

static int64_t unrolled_size(const Unrolling *unrolling) {
  int64_t total = 0;
  FOR_EACH_IN_FUNCTION (instruction, unrolling->nest->function) {
    int64_t copies = 1;
    FOR_EACH (loop, unrolling->loops)
      if (loop_defines(loop, instruction) && copies <= MOST_UNROLLED_SIZE) copies *= loop_constant_trips(loop);
    total += copies;
  }
  return total;
}

static bool unroll_for(Nest *nest, const Instruction *array) {
  Unrolling unrolling = {.nest = nest};
  FOR_EACH_IN_FUNCTION (access, nest->function) {
    if (access == array || !instruction_uses_local_memory(access)) continue;
    FOR_EACH (address, access->operands)
      if (instruction_address_root(address) == array && !is_constant_once_unrolled(&unrolling, address, 0))
        return false;
  }
  if (unrolled_size(&unrolling) > MOST_UNROLLED_SIZE) return false;
  FOR_EACH (loop, unrolling.loops) {
    if (!(loop->header->last->flags & FLAG_UNROLLED) && !loop->header->last->via)
      remark_tuned(nest, loop->header->last->position,
                   "this loop is unrolled, so that a local array stays in registers");
    header_set_unrolling(loop->header, 0);
  }
  return unrolling.loops.count;
}

bool unroll_for_local_arrays(Nest *nest) {
  bool changed = false;
  Map seen = {0};
  FOR_EACH_IN_FUNCTION (access, nest->function) {
    if ((access->op != OP_LOAD && access->op != OP_STORE) || !instruction_uses_local_memory(access)) continue;
    const Instruction *array = instruction_address_root(OPERAND(access, 0));
    if (map_add_pair(nest->arena, &seen, array, NULL)) changed |= unroll_for(nest, array);
  }
  return changed;
}
