#include "ir/builder.h"

#include "ir/fold.h"
#include "types/hierarchy.h"
#include "types/members.h"
#include "types/types.h"
#include "types/universe.h"

#include <string.h>

Builder builder_at_end(Block *block) {
  Program *program = block->function->program;
  return (Builder){.function = block->function, .program = program, .universe = program->universe, .block = block};
}

Builder builder_before(Instruction *instruction) {
  Builder builder = builder_at_end(instruction->block);
  builder.before = instruction;
  builder.position = instruction->position;
  return builder;
}

void build_add_operand(Builder *builder, Instruction *draft, Instruction *operand) {
  if (operand) LIST_PUSH(builder->function->body_arena, draft->operands, instruction_resolve(operand));
}

Instruction *build_draft(Builder *builder, Opcode op, Type *type, Instruction *first, Instruction *second) {
  Instruction *draft = instruction_new(builder->function, op, type ? type : builder->universe->nothing);
  draft->position = builder->position;
  draft->via = builder->before ? builder->before->via : NULL;
  build_add_operand(builder, draft, first);
  build_add_operand(builder, draft, second);
  return draft;
}

Instruction *build_finish(Builder *builder, Instruction *draft) {
  Instruction *folded = fold_instruction(builder, draft);
  if (folded) return folded;
  if (!instruction_is_floating(draft)) instruction_insert(draft, builder->block, builder->before);
  return draft;
}

Instruction *build(Builder *builder, Opcode op, Type *type, Instruction *first, Instruction *second) {
  return build_finish(builder, build_draft(builder, op, type, first, second));
}

Instruction *build_constant(Builder *builder, Type *type, int64_t bits) {
  Instruction *constant = instruction_new(builder->function, OP_CONSTANT, type);
  constant->integer = type_is_integer(type) ? fold_truncate(type, (uint64_t)bits) : bits;
  return constant;
}

Instruction *build_int32(Builder *builder, int64_t value) {
  return build_constant(builder, builder->universe->int32, value);
}

Instruction *build_type_constant(Builder *builder, Type *type) {
  Instruction *constant = instruction_new(builder->function, OP_TYPE_CONSTANT, builder->universe->int32);
  constant->subject = type_is_box(type) ? type->element : type;
  return constant;
}

Instruction *build_string(Builder *builder, const char *text) {
  Arena *arena = builder->function->arena;
  uint8_t *units = NEW_ARRAY(arena, uint8_t, 2 * strlen(text)), *end = units;
  /* These are names from C#, whose letters all fit one unit. */
  while (*text) {
    uint32_t code = text_next_code_point(&text);
    *end++ = (uint8_t)code;
    *end++ = (uint8_t)(code >> 8);
  }
  Instruction *string = instruction_new(builder->function, OP_STRING, builder->universe->string);
  string->characters = NEW(arena, Cursor);
  *string->characters = (Cursor){.at = units, .end = end};
  return string;
}

Instruction *build_slot(Builder *builder, Type *type, const char *name) {
  Instruction *slot = instruction_new(builder->function, OP_SLOT, type_reference_to(type));
  slot->text = name;
  return slot;
}

Instruction *build_compare(Builder *builder, Opcode op, Instruction *first, Instruction *second) {
  return build(builder, op, builder->universe->boolean, first, second);
}

Instruction *build_is_null(Builder *builder, Instruction *value) {
  return build_compare(builder, OP_EQUAL, value, build_constant(builder, value->type, 0));
}

Instruction *build_select(Builder *builder, Instruction *condition, Instruction *if_true, Instruction *if_false) {
  Instruction *select = build_draft(builder, OP_SELECT, if_true->type, condition, if_true);
  build_add_operand(builder, select, if_false);
  return build_finish(builder, select);
}

Instruction *build_convert(Builder *builder, Instruction *value, Type *type) {
  return value->type == type ? value : build(builder, OP_CONVERT, type, value, NULL);
}

static Instruction *refuse_conversion(Builder *builder, const Type *from, Type *to) {
  return build_unsupported(builder, to, type_is_system_type(from) ? DIAGNOSTIC_REFLECTION : DIAGNOSTIC_CONSTRUCT,
                           "a kernel cannot convert '%s' to '%s'", type_display_name(from), type_display_name(to));
}

