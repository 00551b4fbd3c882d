/* loop_exits.c: where one loop leads straight into the next, the first values of the second would be assigned on the
 * way out of the first, which could then not be written as a `for`. This puts a block between them, for the reader. */
#include "passes/passes.h"

#include "ir/graph.h"

void separate_loops(Function *function) {
  function_find_loops(function);
  for (int i = 0, count = function->blocks.count; i < count; i++) {
    Block *from = function->blocks.items[i];
    if (from->loop != from || from->successors.count < 2) continue;
    FOR_EACH (to, from->successors)
      if (to->loop == to && to->index > from->index && !block_is_in_loop(to, from)) block_insert_on_edge(from, to);
  }
  function_order_blocks(function);
}
