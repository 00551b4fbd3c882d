#include "world/unwinding.h"

#include "ir/control.h"
#include "ir/exceptions.h"
#include "ir/graph.h"
#include "passes/clone.h"
#include "passes/passes.h"
#include "types/hierarchy.h"
#include "types/types.h"
#include "world/dispatch.h"

typedef struct {
  Program *program;
  Arena *arena;
  FunctionList functions; /* with the copies */
  Map throwing;           /* the set of those that an exception can leave */
  Map copies;             /* by function, and for a loop's body by the function twice */
} Unwinding;

static Instruction *build_report(Builder *builder, Instruction *message) {
  return build_call(builder, program_helper(builder->program, "Output", "Report", NULL), &message);
}

void throw_lower(Instruction *throw) {
  if (throw->op == OP_RAISE) raise_expand(throw);
  if (throw->op != OP_THROW) return;
  throw_supply_object(throw);
  if (!throw->operands.count || OPERAND(throw, 0)->type != throw->type->universe->string) return;
  Builder builder = builder_before(throw);
  Instruction *message = throw_take_message(throw);
  if (message) build_add_operand(&builder, throw, build_report(&builder, message));
}

/* A message is logged only if it gets to the host. */
static void restore_message(Instruction *throw) {
  if (throw->op != OP_THROW || !throw->operands.count || !instruction_can_be_caught(throw)) return;
  Instruction *report = OPERAND(throw, 0);
  if (report->type->kind != TYPE_INT64) return;
  OPERAND(throw, 0) = OPERAND(report, 0);
  instruction_remove(report);
}

static bool can_throw(const Unwinding *unwinding, const Function *function) {
  return map_get_pair(&unwinding->throwing, function, NULL) != NULL;
}

static bool lets_exception_out(const Unwinding *unwinding, const Function *function) {
  FOR_EACH_IN_FUNCTION (instruction, function) {
    if (instruction_can_be_caught(instruction)) return true;
    if (instruction_is_call(instruction) && can_throw(unwinding, instruction->callee) && !call_catcher(instruction))
      return true;
  }
  return false;
}

static void find_throwing(Unwinding *unwinding) {
  for (bool changed = true; changed;) {
    changed = false;
    for (int i = unwinding->functions.count - 1; i >= 0; i--) {
      const Function *function = unwinding->functions.items[i];
      if (!can_throw(unwinding, function) && lets_exception_out(unwinding, function))
        changed = map_add_pair(unwinding->arena, &unwinding->throwing, function, NULL);
    }
  }
}

static Instruction *load_part(Builder *builder, Instruction *record, const char *name) {
  return build_load(builder, build_thrown_field(builder, record, name));
}

static void take_shared_record(Builder *builder, Instruction *shared, Instruction *own) {
  Type *int32 = builder->universe->int32;
  Instruction *zero = build_int32(builder, 0);
  Instruction *kind =
      build(builder, OP_ADD, int32, load_part(builder, own, "kind"), build_int32(builder, THROWN_LEFT_LOOP));
  Instruction *old = build_intrinsic(builder, INTRINSIC_ATOMIC_COMPARE_EXCHANGE, int32,
                                     OPERANDS(build_thrown_field(builder, shared, "kind"), kind, zero));
  Block *after = build_if(builder, build_compare(builder, OP_EQUAL, old, zero));
  build_thrown_copy(builder, shared, own);
  build_end(builder, after);
}

static bool may_allocate(const Function *body) {
  return body->effects & EFFECT_HEAP || method_needs(body->program, body->method, NEED_OBJECTS);
}

/* Millions of exceptions would fill the heap. Other loops are spared the test, which would keep them from being tuned.
 */
static void skip_after_exception(Builder *builder, Instruction *shared) {
  Block *start = build_if(
      builder, build_compare(builder, OP_NOT_EQUAL, load_part(builder, shared, "kind"), build_int32(builder, 0)));
  build_return(builder, NULL);
  builder->block = start;
}