static Instruction *coerce_array(Builder *builder, Instruction *array, Type *type) {
  Type *have = array->type->element, *want = type->element;
  if (type_needs_box(have) != type_needs_box(want) || (type_needs_box(have) && have->kind != want->kind))
    return refuse_conversion(builder, array->type, type);
  return build_convert(builder, array, type);
}

static Instruction *box_reference(Builder *builder, Instruction *value, Type *type) {
  Type *from = value->type;
  if (from->kind == TYPE_ARRAY)
    return build_convert(builder, build(builder, OP_BOX_ARRAY, type_array_box_of(from), value, NULL), type);
  if (from->kind == TYPE_CLASS && type != builder->universe->object) return refuse_conversion(builder, from, type);
  Function *helper =
      program_helper(builder->program, "Boxes", from->kind == TYPE_CLASS ? "FromType" : "FromDelegate", from);
  return build_convert(builder, build_call(builder, helper, &value), type);
}

static Instruction *open_box(Builder *builder, Instruction *object, Type *type) {
  Instruction *source = instruction_strip_casts(object);
  if (source->op == OP_BOX_ARRAY) return build_coerce(builder, instruction_resolve(OPERAND(source, 0)), type);
  const char *name = type->kind == TYPE_ARRAY ? "ToArray" : type->kind == TYPE_DELEGATE ? "ToDelegate" : "ToType";
  return build_call(builder, program_helper(builder->program, "Boxes", name, type), &object);
}

static Instruction *coerce_reference(Builder *builder, Instruction *value, Type *type) {
  Type *from = value->type;
  if (!type_needs_box(from))
    return type_needs_box(type) ? open_box(builder, value, type) : build_convert(builder, value, type);
  if (!type_needs_box(type)) return box_reference(builder, value, type);
  if (from->kind != type->kind) return refuse_conversion(builder, from, type);
  return from->kind == TYPE_ARRAY ? coerce_array(builder, value, type) : build_convert(builder, value, type);
}

Instruction *build_coerce(Builder *builder, Instruction *value, Type *type) {
  Type *from = value->type;
  if (from == type) return value;
  if (instruction_is_zero(value) && from->kind != TYPE_STRUCT) return build_constant(builder, type, 0);
  if (type_is_integer(from) && type_scalar_size(from) < 8 && !type_is_float(type) && type_scalar_size(type) == 8)
    value = build_convert(builder, value, builder->universe->int32); /* the evaluation stack knows no unsigned */
  if (type_is_nullable_reference(from) && type_is_nullable_reference(type))
    return coerce_reference(builder, value, type);
  if (from->kind == TYPE_DELEGATE || type->kind == TYPE_DELEGATE || type_is_system_type(from))
    return refuse_conversion(builder, from, type);
  if (from->kind == TYPE_CLASS && type->kind == TYPE_REFERENCE) /* a method of a value type, called on its box */
    return build_field(builder, value, type_fields(type_box_of(type->element)).items[0]);
  if (from->kind == TYPE_STRUCT || type->kind == TYPE_STRUCT) /* generic code may copy between twin types */
    return build_load(builder, build_convert(builder, build_spill(builder, value), type_reference_to(type)));
  return build_convert(builder, value, type);
}

Instruction *build_field(Builder *builder, Instruction *base, Field *field) {
  Type *owner = field->owner;
  if (owner->kind != TYPE_CLASS) base = build_coerce(builder, base, type_reference_to(owner));
  /* A primitive's one field is the primitive itself. */
  if (type_is_scalar(owner)) return build_convert(builder, base, type_reference_to(field->type));
  if (owner->kind == TYPE_CLASS && !type_derives_from(base->type, owner)) base = build_coerce(builder, base, owner);
  Instruction *address = build_draft(builder, OP_FIELD, type_reference_to(field->type), base, NULL);
  address->field = field;
  return build_finish(builder, address);
}

Instruction *build_load(Builder *builder, Instruction *address) {
  return build(builder, OP_LOAD, address->type->element, address, NULL);
}

Instruction *build_store(Builder *builder, Instruction *address, Instruction *value) {
  return build(builder, OP_STORE, NULL, address, build_coerce(builder, value, address->type->element));
}

Instruction *build_spill(Builder *builder, Instruction *value) {
  Instruction *slot = build_slot(builder, value->type, NULL);
  build_store(builder, slot, value);
  return slot;
}

