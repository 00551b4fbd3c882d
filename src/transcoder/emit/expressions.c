/* expressions.c: operators and conversions. Where C++ leaves a result undefined, a helper of
 * hybridizer/arithmetic.h gives .NET's. */
#include "emit/expression.h"

#include "emit/records.h"
#include "types/layout.h"
#include "types/types.h"

#include <assert.h>
#include <limits.h>

typedef struct {
  const char *symbol;
  Level level;
} Operator;

static const Operator operators[OPCODE_COUNT] = {
    [OP_ADD] = {"+", LEVEL_SUM},
    [OP_SUBTRACT] = {"-", LEVEL_SUM},
    [OP_MULTIPLY] = {"*", LEVEL_PRODUCT},
    [OP_DIVIDE] = {"/", LEVEL_PRODUCT},
    [OP_REMAINDER] = {"%", LEVEL_PRODUCT},
    [OP_AND] = {"&", LEVEL_BITS},
    [OP_OR] = {"|", LEVEL_BITS},
    [OP_XOR] = {"^", LEVEL_BITS},
    [OP_SHIFT_LEFT] = {"<<", LEVEL_BITS},
    [OP_SHIFT_RIGHT] = {">>", LEVEL_BITS},
    [OP_EQUAL] = {"==", LEVEL_COMPARISON},
    [OP_NOT_EQUAL] = {"!=", LEVEL_COMPARISON},
    [OP_LESS] = {"<", LEVEL_COMPARISON},
    [OP_LESS_EQUAL] = {"<=", LEVEL_COMPARISON},
    [OP_GREATER] = {">", LEVEL_COMPARISON},
    [OP_GREATER_EQUAL] = {">=", LEVEL_COMPARISON},
};

static const Operator bool_operators[OPCODE_COUNT] = {
    [OP_AND] = {"&&", LEVEL_AND}, [OP_OR] = {"||", LEVEL_OR}, [OP_XOR] = {"!=", LEVEL_COMPARISON}};

static const char axis_names[AXIS_COUNT] = {'x', 'y', 'z'};

static const struct {
  const char *cuda_variable, *cpu_function;
} thread_values[] = {
    [THREAD_INDEX] = {"threadIdx", "thread_index"},
    [BLOCK_INDEX] = {"blockIdx", "block_index"},
    [BLOCK_SIZE] = {"blockDim", "block_size"},
    [GRID_SIZE] = {"gridDim", "grid_size"},
};

static const Expression null_pointer = {.text = "nullptr", .level = LEVEL_POSTFIX};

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

static bool is_pointer(const Type *type) {
  return type_is_address(type) || type->kind == TYPE_CLASS;
}

static bool is_null_pointer(const Instruction *value) {
  return instruction_is_zero(value) && is_pointer(value->type);
}

/* To a larger type that holds every value of the source, which C# too does without a cast. */
static bool is_widening(const Type *from, const Type *to) {
  if (type_is_float(from)) return from->kind == TYPE_FLOAT32 && to->kind == TYPE_FLOAT64;
  return type_is_integer(from) && type_is_integer(to) && type_scalar_size(from) < type_scalar_size(to) &&
         (type_is_unsigned(from) || !type_is_unsigned(to));
}

/* Unsigned on a GPU, and signed on the CPU. */
static Expression bare_thread_value(Writer *writer, const Instruction *value) {
  ThreadValue which = instruction_thread_value(value);
  char axis = axis_names[instruction_thread_axis(value)];
  if (writer->unit->is_cuda)
    return expression_make(writer, LEVEL_POSTFIX, "%s.%c", thread_values[which].cuda_variable, axis);
  return expression_make(writer, LEVEL_POSTFIX, "hyb::%s(thread).%c", thread_values[which].cpu_function, axis);
}

static Expression assigned_constant(Writer *writer, const Instruction *constant) {
  const Type *type = constant->type;
  if (is_null_pointer(constant)) return null_pointer;
  if (type_is_bool_byte(type) && constant->integer <= 1)
    return (Expression){.text = constant->integer ? "true" : "false", .level = LEVEL_POSTFIX};
  bool has_literals = type->kind == TYPE_BOOL || type->kind == TYPE_UINT32 || !type_is_integer(type);
  if (has_literals || (type->kind == TYPE_UINT64 && (uint64_t)constant->integer > UINT16_MAX))
    return expression_of_constant(writer, constant);
  return expression_of_number(writer, constant->integer);
}