static Function *copy_for_handler(Unwinding *unwinding, Function *source, bool is_loop_body) {
  Function **place =
      (Function **)map_place_pair(unwinding->arena, &unwinding->copies, source, is_loop_body ? source : NULL);
  if (*place) return *place;
  Function *copy = *place = clone_declaration(source);
  Builder builder = builder_at_end(copy->blocks.items[0]);
  Type *boolean = builder.universe->boolean, *thrown = thrown_type(builder.universe);
  builder.position = source->position;
  if (source->kind != FUNCTION_METHOD) copy->kind = FUNCTION_UNWINDING;
  copy->state = FUNCTION_PREPARING;
  copy->comment = "For calls under a handler.";
  Instruction *record = function_add_parameter(copy, type_reference_to(thrown), "thrown");
  Instruction *failed = is_loop_body ? NULL : function_add_parameter(copy, type_reference_to(boolean), "failed");
  int hidden = copy->parameters.count;
  FOR_EACH (parameter, source->parameters) clone_parameter(copy, parameter);
  function_order_blocks(source);
  function_find_users(source);
  BlockList body = clone_body(source, copy, copy->parameters.items + hidden);
  if (is_loop_body && may_allocate(source)) skip_after_exception(&builder, record);
  build_jump(&builder, body.items[0]);
  Landing landing = {is_loop_body ? build_slot(&builder, thrown, "own") : record, builder.block = block_new(copy)};
  if (is_loop_body)
    take_shared_record(&builder, record, landing.record);
  else
    build_store(&builder, failed, build_constant(&builder, boolean, true));
  build_return(&builder, build_constant(&builder, copy->result, 0));
  FOR_EACH (block, body) restore_message(block->last);
  blocks_protect(body, landing);
  LIST_PUSH(unwinding->arena, unwinding->functions, copy);
  return copy;
}

static InstructionList catchers_of(Arena *arena, const Function *function) {
  InstructionList catchers = {0};
  FOR_EACH_IN_FUNCTION (instruction, function)
    if (instruction->op == OP_CAUGHT) LIST_PUSH(arena, catchers, instruction);
  return catchers;
}

/* Null if the call cannot throw. */
static Function *callee_for(Unwinding *unwinding, const Instruction *catcher) {
  const Instruction *call = instruction_strip_casts(OPERAND(catcher, 0));
  if (!instruction_is_call(call) || !can_throw(unwinding, call->callee)) return NULL;
  return copy_for_handler(unwinding, call->callee, call->op == OP_PARALLEL_FOR);
}

static void lower_catcher(Unwinding *unwinding, Instruction *catcher) {
  Function *callee = callee_for(unwinding, catcher);
  if (!callee) {
    catcher_remove(catcher);
    return;
  }
  Instruction *call = instruction_strip_casts(OPERAND(catcher, 0)), *record = instruction_resolve(OPERAND(catcher, 1));
  Builder builder = builder_before(call);
  Instruction *failed = call->op == OP_PARALLEL_FOR ? build_thrown_field(&builder, record, "kind")
                                                    : build_slot(&builder, builder.universe->boolean, "failed");
  build_store(&builder, failed, build_int32(&builder, 0));
  InstructionList old = call->operands;
  call->operands = (InstructionList){0};
  for (int i = 0; i <= old.count; i++) {
    if (i == instruction_first_argument(call)) {
      build_add_operand(&builder, call, record);
      build_add_operand(&builder, call, call->op == OP_PARALLEL_FOR ? NULL : failed);
    }
    if (i < old.count) build_add_operand(&builder, call, old.items[i]);
  }
  call->callee = callee;
  builder = builder_before(catcher);
  Instruction *state = build_load(&builder, failed);
  instruction_replace(catcher, build_compare(&builder, OP_NOT_EQUAL, state, build_constant(&builder, state->type, 0)));
}

enum { PAYLOAD_MESSAGE = 1, PAYLOAD_OBJECT = 2 };

/* What the function and its callees put in records. A kernel pays for the log or the heap only if it has to. */
static int payloads_under(Unwinding *unwinding, const Function *function, Map *seen) {
  if (!map_add_pair(unwinding->arena, seen, function, NULL)) return 0;
  const Type *thrown = thrown_type(unwinding->program->universe);
  int payloads = 0;
  FOR_EACH_IN_FUNCTION (instruction, function) {
    if (instruction_is_call(instruction)) payloads |= payloads_under(unwinding, instruction->callee, seen);
    const Field *field = instruction->op == OP_STORE ? instruction_resolve(OPERAND(instruction, 0))->field : NULL;
    if (!field || field->owner != thrown || field->type->kind != TYPE_CLASS) continue;
    const Instruction *value = instruction_strip_casts(OPERAND(instruction, 1));
    if (instruction_is_zero(value) || (value->op == OP_LOAD && instruction_resolve(OPERAND(value, 0))->field == field))
      continue;
    if (!type_is_exception(value->type)) payloads |= PAYLOAD_MESSAGE;
    if (value->type != thrown->universe->string) payloads |= PAYLOAD_OBJECT;
  }
  return payloads;
}