Instruction *build_box(Builder *builder, Instruction *value) {
  Type *type = value->type;
  if (!type_is_value(type)) return value;
  if (type_is(type, "System.Nullable`1"))
    return build_call(builder, program_helper(builder->program, "Boxes", "FromNullable", type->arguments.items[0]),
                      &value);
  Instruction *box = build(builder, OP_NEW_OBJECT, type_box_of(type), NULL, NULL);
  build_store(builder, build_field(builder, box, type_fields(box->type).items[0]), value);
  return box;
}

Instruction *build_reference_box(Builder *builder, Instruction *value, Type *type) {
  Instruction *box = build(builder, OP_NEW_OBJECT, type_reference_box_of(type), NULL, NULL);
  Field *field = type_find_field(box->type, type->kind == TYPE_ARRAY ? "Items" : "Value");
  build_store(builder, build_field(builder, box, field), build_convert(builder, value, type));
  return box;
}

Instruction *build_call(Builder *builder, Function *callee, Instruction **arguments) {
  Instruction *call = build_draft(builder, OP_CALL, callee->result, NULL, NULL);
  call->callee = callee;
  if (callee->kind == FUNCTION_METHOD) LIST_PUSH(builder->function->arena, builder->function->called_methods, callee);
  FOR_EACH (parameter, callee->parameters)
    build_add_operand(builder, call, build_coerce(builder, arguments[parameter_index], parameter->type));
  return build_finish(builder, call);
}

Instruction *build_intrinsic_draft(Builder *builder, IntrinsicId id, Type *type) {
  Instruction *native = build_draft(builder, OP_NATIVE, type, NULL, NULL);
  native->intrinsic = &intrinsics[id];
  return native;
}

Instruction *build_intrinsic(Builder *builder, IntrinsicId id, Type *type, Instruction *const *operands) {
  Instruction *native = build_intrinsic_draft(builder, id, type);
  for (; *operands; operands++) build_add_operand(builder, native, *operands);
  return build_finish(builder, native);
}

Instruction *build_foreign_draft(Builder *builder, const char *text, Type *owner, Intrinsic known, Type *type) {
  Intrinsic *row = NEW(builder->program->arena, Intrinsic);
  *row = known;
  row->name = "FOREIGN";
  row->properties |= PROPERTY_FOREIGN;
  Instruction *native = build_draft(builder, OP_NATIVE, type, NULL, NULL);
  native->intrinsic = row;
  native->text = text;
  native->subject = owner;
  return native;
}

Instruction *build_unsupported(Builder *builder, Type *type, DiagnosticCode code, const char *pattern, ...) {
  Instruction *unsupported = build_draft(builder, OP_UNSUPPORTED, type, NULL, NULL);
  va_list arguments;
  va_start(arguments, pattern);
  unsupported->text = text_format_list(builder->function->arena, pattern, arguments);
  va_end(arguments);
  unsupported->integer = code;
  return build_finish(builder, unsupported);
}

void build_guard(Builder *builder, Opcode op, Instruction *first, Instruction *second) {
  if (builder->program->options.has_checks) build(builder, op, NULL, first, second);
}

void build_check(Builder *builder, HybFaultKind kind, Instruction *condition, Instruction *first, Instruction *second) {
  if (!builder->program->options.has_checks) return;
  Instruction *check = build_draft(builder, OP_CHECK, NULL, condition, first);
  build_add_operand(builder, check, second);
  check->integer = kind;
  build_finish(builder, check);
}

void build_jump(Builder *builder, Block *target) {
  build(builder, OP_JUMP, NULL, NULL, NULL);
  block_add_edge(builder->block, target);
}

void build_branch(Builder *builder, Instruction *condition, Block *if_true, Block *if_false) {
  build(builder, OP_BRANCH, NULL, condition, NULL);
  block_add_edge(builder->block, if_true);
  block_add_edge(builder->block, if_false);
}

void build_return(Builder *builder, Instruction *value) {
  Type *result = builder->function->result;
  build(builder, OP_RETURN, NULL, result->kind == TYPE_VOID ? NULL : build_coerce(builder, value, result), NULL);
}

void build_refusal(Builder *builder, const char *message) {
  Instruction *throw = build(builder, OP_THROW, NULL, NULL, NULL);
  throw->subject = universe_core_type(builder->universe, "System.NotSupportedException");
  throw->text = message;
  throw->flags = FLAG_UNCATCHABLE;
}
