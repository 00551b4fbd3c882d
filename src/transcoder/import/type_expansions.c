/* type_expansions.c: what .NET does by reflection, and we by knowing each type. */
#include "import/expansions.h"

#include "types/hierarchy.h"
#include "types/layout.h"
#include "types/members.h"
#include "types/stand_ins.h"
#include "types/text_effects.h"
#include "types/types.h"
#include "types/universe.h"

static Instruction *size_of(const Call *call) {
  return import_size_of(call->builder, call->generic);
}

static Instruction *clr_size_of(const Call *call) {
  return build_int32(call->builder, type_layout(call->generic)->clr_size);
}

static Instruction *has_references(const Call *call) {
  return build_constant(call->builder, call->result, type_layout(call->generic)->has_references);
}

static Instruction *text_has_effects(const Call *call) {
  return build_constant(call->builder, call->result, type_text_has_effects(call->generic));
}

static Instruction *unbox(const Call *call) {
  return import_unbox(call->builder, call->arguments[0], call->generic);
}

static Instruction *is_assignable(const Call *call) {
  return build_constant(call->builder, call->result,
                        type_is_assignable(call->generic, call->method->arguments.items[1]));
}

static Instruction *is_final(const Call *call) {
  return build_constant(call->builder, call->result, type_is_final(call->generic));
}

static Instruction *box_narrower(const Call *call) {
  return build_call(call->builder, program_box(call->builder->program, call->generic), call->arguments);
}

static Instruction *singleton(const Call *call) {
  return build_draft(call->builder, OP_SINGLETON, call->generic, NULL, NULL);
}

static Instruction *type_id(const Call *call) {
  return build_type_constant(call->builder, call->generic);
}

/* What its header says, whatever its static type. */
static Instruction *type_id_of(const Call *call) {
  return build(call->builder, OP_TYPE_ID, call->result, call->arguments[0], NULL);
}

static Instruction *type_name(const Call *call) {
  return build_string(call->builder, type_reflection_name(type_on_host(call->generic)));
}

static Instruction *is_unsigned(const Call *call) {
  return build_constant(call->builder, call->result, type_is_unsigned(call->generic));
}

static Instruction *has_flag(const Call *call) {
  Builder *builder = call->builder;
  Instruction *values[2];
  for (int i = 0; i < 2; i++) {
    Instruction *box = instruction_strip_casts(call->arguments[i]);
    if (!type_is_box(box->type) || box->type != instruction_strip_casts(call->arguments[0])->type) return NULL;
    values[i] = import_widen(
        builder, build_load(builder, build_coerce(builder, box, type_reference_to(box->type->element))), true);
  }
  return build_compare(builder, OP_EQUAL, build(builder, OP_AND, values[0]->type, values[0], values[1]), values[1]);
}

/* .NET's own sorting code runs, so that equal keys end up in the same order. */
static Instruction *sort_helper(const Call *call) {
  Universe *universe = call->builder->universe;
  Type *helper = call->method->owner, *key = helper->arguments.items[0];
  if (type_is_assignable(key, type_instantiate_with(universe_core_type(universe, "System.IComparable`1"), key))) {
    const char *name = text_format(universe->arena, "System.Collections.Generic.Generic%s", helper->name);
    helper = type_instantiate(universe_core_type(universe, name), helper->arguments);
  }
  return build_draft(call->builder, OP_SINGLETON, helper, NULL, NULL);
}

/* That of a nullable value hands on to the default of its underlying type. The kernel library has the others. */
static Instruction *nullable_comparer(const Call *call) {
  Type *comparer = call->method->owner, *value = comparer->arguments.items[0];
  if (!type_is(value, "System.Nullable`1")) return NULL;
  return build_draft(call->builder, OP_SINGLETON, type_default_comparer(value, call->detail), NULL, NULL);
}

static Instruction *default_comparer_id(const Call *call) {
  return build_call(call->builder, program_default_comparer_id(call->builder->program), call->arguments);
}

static Instruction *format_object(const Call *call) {
  return build_call(call->builder,
                    program_format(call->builder->program, call->detail ? "System.IConvertible" : "System.Object"),
                    call->arguments);
}

static Instruction *format_item(const Call *call) {
  return build_call(call->builder, program_format(call->builder->program, FORMAT_ITEM), call->arguments);
}

static Instruction *try_format(const Call *call) {
  return build_call(call->builder, program_try_format(call->builder->program), call->arguments);
}

static Instruction *may_have_try_format(const Call *call) {
  Type *type = type_is(call->generic, "System.Nullable`1") ? call->generic->arguments.items[0] : call->generic;
  bool is_users = type->token && !type->assembly->is_library && !type->is_enum;
  Type *interface = program_format(call->builder->program, FORMAT_ITEM)->subject;
  return build_constant(call->builder, call->result,
                        type->kind == TYPE_CLASS && !type_is_final(type)
                            ? true
                            : is_users && type_passes_test(type_is_value(type) ? type_box_of(type) : type, interface));
}

static Instruction *framework_version(const Call *call) {
  return build_int32(call->builder,
                     metadata_cell(call->builder->universe->core->metadata, TOKEN(TABLE_ASSEMBLY, 1), ASSEMBLY_MAJOR));
}

/* The value of an enum or integer, extended by its sign. */
static Instruction *integer_value(const Call *call) {
  if (!type_is_integer(call->generic)) return NULL;
  return build_convert(call->builder, build_coerce(call->builder, call->arguments[0], call->generic), call->result);
}

