#include "emit/vectors.h"

static bool has_operation(const Function *function, int property) {
  FOR_EACH_IN_FUNCTION (instruction, function)
    if (instruction_has(instruction, property)) return true;
  return false;
}

void vectors_include(Unit *unit) {
  FOR_EACH (function, unit->program->reached) unit->has_vectors |= has_operation(function, PROPERTY_PROCESSOR);
  if (unit->has_vectors) LIST_PUSH(unit->arena, unit->includes, "<hybridizer/cpu/vectors.h>");
}

static bool inlines_vectors(Arena *arena, Map *seen, const Function *function) {
  if (!map_add_pair(arena, seen, function, NULL)) return false;
  FOR_EACH_IN_FUNCTION (call, function)
    if (call->op == OP_CALL && !call->callee->stays_out_of_line && inlines_vectors(arena, seen, call->callee))
      return true;
  return has_operation(function, PROPERTY_VECTOR);
}

bool vectors_have_copy(Unit *unit, const Function *function) {
  return unit->has_vectors && inlines_vectors(unit->arena, &(Map){0}, function);
}

const char *vectors_entry_name(Unit *unit, const Function *function) {
  const char *name = unit_function_name(unit, function);
  if (!vectors_have_copy(unit, function)) return name;
  return text_format(unit->arena, "hyb::x86::widest%s<%s>", function->stays_out_of_line ? "_out_of_line" : "", name);
}
