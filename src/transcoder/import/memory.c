/* memory.c: access through addresses, to fields and to statics. */
#include "import/importer.h"

#include "types/attributes.h"
#include "types/initialisers.h"
#include "types/layout.h"
#include "types/members.h"
#include "types/types.h"

#include <string.h>

/* A ref is checked when it is made; only a pointer can be null here. */
static Instruction *pop_address(Importer *importer, Type *type) {
  Builder *builder = &importer->builder;
  Instruction *address = importer_pop(importer);
  Type *pointee = type_is_address(address->type) ? address->type->element : NULL;
  if (address->type->kind == TYPE_POINTER && !builder->function->is_library)
    build_guard(builder, OP_CHECK_NULL, address, NULL);
  /* The opcodes do not tell references, pointers, or signed and unsigned apart. */
  if (pointee && importer->il->detail) {
    bool is_same_integer = type_is_integer(pointee) && type_is_integer(type) &&
                           type_scalar_size(pointee) == type_scalar_size(type) &&
                           (importer->il->operation == IL_STORE || type_scalar_size(type) >= 4 ||
                            type_is_unsigned(pointee) == type_is_unsigned(type));
    bool is_same_pointer = type_is_address(pointee) && importer->il->detail == ELEMENT_I;
    if (is_same_integer || is_same_pointer || (type_is_nullable_reference(pointee) && type->kind == TYPE_CLASS))
      return address;
  }
  return pointee == type ? address : build_coerce(builder, address, type_reference_to(type));
}

static void push_load(Importer *importer, Instruction *address) {
  Instruction *load = build_load(&importer->builder, address);
  load->flags |= importer->access_flags;
  importer_push(importer, load);
}

static void store(Importer *importer, Instruction *address, Instruction *value) {
  build_store(&importer->builder, address, value)->flags |= importer->access_flags;
}

void import_memory_access(Importer *importer) {
  Builder *builder = &importer->builder;
  IlOperation operation = importer->il->operation;
  if (operation == IL_STACK_ALLOCATE) {
    Instruction *size =
        build_convert(builder, import_widen(builder, importer_pop(importer), true), builder->universe->int64);
    importer_push(importer, build(builder, OP_STACK_ALLOCATE, type_pointer_to(builder->universe->elements[ELEMENT_U1]),
                                  size, NULL));
    return;
  }
  if (operation == IL_COPY_BYTES || operation == IL_FILL_BYTES) {
    Function *helper =
        program_helper(builder->program, "Memory", operation == IL_COPY_BYTES ? "CopyBlock" : "InitBlock", NULL);
    build_call(builder, helper, importer_pop_many(importer, 3));
    return;
  }
  Type *type = importer_type(importer);
  if (!importer_require(importer, type)) return;
  switch (operation) {
  case IL_LOAD: push_load(importer, pop_address(importer, type)); break;
  case IL_SIZE_OF: importer_push(importer, build_int32(builder, type_layout(type)->size)); break;
  default: {
    Instruction *value = operation == IL_STORE         ? importer_pop(importer)
                         : operation == IL_COPY_OBJECT ? build_load(builder, pop_address(importer, type))
                                                       : build_constant(builder, type, 0);
    store(importer, pop_address(importer, type), value);
  }
  }
}

/* Roslyn keeps delegates in hidden fields to save allocations. Ours are values, so the cache is always empty. */
static bool is_delegate_cache(const Field *field) {
  return text_starts_with(field->name, "<>9") ||
         (field->type->kind == TYPE_DELEGATE && text_starts_with(field->owner->name, "<>O"));
}

Instruction *import_data_address(Builder *builder, Field *field) {
  Instruction *data =
      build_draft(builder, OP_DATA, type_pointer_to(builder->universe->elements[ELEMENT_U1]), NULL, NULL);
  data->field = field;
  return data;
}

/* The barrier effect keeps the threads of a block on one processor. */
static Instruction *shared_array(Builder *builder, Field *field, const Attribute *mark) {
  int64_t length = attribute_integer(mark, 1, NULL);
  InitialArray initial = field_initial_array(field);
  if (!length && !initial.has_values) length = initial.length;
  if (length <= 0 || field->type->kind != TYPE_ARRAY || field->type->rank != 1 ||
      type_layout(field->type->element)->has_pointers)
    return build_unsupported(builder, field->type, DIAGNOSTIC_CONSTRUCT,
                             "the [SharedMemory] field '%s' must be an array of plain values with a constant length",
                             field->name);
  Instruction *array = build_native(builder, "hyb::static_shared", EFFECT_INDEX | EFFECT_BARRIER, field->type,
                                    build_type_constant(builder, field->type), build_int32(builder, length));
  array->field = field;
  return array;
}