/* A System.Type is its type id. */
static Instruction *type_from_handle(const Call *call) {
  Type *type = call->arguments[0]->op == OP_CONSTANT ? call->arguments[0]->subject : NULL;
  return type ? build_convert(call->builder, build_type_constant(call->builder, type), call->result) : NULL;
}

static Instruction *get_type(const Call *call) {
  Builder *builder = call->builder;
  Instruction *object = instruction_strip_casts(call->arguments[0]);
  if (!type_is_nullable_reference(object->type) || object->type->kind == TYPE_NULL) return NULL;
  if (type_is_system_type(object->type)) object = build_coerce(builder, object, builder->universe->object);
  /* .NET's own code asks only to take a short cut, and the class of an array's box is enough for that. */
  bool asks_array = import_is_users(builder) && import_may_hold_array(object->type);
  Function *query = asks_array ? program_helper(builder->program, "Boxes", "TypeOf", NULL)
                               : program_type_of(builder->program, object->type);
  Instruction *id = object->type->kind == TYPE_CLASS
                        ? build_call(builder, query, &object)
                        : build(builder, OP_TYPE_ID, builder->universe->int32, object, NULL);
  return build_convert(builder, id, call->result);
}

/* The caller's `this` has the most exact type that is known. */
static Instruction *clone_object(const Call *call) {
  Instruction *object = instruction_strip_casts(call->arguments[0]);
  const Type *caller = call->builder->function->method->owner;
  if (object->type->kind != TYPE_CLASS ||
      (caller->assembly->is_library && !text_starts_with(caller->full_name, "System.Globalization.")))
    return NULL;
  return build_call(call->builder, program_clone(call->builder->program, object->type), &object);
}

static Instruction *clone_box(const Call *call) {
  return build_call(call->builder, program_clone(call->builder->program, call->method->parameters.items[0]),
                    call->arguments);
}

static Instruction *suppress_finalizer(const Call *call) {
  return build_call(call->builder, program_suppress_finalizer(call->builder->program), call->arguments);
}

/* The method is internal to .NET. */
static Instruction *searched_values(const Call *call) {
  Method *method = type_find_method(call->method->parameters.items[0], "GetValues", 0);
  return method ? build_call(call->builder, program_virtual_call(call->builder->program, method), call->arguments)
                : NULL;
}

/* `new T()`, or the same for a constant type. */
static Instruction *create_instance(const Call *call) {
  Type *type = call->generic;
  if (!type && call->method->parameters.count == 1) type = import_constant_type(call->arguments[0]);
  if (!type || !type_is_concrete(type) || type->arguments.count != type->parameter_count) return NULL;
  Method *constructor = type_find_method(type, ".ctor", 0);
  if (constructor ? (constructor->flags & MEMBER_ACCESS_MASK) != MEMBER_PUBLIC : !type_is_value(type)) return NULL;
  Instruction *made =
      constructor ? import_new(call->builder, constructor, NULL) : build_constant(call->builder, type, 0);
  return call->generic ? made : build_box(call->builder, made);
}

const Expansion type_expansions[] = {
    {PRIMITIVE, "Is", is_assignable, 0},
    {PRIMITIVE, "IsFinal", is_final, 0},
    {PRIMITIVE, "Clone", clone_box, 0},
    {PRIMITIVE, "BoxNarrower", box_narrower, 0},
    {PRIMITIVE, "FormatItem", format_item, 0},
    {PRIMITIVE, "TryFormat", try_format, 0},
    {PRIMITIVE, "MayHaveTryFormat", may_have_try_format, 0},
    {PRIMITIVE, "TextHasEffects", text_has_effects, 0},
    {PRIMITIVE, "Singleton", singleton, 0},
    {PRIMITIVE, "TypeId", type_id, 0},
    {PRIMITIVE, "TypeIdOf", type_id_of, 0},
    {PRIMITIVE, "TypeIdOfArray", type_id_of, 0},
    {PRIMITIVE, "TypeName", type_name, 0},
    {PRIMITIVE, "IsUnsigned", is_unsigned, 0},
    {PRIMITIVE, "SearchedValues", searched_values, 0},
    {"System.Enum", "HasFlag", has_flag, 0},
    {"System.Collections.Generic.ArraySortHelper`1", "get_Default", sort_helper, 0},
    {"System.Collections.Generic.ArraySortHelper`2", "get_Default", sort_helper, 0},
    {"System.Collections.Generic.Comparer`1", "get_Default", nullable_comparer, false},
    {"System.Collections.Generic.EqualityComparer`1", "get_Default", nullable_comparer, true},
    {PRIMITIVE, "DefaultComparerId", default_comparer_id, 0},
    {PRIMITIVE, "Format", format_object, false},
    {PRIMITIVE, "FormatConvertible", format_object, true},
    {PRIMITIVE, "FrameworkVersion", framework_version, 0},
    {PRIMITIVE, "IntegerValue", integer_value, 0},
    {UNSAFE, "Unbox", unbox, 0},
    {PRIMITIVE, "ClrSizeOf", clr_size_of, 0},
    {UNSAFE, "SizeOf", size_of, 0},
    {HELPERS, "IsReferenceOrContainsReferences", has_references, 0},
    {"System.Activator", "CreateInstance", create_instance, 0},
    {"System.Object", "GetType", get_type, 0},
    {"System.Object", "MemberwiseClone", clone_object, 0},
    {"System.GC", "SuppressFinalize", suppress_finalizer, 0},
    {"System.Type", "GetTypeFromHandle", type_from_handle, 0},
    {0},
};
