/* clean_up.c: for a function that a late pass has made. */
#include "passes/passes.h"

#include "ir/graph.h"

void function_clean_up(Function *function) {
  do function_order_blocks(function);
  while (promote_slots(function) || simplify_graph(function) || fold_instructions(function) ||
         remove_dead_code(function));
}
