/* fields.c: access to fields and to statics. */
#include "import/importer.h"

#include "import/text_objects.h"
#include "ir/host_statics.h"
#include "types/attributes.h"
#include "types/constructor_effects.h"
#include "types/hierarchy.h"
#include "types/initialisers.h"
#include "types/layout.h"
#include "types/members.h"
#include "types/text_effects.h"
#include "types/types.h"

#include <string.h>

/* Roslyn keeps delegates in hidden fields to save allocations. Ours are values, so the cache is always empty. */
static bool is_delegate_cache(const Field *field) {
  return text_starts_with(field->name, "<>9") ||
         (text_starts_with(field->name, "$I") && type_is_closure(field->owner)) ||
         (field->type->kind == TYPE_DELEGATE && text_starts_with(field->owner->name, "<>O"));
}

Instruction *import_data_address(Builder *builder, Field *field) {
  Instruction *data =
      build_draft(builder, OP_DATA, type_pointer_to(builder->universe->elements[ELEMENT_U1]), NULL, NULL);
  data->field = field;
  return data;
}

static Instruction *shared_array(Builder *builder, Field *field, const Attribute *mark) {
  int64_t length = attribute_integer(mark, 1, NULL);
  InitialArray initial = field_initial_array(field);
  if (!length && !initial.has_values) length = initial.length;
  if (length <= 0 || field->type->kind != TYPE_ARRAY || field->type->rank != 1 ||
      type_layout(field->type->element)->has_pointers)
    return build_unsupported(builder, field->type, DIAGNOSTIC_CONSTRUCT,
                             "the [SharedMemory] field '%s' must be an array of plain values with a constant length",
                             field->name);
  Instruction *array =
      build_intrinsic(builder, INTRINSIC_STATIC_SHARED, field->type,
                      OPERANDS(build_type_constant(builder, field->type), build_int32(builder, length)));
  array->field = field;
  return array;
}

static Instruction *native_constant(Builder *builder, Field *field, const Attribute *mark) {
  const char *text = attribute_text(mark, 0, "Name");
  if (!text) text = field->name;
  Intrinsic known = import_recognise_foreign(text, PROPERTY_EXPRESSION);
  return build_finish(builder, build_foreign_draft(builder, text, field->owner, known, field->type));
}

static Instruction *static_address(Builder *builder, Field *field) {
  Type *type = type_reference_to(field->type);
  if (field->flags & FIELD_FLAG_HAS_DATA) return import_data_address(builder, field);
  AttributeList shared = attributes_find(field->owner->assembly, field->token, OUR_ATTRIBUTE("SharedMemory"));
  if (shared.count) return build_spill(builder, shared_array(builder, field, shared.items));
  const Attribute *constant = attributes_for_flavor(
      builder->universe, attributes_find(field->owner->assembly, field->token, OUR_ATTRIBUTE("IntrinsicConstant")));
  if (constant) return build_spill(builder, native_constant(builder, field, constant));
  /* The host could not tell which class is meant. */
  if (type_mentions_function_pointer(field->owner) && !field->owner->assembly->is_library &&
      field->owner->name[0] != '<')
    return build_unsupported(
        builder, type, DIAGNOSTIC_CONSTRUCT,
        "a kernel cannot use the static field '%s', whose class has a function pointer in its type arguments",
        field->name);
  if (text_starts_with(field->owner->name, "<>o__"))
    return build_unsupported(builder, type, DIAGNOSTIC_REFLECTION, "a kernel cannot use 'dynamic'");
  if (field->owner == builder->universe->string) return build_spill(builder, build_string(builder, ""));
  if (type_is(field->owner, "System.BitConverter"))
    return build_spill(builder, build_constant(builder, field->type, true));
  if (type_is_scalar(field->owner) && text_equal(field->name, "Zero"))
    return build_spill(builder, build_constant(builder, field->type, 0));
  const Method *user = builder->function->method;
  bool is_checked = user && user->owner == field->owner && method_starts_constructor(user);
  if (!is_checked && constructor_effects_of(field->owner)) build_constructor_check(builder, field->owner);
  Instruction *address = build_draft(builder, OP_STATIC, type, NULL, NULL);
  address->field = field;
  if (attributes_of_field(field, "System.ThreadStaticAttribute").count &&
      !type_is(field->owner, OUR_NAMESPACE ".KernelCulture") &&
      !type_is(field->owner, OUR_NAMESPACE ".KernelEnvironment"))
    return build_call(builder, program_helper(builder->program, "Threads", "StaticOf", field->type), &address);
  return address;
}

/* A class that only serves to find the start of other objects, by way of Unsafe.As. */
static bool is_overlay(Type *class) {
  return class->kind == TYPE_CLASS && class->flags & TYPE_FLAG_EXPLICIT &&
         type_base(class) == class->universe->object && type_fields(class).count == 1;
}

