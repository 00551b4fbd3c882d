/* evaluator.c: takes one path of the partial evaluator through the instructions, and writes those that it cannot do. */
#include "evaluation/evaluation.h"

#include "passes/duplication.h"
#include "passes/passes.h"
#include "types/hierarchy.h"
#include "types/members.h"
#include "types/types.h"

enum { MOST_THREADED = 6 };

Site *evaluator_site(Evaluator *evaluator, const Frame *frame, const Instruction *instruction) {
  Site **site = (Site **)map_place_pair(evaluator->lasting, &evaluator->sites, frame, instruction);
  if (!*site) (*site = NEW(evaluator->lasting, Site))->instruction = instruction;
  return *site;
}

void evaluator_keep(Evaluator *evaluator, Site *site) {
  site->is_kept = evaluator->now.is_outdated = true;
}

Value *path_value(Path *path, const Instruction *source) {
  Evaluator *evaluator = path->evaluator;
  if (!instruction_is_floating(source) || source->op == OP_PARAMETER) return path->frame->values[source->id];
  Site *site = source->op == OP_SLOT ? evaluator_site(evaluator, path->frame, source) : NULL;
  if (site && type_is_followed(source->type->element)) {
    FOR_EACH (object, path->objects) {
      if (object.site != site) continue;
      Value *address = value_new(path, VALUE_OBJECT, source->type, NULL);
      address->index = object_index;
      return address;
    }
    if (!site->is_kept) return path_new_object(path, site);
  }
  Value **copy = (Value **)map_place_pair(evaluator->now.arena, &evaluator->now.floating, site, source);
  if (!*copy) *copy = value_of_residual(path, instruction_copy(evaluator->now.residual, source));
  return *copy;
}

void path_define(Path *path, const Instruction *source, Value *value) {
  path->frame->values[source->id] = value;
}

Instruction *path_draft(Path *path, const Instruction *source) {
  Instruction *draft = instruction_copy(path->builder.function, source);
  FOR_EACH (operand, source->operands)
    OPERAND(draft, operand_index) = value_materialise(path, path_value(path, operand), operand->type);
  return draft;
}

static bool is_certain_to_fail(const Instruction *check) {
  return (check->op == OP_CHECK_NULL || check->op == OP_CHECK_INDEX || check->op == OP_CHECK) &&
         instruction_is_zero(OPERAND(check, 0));
}

/* The method decides how what has no translation is reported, and its class names the headers of foreign calls. */
static bool belongs_to_its_method(const Instruction *instruction, const Function *method) {
  return instruction->op == OP_UNSUPPORTED || (instruction->op == OP_CALL && instruction->callee->refusal) ||
         (instruction_is_foreign(instruction) && !method->is_library);
}

void path_emit(Path *path, const Instruction *source, Instruction *draft) {
  Evaluator *evaluator = path->evaluator;
  if (!source->position && path->frame->caller) {
    draft->position = path->frame->position;
    draft->via = path->frame->via;
    draft->variable = NULL;
  }
  if (instruction_must_be_unique(draft))
    LIST_PUSH(evaluator->now.arena, evaluator->now.uniques,
              ((Unique){evaluator_site(evaluator, path->frame, source), draft}));
  if (path->frame->caller && belongs_to_its_method(draft, path->frame->function))
    evaluator_keep(evaluator, path->frame->site);
  path_define(path, source, value_of_residual(path, build_finish(&path->builder, draft)));
  if (draft->op == OP_CHECK_NULL || draft->op == OP_CHECK_INDEX) path_learn_not_null(path, OPERAND(draft, 0));
  if (is_certain_to_fail(draft)) build(&path->builder, OP_UNREACHABLE, NULL, NULL, NULL);
  if (instruction_is_terminator(draft) || is_certain_to_fail(draft)) path->next = NULL;
}

/* A copy of the path, in a new successor of its block. */
static Path fork_path(const Path *path) {
  Path fork = *path;
  fork.builder.block = block_new(path->builder.function);
  block_add_edge(path->builder.block, fork.builder.block);
  fork.objects = (VirtualObjects){0};
  FOR_EACH (object, path->objects) LIST_PUSH(path->evaluator->now.arena, fork.objects, object);
  return fork;
}

static void learn_condition(Path *path, Instruction *condition, bool is_true) {
  Opcode op = condition->op;
  if (op == OP_NOT) learn_condition(path, OPERAND(condition, 0), !is_true);
  if (op == (is_true ? OP_AND : OP_OR))
    FOR_EACH (operand, condition->operands) learn_condition(path, operand, is_true);
  if (op == (is_true ? OP_NOT_EQUAL : OP_EQUAL) && instruction_is_zero(OPERAND(condition, 1)))
    path_learn_not_null(path, OPERAND(condition, 0));
}

