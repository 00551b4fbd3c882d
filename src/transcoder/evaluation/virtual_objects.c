/* virtual_objects.c: the partial evaluator's values, and the objects and slots that exist only while it runs. */
#include "evaluation/evaluation.h"

#include "ir/fold_values.h"
#include "types/hierarchy.h"
#include "types/layout.h"
#include "types/members.h"
#include "types/types.h"

static bool is_separable(Type *type) {
  if (type->kind != TYPE_STRUCT || type_vector_element(type)) return false;
  const Layout *layout = type_layout(type);
  return !layout->is_explicit && !layout->is_packed && !layout->repeat;
}

bool type_holds_objects(Type *type) {
  if (!is_separable(type)) return type_is_nullable_reference(type) && type != type->universe->string;
  FieldList fields = type_fields(type);
  FOR_EACH (field, fields)
    if (type_holds_objects(field->type)) return true;
  return false;
}

bool type_is_followed(Type *type) {
  return type->kind == TYPE_STRUCT && (type_is_span(type) || type_holds_objects(type));
}

FieldList evaluator_fields(Evaluator *evaluator, Type *type) {
  if (type->kind == TYPE_STRUCT) return type_fields(type);
  FieldList **all = (FieldList **)map_place_pair(evaluator->lasting, &evaluator->class_fields, type, NULL);
  if (*all) return **all;
  *all = NEW(evaluator->lasting, FieldList);
  for (; type; type = type_base(type)) {
    FieldList fields = type_fields(type);
    FOR_EACH (field, fields) LIST_PUSH(evaluator->lasting, **all, field);
  }
  return **all;
}

ValueList path_new_list(Path *path, int count) {
  return (ValueList){NEW_ARRAY(path->evaluator->now.arena, Value *, count), count, count};
}

Value *value_new(Path *path, ValueKind kind, Type *type, Value *part) {
  Value *value = NEW(path->evaluator->now.arena, Value);
  *value = (Value){.kind = kind, .type = type};
  if (part) LIST_PUSH(path->evaluator->now.arena, value->parts, part);
  return value;
}

Value *value_of_residual(Path *path, Instruction *residual) {
  Value *value = value_new(path, VALUE_RESIDUAL, residual->type, NULL);
  value->residual = residual;
  return value;
}

bool value_is_virtual(const Value *value) {
  FOR_EACH (part, value->parts)
    if (value_is_virtual(part)) return true;
  return value->kind == VALUE_OBJECT || value->kind == VALUE_DELEGATE;
}

static Value *zero_of(Path *path, Type *type) {
  return value_of_residual(path, build_constant(&path->builder, type, 0));
}

Value *value_part(Path *path, Value *whole, int index) {
  if (whole->kind == VALUE_RECORD) return whole->parts.items[index];
  Field *field = evaluator_fields(path->evaluator, whole->type).items[index];
  return value_of_residual(path, build_extract(&path->builder, whole->residual, field));
}

/* Always a new one. */
Value *value_as_record(Path *path, Value *whole) {
  Value *record = value_new(path, VALUE_RECORD, whole->type, NULL);
  record->parts = path_new_list(path, evaluator_fields(path->evaluator, whole->type).count);
  for (int i = 0; i < record->parts.count; i++) record->parts.items[i] = value_part(path, whole, i);
  return record;
}

static void keep_objects(Path *path, const Value *value) {
  FOR_EACH (part, value->parts) keep_objects(path, part);
  if (value->kind != VALUE_OBJECT) return;
  VirtualObject object = path->objects.items[value->index];
  if (object.site->is_kept) return;
  evaluator_keep(path->evaluator, object.site);
  keep_objects(path, object.contents);
}

static Instruction *materialise_struct(Path *path, const Value *record) {
  Builder *builder = &path->builder;
  Instruction *slot = build_spill(builder, build_constant(builder, record->type, 0));
  FieldList fields = type_fields(record->type);
  FOR_EACH (field, fields) {
    Instruction *part = value_materialise(path, record->parts.items[field_index], field->type);
    if (!instruction_is_zero(part)) build_store(builder, build_field(builder, slot, field), part);
  }
  return build_load(builder, slot);
}

Instruction *value_materialise(Path *path, const Value *value, Type *type) {
  Builder *builder = &path->builder;
  switch (value->kind) {
  case VALUE_RESIDUAL:
    return type->kind == TYPE_STRUCT ? value->residual : build_convert(builder, value->residual, type);
  case VALUE_RECORD: return materialise_struct(path, value);
  case VALUE_DELEGATE: {
    Instruction *target = value_materialise(path, value->parts.items[0], builder->universe->object);
    Instruction *delegate = build_draft(builder, OP_MAKE_DELEGATE, value->type, target, NULL);
    delegate->callee = value->callee;
    return build_convert(builder, build_finish(builder, delegate), type);
  }
  default:
    keep_objects(path, value);
    /* The round goes on only to learn more, so any value will do of which nothing is known. */
    return instruction_new(builder->function, OP_PARAMETER, type);
  }
}

Value *path_new_object(Path *path, Site *site) {
  Type *type = site->instruction->type;
  Value *object = value_new(path, VALUE_OBJECT, type, NULL);
  object->index = path->objects.count;
  Value *contents = value_as_record(path, zero_of(path, type_is_address(type) ? type->element : type));
  LIST_PUSH(path->evaluator->now.arena, path->objects, ((VirtualObject){site, contents}));
  return object;
}

/* The kernel library reads the array in a box through the class for another type of element. */
static bool are_twins(const Field *first, const Field *second) {
  return first->token == second->token && first->owner->assembly == first->owner->universe->kernel_library &&
         first->owner->assembly == second->owner->assembly && first->type->kind == TYPE_ARRAY &&
         second->type->kind == TYPE_ARRAY && first->type->rank == second->type->rank;
}

Value *path_field_address(Path *path, Value *base, const Field *field) {
  Type *owner = type_is_address(base->type) ? base->type->element : base->type;
  if (type_is_address(base->type) && !is_separable(owner)) return NULL;
  FieldList fields = evaluator_fields(path->evaluator, owner);
  FOR_EACH (own, fields) {
    if (own != field && !are_twins(own, field)) continue;
    Value *address = value_new(path, VALUE_ADDRESS, type_reference_to(own->type), base);
    address->index = own_index;
    return address;
  }
  return NULL;
}

Value *path_load(Path *path, const Value *address) {
  if (address->kind == VALUE_OBJECT) return path->objects.items[address->index].contents;
  return value_part(path, path_load(path, address->parts.items[0]), address->index);
}

void path_store(Path *path, const Value *address, Value *value) {
  if (address->kind == VALUE_OBJECT) {
    path->objects.items[address->index].contents = value;
    return;
  }
  Value *whole = value_as_record(path, path_load(path, address->parts.items[0]));
  whole->parts.items[address->index] = value;
  path_store(path, address->parts.items[0], whole);
}
