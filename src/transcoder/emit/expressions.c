/* expressions.c: operators and conversions. Where C++ leaves a result undefined, a helper of
 * hybridizer/arithmetic.h gives .NET's. */
#include "emit/expression.h"

#include "emit/records.h"
#include "types/layout.h"
#include "types/types.h"

Expression expression_make(Writer *writer, Level level, const char *pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  Expression expression = {.text = text_format_list(writer->arena, pattern, arguments), .level = level};
  va_end(arguments);
  return expression;
}

Expression expression_call(const char *name, const Text *list) {
  return (Expression){.text = pretty_call(name, list), .level = LEVEL_POSTFIX};
}

/* A long sum fills its lines, but conditions get a line each. */
Expression expression_infix(Writer *writer, const char *left, const char *symbol, const char *right, Level level) {
  const char *gap = level == LEVEL_AND || level == LEVEL_OR ? PRETTY_LINE : PRETTY_FILL;
  return expression_make(writer, level, PRETTY_GROUP("%s %s%s%s"), left, symbol, gap, right);
}

static const char *wrap(Writer *writer, Expression expression, Level level) {
  return expression.level > level ? text_format(writer->arena, "(%s)", expression.text) : expression.text;
}

bool expression_is_spelt_out(const Writer *writer, const Instruction *value) {
  return value->op == OP_SLOT || !writer->values[value->id].variable;
}

Expression expression_of_use(Writer *writer, Instruction *value) {
  if (expression_is_spelt_out(writer, value)) return expression_of_definition(writer, value);
  LIST_PUSH(writer->arena, writer->uses, writer->values[value->id].variable);
  return (Expression){.text = LIST_LAST(writer->uses)->name, .level = LEVEL_POSTFIX};
}

const char *expression_at(Writer *writer, Instruction *value, Level level) {
  return wrap(writer, expression_of_use(writer, value), level);
}

/* A 64-bit constant, or a smaller integer that has been widened with its sign. */
static bool is_widened(const Writer *writer, const Instruction *value) {
  if (value->type->kind != TYPE_INT64) return false;
  if (value->op != OP_CONVERT || !expression_is_spelt_out(writer, value)) return value->op == OP_CONSTANT;
  const Type *source = OPERAND(value, 0)->type;
  return type_is_integer(source) && !type_is_unsigned(source);
}

static Expression without_widening(Writer *writer, Instruction *value) {
  return value->op == OP_CONSTANT ? expression_of_number(writer, value->integer)
                                  : expression_of_use(writer, OPERAND(value, 0));
}

/* C++ converts between a bool and a byte by itself, in a condition or an assignment. */
static Instruction *without_bool_conversion(const Writer *writer, Instruction *value) {
  if (value->op != OP_CONVERT || !expression_is_spelt_out(writer, value)) return value;
  const Type *from = OPERAND(value, 0)->type, *to = value->type;
  bool is_implied =
      (type_is_bool_byte(from) && to->kind == TYPE_BOOL) || (type_is_bool_byte(to) && from->kind == TYPE_BOOL);
  return is_implied ? OPERAND(value, 0) : value;
}

const char *expression_of_condition(Writer *writer, Instruction *condition, Level level) {
  return expression_at(writer, without_bool_conversion(writer, condition), level);
}

Expression expression_of_assigned(Writer *writer, Instruction *value) {
  if (value->op == OP_CONSTANT && type_is_bool_byte(value->type) && value->integer <= 1)
    return (Expression){.text = value->integer ? "true" : "false", .level = LEVEL_POSTFIX};
  if (type_is_bool_byte(value->type)) value = without_bool_conversion(writer, value);
  return value->op == OP_CONSTANT && is_widened(writer, value) ? without_widening(writer, value)
                                                               : expression_of_use(writer, value);
}

/* C++ brings both operands to the wider type, so arithmetic needs only one of them to say that it has 64 bits. */
static bool is_widened_by_other(const Writer *writer, const Instruction *operation, int index) {
  if (operation->op >= OP_SHIFT_LEFT && operation->op <= OP_NOT) return false;
  if (!is_widened(writer, OPERAND(operation, index))) return false;
  const Instruction *other = OPERAND(operation, !index);
  if (!is_widened(writer, other)) return true;
  /* Compilers warn of a comparison that the narrow type decides. */
  if (instruction_is_comparison(operation))
    return other->op != OP_CONSTANT || other->integer == (int32_t)other->integer;
  return index == (OPERAND(operation, 0)->op != OP_CONSTANT);
}