Path path_split(Path *path, Instruction *condition) {
  build(&path->builder, OP_BRANCH, NULL, condition, NULL);
  Path if_true = fork_path(path);
  *path = fork_path(path);
  learn_condition(&if_true, condition, true);
  learn_condition(path, condition, false);
  return if_true;
}

static bool is_constant(const Value *value) {
  return value->kind == VALUE_RESIDUAL && value->residual->op == OP_CONSTANT;
}

/* Jump threading: the caller of MoveNext must know which `return` it has come from. */
static bool only_chooses_way(const Instruction *next) {
  for (int count = 0; count < MOST_THREADED && opcode_is(next->op, CLASS_COMPUTATION); count++) next = next->next;
  return instruction_is_terminator(next);
}

void path_join(Path *path, const Instruction *next, bool is_decided) {
  path->next = next;
  path->must_merge = true;
  if (!is_decided || !only_chooses_way(next)) path_merge(path);
}

/* Exchanges the values of the block's phis with these, and returns what follows the phis. */
static const Instruction *swap_phis(Frame *frame, const Block *block, ValueList values) {
  const Instruction *phi = block->first;
  FOR_EACH (value, values) {
    values.items[value_index] = frame->values[phi->id];
    frame->values[phi->id] = value;
    phi = phi->next;
  }
  return phi;
}

static void follow_edge(Path *path, const Block *from, const Block *to) {
  ValueList values = {0};
  bool is_decided = false;
  for (const Instruction *phi = to->first; phi->op == OP_PHI; phi = phi->next) {
    LIST_PUSH(path->evaluator->now.arena, values, path_value(path, OPERAND(phi, block_predecessor_index(to, from))));
    is_decided |= is_constant(LIST_LAST(values)) && type_is_integer(phi->type);
  }
  FOR_EACH (predecessor, to->predecessors) is_decided &= predecessor->index < to->index;
  path->next = swap_phis(path->frame, to, values);
  if (to->predecessors.count > 1 || path->must_merge) path_join(path, path->next, is_decided);
  /* Other paths through this round of a loop are still to run. */
  if (!path->next) swap_phis(path->frame, to, values);
}

static void evaluate_branch(Path *path, const Instruction *branch) {
  const Block *block = branch->block;
  Instruction *draft = path_draft(path, branch), *choice = OPERAND(draft, 0);
  if (choice->op == OP_CONSTANT) {
    follow_edge(path, block, block_chosen_successor(block, choice->integer));
    return;
  }
  path_emit(path, branch, draft);
  FOR_EACH (successor, block->successors) {
    Path fork = fork_path(path);
    if (branch->op == OP_BRANCH) learn_condition(&fork, choice, successor_index == 0);
    follow_edge(&fork, block, successor);
    evaluator_run(&fork);
  }
}

static Value *evaluate_select(Path *path, const Instruction *select) {
  Instruction *condition = path_value(path, OPERAND(select, 0))->residual;
  Value *if_true = path_value(path, OPERAND(select, 1)), *if_false = path_value(path, OPERAND(select, 2));
  if (condition->op == OP_CONSTANT) return condition->integer ? if_true : if_false;
  if (!value_is_virtual(if_true) && !value_is_virtual(if_false)) return NULL;
  Path fork = path_split(path, condition);
  path_define(&fork, select, if_true);
  path_join(&fork, select->next, false);
  path_define(path, select, if_false);
  path_join(path, select->next, false);
  return if_false;
}

static Value *evaluate_allocation(Path *path, const Instruction *allocation) {
  Site *site = evaluator_site(path->evaluator, path->frame, allocation);
  if (site->is_kept || type_is_exception(allocation->type)) return NULL;
  if (!(allocation->flags & FLAG_ON_STACK)) path_note_saving(path);
  return path_new_object(path, site);
}

/* A constructor's argument counts too: that is how an iterator of C#'s gets its first state. */
static bool is_literal(const Path *path, const Instruction *source, const Value *value) {
  return is_constant(value) &&
         (source->op == OP_CONSTANT || (source->op == OP_PARAMETER && path->frame->caller &&
                                        text_equal(path->frame->function->method->name, ".ctor")));
}

static Value *evaluate_store(Path *path, const Instruction *store, const Value *address) {
  Value *value = path_value(path, OPERAND(store, 1));
  if (!is_literal(path, OPERAND(store, 1), value)) merges_note_data(path, address);
  path_store(path, address, value);
  return value;
}

