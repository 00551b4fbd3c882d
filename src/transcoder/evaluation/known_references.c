/* known_references.c: what the partial evaluator knows of a reference on one path, and the questions that it answers.
 * The folder gives the answers: it is shown a stand-in for each operand, of which it can tell as much. */
#include "evaluation/evaluation.h"

#include "ir/fold.h"
#include "types/hierarchy.h"
#include "types/types.h"

/* .NET's collections and queries share one empty array, or one empty sequence, for each type of element. */
static Known known_static(const Field *field, Known known) {
  Type *owner = field->owner;
  if (type_is(owner, "System.Linq.EmptyPartition`1")) return (Known){owner, .is_exact = true, .is_not_null = true};
  bool is_empty = type_is(owner, "System.Array+EmptyArray`1") ||
                  (type_is(owner, "System.Collections.Generic.List`1") && field->type->kind == TYPE_ARRAY);
  return is_empty ? (Known){field->type, .is_exact = true, .is_not_null = true, .is_empty = true} : known;
}

Known path_known(const Path *path, const Value *value) {
  if (value->kind != VALUE_RESIDUAL) return (Known){value->type, .is_exact = true, .is_not_null = true};
  Instruction *reference = instruction_strip_casts(value->residual);
  for (const KnownLink *link = path->known; link; link = link->next)
    if (link->reference == reference) return link->known;
  Known known = {reference->type, .is_exact = fold_exact_type(reference) != NULL,
                 .is_not_null = fold_is_never_null(reference)};
  bool is_static = reference->op == OP_LOAD && OPERAND(reference, 0)->op == OP_STATIC;
  return is_static ? known_static(OPERAND(reference, 0)->field, known) : known;
}

void path_learn(Path *path, Instruction *reference, Known known) {
  KnownLink *link = NEW(path->evaluator->now.arena, KnownLink);
  *link = (KnownLink){instruction_strip_casts(reference), known, path->known};
  path->known = link;
}

void path_learn_not_null(Path *path, Instruction *reference) {
  if (!type_is_nullable_reference(reference->type)) return;
  Known known = path_known(path, value_of_residual(path, reference));
  if (known.is_not_null) return;
  known.is_not_null = true;
  path_learn(path, reference, known);
}

Known known_meet(Known first, Known second, Type *declared) {
  bool is_one_type = first.type == second.type;
  return (Known){is_one_type ? first.type : declared, is_one_type && first.is_exact && second.is_exact,
                 first.is_not_null && second.is_not_null, first.is_empty && second.is_empty, first.is_unusual};
}

static Instruction *stand_in(Path *path, const Value *value) {
  Builder *builder = &path->builder;
  if (value->kind == VALUE_RESIDUAL &&
      (!type_is_nullable_reference(value->type) || instruction_is_zero(value->residual)))
    return value->residual;
  Known known = path_known(path, value);
  bool is_as_new = known.is_exact && known.is_not_null;
  Opcode op = !is_as_new ? OP_PARAMETER : known.type->kind == TYPE_ARRAY ? OP_NEW_ARRAY : OP_NEW_OBJECT;
  Instruction *result = build_draft(builder, op, known.type, known.is_empty ? build_int32(builder, 0) : NULL, NULL);
  if (known.is_not_null) result->flags = FLAG_NOT_NULL;
  return result;
}

/* The kernel library's classes, strings and boxes pass for other types than their own. */
static bool is_plain_class(Type *type) {
  const Universe *universe = type->universe;
  return type->kind == TYPE_CLASS && !type_is_interface(type) && !type_is_box(type) &&
         type->assembly != universe->kernel_library && type != universe->string && type != universe->object &&
         !type_is(type, "System.Array");
}

static void learn_class(Path *path, Instruction *reference, Type *type) {
  path_learn(path, reference, (Known){type, .is_exact = true, .is_not_null = true});
}