static Instruction *instance_address(Builder *builder, Instruction *base, Field *field) {
  if (type_is_value(base->type) && !type_is_integer(base->type)) base = build_spill(builder, base);
  if (base->type->kind == TYPE_POINTER ? !builder->function->is_library : type_is_nullable_reference(base->type))
    build_guard(builder, OP_CHECK_NULL, base, NULL);
  if (is_overlay(field->owner)) {
    Instruction *arguments[] = {base, build_int32(builder, field_explicit_offset(field))};
    Instruction *address = build_call(builder, program_helper(builder->program, "Objects", "RawData", NULL), arguments);
    return build_convert(builder, address, type_reference_to(field->type));
  }
  Instruction *dropped = import_dropped_field(builder, base, field);
  if (dropped) return dropped;
  if (field->owner->assembly == builder->universe->core && strstr(field->owner->name, "Raw") &&
      field->owner->kind == TYPE_CLASS)
    return build_unsupported(builder, type_reference_to(field->type), DIAGNOSTIC_LIBRARY,
                             "it depends on how .NET lays out objects");
  return build_field(builder, base, field);
}

static bool refuse_field(Importer *importer, Field *field) {
  if (!field) {
    importer_missing_member(importer);
    return true;
  }
  Assembly *assembly = field->owner->assembly;
  if (!assembly->is_library &&
      attributes_ignore(assembly->universe, attributes_find(assembly, field->token, OUR_ATTRIBUTE("HybridizerIgnore"))))
    build_unsupported(&importer->builder, NULL, DIAGNOSTIC_IGNORED, "the field '%s' is marked [HybridizerIgnore]",
                      field->name);
  Type *owner = field->owner;
  bool is_explicit = owner->flags & TYPE_FLAG_EXPLICIT && !(field->flags & MEMBER_FLAG_STATIC);
  bool is_followed = owner->kind == TYPE_CLASS && importer->il->operation == IL_FIELD_ADDRESS && is_overlay(owner);
  if (is_explicit && !is_followed && (owner->kind == TYPE_CLASS || type_layout(owner)->overlaps_references))
    build_unsupported(&importer->builder, NULL, DIAGNOSTIC_CONSTRUCT,
                      "a kernel cannot follow the explicit layout of '%s'", type_display_name(owner));
  return !importer_require(importer, field->type);
}

static bool is_never_set(const Field *field) {
  return type_is(field->owner, "System.Exception") && text_equal(field->name, "_stackTrace");
}

void import_field_access(Importer *importer) {
  Builder *builder = &importer->builder;
  IlOperation operation = importer->il->operation;
  Field *field = member_resolve_field(&importer->scope, (Token)importer->il->operand);
  if (refuse_field(importer, field)) return;
  Instruction *value =
      operation == IL_STORE_FIELD || operation == IL_STORE_STATIC ? importer_pop_for(importer, field->type) : NULL;
  Instruction *base = il_group(operation) == IL_GROUP_FIELD ? importer_pop(importer) : NULL;
  if (base) importer_check_owner(importer, base, field->owner);
  if (!base && !(field->flags & MEMBER_FLAG_STATIC))
    importer_fail(importer, "a field of an instance is used as a static");
  if (operation == IL_STORE_STATIC &&
      attributes_has(field->owner->assembly, field->token, OUR_ATTRIBUTE("SharedMemory")))
    build_unsupported(builder, NULL, DIAGNOSTIC_CONSTRUCT, "a kernel cannot assign the [SharedMemory] field '%s'",
                      field->name);
  if (operation == IL_STORE_STATIC &&
      attributes_has(field->owner->assembly, field->token, OUR_ATTRIBUTE("IntrinsicConstant")))
    build_unsupported(builder, NULL, DIAGNOSTIC_CONSTRUCT, "a kernel cannot assign the [IntrinsicConstant] field '%s'",
                      field->name);
  if (is_delegate_cache(field)) {
    if (!value) importer_push(importer, build_constant(builder, field->type, 0));
    return;
  }
  if (base && operation == IL_LOAD_FIELD && base->type == field->owner && type_is_value(base->type)) {
    Instruction *part =
        build_draft(builder, type_is_scalar(base->type) ? OP_CONVERT : OP_EXTRACT, field->type, base, NULL);
    part->field = field;
    importer_push(importer, build_finish(builder, part));
    return;
  }
  if (operation == IL_LOAD_FIELD && is_never_set(field))
    build_unsupported(builder, NULL, DIAGNOSTIC_LIBRARY, "an exception in a kernel has no stack trace");
  Instruction *address = base && !(field->flags & MEMBER_FLAG_STATIC) ? instance_address(builder, base, field)
                                                                      : static_address(builder, field);
  if (value)
    importer_store(importer, address, value);
  else if (operation == IL_LOAD_FIELD && field_is_message(field))
    importer_push(importer, import_message(builder, address));
  else if (operation == IL_LOAD_FIELD && field_is_filled_by_host(field))
    importer_push(importer, import_filled_field(builder, address));
  else if (operation == IL_LOAD_FIELD || operation == IL_LOAD_STATIC)
    importer_push_load(importer, build_convert(builder, address, type_reference_to(field->type)));
  else
    importer_push(importer, address);
}