static bool keeps_reference(const Value *value, Type *type) {
  if (value->kind == VALUE_DELEGATE) return type->kind == TYPE_DELEGATE;
  if (!type_is_address(value->type)) return type->kind == TYPE_CLASS;
  return type_is_address(type) && type->element == value->type->element;
}

/* The instruction's first operand is not residual. */
static Value *evaluate_on_virtual(Path *path, const Instruction *source, Value *first) {
  switch (source->op) {
  case OP_CONVERT: return keeps_reference(first, source->type) ? first : NULL;
  case OP_FIELD: return path_field_address(path, first, source->field);
  case OP_LOAD: return path_load(path, first);
  case OP_STORE: return evaluate_store(path, source, first);
  case OP_DELEGATE_TARGET: return first->parts.items[0];
  case OP_EXTRACT: {
    FieldList fields = type_fields(first->type);
    FOR_EACH (field, fields)
      if (field == source->field) return first->parts.items[field_index];
    return NULL;
  }
  default: return NULL;
  }
}

/* All empty collections of .NET's share one, and write to it. A new one of zeros acts alike. */
static bool loads_empty_enumerator(const Instruction *load) {
  return load->op == OP_LOAD && OPERAND(load, 0)->op == OP_STATIC && OPERAND(load, 0)->field->owner == load->type &&
         (type_is(load->type, "System.SZGenericArrayEnumerator`1") ||
          type_is(load->type, "System.GenericEmptyEnumerator`1"));
}

/* Null if the new code has to do it. */
static Value *evaluate(Path *path, const Instruction *source) {
  if ((source->op == OP_NEW_OBJECT && !source->operands.count) || loads_empty_enumerator(source))
    return evaluate_allocation(path, source);
  if (source->op == OP_SELECT) return evaluate_select(path, source);
  if (instruction_is_intrinsic(source, INTRINSIC_THREAD_TOKEN))
    return value_of_residual(path, path->evaluator->now.thread_token);
  Value *first = source->operands.count ? path_value(path, OPERAND(source, 0)) : NULL;
  if (source->op == OP_MAKE_DELEGATE) {
    Value *delegate = value_new(path, VALUE_DELEGATE, source->type, first);
    delegate->callee = source->callee;
    return delegate;
  }
  return first && first->kind != VALUE_RESIDUAL ? evaluate_on_virtual(path, source, first) : NULL;
}

/* Only a live parameter has a value on this path. */
static bool works_on_object(Path *path) {
  InstructionList live = liveness_before(path->frame->liveness, path->next);
  FOR_EACH (source, live)
    if (source->op == OP_PARAMETER && source == path->frame->function->parameters.items[0])
      return path_leads_to_object(path, path_value(path, source));
  return false;
}

/* An array stays, but the passes on arrays can follow it once no object or result holds it. */
static void note_array(Path *path, const Instruction *array) {
  if (array->flags & FLAG_ON_STACK) return;
  if (works_on_object(path))
    path_note_saving(path);
  else if (allocation_is_small(array))
    path_note_use(path);
}

static void evaluate_instruction(Path *path, const Instruction *source) {
  Instruction *answer = path_answer(path, source);
  Value *value = answer ? value_of_residual(path, answer) : evaluate(path, source);
  if (value)
    path_define(path, source, value);
  else if (source->op == OP_CALL || source->op == OP_BOX_ARRAY)
    evaluate_call(path, source);
  else if (source->op == OP_JUMP)
    follow_edge(path, source->block, SUCCESSOR(source->block, 0));
  else if (opcode_is(source->op, CLASS_JUMP))
    evaluate_branch(path, source);
  else if (path->frame->caller &&
           (source->op == OP_RETURN || (source->op == OP_UNREACHABLE && source->flags & FLAG_RETHROW)))
    evaluate_return(path, source);
  else
    path_emit(path, source, path_draft(path, source));
  if (source->op == OP_NEW_ARRAY) note_array(path, path_value(path, source)->residual);
}

void evaluator_run(Path *path) {
  while (path->next && path->evaluator->now.steps <= EVALUATOR_MOST_STEPS) {
    const Instruction *source = path->next;
    path->next = source->next;
    path->builder.position = source->position ? source->position : path->frame->position;
    path->evaluator->now.steps++;
    const Frame *outermost = path->frame;
    while (outermost->caller && outermost->caller->caller) outermost = outermost->caller;
    if (outermost->site) outermost->site->cost++;
    evaluate_instruction(path, source);
  }
}
