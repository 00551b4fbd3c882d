/* foreign_calls.c: calls of a user's C++ functions. They take bare pointers for arrays, C strings for literals, and the
 * native type for what is marked [IntrinsicType]. */
#include "emit/expression.h"

#include "emit/records.h"
#include "types/types.h"

static const char *argument_of(Writer *writer, Instruction *value) {
  Arena *arena = writer->arena;
  Type *type = value->type;
  if (value->op == OP_STRING) {
    Text literal = {.arena = arena};
    text_add_quoted(&literal, text_from_utf16(arena, value->characters->at, cursor_left(value->characters) / 2));
    return literal.bytes;
  }
  bool is_pointer = type_is_address(type) || type->kind == TYPE_ARRAY;
  const char *native = unit_native_type(writer->unit, is_pointer ? type->element : type);
  if (is_pointer && type_is_bool_byte(type->element)) native = "bool";
  const char *text = type->kind == TYPE_ARRAY
                         ? text_format(arena, "%s.data", expression_at(writer, value, LEVEL_POSTFIX))
                         : expression_at(writer, value, native ? LEVEL_UNARY : LEVEL_ANY);
  if (!native) return text;
  if (type->kind == TYPE_STRUCT) return text_format(arena, "hyb::bit_cast<%s>(%s)", native, text);
  return text_format(arena, "(%s%s)%s", native, is_pointer || type->kind == TYPE_CLASS ? "*" : "", text);
}

static const char *user_call(Writer *writer, Instruction *native) {
  if (instruction_has(native, PROPERTY_EXPRESSION)) return native->text;
  Text text = {.arena = writer->arena}, list = text;
  int first = instruction_has(native, PROPERTY_MEMBER) && native->operands.count;
  if (first) text_print(&text, "(%s)->", argument_of(writer, OPERAND(native, 0)));
  for (int i = first; i < native->operands.count; i++) pretty_list_add(&list, argument_of(writer, OPERAND(native, i)));
  text_add(&text, pretty_call(native->text, &list));
  return text.bytes;
}

Expression expression_of_native(Writer *writer, Instruction *native) {
  if (!instruction_is_foreign(native)) return expression_of_intrinsic(writer, native);
  const char *call = user_call(writer, native);
  if (!native->users.count) return (Expression){.text = call, .level = LEVEL_ANY};
  /* It may return another type than its C# twin. */
  const char *result = cpp_type(writer->unit, native->type);
  if (native->type->kind == TYPE_STRUCT)
    return expression_make(writer, LEVEL_POSTFIX, "hyb::bit_cast<%s>(%s)", result, call);
  return expression_make(writer, LEVEL_UNARY, "(%s)(%s)", result, call);
}