/* In arithmetic, C++ widens a small integer as IL does; and `nullptr` needs no type beside a pointer. */
static Expression operand_of(Writer *writer, const Instruction *operation, int index) {
  Instruction *value = OPERAND(operation, index);
  if (instruction_is_zero(value) && !type_is_value(value->type))
    return (Expression){.text = "nullptr", .level = LEVEL_POSTFIX};
  if (operation->op == OP_AND || operation->op == OP_OR) value = without_bool_conversion(writer, value);
  if (is_widened_by_other(writer, operation, index)) return without_widening(writer, value);
  if (value->op == OP_CONVERT && value->type->kind == TYPE_INT32 && expression_is_spelt_out(writer, value)) {
    Type *source = OPERAND(value, 0)->type;
    if (type_is_integer(source) && type_scalar_size(source) < 4 && source->kind != TYPE_BOOL) value = OPERAND(value, 0);
  }
  return expression_of_use(writer, value);
}

static Expression helper_call(Writer *writer, const char *name, Instruction *instruction) {
  Text list = {.arena = writer->arena};
  for (int i = 0; i < instruction->operands.count; i++) pretty_list_add(&list, operand_of(writer, instruction, i).text);
  return expression_call(text_format(writer->arena, "hyb::%s", name), &list);
}

/* Bitwise operators and mixed logic always get parentheses, as compilers advise. */
static Expression infix(Writer *writer, Instruction *instruction, const char *symbol, Level level) {
  Level tighter = level == LEVEL_BITS         ? LEVEL_UNARY
                  : level == LEVEL_COMPARISON ? LEVEL_SUM
                  : level > LEVEL_COMPARISON  ? LEVEL_COMPARISON
                                              : level - 1;
  bool chains = level <= LEVEL_SUM || (level > LEVEL_COMPARISON && OPERAND(instruction, 0)->op == instruction->op);
  Expression left = operand_of(writer, instruction, 0), right = operand_of(writer, instruction, 1);
  const char *head =
      chains && left.level == level ? pretty_ungroup(writer->arena, left.text) : wrap(writer, left, tighter);
  const char *text = expression_infix(writer, head, symbol, wrap(writer, right, tighter), level).text;
  return (Expression){text, level, level <= LEVEL_BITS ? left.text : NULL, symbol, right.text};
}

const char *expression_of_assignment(Writer *writer, const char *place, Expression value) {
  if (!text_equal(value.left, place))
    return text_format(writer->arena, PRETTY_GROUP("%s =" PRETTY_FILL "%s"), place, value.text);
  if (value.level == LEVEL_SUM && text_equal(value.right, "1") && *place != '*')
    return text_format(writer->arena, "%s%s%s", place, value.symbol, value.symbol);
  return text_format(writer->arena, PRETTY_GROUP("%s %s=" PRETTY_FILL "%s"), place, value.symbol, value.right);
}

static Expression arithmetic(Writer *writer, Instruction *instruction) {
  static const char *const symbols[] = {"+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>"};
  Opcode op = instruction->op;
  Type *type = instruction->type;
  const char *symbol = symbols[op - OP_ADD];
  bool is_signed = type_is_integer(type) && !type_is_unsigned(type);
  if (type->kind == TYPE_BOOL)
    return infix(writer, instruction,
                 op == OP_AND  ? "&&"
                 : op == OP_OR ? "||"
                               : "!=",
                 op == OP_AND  ? LEVEL_AND
                 : op == OP_OR ? LEVEL_OR
                               : LEVEL_COMPARISON);
  if (op >= OP_SHIFT_LEFT) {
    const Instruction *count = OPERAND(instruction, 1);
    bool is_in_range =
        count->op == OP_CONSTANT && count->integer >= 0 && count->integer < 8 * (int64_t)type_scalar_size(type);
    if (!is_in_range || (is_signed && op == OP_SHIFT_LEFT)) return helper_call(writer, opcode_text(op), instruction);
  }
  bool is_guarded = type_is_float(type) && writer->unit->guards_rounding;
  bool may_overflow = is_signed && !(instruction->flags & FLAG_NO_OVERFLOW);
  if (((may_overflow || is_guarded) && op <= OP_MULTIPLY) || (type_is_float(type) && op == OP_REMAINDER))
    return helper_call(writer, opcode_text(op), instruction);
  return infix(writer, instruction, symbol,
               op <= OP_SUBTRACT    ? LEVEL_SUM
               : op <= OP_REMAINDER ? LEVEL_PRODUCT
                                    : LEVEL_BITS);
}

