#include "checking/checking.h"

#include "analysis/effects.h"
#include "checking/accesses.h"
#include "ir/builder.h"
#include "ir/graph.h"
#include "passes/clone.h"
#include "types/layout.h"
#include "types/members.h"
#include "types/types.h"
#include "world/closing.h"

/* A loop with local state is one over workers, and only races between those are seen. So it gets many. */
enum { CHECKED_CORES = 64 };
/* As in hybridizer/cpu/global_races.h. */
enum { ONE_INDEX = 0, UNNUMBERED = -1 };

static void note_shared_array(Instruction *array) {
  Builder builder = builder_before(array->next);
  const char *name = array->field      ? source_name(builder.function->arena, array->field->name)
                     : array->variable ? array->variable->text
                                       : "shared";
  builder.position = checking_named_position(array, name);
  build_intrinsic(&builder, INTRINSIC_NOTE_SHARED_ARRAY, NULL, OPERANDS(array));
}

/* An earlier iteration may have had the same memory. The second operand counts the bytes that the type does not. */
static void note_allocation(Instruction *allocation) {
  Builder builder = builder_before(allocation->next);
  Universe *universe = builder.universe;
  Instruction *memory = allocation, *bytes = build_constant(&builder, universe->int64, 0);
  if (allocation->op != OP_NEW_ARRAY && allocation->operands.count)
    bytes = build_convert(&builder, OPERAND(allocation, 0), universe->int64);
  if (allocation->op == OP_NEW_OBJECT) bytes = build(&builder, OP_ADD, bytes->type, bytes, bytes);
  if (allocation->op != OP_NEW_OBJECT && allocation->op != OP_NEW_ARRAY)
    memory = build_convert(&builder, allocation, type_pointer_to(universe->elements[ELEMENT_U1]));
  build_intrinsic(&builder, INTRINSIC_NOTE_NEW, NULL, OPERANDS(memory, bytes));
}

static void note_event(Instruction *instruction) {
  Builder builder = builder_before(instruction);
  const Method *method = builder.function->method;
  if (instruction->op == OP_SHARED_ALLOCATE || instruction_is_intrinsic(instruction, INTRINSIC_STATIC_SHARED))
    note_shared_array(instruction);
  else if (instruction_is_intrinsic(instruction, INTRINSIC_SYNC_WARP))
    instruction_make_intrinsic(instruction, INTRINSIC_CHECKED_SYNC_WARP);
  else if (instruction_is_intrinsic(instruction, INTRINSIC_OWN_COPY) ||
           instruction_is_intrinsic(instruction, INTRINSIC_THREAD_TOKEN))
    build_intrinsic(&builder, INTRINSIC_NOTE_WORKER, NULL, OPERANDS(NULL));
  else if (instruction_is_intrinsic(instruction, INTRINSIC_CPU_CORES) && method &&
           type_is(method->owner, KERNEL_LIBRARY ".Workers"))
    instruction_replace(instruction, build_int32(&builder, CHECKED_CORES));
  else if ((instruction_is_allocation(instruction) && !(instruction->flags & FLAG_ON_STACK)) ||
           instruction_is_intrinsic(instruction, INTRINSIC_ALLOCATE_UNMANAGED))
    note_allocation(instruction);
}

static void instrument(Function *function, const Map *changing, Map *done) {
  if (!map_add_pair(function->arena, done, function, NULL)) return;
  checking_note_accesses(function, changing);
  FOR_EACH_IN_FUNCTION (instruction, function) {
    if (instruction_is_call(instruction)) instrument(instruction->callee, changing, done);
    note_event(instruction);
  }
}

/* The body may also be that of a loop inside another, so it is told its index in a function around it. */
static void note_iterations(Instruction *loop) {
  Function *body = loop->callee, *outer = loop->callee = clone_declaration(body);
  FOR_EACH (parameter, body->parameters) clone_parameter(outer, parameter);
  bool has_rows = loop->integer == 2;
  Instruction **indices = outer->parameters.items + outer->parameters.count - loop->integer;
  Builder builder = builder_at_end(outer->blocks.items[0]);
  build_intrinsic(&builder, INTRINSIC_NOTE_ITERATION, NULL,
                  OPERANDS(indices[0], has_rows ? indices[1] : build_int32(&builder, 0)));
  build_call(&builder, body, outer->parameters.items);
  build_return(&builder, NULL);
  function_find_loops(outer);
  outer->state = FUNCTION_READY;

  builder = builder_before(loop);
  Instruction *first = OPERAND(loop, has_rows ? 2 : 0);
  Instruction *width = has_rows ? build(&builder, OP_SUBTRACT, first->type, OPERAND(loop, 3), first)
                                : build_int32(&builder, body->is_library_loop ? UNNUMBERED : ONE_INDEX);
  build_intrinsic(&builder, INTRINSIC_NOTE_LOOP, NULL,
                  OPERANDS(first, has_rows ? OPERAND(loop, 0) : build_int32(&builder, 0), width));
}

static bool is_plain_array(const Instruction *value) {
  return value->type->kind == TYPE_ARRAY && !type_layout(value->type->element)->has_pointers;
}

/* Most reads are of arrays that the kernel never writes. They need no record, unless they have another name. */
static void note_inputs(Builder *builder, const EntryPoint *entry) {
  InstructionList parameters = entry->function->parameters;
  FOR_EACH (use, entry->statics)
    if (use.access & HYB_ACCESS_WRITTEN && type_layout(use.field->type)->has_pointers) return;
  FOR_EACH (parameter, parameters)
    if (entry->access[parameter_index] & HYB_ACCESS_WRITTEN && !is_plain_array(parameter)) return;
  for (int is_written = 0; is_written < 2; is_written++) {
    FOR_EACH (array, parameters)
      if (is_plain_array(array) && !(entry->access[array_index] & HYB_ACCESS_WRITTEN) == !is_written)
        build_intrinsic(builder, INTRINSIC_NOTE_ARGUMENT, NULL, OPERANDS(array, build_int32(builder, is_written)));
  }
}

void checking_instrument(Program *program) {
  if (!program->options.checks_shared_memory || !program->target.can_check_races) return;
  Map changing = checking_find_changing_fields(program), done = {0};
  FOR_EACH (entry, program->entry_points)
    if (entry->mode != HYB_MODE_SINGLE && !entry->method->owner->assembly->is_library)
      instrument(entry->function, &changing, &done);
  FOR_EACH (entry, program->entry_points) {
    if (entry->method->owner->assembly->is_library) continue;
    Builder builder = builder_before(entry->function->blocks.items[0]->first);
    if (entry->needs & (HYB_NEEDS_BARRIERS | HYB_NEEDS_SHARED)) entry->needs |= HYB_NEEDS_BARRIERS;
    if (entry->mode == HYB_MODE_BLOCKS) build_intrinsic(&builder, INTRINSIC_NOTE_THREAD, NULL, OPERANDS(NULL));
    if (entry->mode == HYB_MODE_FLAT || entry->mode == HYB_MODE_STAGED) note_inputs(&builder, entry);
    FOR_EACH_IN_FUNCTION (loop, entry->function)
      if (entry->mode != HYB_MODE_BLOCKS && loop->flags & FLAG_DISTRIBUTED) note_iterations(loop);
  }
  world_list_reached(program);
  FOR_EACH (function, program->reached) function_find_users(function);
  effects_solve(program);
}
