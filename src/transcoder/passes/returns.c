/* returns.c: Debug IL sends every `return` through one variable to one exit. This undoes that, for the reader.
 *
 *   a: jump exit;  b: jump exit;  exit: return phi(x, y)   ->   a: return x;  b: return y */
#include "passes/passes.h"

#include "ir/builder.h"
#include "ir/graph.h"

void split_returns(Function *function) {
  function_find_users(function);
  FOR_EACH_BLOCK (exit, function) {
    Instruction *phi = exit->first, *last = exit->last;
    if (phi->op != OP_PHI || phi->next != last || last->op != OP_RETURN || phi->variable || OPERAND(last, 0) != phi)
      continue;
    while (exit->predecessors.count) {
      Block *from = LIST_LAST(exit->predecessors), *own = block_new(function);
      Instruction *value = LIST_LAST(phi->operands);
      Builder builder = builder_at_end(own);
      builder.position = from->last->position;
      build_return(&builder, value);
      block_redirect(from, exit, own, NULL);
      if (from->last->op != OP_JUMP) continue;
      instruction_remove(from->last);
      own->predecessors.count = 0;
      block_move_tail(own->first, from);
      build(&builder, OP_UNREACHABLE, NULL, NULL, NULL);
    }
  }
  function_order_blocks(function);
}