static Instruction *native_constant(Builder *builder, Field *field, const Attribute *mark) {
  const char *expression = attribute_text(mark, 0, "Name");
  Instruction *native = build_draft(builder, OP_NATIVE, field->type, NULL, NULL);
  native->text = expression ? expression : field->name;
  native->integer = import_native_effects(native->text);
  native->subject = field->owner;
  native->flags |= FLAG_EXPRESSION;
  return build_finish(builder, native);
}

static Instruction *static_address(Builder *builder, Field *field) {
  Type *type = type_reference_to(field->type);
  if (field->flags & FIELD_FLAG_HAS_DATA) return import_data_address(builder, field);
  AttributeList shared = attributes_find(field->owner->assembly, field->token, OUR_ATTRIBUTE("SharedMemory"));
  if (shared.count) return build_spill(builder, shared_array(builder, field, shared.items));
  const Attribute *constant = attributes_for_flavor(
      builder->universe, attributes_find(field->owner->assembly, field->token, OUR_ATTRIBUTE("IntrinsicConstant")));
  if (constant) return build_spill(builder, native_constant(builder, field, constant));
  if (attributes_has(field->owner->assembly, field->token, "System.ThreadStaticAttribute") &&
      !type_is(field->owner, OUR_NAMESPACE ".KernelCulture"))
    return build_unsupported(builder, type, DIAGNOSTIC_THREADING, "a kernel cannot use the [ThreadStatic] field '%s'",
                             field->name);
  if (text_starts_with(field->owner->name, "<>o__"))
    return build_unsupported(builder, type, DIAGNOSTIC_REFLECTION, "a kernel cannot use 'dynamic'");
  if (field->owner == builder->universe->string) return build_spill(builder, build_string(builder, ""));
  if (type_is(field->owner, "System.BitConverter"))
    return build_spill(builder, build_constant(builder, field->type, true));
  if (type_is_scalar(field->owner) && text_equal(field->name, "Zero"))
    return build_spill(builder, build_constant(builder, field->type, 0));
  Instruction *address = build_draft(builder, OP_STATIC, type, NULL, NULL);
  address->field = field;
  return address;
}

static Instruction *instance_address(Builder *builder, Instruction *base, Field *field) {
  if (type_is_value(base->type) && !type_is_integer(base->type)) base = build_spill(builder, base);
  if (base->type->kind == TYPE_POINTER ? !builder->function->is_library : type_is_nullable_reference(base->type))
    build_guard(builder, OP_CHECK_NULL, base, NULL);
  if (field->owner == builder->universe->string)
    build_call(builder, program_helper(builder->program, "Text", "RequireCharacters", NULL), &base);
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
  if (is_explicit && (owner->kind == TYPE_CLASS || type_layout(owner)->overlaps_references))
    build_unsupported(&importer->builder, NULL, DIAGNOSTIC_CONSTRUCT,
                      "a kernel cannot follow the explicit layout of '%s'", type_display_name(owner));
  return !importer_require(importer, field->type);
}

void import_field_access(Importer *importer) {
  Builder *builder = &importer->builder;
  IlOperation operation = importer->il->operation;
  Field *field = member_resolve_field(&importer->scope, (Token)importer->il->operand);
  if (refuse_field(importer, field)) return;
  Instruction *value = operation == IL_STORE_FIELD || operation == IL_STORE_STATIC ? importer_pop(importer) : NULL;
  Instruction *base = operation <= IL_STORE_FIELD ? importer_pop(importer) : NULL;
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
  if (operation == IL_LOAD_FIELD && base->type == field->owner && type_is_value(base->type)) {
    Instruction *part =
        build_draft(builder, type_is_scalar(base->type) ? OP_CONVERT : OP_EXTRACT, field->type, base, NULL);
    part->field = field;
    importer_push(importer, build_finish(builder, part));
    return;
  }
  Instruction *address = base && !(field->flags & MEMBER_FLAG_STATIC) ? instance_address(builder, base, field)
                                                                      : static_address(builder, field);
  if (value)
    store(importer, address, value);
  else if (operation == IL_LOAD_FIELD || operation == IL_LOAD_STATIC)
    push_load(importer, build_convert(builder, address, type_reference_to(field->type)));
  else
    importer_push(importer, address);
}
