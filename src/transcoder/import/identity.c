/* identity.c: whether two references are one object. Some objects of .NET's are two in a kernel: an array, a
 * delegate or a type gets a new box each time that it becomes an object, and a kernel has literals and default
 * comparers of its own beside those that the host passes. */
#include "import/importer.h"

#include "types/attributes.h"
#include "types/hierarchy.h"
#include "types/types.h"
#include "types/universe.h"

#include <string.h>

bool import_may_hold_array(Type *type) {
  return type->kind == TYPE_CLASS &&
         type_is_assignable(type_array_of(type->arguments.count ? type->arguments.items[0] : type, 1), type);
}

static bool may_hold_delegate(Type *type) {
  return type->kind == TYPE_DELEGATE ||
         type_is_assignable(universe_core_type(type->universe, "System.MulticastDelegate"), type);
}

static bool may_be_boxed(Type *type) {
  return type_needs_box(type) || import_may_hold_array(type) || may_hold_delegate(type);
}

bool import_may_need_boxes(Type *array) {
  return array->kind == TYPE_ARRAY && !type_needs_box(array->element) && may_be_boxed(array->element);
}

static bool may_hold_string(Type *type) {
  return type_is_assignable(type->universe->string, type);
}

static bool may_hold_comparer(Type *type) {
  return type == type->universe->object ||
         (text_starts_with(type->full_name, "System.Collections.") && strstr(type->name, "Comparer"));
}

static Instruction *ask(Builder *builder, const char *holder, const char *name, Instruction *first,
                        Instruction *second) {
  Function *helper = program_helper(builder->program, holder, name, NULL);
  return import_truth(builder, build_call(builder, helper, (Instruction *[]){first, second}));
}

static Instruction *or_else(Builder *builder, Instruction *first, Instruction *second) {
  return build(builder, OP_OR, first->type, first, second);
}

/* The accessors of an event ask only whether an exchange has succeeded. */
static bool needs_identity(const Builder *builder) {
  const Method *method = builder->function->method;
  bool is_accessor = text_starts_with(method->name, "add_") || text_starts_with(method->name, "remove_");
  return !builder->function->is_library &&
         !(is_accessor && attributes_of_method(method, COMPILER_ATTRIBUTE("CompilerGenerated")).count);
}

static Instruction *same_object(Builder *builder, Instruction *first, Instruction *second) {
  if (first->type->kind == TYPE_DELEGATE && second->type->kind == TYPE_DELEGATE && needs_identity(builder))
    return build_unsupported(builder, builder->universe->boolean, DIAGNOSTIC_DELEGATE,
                             "a kernel cannot compare delegates by reference, only with their own ==");
  if (type_needs_box(first->type) && type_needs_box(second->type) && first->type->kind == second->type->kind &&
      first->type->rank == second->type->rank)
    return build_compare(builder, OP_EQUAL, first, build_convert(builder, second, first->type));
  if (may_be_boxed(first->type) && may_be_boxed(second->type) &&
      builder->function != program_helper(builder->program, "Boxes", "AreSame", NULL))
    return ask(builder, "Boxes", "AreSame", first, second);
  Type *type = type_common_ancestor(first->type, second->type);
  return build_compare(builder, OP_EQUAL, build_coerce(builder, first, type), build_coerce(builder, second, type));
}

static Instruction *compare(Builder *builder, Instruction *first, Instruction *second, bool is_exact) {
  first = instruction_strip_casts(first);
  second = instruction_strip_casts(second);
  if (instruction_is_zero(second)) return build_is_null(builder, first);
  if (instruction_is_zero(first)) return build_is_null(builder, second);
  Instruction *same = same_object(builder, first, second);
  if (!is_exact) return same;
  if (may_hold_delegate(first->type) && may_hold_delegate(second->type) &&
      (first->type->kind == TYPE_CLASS || second->type->kind == TYPE_CLASS) && needs_identity(builder))
    build_call(builder, program_helper(builder->program, "Delegates", "RequireIdentity", NULL),
               OPERANDS(first, second));
  if (may_hold_string(first->type) && may_hold_string(second->type))
    same = or_else(builder, same, ask(builder, "Identities", "AreOneLiteral", first, second));
  if (may_hold_comparer(first->type) && may_hold_comparer(second->type))
    same = or_else(builder, same, ask(builder, "Identities", "AreOneComparer", first, second));
  return same;
}

Instruction *import_same_identity(Builder *builder, Instruction *first, Instruction *second) {
  return compare(builder, first, second, true);
}

/* Elsewhere .NET compares references only to save a call of Equals. */
Instruction *import_same_reference(Builder *builder, Instruction *first, Instruction *second) {
  bool is_exact = import_is_users(builder) ||
                  type_is(builder->function->method->owner, "System.Collections.Generic.ReferenceEqualityComparer");
  return compare(builder, first, second, is_exact);
}