Expression expression_of_assigned_definition(Writer *writer, Instruction *value) {
  if (value->op == OP_CONSTANT) return assigned_constant(writer, value);
  if (value->op == OP_THREAD_VALUE) return bare_thread_value(writer, value);
  const Type *from = value->op == OP_CONVERT ? OPERAND(value, 0)->type : NULL;
  if (from && (is_widening(from, value->type) || (from->kind == TYPE_BOOL && type_is_bool_byte(value->type))))
    return expression_of_assigned(writer, OPERAND(value, 0));
  return expression_of_definition(writer, value);
}

Expression expression_of_assigned(Writer *writer, Instruction *value) {
  return (expression_is_spelt_out(writer, value) ? expression_of_assigned_definition : expression_of_use)(writer,
                                                                                                          value);
}

static bool is_shift(const Instruction *operation) {
  return operation->op == OP_SHIFT_LEFT || operation->op == OP_SHIFT_RIGHT;
}

/* C++ brings both operands to the wider type, so arithmetic needs only one of them to say that it has 64 bits. */
static bool is_widened_by_other(const Writer *writer, const Instruction *operation, int index) {
  if (is_shift(operation) || operation->operands.count == 1) return false;
  if (!is_widened(writer, OPERAND(operation, index))) return false;
  const Instruction *other = OPERAND(operation, !index);
  if (!is_widened(writer, other)) return true;
  /* Compilers warn of a comparison that the narrow type decides. */
  if (instruction_is_comparison(operation))
    return other->op != OP_CONSTANT || other->integer == (int32_t)other->integer;
  /* Both are widened. The first keeps its cast, unless it is a constant. */
  int keeps_cast = OPERAND(operation, 0)->op == OP_CONSTANT ? 1 : 0;
  return index != keeps_cast;
}

/* In arithmetic, C++ widens a small integer as IL does; and a test for null needs no cast on either side. */
static Expression operand_of(Writer *writer, const Instruction *operation, int index) {
  Instruction *value = OPERAND(operation, index);
  if (instruction_is_zero(value) && !type_is_value(value->type)) return null_pointer;
  if (instruction_is_comparison(operation) && is_null_pointer(OPERAND(operation, !index)) && value->op == OP_CONVERT &&
      OPERAND(value, 0)->type->kind == TYPE_CLASS && OPERAND(value, 0)->op != OP_CONSTANT &&
      expression_is_spelt_out(writer, value))
    return expression_of_use(writer, OPERAND(value, 0));
  if (operation->op == OP_AND || operation->op == OP_OR) value = without_bool_conversion(writer, value);
  if (is_widened_by_other(writer, operation, index)) return without_widening(writer, value);
  if (value->op == OP_CONVERT && value->type->kind == TYPE_INT32 && expression_is_spelt_out(writer, value)) {
    Type *source = OPERAND(value, 0)->type;
    if (type_is_integer(source) && type_scalar_size(source) < type_scalar_size(value->type) &&
        source->kind != TYPE_BOOL)
      value = OPERAND(value, 0);
  }
  return expression_of_use(writer, value);
}

static Expression helper_call(Writer *writer, const char *name, Instruction *instruction) {
  Text list = {.arena = writer->arena};
  for (int i = 0; i < instruction->operands.count; i++) pretty_list_add(&list, operand_of(writer, instruction, i).text);
  return expression_call(text_format(writer->arena, "hyb::%s", name), &list);
}

/* The loosest operand that needs no parentheses. Bitwise operators and mixed logic get them, as compilers advise. */
static Level loosest_operand(Level level) {
  switch (level) {
  case LEVEL_SUM: return LEVEL_PRODUCT;
  case LEVEL_COMPARISON: return LEVEL_SUM;
  case LEVEL_AND:
  case LEVEL_OR: return LEVEL_COMPARISON;
  default: return LEVEL_UNARY;
  }
}

static Expression infix(Writer *writer, Instruction *instruction, Operator sign) {
  assert(sign.symbol);
  Level level = sign.level, loosest = loosest_operand(level);
  Expression left = operand_of(writer, instruction, 0), right = operand_of(writer, instruction, 1);
  bool continues_chain = left.level == level && level != LEVEL_BITS && level != LEVEL_COMPARISON;
  const char *head = continues_chain ? pretty_ungroup(writer->arena, left.text) : wrap(writer, left, loosest);
  Expression whole = expression_infix(writer, head, sign.symbol, wrap(writer, right, loosest), level);
  bool has_compound_form = level == LEVEL_PRODUCT || level == LEVEL_SUM || level == LEVEL_BITS;
  return has_compound_form ? (Expression){whole.text, level, left.text, sign.symbol, right.text} : whole;
}

const char *expression_of_assignment(Writer *writer, const char *place, Expression value) {
  if (!text_equal(value.left, place))
    return text_format(writer->arena, PRETTY_GROUP("%s =" PRETTY_FILL "%s"), place, value.text);
  if (value.level == LEVEL_SUM && text_equal(value.right, "1") && *place != '*')
    return text_format(writer->arena, "%s%s%s", place, value.symbol, value.symbol);
  return text_format(writer->arena, PRETTY_GROUP("%s %s=" PRETTY_FILL "%s"), place, value.symbol, value.right);
}

