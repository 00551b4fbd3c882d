/* evaluate_calls.c: which method a call of the partial evaluator's comes to, and whether it goes inside. */
#include "evaluation/evaluation.h"

#include "ir/exceptions.h"
#include "ir/graph.h"
#include "ir/origin_word.h"
#include "passes/clone.h"
#include "types/hierarchy.h"
#include "types/types.h"

#include <assert.h>

/* A query may have several iterators of one class, whose MoveNext then calls itself. */
enum { MOST_CALLEE_SIZE = 600, MOST_REPEATS = 8, MOST_DEPTH = 48 };

typedef struct {
  Function *callee;
  ValueList arguments;
} Call;

Frame *evaluator_frame(Evaluator *evaluator, Frame *caller, const Instruction *call, const Function *function) {
  Arena *arena = evaluator->lasting;
  Site *site = call ? evaluator_site(evaluator, caller, call) : NULL;
  Frame **frame = (Frame **)map_place_pair(arena, &evaluator->frames, site, function);
  if (*frame) return *frame;
  Liveness **liveness = (Liveness **)map_place_pair(arena, &evaluator->livenesses, function, NULL);
  if (!*liveness) *liveness = liveness_of(arena, function);
  *frame = NEW(arena, Frame);
  **frame = (Frame){caller, call, site, function, *liveness, NEW_ARRAY(arena, Value *, function->id_limit), NULL, NULL};
  if (!call) return *frame;
  const Function *via = call->position || !caller->via ? call->via : caller->via;
  (*frame)->position = call->position ? call->position : caller->position;
  /* Its throws may wrap another exception, which throws.c tells by this. */
  (*frame)->via = via && !function->has_landings ? via : function;
  return *frame;
}

void path_note_use(const Path *path) {
  for (const Frame *frame = path->frame; frame->site; frame = frame->caller)
    frame->site->useful_round = path->evaluator->round;
}

void path_note_saving(const Path *path) {
  path->evaluator->now.saves_allocation = true;
  path_note_use(path);
}

static void resolve_delegate(Call *call) {
  const Value *delegate = call->arguments.items[0];
  call->arguments.items[0] = delegate->parts.items[0];
  if (!target_takes_object(delegate->callee, call->callee)) LIST_REMOVE(call->arguments, 0);
  call->callee = delegate->callee;
}

static void resolve_virtual_call(Path *path, Call *call) {
  Program *program = path->builder.program;
  Value *object = call->arguments.items[0];
  Known known = path_known(path, object);
  Method *declared = call->callee->method;
  if (!known.is_exact || !type_is_assignable(known.type, declared->owner)) return;
  Method *target = program_override(program, known.type, declared);
  if (target) call->callee = program_function(program, target);
}

static Call resolve(Path *path, const Instruction *source) {
  Call call = {source->callee, path_new_list(path, source->operands.count)};
  FOR_EACH (operand, source->operands) call.arguments.items[operand_index] = path_value(path, operand);
  if (source->op == OP_BOX_ARRAY) call.callee = program_array_boxer(path->builder.program, OPERAND(source, 0)->type);
  if (call.callee->kind == FUNCTION_INVOKE && call.arguments.items[0]->kind == VALUE_DELEGATE) resolve_delegate(&call);
  if (call.callee->kind == FUNCTION_VIRTUAL) resolve_virtual_call(path, &call);
  return call;
}

/* A method of a struct gets the value in the box. */
static void fit_arguments(Path *path, Call *call) {
  FOR_EACH (parameter, call->callee->parameters) {
    Value **argument = &call->arguments.items[parameter_index];
    assert(parameter_index < call->arguments.count && *argument);
    Type *from = (*argument)->type, *to = parameter->type;
    if (from->kind == to->kind || (type_is_address(from) && type_is_address(to))) continue;
    bool is_box = (*argument)->kind == VALUE_OBJECT && type_is_box(from) && to->element == from->element;
    Value *fitted =
        is_box ? path_field_address(path, *argument, evaluator_fields(path->evaluator, from).items[0]) : NULL;
    if (!fitted)
      fitted = value_of_residual(path, build_coerce(&path->builder, value_materialise(path, *argument, from), to));
    *argument = fitted;
  }
}

