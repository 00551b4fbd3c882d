#include "world/wrappers.h"

#include "ir/builder.h"
#include "passes/clone.h"
#include "passes/pipeline.h"
#include "types/members.h"
#include "types/types.h"
#include "world/captures.h"

static const char *const bound_names[][4] = {{"from", "to"}, {"fromRow", "toRow", "fromColumn", "toColumn"}};

/* Parallel2D.For gives its first range to the last parameter, and runner.For to the one before it. */
static Function *with_indices_swapped(const Function *body) {
  Function *swapped = clone_declaration(body);
  int count = body->parameters.count;
  Instruction **arguments = NEW_ARRAY(body->arena, Instruction *, count);
  for (int i = 0; i < count; i++) {
    int source = i < count - 2 ? i : 2 * count - 3 - i;
    arguments[source] = clone_parameter(swapped, body->parameters.items[source]);
  }
  Builder builder = builder_at_end(swapped->blocks.items[0]);
  builder.position = body->position;
  build_jump(&builder, clone_body(body, swapped, arguments).items[0]);
  pipeline_optimise(swapped);
  return swapped;
}

/* The wrapper's parameters are its operands. */
static void build_loop(Builder *builder, Function *body, int axis_count) {
  Instruction *loop = build_draft(builder, OP_PARALLEL_FOR, NULL, NULL, NULL);
  FOR_EACH (parameter, builder->function->parameters) build_add_operand(builder, loop, parameter);
  loop->integer = axis_count;
  loop->callee = axis_count == 2 ? with_indices_swapped(body) : body;
  build_finish(builder, loop);
}

static void wrap(EntryPoint *entry) {
  Function *method = entry->function;
  pipeline_prepare(method);
  Function *wrapper = clone_declaration(method);
  wrapper->result = method->program->universe->nothing;
  wrapper->is_library = false;
  if (!wrapper->position) wrapper->position = entry->made_at;
  wrapper->name = entry_point_name(entry);
  int axis_count = entry->inline_kind ? type_find_method(entry->delegate, "Invoke", -1)->signature.parameters.count : 0;
  for (int i = 0; i < 2 * axis_count; i++)
    function_add_parameter(wrapper, LIST_LAST(method->parameters)->type, bound_names[axis_count - 1][i]);
  for (int i = 0; i < method->parameters.count - axis_count; i++) clone_parameter(wrapper, method->parameters.items[i]);

  Builder builder = builder_at_end(wrapper->blocks.items[0]);
  builder.position = wrapper->position;
  if (axis_count) {
    build_loop(&builder, method, axis_count);
  } else {
    Instruction *result = build_call(&builder, method, wrapper->parameters.items);
    if (entry->has_result)
      build_store(&builder, function_add_parameter(wrapper, type_reference_to(method->result), "result"), result);
  }
  build_return(&builder, NULL);
  pipeline_optimise(wrapper);
  entry->function = wrapper;
  if (entry->inline_kind) captures_open(entry);
}

void wrappers_add(Program *program) {
  FOR_EACH (entry, program->entry_points)
    if (entry->inline_kind || entry->has_result) wrap(entry);
}