static Expression comparison(Writer *writer, Instruction *instruction, bool is_opposite) {
  static const char *const symbols[OPCODE_COUNT] = {[OP_EQUAL] = "==", "!=", "<", "<=", ">", ">="};
  Opcode op = instruction->op;
  /* C++ does not order a pointer against nullptr. */
  if (op == OP_GREATER && instruction_is_zero(OPERAND(instruction, 1)) &&
      type_is_address(OPERAND(instruction, 0)->type))
    op = OP_NOT_EQUAL;
  return infix(writer, instruction, symbols[is_opposite ? opcode_opposite(op) : op], LEVEL_COMPARISON);
}

static bool is_cuda(const Writer *writer) {
  return text_equal(writer->unit->program->universe->flavor, "CUDA");
}

/* CUDA's are unsigned, but C#'s are not. None reaches 2^31, so any wide enough integer can take them directly. */
static Expression thread_value(Writer *writer, const Instruction *value, Type *type) {
  static const char *const variables[] = {"threadIdx", "blockIdx", "blockDim", "gridDim"};
  static const char *const functions[] = {"thread_index", "block_index", "block_size", "grid_size"};
  int which = (int)value->integer / 3, axis = 'x' + (int)value->integer % 3;
  if (!is_cuda(writer)) return expression_make(writer, LEVEL_POSTFIX, "hyb::%s(thread).%c", functions[which], axis);
  return expression_make(writer, LEVEL_POSTFIX, "%s(%s.%c)", cpp_type(writer->unit, type), variables[which], axis);
}

static Expression conversion(Writer *writer, Instruction *value, Type *type) {
  Type *from = value->type;
  if (type_same_storage(from, type)) return expression_of_use(writer, value);
  if (value->op == OP_THREAD_VALUE && type->kind == TYPE_INT64 && expression_is_spelt_out(writer, value) &&
      is_cuda(writer))
    return thread_value(writer, value, type);
  if (type->kind == TYPE_BOOL && type_is_integer(from) && !type_is_bool_byte(from))
    return expression_make(writer, LEVEL_COMPARISON, "%s != 0", expression_at(writer, value, LEVEL_SUM));
  if (type->kind == TYPE_ARRAY)
    return expression_make(writer, LEVEL_POSTFIX, "hyb::array_cast<%s>(%s)", cpp_type(writer->unit, type->element),
                           expression_at(writer, value, LEVEL_ANY));
  const char *name = cpp_type(writer->unit, type);
  if (type_is_float(from) && type_is_integer(type))
    return expression_make(writer, LEVEL_POSTFIX, "hyb::saturate<%s>(%s)", name,
                           expression_at(writer, value, LEVEL_ANY));
  if (type_is_scalar(from) && type_is_scalar(type))
    return expression_make(writer, LEVEL_POSTFIX, "%s(%s)", name, expression_at(writer, value, LEVEL_ANY));
  bool changes_width = type_scalar_size(from) != type_scalar_size(type);
  return expression_make(writer, LEVEL_UNARY, "(%s)%s%s", name, changes_width ? "(int64_t)" : "",
                         expression_at(writer, value, LEVEL_UNARY));
}

static Expression part(Writer *writer, Instruction *instruction, const char *suffix) {
  return expression_make(writer, LEVEL_POSTFIX, "%s%s", expression_at(writer, OPERAND(instruction, 0), LEVEL_POSTFIX),
                         suffix);
}

