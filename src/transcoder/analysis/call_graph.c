#include "analysis/call_graph.h"

FunctionList call_graph_from(Arena *arena, Function *function) {
  FunctionList functions = {0};
  Map seen = {0};
  map_add_pair(arena, &seen, function, NULL);
  LIST_PUSH(arena, functions, function);
  FOR_EACH (caller, functions) {
    FOR_EACH_IN_FUNCTION (call, caller)
      if (instruction_is_call(call) && map_add_pair(arena, &seen, call->callee, NULL))
        LIST_PUSH(arena, functions, call->callee);
  }
  return functions;
}

bool functions_have_intrinsic(FunctionList functions, IntrinsicId id) {
  FOR_EACH (function, functions) {
    FOR_EACH_IN_FUNCTION (instruction, function)
      if (instruction_is_intrinsic(instruction, id)) return true;
  }
  return false;
}