bool path_assume_class(Path *path, const Instruction *call, const Value *object) {
  Known known = path_known(path, object);
  Builder *builder = &path->builder;
  bool is_guess = type_is_interface(known.type);
  if (known.is_exact || known.is_unusual || (is_guess ? !type_holds_objects(call->type) : !is_plain_class(known.type)))
    return false;
  TypeList usual = program_usual_classes(builder->program, known.type);
  if (!usual.count) return false;
  Instruction *reference = object->residual;
  /* LINQ then takes a span, and makes no enumerator. */
  if (call->callee->kind == FUNCTION_TYPE_OF) path_note_saving(path);
  path->evaluator->now.may_allocate |= is_guess;
  path->next = call;
  Path other = path_split(path, build_call(builder, program_is_unusual(builder->program, known.type), &reference));
  path_learn(&other, reference, (Known){known.type, .is_not_null = true, .is_unusual = true});
  evaluator_run(&other);
  for (int i = 1; i < usual.count; i++) {
    Instruction *id = build(builder, OP_TYPE_ID, builder->universe->int32, reference, NULL);
    other = path_split(path, build_compare(builder, OP_EQUAL, id, build_type_constant(builder, usual.items[i])));
    learn_class(&other, reference, usual.items[i]);
    evaluator_run(&other);
  }
  learn_class(path, reference, usual.items[0]);
  return true;
}

static bool are_unrelated(Type *known, Type *wanted) {
  return is_plain_class(known) &&
         (wanted->kind == TYPE_ARRAY || type_is(wanted, KERNEL_LIBRARY ".ArrayBox") ||
          (is_plain_class(wanted) && !type_derives_from(wanted, known) && !type_derives_from(known, wanted)));
}

static bool is_shared(const Path *path, const Value *value) {
  return value->kind == VALUE_OBJECT && path->objects.items[value->index].site->instruction->op == OP_LOAD;
}

/* 1 if they are certainly the same, 0 if certainly not, else -1. */
static int compare_identities(const Path *path, const Value *first, const Value *second) {
  if (first->kind == VALUE_RESIDUAL && second->kind == VALUE_RESIDUAL)
    return first->residual == second->residual && !type_is_float(first->type) ? 1 : -1;
  if (first->type->kind != TYPE_CLASS || is_shared(path, first) || is_shared(path, second)) return -1;
  return first->kind == second->kind && first->index == second->index;
}

static bool is_question(const Instruction *source) {
  Opcode op = source->op;
  return op == OP_CALL ? function_is_type_query(source->callee)
                       : opcode_is(op, CLASS_EQUALITY) || op == OP_CHECK_NULL || op == OP_CHECK || op == OP_LENGTH ||
                             op == OP_TYPE_ID;
}

Instruction *path_answer(Path *path, const Instruction *source) {
  if (!is_question(source)) return NULL;
  Builder aside = path->builder;
  aside.block = &(Block){.function = aside.function};
  const Value *first = path_value(path, OPERAND(source, 0));
  if (opcode_is(source->op, CLASS_EQUALITY)) {
    int is_same = compare_identities(path, first, path_value(path, OPERAND(source, 1)));
    if (is_same >= 0) return build_constant(&aside, source->type, is_same == (source->op == OP_EQUAL));
  }
  if (source->op == OP_CALL && source->callee->kind == FUNCTION_TYPE_TEST &&
      are_unrelated(path_known(path, first).type, source->callee->subject))
    return build_constant(&aside, source->type, false);
  Known known = first->type->kind == TYPE_CLASS ? path_known(path, first) : (Known){0};
  if (known.is_exact && source->op == OP_TYPE_ID) return build_type_constant(&aside, known.type);
  if (known.is_exact && source->op == OP_CALL && source->callee->kind == FUNCTION_IS_UNUSUAL)
    return build_constant(&aside, source->type, !program_is_usual(aside.program, known.type, source->callee->subject));
  Instruction *question = instruction_copy(aside.function, source);
  FOR_EACH (operand, source->operands) OPERAND(question, operand_index) = stand_in(path, path_value(path, operand));
  Instruction *answer = fold_instruction(&aside, question);
  if (answer && source->op == OP_CALL && source->callee->kind == FUNCTION_TYPE_OF) path_note_use(path);
  return answer && (answer->op == OP_CONSTANT || answer->op == OP_TYPE_CONSTANT) ? answer : NULL;
}