Expression expression_of_definition(Writer *writer, Instruction *instruction) {
  Unit *unit = writer->unit;
  Opcode op = instruction->op;
  if (op >= OP_ADD && op <= OP_SHIFT_RIGHT) return arithmetic(writer, instruction);
  if (instruction_is_comparison(instruction)) return comparison(writer, instruction, false);
  Instruction *first = instruction->operands.count ? OPERAND(instruction, 0) : instruction;
  switch (op) {
  case OP_CONSTANT: return expression_of_constant(writer, instruction);
  case OP_DATA:
  case OP_STRING:
  case OP_SINGLETON:
    return expression_make(writer, LEVEL_UNARY, "(%s)&%s", cpp_type(unit, instruction->type),
                           unit_data(unit, instruction));
  case OP_TYPE_CONSTANT:
    return (Expression){.text = unit_type_constant(unit, instruction->subject), .level = LEVEL_POSTFIX};
  case OP_METHOD_CONSTANT:
    return (Expression){.text = unit_method_constant(unit, instruction->callee), .level = LEVEL_POSTFIX};
  case OP_NEGATE:
    if (!type_is_float(instruction->type)) return helper_call(writer, "negate", instruction);
    return expression_make(writer, LEVEL_UNARY, "-%s", expression_at(writer, first, LEVEL_POSTFIX));
  case OP_NOT:
    return expression_make(writer, LEVEL_UNARY, "%s%s", instruction->type->kind == TYPE_BOOL ? "!" : "~",
                           expression_of_condition(writer, first, LEVEL_UNARY));
  case OP_SELECT: {
    const char *condition = expression_of_condition(writer, first, LEVEL_OR),
               *if_true = expression_at(writer, OPERAND(instruction, 1), LEVEL_OR);
    return expression_make(writer, LEVEL_ANY, PRETTY_GROUP("%s" PRETTY_LINE "? %s" PRETTY_LINE ": %s"), condition,
                           if_true, expression_at(writer, OPERAND(instruction, 2), LEVEL_ANY));
  }
  case OP_CONVERT: return conversion(writer, first, instruction->type);
  case OP_EXTRACT: return expression_of_extract(writer, instruction);
  case OP_SLOT:
  case OP_STATIC:
  case OP_FIELD:
  case OP_ELEMENT:
  case OP_ADVANCE: return expression_of_address(writer, instruction);
  case OP_LENGTH: return part(writer, instruction, ".length");
  case OP_DIMENSION:
    return part(writer, instruction, text_format(writer->arena, ".lengths[%d]", (int)instruction->integer));
  case OP_TYPE_ID: return part(writer, instruction, first->type->kind == TYPE_CLASS ? "->type_id" : ".type_id");
  case OP_DELEGATE_TARGET: return part(writer, instruction, ".target");
  case OP_DELEGATE_METHOD: return part(writer, instruction, ".method");
  case OP_MAKE_DELEGATE:
    return expression_make(
        writer, LEVEL_POSTFIX, "hyb::Delegate{" PRETTY_GROUP("%s" PRETTY_COMMA "%s" PRETTY_COMMA "%s") "}",
        instruction_is_zero(first) ? "nullptr" : expression_at(writer, first, LEVEL_ANY),
        unit_method_constant(unit, instruction->callee), unit_type_constant(unit, instruction->type));
  case OP_THREAD_VALUE: return thread_value(writer, instruction, instruction->type);
  case OP_LOAD:
  case OP_STORE: return expression_of_access(writer, instruction);
  default: return expression_of_operation(writer, instruction);
  }
}

const char *expression_of_opposite(Writer *writer, Instruction *condition) {
  if (expression_is_spelt_out(writer, condition)) {
    if (condition->op == OP_NOT) return expression_of_condition(writer, OPERAND(condition, 0), LEVEL_ANY);
    if (instruction_is_comparison(condition) &&
        (condition->op <= OP_NOT_EQUAL || !type_is_float(OPERAND(condition, 0)->type)))
      return comparison(writer, condition, true).text;
  }
  return text_format(writer->arena, "!%s", expression_of_condition(writer, condition, LEVEL_UNARY));
}
