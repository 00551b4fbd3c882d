#include "passes/watches.h"

#include "ir/builder.h"
#include "types/layout.h"
#include "types/types.h"

/* Another use of a pointer could keep an object from dissolving, so arrays and objects are only named as values. */
void watches_mark(Instruction *store) {
  const Function *function = store->block->function;
  const Instruction *slot = OPERAND(store, 0);
  const Instruction *value = OPERAND(store, 1);
  if (!function->program->options.is_debuggable || !store->position || !slot->text ||
      type_layout(value->type)->has_pointers || (value->op == OP_PARAMETER && value->variable == slot))
    return;
  Builder builder = builder_before(store);
  build_intrinsic(&builder, INTRINSIC_WATCH, NULL, OPERANDS(OPERAND(store, 1)))->variable = slot;
}

static bool is_parameter_name(const Function *function, const char *name) {
  FOR_EACH (parameter, function->parameters)
    if (text_equal(parameter->text, name)) return true;
  return false;
}

static Instruction *new_variable(Function *function, const Instruction *local) {
  Builder builder = builder_before(function->blocks.items[0]->first);
  builder.position = function->position;
  Type *type = local->type->element;
  Instruction *slot = build_slot(&builder, type_is_bool_byte(type) ? builder.universe->boolean : type, local->text);
  if (builder.program->target.is_gpu) build_intrinsic(&builder, INTRINSIC_KEEP_IN_MEMORY, NULL, OPERANDS(slot));
  return slot;
}

/* Locals of one name and type, such as the counters of two loops, share a variable so that both keep the name. */
static void lower_function(Function *function) {
  Map slots = {0};
  FOR_EACH_IN_FUNCTION (mark, function) {
    if (!instruction_is_intrinsic(mark, INTRINSIC_WATCH)) continue;
    const Instruction *local = mark->variable;
    if (!is_parameter_name(function, local->text)) {
      Builder builder = builder_before(mark);
      void **name = map_place_text(function->arena, &slots, local->text);
      Instruction **slot = (Instruction **)map_place_pair(function->arena, &slots, name, local->type);
      if (!*slot) *name = *slot = new_variable(function, local);
      build_store(&builder, *slot, OPERAND(mark, 0));
    }
    instruction_remove(mark);
  }
  FOR_EACH_IN_FUNCTION (value, function)
    if (value->variable && value->variable->text && map_get_text(&slots, value->variable->text)) value->variable = NULL;
  function_find_users(function);
}

void watches_lower(Program *program) {
  if (!program->options.is_debuggable) return;
  FOR_EACH (function, program->reached) lower_function(function);
}
