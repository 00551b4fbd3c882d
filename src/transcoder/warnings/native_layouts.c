/* native_layouts.c: structs that differ from their [IntrinsicType]. Only the C++ compiler knows the native type, so it
 * gets an assertion, which it reports at the C# line of the call. */
#include "warnings/warnings.h"

#include "ir/builder.h"
#include "types/attributes.h"
#include "types/layout.h"
#include "types/members.h"
#include "types/types.h"

enum { MOST_ALIGNMENT = 256 };

static void add_assertion(Instruction *call, const char *condition, const char *message) {
  Builder builder = builder_before(call);
  Text text = {.arena = builder.function->arena};
  text_print(&text, "[] { static_assert(%s, ", condition);
  text_add_quoted(&text, text_format(text.arena, "%s: %s", diagnostic_table[DIAGNOSTIC_NATIVE_LAYOUT].code, message));
  text_add(&text, "); }()");
  Intrinsic known = {.effects = EFFECT_ORDERED, .properties = PROPERTY_EXPRESSION};
  build_finish(&builder, build_foreign_draft(&builder, text.bytes, call->subject, known, NULL));
}

/* The offsets and strides between an address and the start of its array or variable, all in one set of bits. */
static int offset_bits(Instruction *address) {
  address = instruction_strip_casts(address);
  if (address->op == OP_ELEMENT || address->op == OP_ADVANCE) return type_layout(address->type->element)->size;
  if (address->op != OP_FIELD || address->field->owner->kind != TYPE_STRUCT) return 0;
  type_layout(address->field->owner);
  return address->field->offset | offset_bits(OPERAND(address, 0));
}

static void assert_layout(Instruction *call, Instruction *argument) {
  Arena *arena = call->block->function->arena;
  Type *type = argument->type->element ? argument->type->element : argument->type;
  if (type->kind != TYPE_STRUCT) return;
  const Attribute *mark = attributes_for_flavor(
      type->universe, attributes_find(type->assembly, type->token, OUR_ATTRIBUTE("IntrinsicType")));
  const char *native = mark ? attribute_text(mark, 0, "Name") : NULL, *name = type_display_name(type);
  /* A pointer to an empty struct is a handle, whose native type may be incomplete. */
  if (!native || (argument->type->kind == TYPE_POINTER && !type_fields(type).count)) return;
  int size = type_layout(type)->size;
  if (!type->assembly->is_library)
    add_assertion(
        call, text_format(arena, "sizeof(%s) == %d", native, size),
        text_format(arena, "%s has %d bytes in C#, but its native type %s has another size", name, size, native));
  if (!type_is_address(argument->type) || instruction_strip_casts(argument)->op != OP_FIELD) return;
  int bits = offset_bits(argument) | MOST_ALIGNMENT, alignment = bits & -bits;
  add_assertion(call, text_format(arena, "alignof(%s) <= %d", native, alignment),
                text_format(arena, "this %s is aligned to %d bytes in C#, but its native type %s needs more", name,
                            alignment, native));
}

void native_layouts_assert(Function *function) {
  FOR_EACH_IN_FUNCTION (call, function) {
    if (!instruction_is_foreign(call) || instruction_has(call, PROPERTY_EXPRESSION)) continue;
    FOR_EACH (argument, call->operands) assert_layout(call, argument);
  }
}
