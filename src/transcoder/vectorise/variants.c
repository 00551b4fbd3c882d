/* variants.c: the functions for gangs, one for each way in which the arguments of a scalar function differ. */
#include "vectorise/lowering.h"

#include "analysis/effects.h"
#include "ir/observe.h"
#include "passes/clone.h"
#include "passes/passes.h"
#include "types/types.h"

#include <string.h>

static Lowering declare(Vectoriser *vectoriser, const Uniformity *uniformity, const int *parameter_strides) {
  const Function *source = uniformity->function;
  Arena *arena = vectoriser->arena;
  Function *function = clone_declaration(source);
  Lowering lowering = {.vectoriser = vectoriser,
                       .arena = arena,
                       .uniformity = uniformity,
                       .strides = strides_find(uniformity, parameter_strides),
                       .tree = loop_tree_of(arena, source, NULL),
                       .builder = builder_at_end(function->blocks.items[0]),
                       .values = NEW_ARRAY(arena, Instruction *, source->id_limit),
                       .value_slots = NEW_ARRAY(arena, Instruction *, source->id_limit),
                       .exit_slots = NEW_ARRAY(arena, Instruction *, source->id_limit),
                       .storage = NEW_ARRAY(arena, Instruction *, source->id_limit)};
  lowering.builder.position = source->position;
  function->name = text_format(arena, "%s simd", source->name);
  function->result = lowering_type(source->result, uniformity->result_varies ? STRIDE_VARIES : 0);
  FOR_EACH (parameter, source->parameters)
    lowering.values[parameter->id] = function_add_parameter(
        function, lowering_type(parameter->type, parameter_strides[parameter_index]), parameter->text);
  lowering.mask = function_add_parameter(function, type_varying_of(source->program->universe->boolean), "lanes");
  return lowering;
}

/* The emitter would call them all `value`. */
static void name_masks(Lowering *lowering, Function *function) {
  function_find_users(function);
  FOR_EACH_IN_FUNCTION (value, function)
    if (value->type == lowering->mask->type && !value->variable && value->users.count > 1)
      value->variable = build_slot(&lowering->builder, value->type, "mask");
}

static Function *define(Lowering *lowering) {
  Function *function = lowering->builder.function;
  control_write(lowering);
  observe_function(function, "vectorise: write for a gang");
  function_clean_up(function);
  observe_function(function, "vectorise: clean up");
  name_masks(lowering, function);
  if (lowering->state) barriers_split(function, lowering->state);
  /* Values of one name may then share one C++ variable. */
  FOR_EACH_IN_FUNCTION (value, function)
    if (value->variable) value->variable = lowering_variable(lowering, value->variable->text, value->type);
  function->effects = effects_of_body(function) | (lowering->is_kernel ? EFFECT_THREAD : 0);
  return function;
}

Function *variant_of_function(Vectoriser *vectoriser, const Uniformity *uniformity, const int *parameter_strides,
                              bool survives) {
  size_t size = sizeof(int) * (size_t)uniformity->function->parameters.count;
  uintptr_t identity[] = {(uintptr_t)uniformity, vectoriser->has_threads, survives};
  char *key = arena_allocate(vectoriser->arena, sizeof identity + size);
  memcpy(key, identity, sizeof identity);
  memcpy(key + sizeof identity, parameter_strides, size);
  void **variant = map_place(vectoriser->arena, &vectoriser->variants, key, sizeof identity + size);
  if (*variant) return *variant;
  Lowering lowering = declare(vectoriser, uniformity, parameter_strides);
  lowering.survives_all = survives;
  return *variant = define(&lowering);
}

Function *variant_of_body(Vectoriser *vectoriser, const Uniformity *uniformity, const int *parameter_strides,
                          const bool *survived) {
  Lowering lowering = declare(vectoriser, uniformity, parameter_strides);
  lowering.survived = survived;
  return define(&lowering);
}

Function *variant_of_kernel(Vectoriser *vectoriser, const Uniformity *uniformity, Type **state) {
  const Function *source = uniformity->function;
  Lowering lowering = declare(vectoriser, uniformity, NEW_ARRAY(vectoriser->arena, int, source->parameters.count));
  lowering.is_kernel = true;
  bool is_split = source->effects & (EFFECT_BARRIER | EFFECT_SHARED);
  /* No thread gets past a barrier after a fault. */
  if (!is_split) lowering.survived = survivors_find(uniformity);
  FOR_EACH_BLOCK (block, source) is_split |= barriers_wants_pauses(&lowering, block);
  if (!is_split) return define(&lowering);
  *state = type_new_gang_state(source->program->universe, text_format(vectoriser->arena, "%s state", source->name));
  lowering.state = function_add_parameter(lowering.builder.function, type_pointer_to(*state), "state");
  return define(&lowering);
}
