/* casts.c: boxing, casts and type tests. */
#include "import/importer.h"

#include "types/hierarchy.h"
#include "types/signatures.h"
#include "types/types.h"
#include "types/universe.h"

static Type *without_nullable(Type *type) {
  return type_is(type, "System.Nullable`1") ? type->arguments.items[0] : type;
}

static Instruction *test_type(Builder *builder, Instruction *value, Type *type) {
  Type *boolean = builder->universe->boolean;
  if (type_is_assignable(value->type, type)) return import_truth(builder, value);
  Instruction *object = instruction_strip_casts(value);
  if (type_needs_box(value->type) && (type_is_value(type) || (type_is_final(value->type) && type->kind != TYPE_ARRAY)))
    return build_constant(builder, boolean, false);
  if (type_is_system_type(object->type) &&
      !type_is_assignable(universe_core_type(builder->universe, "System.RuntimeType"), type))
    return build_constant(builder, boolean, false);
  if (type_needs_box(object->type)) object = build_coerce(builder, object, builder->universe->object);
  Type *known = object->type->kind == TYPE_CLASS ? object->type : builder->universe->object;
  Instruction *test = build_call(builder, program_type_test(builder->program, known, type), &object);
  if (!builder->function->is_library || !import_may_need_boxes(type)) return test;
  /* .NET asks only to take a short cut, and an int[][] cannot be read as an object[]. */
  Type *unreadable = universe_helper_type(builder->universe, "IArrayOfBoxed");
  Instruction *is_unreadable = build_call(builder, program_type_test(builder->program, known, unreadable), &object);
  return build(builder, OP_AND, boolean, test, build(builder, OP_NOT, boolean, is_unreadable, NULL));
}

static Instruction *as_reference(Builder *builder, Instruction *value, Type *type) {
  if (type_is_box(type)) type = type->element;
  if (!type_is_value(type)) return build_coerce(builder, value, type);
  return value->type->kind == TYPE_CLASS && !type_needs_box(value->type)
             ? build_convert(builder, value, type_box_of(type))
             : build_constant(builder, type_box_of(type), 0);
}

static Instruction *import_is_instance(Builder *builder, Instruction *value, Type *type) {
  Instruction *test = test_type(builder, value, type);
  if (instruction_is_zero(test)) return build_constant(builder, type_is_value(type) ? type_box_of(type) : type, 0);
  if (type_is_assignable(value->type, type)) return type_is_value(type) ? as_reference(builder, value, type) : value;
  /* Opening a box reads it, so that must wait for the test. */
  if (!type_needs_box(type)) value = as_reference(builder, value, type);
  return as_reference(builder, build_select(builder, test, value, build_constant(builder, value->type, 0)), type);
}

static Instruction *import_class_cast(Builder *builder, Instruction *value, Type *type) {
  if (builder->program->options.has_checks && !type_is_assignable(value->type, type)) {
    Instruction *passes = build(builder, OP_OR, builder->universe->boolean, build_is_null(builder, value),
                                test_type(builder, value, type));
    Instruction *source = value->type->kind == TYPE_CLASS && !type_needs_box(value->type)
                              ? value
                              : build_type_constant(builder, value->type);
    build_check(builder, HYB_FAULT_CAST, passes, source, build_type_constant(builder, type));
  }
  return as_reference(builder, value, type);
}

Instruction *import_unbox(Builder *builder, Instruction *value, Type *type) {
  build_guard(builder, OP_CHECK_NULL, value, NULL);
  return build_coerce(builder, import_class_cast(builder, value, type_is_integer(type) ? type_box_of(type) : type),
                      type_reference_to(type));
}

void import_cast(Importer *importer) {
  Builder *builder = &importer->builder;
  Type *type = importer_type(importer);
  if (!importer_require(importer, type)) return;
  Instruction *value = importer_pop(importer);
  const IlInstruction *next = importer->next;
  switch (importer->il->operation) {
  case IL_BOX:
    value = build_coerce(builder, importer_check(importer, value, type), type);
    /* (T)(object)x is how generic code converts between types that it knows to be the same. */
    if (next && next->operation == IL_UNBOX_VALUE &&
        signature_resolve_type(&importer->scope, (Token)next->operand) == type)
      importer->il = next;
    else
      value = build_box(builder, value);
    break;
  case IL_IS_INSTANCE: value = import_is_instance(builder, value, without_nullable(type)); break;
  case IL_CAST: value = import_class_cast(builder, value, without_nullable(type)); break;
  case IL_UNBOX: value = import_unbox(builder, value, type); break;
  default:
    if (type != without_nullable(type))
      value =
          build_call(builder, program_helper(builder->program, "Boxes", "ToNullable", without_nullable(type)), &value);
    else
      value = type_is_value(type) ? build_load(builder, import_unbox(builder, value, type))
                                  : import_class_cast(builder, value, type);
  }
  importer_push(importer, value);
}