static bool leads_to_object(const Path *path, const Value *value, int depth) {
  FOR_EACH (part, value->parts)
    if (leads_to_object(path, part, depth)) return true;
  if (value->kind != VALUE_OBJECT) return false;
  return value->type->kind == TYPE_CLASS ||
         (depth < MOST_REPEATS && leads_to_object(path, path->objects.items[value->index].contents, depth + 1));
}

bool path_leads_to_object(const Path *path, const Value *value) {
  return leads_to_object(path, value, 0);
}

/* Whether the callee would know more about an object than it does by itself. */
static bool is_informative(const Path *path, const Value *argument, const Instruction *parameter) {
  return value_is_virtual(argument) ||
         (type_is_interface(parameter->type) &&
          (instruction_is_zero(argument->residual) || !type_is_interface(path_known(path, argument).type)));
}

static bool may_pay(const Path *path, Call call) {
  FOR_EACH (parameter, call.callee->parameters)
    if (is_informative(path, call.arguments.items[parameter_index], parameter)) return true;
  return type_holds_objects(call.callee->result);
}

static bool can_enter(const Path *path, Function *callee) {
  int depth = 0, repeats = 0;
  for (const Frame *frame = path->frame; frame; frame = frame->caller, depth++) repeats += frame->function == callee;
  if (callee->kind != FUNCTION_METHOD || callee == path->evaluator->source || depth > MOST_DEPTH ||
      repeats > MOST_REPEATS)
    return false;
  callee->program->prepare(callee);
  return callee->state == FUNCTION_READY && !callee->refusal && !callee->is_recursive &&
         !(callee->effects & EFFECT_LOOP) && function_size(callee) <= MOST_CALLEE_SIZE &&
         !function_has(callee, OP_STACK_ALLOCATE);
}

/* Locals start as zeros at each call. .NET's own code does not count on it. */
static void clear_slots(Path *path) {
  const Function *function = path->frame->function;
  if (function->is_library) return;
  InstructionList live = liveness_before(path->frame->liveness, path->next);
  FOR_EACH (source, live) {
    const Value *slot = source->op == OP_SLOT ? path_value(path, source) : NULL;
    if (slot && slot->kind == VALUE_RESIDUAL)
      build_store(&path->builder, slot->residual, build_constant(&path->builder, slot->type->element, 0));
  }
}

/* A copy for a call in a `try`, with the caller's record as its last parameter. All that it throws fills in the record
 * and leads to an OP_UNREACHABLE with FLAG_RETHROW. */
static Function *copy_under_handler(Function *source) {
  Program *program = source->program;
  Type *thrown = thrown_type(program->universe);
  Function **place = (Function **)map_place_pair(program->arena, &program->functions, source, thrown);
  if (*place) return *place;
  Function *copy = *place = clone_declaration(source);
  copy->state = FUNCTION_READY;
  copy->has_landings = source->has_landings;
  LIST_PUSH(program->arena, copy->called_methods, source);
  FOR_EACH (parameter, source->parameters) clone_parameter(copy, parameter);
  BlockList body = clone_body(source, copy, copy->parameters.items);
  Builder builder = builder_at_end(copy->blocks.items[0]);
  build_jump(&builder, body.items[0]);
  Landing landing = {function_add_parameter(copy, type_reference_to(thrown), "thrown"),
                     builder.block = block_new(copy)};
  build(&builder, OP_UNREACHABLE, NULL, NULL, NULL)->flags = FLAG_RETHROW;
  blocks_protect(body, landing);
  function_order_blocks(copy);
  function_find_users(copy);
  return copy;
}