static void build_fault(Builder *builder, Instruction *kind, Instruction *position, Instruction *first,
                        Instruction *second) {
  build_rethrow(builder, kind);
  Instruction *throw = builder->block->last;
  build_add_operand(builder, throw, position);
  build_add_operand(builder, throw, first);
  build_add_operand(builder, throw, second);
}

static void lower_rethrow(Instruction *throw, int payloads) {
  Builder builder = builder_at_end(throw->block);
  builder.position = throw->position;
  Instruction *record = instruction_resolve(OPERAND(throw, 0)), *listed = build_int32(&builder, HYB_FAULT_THROW);
  instruction_remove(throw);
  Instruction *kind = build(&builder, OP_AND, listed->type, load_part(&builder, record, "kind"),
                            build_int32(&builder, THROWN_LEFT_LOOP - 1));
  Instruction *position = load_part(&builder, record, "position");
  if (payloads & PAYLOAD_OBJECT) {
    Block *other = build_if(&builder, build_compare(&builder, OP_GREATER, kind, listed));
    Instruction *number = build_listed_exception(&builder, throw);
    build_fault(&builder, listed, position, number, load_part(&builder, record, "payload"));
    builder.block = other;
  }
  if (payloads & PAYLOAD_MESSAGE) {
    Block *other = build_if(&builder, build_compare(&builder, OP_EQUAL, kind, listed));
    Instruction *number = load_part(&builder, record, "first");
    build_fault(&builder, listed, position, number, build_report(&builder, load_part(&builder, record, "payload")));
    builder.block = other;
  }
  Instruction *first = load_part(&builder, record, "first");
  build_fault(&builder, kind, position, first, load_part(&builder, record, "second"));
}

static void answer(const Unwinding *unwinding, Instruction *question) {
  Builder builder = builder_before(question);
  if (instruction_is_intrinsic(question, INTRINSIC_OUTER_CLAUSES))
    instruction_replace(question, build_constant(&builder, question->type, 0));
  if (!instruction_is_intrinsic(question, INTRINSIC_IS_LISTED_TYPE)) return;
  instruction_resolve_operands(question);
  TypeList types = {0};
  FOR_EACH (type, builder.program->listed_types)
    if (type_is_assignable(type, OPERAND(question, 1)->subject)) LIST_PUSH(unwinding->arena, types, type);
  instruction_replace(question, dispatch_is_one_of(&builder, OPERAND(question, 0), types));
}

static void finish(Unwinding *unwinding, Function *function) {
  FOR_EACH_IN_FUNCTION (instruction, function) answer(unwinding, instruction);
  int payloads = -1;
  for (int i = function->blocks.count - 1; i >= 0; i--) {
    Instruction *last = function->blocks.items[i]->last;
    if (last->op != OP_THROW || !(last->flags & FLAG_RETHROW)) continue;
    if (payloads < 0) payloads = payloads_under(unwinding, function, &(Map){0});
    lower_rethrow(last, payloads);
  }
  function_order_blocks(function);
  function_find_users(function);
}

static bool has_handlers(const Program *program) {
  FOR_EACH (function, program->all_functions)
    if (function->has_landings) return true;
  return false;
}

void unwinding_lower(Program *program, FunctionList functions) {
  program->are_handlers_lowered = true;
  if (!has_handlers(program)) return;
  Unwinding unwinding = {.program = program, .arena = arena_open_scratch(program->arena)};
  FOR_EACH (function, functions) LIST_PUSH(unwinding.arena, unwinding.functions, function);
  find_throwing(&unwinding);
  /* All copies are made from functions that are still as they were. */
  FOR_EACH (function, unwinding.functions) {
    InstructionList catchers = catchers_of(unwinding.arena, function);
    FOR_EACH (catcher, catchers) callee_for(&unwinding, catcher);
  }
  FOR_EACH (function, unwinding.functions) {
    InstructionList catchers = catchers_of(unwinding.arena, function);
    FOR_EACH (catcher, catchers) lower_catcher(&unwinding, catcher);
  }
  FOR_EACH (function, unwinding.functions) finish(&unwinding, function);
  arena_close_scratch(unwinding.arena);
}