/* Whether C++'s operator could be undefined, or give another result than .NET's. */
static bool needs_helper(const Writer *writer, const Instruction *instruction) {
  const Type *type = instruction->type;
  bool is_signed = type_is_integer(type) && !type_is_unsigned(type);
  if (is_shift(instruction)) {
    const Instruction *count = OPERAND(instruction, 1);
    int64_t bits = CHAR_BIT * (int64_t)type_scalar_size(type);
    bool is_in_range = count->op == OP_CONSTANT && count->integer >= 0 && count->integer < bits;
    return !is_in_range || (is_signed && instruction->op == OP_SHIFT_LEFT);
  }
  switch (instruction->op) {
  case OP_ADD:
  case OP_SUBTRACT:
  case OP_MULTIPLY:
    return type_is_float(type) ? writer->unit->guards_rounding : is_signed && !(instruction->flags & FLAG_NO_OVERFLOW);
  case OP_REMAINDER: return type_is_float(type);
  default: return false;
  }
}

static Expression arithmetic(Writer *writer, Instruction *instruction) {
  if (instruction->type->kind == TYPE_BOOL) return infix(writer, instruction, bool_operators[instruction->op]);
  if (needs_helper(writer, instruction)) return helper_call(writer, opcode_text(instruction->op), instruction);
  return infix(writer, instruction, operators[instruction->op]);
}

static Expression comparison(Writer *writer, Instruction *instruction, bool is_opposite) {
  Opcode op = instruction->op;
  /* C++ does not order a pointer against nullptr. */
  if (op == OP_GREATER && instruction_is_zero(OPERAND(instruction, 1)) &&
      type_is_address(OPERAND(instruction, 0)->type))
    op = OP_NOT_EQUAL;
  return infix(writer, instruction, operators[is_opposite ? opcode_opposite(op) : op]);
}

/* CUDA's are unsigned, but C#'s are not. None reaches 2^31, so any wide enough integer can take them directly. */
static Expression thread_value(Writer *writer, const Instruction *value, Type *type) {
  Expression bare = bare_thread_value(writer, value);
  if (!writer->unit->is_cuda) return bare;
  return expression_make(writer, LEVEL_POSTFIX, "%s(%s)", cpp_type(writer->unit, type), bare.text);
}

static Expression conversion(Writer *writer, Instruction *value, Type *type) {
  Type *from = value->type;
  if (type_same_storage(from, type)) return expression_of_use(writer, value);
  if (value->op == OP_THREAD_VALUE && type->kind == TYPE_INT64 && expression_is_spelt_out(writer, value) &&
      writer->unit->is_cuda)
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

/* An arm that is null takes its type from the other. */
static const char *select_arm(Writer *writer, const Instruction *select, int index, int other, Level level) {
  if (is_null_pointer(OPERAND(select, index)) && !is_null_pointer(OPERAND(select, other))) return null_pointer.text;
  return expression_at(writer, OPERAND(select, index), level);
}

static Expression selection(Writer *writer, const Instruction *select) {
  const char *condition = expression_of_condition(writer, OPERAND(select, 0), LEVEL_OR);
  const char *if_true = select_arm(writer, select, 1, 2, LEVEL_OR);
  const char *if_false = select_arm(writer, select, 2, 1, LEVEL_ANY);
  return expression_make(writer, LEVEL_ANY, PRETTY_GROUP("%s" PRETTY_LINE "? %s" PRETTY_LINE ": %s"), condition,
                         if_true, if_false);
}

static Expression part(Writer *writer, Instruction *instruction, const char *suffix) {
  return expression_make(writer, LEVEL_POSTFIX, "%s%s", expression_at(writer, OPERAND(instruction, 0), LEVEL_POSTFIX),
                         suffix);
}

Expression expression_of_definition(Writer *writer, Instruction *instruction) {
  Unit *unit = writer->unit;
  Opcode op = instruction->op;
  if (instruction_is_comparison(instruction)) return comparison(writer, instruction, false);
  if (operators[op].symbol) return arithmetic(writer, instruction);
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
  case OP_SELECT: return selection(writer, instruction);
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
    /* With a NaN, an ordering and its opposite are both false. */
    if (instruction_is_comparison(condition) &&
        !(instruction_is_ordering(condition) && type_is_float(OPERAND(condition, 0)->type)))
      return comparison(writer, condition, true).text;
  }
  return text_format(writer->arena, "!%s", expression_of_condition(writer, condition, LEVEL_UNARY));
}