static void enter(Path *path, const Instruction *source, Call call) {
  Evaluator *evaluator = path->evaluator;
  if (source->next->op == OP_CAUGHT) {
    call.callee = copy_under_handler(call.callee);
    LIST_PUSH(evaluator->now.arena, call.arguments, path_value(path, OPERAND(source->next, 1)));
  }
  Frame *frame = path->frame = evaluator_frame(evaluator, path->frame, source, call.callee);
  Site *site = evaluator_site(evaluator, frame->caller, source);
  if (!site->round) LIST_PUSH(evaluator->lasting, evaluator->calls, site);
  if (site->round != evaluator->round) site->cost = 0;
  site->round = evaluator->round;
  LIST_PUSH(evaluator->now.arena, evaluator->now.inlined, call.callee);
  FOR_EACH (parameter, call.callee->parameters) {
    Value *argument = call.arguments.items[parameter_index];
    path_define(path, parameter, argument);
    /* Without a comparer, the code for one is left out. */
    bool is_omitted = call.callee->is_library && type_is_interface(parameter->type) && argument->residual &&
                      instruction_is_zero(argument->residual);
    if (is_omitted || leads_to_object(path, argument, 0)) site->useful_round = evaluator->round;
  }
  path->next = call.callee->blocks.items[0]->first;
  clear_slots(path);
}

static void emit_call(Path *path, const Instruction *source, Call call) {
  Instruction *draft = instruction_copy(path->builder.function, source);
  draft->operands.count = 0;
  FOR_EACH (parameter, call.callee->parameters)
    build_add_operand(&path->builder, draft,
                      value_materialise(path, call.arguments.items[parameter_index], parameter->type));
  if (source->op == OP_CALL) {
    draft->callee = call.callee;
    draft->type = call.callee->result;
  }
  path_emit(path, source, draft);
}

/* As LINQ asks of a collection that the host has passed. */
static bool depends_on_class(const Path *path, const Function *callee) {
  bool is_of_interface = callee->kind == FUNCTION_VIRTUAL && type_is_interface(callee->subject);
  return (is_of_interface || callee->kind == FUNCTION_TYPE_OF) &&
         (path->frame->caller || type_holds_objects(callee->result));
}

void evaluate_call(Path *path, const Instruction *source) {
  Call call = resolve(path, source);
  const Value *first = call.arguments.count ? call.arguments.items[0] : NULL;
  const Instruction *catcher = call_catcher(source);
  if (call.callee->kind == FUNCTION_SUPPRESS && !catcher && first && first->kind == VALUE_OBJECT &&
      !type_has_users_finalizer(first->type))
    return;
  if (first && depends_on_class(path, call.callee) && path_assume_class(path, source, first)) return;
  fit_arguments(path, &call);
  if (!evaluator_site(path->evaluator, path->frame, source)->is_kept && (!catcher || catcher == source->next) &&
      may_pay(path, call) && can_enter(path, call.callee))
    enter(path, source, call);
  else
    emit_call(path, source, call);
}

void evaluate_return(Path *path, const Instruction *exit) {
  const Frame *frame = path->frame;
  const Instruction *call = frame->call;
  Value *result = exit->operands.count ? path_value(path, OPERAND(exit, 0))
                                       : value_of_residual(path, build_constant(&path->builder, call->type, 0));
  path->frame = frame->caller;
  path_define(path, call, result);
  path->next = call->next;
  if (path->next->op == OP_CAUGHT) {
    result = value_of_residual(path, build_constant(&path->builder, path->next->type, exit->op != OP_RETURN));
    path_define(path, path->next, result);
    path->next = path->next->next;
  }
  bool is_decided =
      result->kind == VALUE_RESIDUAL && result->residual->op == OP_CONSTANT && result->type->kind != TYPE_VOID;
  if (frame->function->blocks.count > 1) path_join(path, path->next, is_decided);
}
