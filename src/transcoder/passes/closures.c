/* closures.c: a lambda that only reads its closure takes the captured variables as parameters instead.
 * Accepts a closure that does not escape and that no callee writes, so that nothing can change a field during the call.
 *
 *   c = new Closure; c.a = x; c.n = y; body(c, i)   ->   body'(x, y, i)
 *
 * The new function first rebuilds the closure from those parameters, and then runs the old body. That closure goes
 * nowhere, so the ordinary passes dissolve it, and do the same to nested lambdas and local functions.
 * Limits: each call must be direct and get the closure once, with no address inside it. */
#include "passes/passes.h"

#include "analysis/usage.h"
#include "ir/builder.h"
#include "ir/draft.h"
#include "passes/clone.h"
#include "passes/pipeline.h"
#include "types/members.h"

static void add_read_fields(Arena *arena, FieldList *fields, Map *seen, const Instruction *closure) {
  FOR_EACH (user, closure->users) {
    if (user->op == OP_FIELD && map_add_pair(arena, seen, user->field, NULL)) LIST_PUSH(arena, *fields, user->field);
    if (user->op == OP_CONVERT) add_read_fields(arena, fields, seen, user);
    for (int i = 0; instruction_is_call(user) && i < user->operands.count; i++)
      if (OPERAND(user, i) == closure)
        add_read_fields(arena, fields, seen, user->callee->parameters.items[i - instruction_first_argument(user)]);
  }
}

/* In the order of their first reads. That of the class depends on dead code too, such as a trace call that is off. */
static FieldList read_fields(Arena *arena, const Instruction *closure) {
  FieldList fields = {0};
  add_read_fields(arena, &fields, &(Map){0}, closure);
  return fields;
}

static Function *open_closure(Function *source, const Instruction *closure) {
  Function **place = (Function **)map_place_pair(source->arena, &source->program->functions, source, closure);
  if (*place) return *place;
  Function *opened = *place = clone_declaration(source);
  draft_begin(opened);
  Builder builder = builder_at_end(opened->blocks.items[0]);
  builder.position = source->position;
  Instruction **arguments = NEW_ARRAY(source->arena, Instruction *, source->parameters.count);
  FOR_EACH (parameter, source->parameters) {
    if (parameter != closure) {
      arguments[parameter_index] = clone_parameter(opened, parameter);
      continue;
    }
    Instruction *object = arguments[parameter_index] = build(&builder, OP_NEW_OBJECT, closure->type, NULL, NULL);
    FieldList fields = read_fields(source->arena, closure);
    FOR_EACH (field, fields) {
      Instruction *value = function_add_parameter(opened, field->type, source_name(source->arena, field->name));
      if (text_equal(field->name, "<>4__this")) value->flags |= FLAG_NOT_NULL;
      build_store(&builder, build_field(&builder, object, field), value);
    }
  }
  build_jump(&builder, clone_body(source, opened, arguments).items[0]);
  pipeline_optimise(opened);
  draft_end(opened);
  return opened;
}

/* The parameter that gets the closure, if the call uses it in no other way and only reads it. */
static Instruction *reading_parameter(const Instruction *call, const Instruction *closure) {
  Instruction *found = NULL;
  for (int i = instruction_first_argument(call); i < call->operands.count; i++) {
    if (instruction_address_root(OPERAND(call, i)) != closure) continue;
    if (found || OPERAND(call, i) != closure) return NULL;
    found = call->callee->parameters.items[i - instruction_first_argument(call)];
  }
  bool only_reads =
      found && found->type == closure->type && !(found->usage & ~(USAGE_READ | USAGE_PASSED | USAGE_STEPS));
  return only_reads && call->callee->kind == FUNCTION_METHOD ? found : NULL;
}

static void pass_fields(Instruction *call, Instruction *closure) {
  Builder builder = builder_before(call);
  Instruction *parameter = reading_parameter(call, closure);
  InstructionList old = call->operands;
  call->operands = (InstructionList){0};
  FOR_EACH (operand, old) {
    FieldList fields = operand == closure ? read_fields(builder.function->arena, parameter) : (FieldList){0};
    if (operand != closure) build_add_operand(&builder, call, operand);
    FOR_EACH (field, fields)
      build_add_operand(&builder, call, build_load(&builder, build_field(&builder, closure, field)));
  }
  call->callee = open_closure(call->callee, parameter);
}

static bool can_open(const Instruction *closure) {
  if (closure->op != OP_NEW_OBJECT || !type_is_closure(closure->type) || usage_of(closure) & USAGE_ESCAPES)
    return false;
  bool is_passed = false;
  FOR_EACH (user, closure->users) {
    if (instruction_is_call(user) && !reading_parameter(user, closure)) return false;
    is_passed |= instruction_is_call(user);
  }
  return is_passed;
}

bool remove_closures(Function *function) {
  if (!function_has(function, OP_NEW_OBJECT)) return false;
  function_find_users(function);
  InstructionList closures = {0};
  FOR_EACH_IN_FUNCTION (instruction, function)
    if (can_open(instruction)) LIST_PUSH(function->arena, closures, instruction);
  FOR_EACH (closure, closures) {
    FOR_EACH (user, closure->users)
      if (instruction_is_call(user) && reading_parameter(user, closure)) pass_fields(user, closure);
  }
  return closures.count > 0;
}
