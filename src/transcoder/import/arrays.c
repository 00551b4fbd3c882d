/* arrays.c: making and indexing arrays of any rank. */
#include "import/importer.h"

#include "types/types.h"

static Instruction *as_index(Builder *builder, Instruction *index) {
  index = import_widen(builder, index, false);
  /* C# widens a uint index, and a negative int fails the check just as that would. */
  bool is_widened = index->op == OP_CONVERT && OPERAND(index, 0)->type->kind == TYPE_INT32;
  return is_widened ? OPERAND(index, 0) : index;
}

static Instruction *element_address(Builder *builder, Instruction *array, Instruction *index) {
  return build(builder, OP_ELEMENT, type_reference_to(array->type->element), array, index);
}

Instruction *import_array_start(Builder *builder, Instruction *array) {
  return element_address(builder, array, build_int32(builder, 0));
}

Instruction *import_new_array(Builder *builder, Type *type, Instruction **lengths) {
  Universe *universe = builder->universe;
  Instruction *array = build_draft(builder, OP_NEW_ARRAY, type, NULL, NULL);
  for (int axis = 0; axis < type->rank; axis++) {
    Instruction *length = import_widen(builder, lengths[axis], true);
    build_check(builder, HYB_FAULT_OVERFLOW,
                build_compare(builder, OP_LESS_EQUAL, length, build_constant(builder, length->type, INT32_MAX)), NULL,
                NULL);
    build_add_operand(builder, array, build_convert(builder, length, universe->int32));
  }
  return build_finish(builder, array);
}

Instruction *import_array_test(Builder *builder, FunctionKind kind, Instruction *array, Instruction *operand) {
  if (type_is_final(array->type) || instruction_is_zero(operand) || !builder->program->options.has_checks)
    return build_constant(builder, builder->universe->boolean, true);
  Instruction *arguments[] = {build(builder, OP_TYPE_ID, builder->universe->int32, array, NULL), operand};
  return build_call(builder, program_array_test(builder->program, kind, array->type), arguments);
}

/* An array of a derived class may stand in for this one, and then takes only its own kind. */
static void store_element(Builder *builder, Instruction *array, Instruction *address, Instruction *value) {
  value = build_coerce(builder, value, array->type->element);
  build_check(builder, HYB_FAULT_ARRAY_TYPE, import_array_test(builder, FUNCTION_CAN_HOLD, array, value), NULL, NULL);
  build_store(builder, address, value);
}

/* What is stored through the address is not checked, so the array must be of no derived class (ECMA-335 III.4.10). */
static void check_exact_type(Importer *importer, Instruction *array, Type *type) {
  Builder *builder = &importer->builder;
  if (importer->is_read_only || !type_is_nullable_reference(type->element) || type_is_exact(type) ||
      builder->function->is_library)
    return;
  Instruction *id = build(builder, OP_TYPE_ID, builder->universe->int32, array, NULL);
  build_check(builder, HYB_FAULT_ARRAY_TYPE, build_compare(builder, OP_EQUAL, id, build_type_constant(builder, type)),
              NULL, NULL);
}

void import_array_access(Importer *importer) {
  Builder *builder = &importer->builder;
  IlOperation operation = importer->il->operation;
  Type *named = operation == IL_LENGTH ? builder->universe->object : importer_type(importer);
  if (!importer_require(importer, named)) return;
  if (operation == IL_NEW_ARRAY) {
    importer_push(importer, import_new_array(builder, type_array_of(named, 1), importer_pop_many(importer, 1)));
    return;
  }
  Instruction *value = operation == IL_STORE_ELEMENT ? importer_pop_for(importer, named) : NULL;
  Instruction *index = operation == IL_LENGTH ? NULL : as_index(builder, importer_pop(importer));
  Instruction *array = importer_pop(importer);
  if (array->type->kind != TYPE_ARRAY) array = build_coerce(builder, array, type_array_of(named, 1));
  if (!index) {
    build_guard(builder, OP_CHECK_NULL, array, NULL);
    importer_push(importer, build(builder, OP_LENGTH, builder->universe->int32, array, NULL));
    return;
  }
  build_guard(builder, OP_CHECK_INDEX, array, index);
  if (operation == IL_ELEMENT_ADDRESS) check_exact_type(importer, array, type_array_of(named, 1));
  Instruction *address = element_address(builder, array, index);
  if (value)
    store_element(builder, array, address, importer_check(importer, value, array->type->element));
  else
    importer_push(importer, operation == IL_ELEMENT_ADDRESS ? address : build_load(builder, address));
}

Instruction *import_array_method(Importer *importer, const Method *method, Instruction **arguments) {
  Builder *builder = &importer->builder;
  Type *type = method->owner, *int32 = builder->universe->int32;
  if (text_equal(method->name, ".ctor")) return import_new_array(builder, type, arguments);
  Instruction *array = build_coerce(builder, arguments[0], type), *flat = build_int32(builder, 0);
  build_guard(builder, OP_CHECK_NULL, array, NULL);
  for (int axis = 0; axis < type->rank; axis++) {
    Instruction *index = build_convert(builder, arguments[axis + 1], int32),
                *length = build_draft(builder, OP_DIMENSION, int32, array, NULL);
    length->integer = axis;
    length = build_finish(builder, length);
    Instruction *is_inside =
        build_compare(builder, OP_LESS, import_widen(builder, index, true), import_widen(builder, length, true));
    build_check(builder, HYB_FAULT_INDEX, is_inside, index, length);
    flat = build(builder, OP_ADD, int32, build(builder, OP_MULTIPLY, int32, flat, length), index);
  }
  if (text_equal(method->name, "Address")) check_exact_type(importer, array, type);
  Instruction *address = element_address(builder, array, flat);
  if (text_equal(method->name, "Set")) store_element(builder, array, address, arguments[type->rank + 1]);
  return text_equal(method->name, "Get") ? build_load(builder, address) : address;
}
