/* struct_expansions.c: the Equals and GetHashCode that a struct inherits. .NET compares a struct's bytes only where
 * that gives what comparing its fields gives, so fields are all there is here. Of a fixed buffer it sees the first
 * element. */
#include "import/expansions.h"

#include "types/layout.h"
#include "types/members.h"
#include "types/types.h"

/* A pointer is an address, whatever it leads to. */
static Instruction *field_value(const Call *call, int argument, Field *field) {
  Instruction *value = build_load(call->builder, build_field(call->builder, call->arguments[argument], field));
  return value->type->kind == TYPE_POINTER ? build_convert(call->builder, value, call->builder->universe->int64)
                                           : value;
}

/* Each field's Equals is called on this struct's value, and only while all before it have agreed. */
static Instruction *compare_fields(const Call *call) {
  Builder *builder = call->builder;
  Instruction *result = build_constant(builder, call->result, true);
  FieldList fields = type_fields(call->generic);
  FOR_EACH (field, fields) {
    Instruction *arguments[] = {result, field_value(call, 0, field), field_value(call, 1, field)};
    result = build_call(builder, program_helper(builder->program, "StructMembers", "AndEqual", arguments[1]->type),
                        arguments);
  }
  return result;
}

/* Whether its hash code comes without running a method of the user's, and without an exception. */
static bool is_hashed_unseen(Type *type) {
  if (type->kind != TYPE_STRUCT)
    return type_is_scalar(type) || type->kind == TYPE_POINTER || type == type->universe->string;
  bool has_own_members = type_find_method(type, "GetHashCode", 0) || type_find_method(type, "Equals", 1);
  if (type_layout(type)->is_inline_array || (has_own_members && !type->assembly->is_library)) return false;
  FieldList fields = type_fields(type);
  FOR_EACH (field, fields)
    if (!is_hashed_unseen(field->type)) return false;
  return true;
}

/* .NET asks only the first field. Others are mixed in where nothing can tell, so that tables have fewer collisions. */
static Instruction *hash_fields(const Call *call) {
  Builder *builder = call->builder;
  Instruction *result = build_constant(builder, call->result, 0);
  FieldList fields = type_fields(call->generic);
  FOR_EACH (field, fields) {
    bool is_asked = field_index == 0 && field->type->kind != TYPE_ARRAY && field->type->kind != TYPE_DELEGATE &&
                    !type_layout(field->type)->is_inline_array;
    if (!is_asked && !is_hashed_unseen(field->type)) continue;
    Instruction *arguments[] = {result, field_value(call, 0, field)};
    result = build_call(builder, program_helper(builder->program, "StructMembers", "Combine", arguments[1]->type),
                        arguments);
  }
  return result;
}

static Instruction *is_inline_array(const Call *call) {
  return build_constant(call->builder, call->result, type_layout(call->generic)->is_inline_array);
}

/* Marshal converts a bool and a char, and refuses generic structs and those of automatic layout. */
static bool has_native_bytes(Type *type) {
  if (type->kind != TYPE_STRUCT) return type_has_twins(type) || type_is_float(type) || type->kind == TYPE_POINTER;
  FieldList fields = type_fields(type);
  FOR_EACH (field, fields)
    if (!has_native_bytes(field->type)) return false;
  return type->flags & (TYPE_FLAG_SEQUENTIAL | TYPE_FLAG_EXPLICIT) && !type->arguments.count;
}

static Instruction *is_blittable(const Call *call) {
  return build_constant(call->builder, call->result, !call->generic->is_enum && has_native_bytes(call->generic));
}

const Expansion struct_expansions[] = {
    {PRIMITIVE, "FieldsEqual", compare_fields, 0},
    {PRIMITIVE, "FieldsHash", hash_fields, 0},
    {PRIMITIVE, "IsInlineArray", is_inline_array, 0},
    {PRIMITIVE, "IsBlittable", is_blittable, 0},
    {0},
};
