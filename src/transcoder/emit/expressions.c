/* expressions.c: operators, conversions and memory accesses. Where C++ leaves a result undefined, a helper of
 * hybridizer/arithmetic.h gives .NET's. */
#include "emit/expression.h"

#include "emit/constant_memory.h"
#include "emit/records.h"
#include "types/layout.h"
#include "types/types.h"

static Expression compute(Writer *writer, Instruction *instruction);

Expression expression_make(Writer *writer, Level level, const char *pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  Expression expression = {text_format_list(writer->arena, pattern, arguments), level};
  va_end(arguments);
  return expression;
}

static const char *wrap(Writer *writer, Expression expression, Level level) {
  return expression.level > level ? text_format(writer->arena, "(%s)", expression.text) : expression.text;
}

static bool is_spelt_out(const Writer *writer, const Instruction *value) {
  return value->op == OP_SLOT || !writer->values[value->id].variable;
}

static Expression use(Writer *writer, Instruction *value) {
  if (is_spelt_out(writer, value)) return compute(writer, value);
  LIST_PUSH(writer->arena, writer->uses, writer->values[value->id].variable);
  return (Expression){LIST_LAST(writer->uses)->name, LEVEL_POSTFIX};
}

const char *expression_at(Writer *writer, Instruction *value, Level level) {
  return wrap(writer, use(writer, value), level);
}

/* In arithmetic, C++ widens a small integer as IL does; and `nullptr` needs no type beside a pointer. */
static const char *operand_at(Writer *writer, Instruction *value, Level level) {
  if (instruction_is_zero(value) && !type_is_value(value->type)) return "nullptr";
  if (value->op == OP_CONVERT && value->type->kind == TYPE_INT32 && is_spelt_out(writer, value)) {
    Type *source = OPERAND(value, 0)->type;
    if (type_is_integer(source) && type_scalar_size(source) < 4 && source->kind != TYPE_BOOL) value = OPERAND(value, 0);
  }
  return expression_at(writer, value, level);
}

static const char *index_at(Writer *writer, Instruction *index, Level level) {
  bool is_widened =
      index->op == OP_CONVERT && index->type->kind == TYPE_INT64 && type_is_integer(OPERAND(index, 0)->type);
  return expression_at(writer, is_widened && is_spelt_out(writer, index) ? OPERAND(index, 0) : index, level);
}

static const char *slot_name(Writer *writer, const Instruction *slot) {
  Variable **variable = &writer->values[slot->id].variable;
  if (!*variable) {
    const char *type = cpp_type(writer->unit, slot->type->element);
    *variable = values_new_variable(writer, slot->type->element, slot->text ? slot->text : "local");
    (*variable)->is_declared = true;
    text_print(&writer->storage, "  %s %s{};\n", type, (*variable)->name);
  }
  return (*variable)->name;
}

static bool names_a_place(const Instruction *address) {
  return address->op == OP_SLOT || address->op == OP_STATIC || address->op == OP_FIELD || address->op == OP_ELEMENT;
}

static Instruction *without_idle_casts(const Writer *writer, Instruction *value) {
  while (value->op == OP_CONVERT && is_spelt_out(writer, value) &&
         type_same_storage(value->type, OPERAND(value, 0)->type))
    value = OPERAND(value, 0);
  return value;
}

/* The one field of an inline array stands for its first element. */
static Expression member(Writer *writer, const char *base, const char *access, Field *field) {
  bool is_repeated =
      field->owner->kind == TYPE_STRUCT && !(field->flags & MEMBER_FLAG_STATIC) && type_layout(field->owner)->repeat;
  return expression_make(writer, LEVEL_POSTFIX, "%s%s%s%s", base, access, record_member_name(writer->unit, field),
                         is_repeated ? "[0]" : "");
}

static Expression spell_place(Writer *writer, Instruction *address) {
  if (address->op == OP_SLOT) return (Expression){slot_name(writer, address), LEVEL_POSTFIX};
  if (address->op == OP_STATIC) return member(writer, "statics(thread)", ".", address->field);
  Instruction *base = without_idle_casts(writer, OPERAND(address, 0));
  if (address->op != OP_FIELD)
    return expression_make(writer, LEVEL_POSTFIX, "%s[%s]", expression_at(writer, base, LEVEL_POSTFIX),
                           index_at(writer, OPERAND(address, 1), LEVEL_ANY));
  if (names_a_place(base) && is_spelt_out(writer, base))
    return member(writer, spell_place(writer, base).text, ".", address->field);
  return member(writer, expression_at(writer, base, LEVEL_POSTFIX), "->", address->field);
}

Expression expression_of_place(Writer *writer, Instruction *address) {
  address = without_idle_casts(writer, address);
  if ((names_a_place(address) || address->op == OP_ADVANCE) && is_spelt_out(writer, address))
    return spell_place(writer, address);
  return expression_make(writer, LEVEL_UNARY, "*%s", expression_at(writer, address, LEVEL_UNARY));
}

static Expression helper_call(Writer *writer, const char *name, Instruction *instruction) {
  const char *first = operand_at(writer, OPERAND(instruction, 0), LEVEL_ANY);
  if (instruction->operands.count == 1) return expression_make(writer, LEVEL_POSTFIX, "hyb::%s(%s)", name, first);
  return expression_make(writer, LEVEL_POSTFIX, "hyb::%s(%s, %s)", name, first,
                         operand_at(writer, OPERAND(instruction, 1), LEVEL_ANY));
}

/* Bitwise operators and mixed logic always get parentheses, as compilers advise. */
static Expression infix(Writer *writer, Instruction *instruction, const char *symbol, Level level) {
  Level tighter = level == LEVEL_BITS         ? LEVEL_UNARY
                  : level == LEVEL_COMPARISON ? LEVEL_SUM
                  : level > LEVEL_COMPARISON  ? LEVEL_COMPARISON
                                              : level - 1;
  bool chains = level <= LEVEL_SUM || (level > LEVEL_COMPARISON && OPERAND(instruction, 0)->op == instruction->op);
  const char *left = operand_at(writer, OPERAND(instruction, 0), chains ? level : tighter);
  return expression_make(writer, level, "%s %s %s", left, symbol, operand_at(writer, OPERAND(instruction, 1), tighter));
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

static Expression conversion(Writer *writer, Instruction *value, Type *type) {
  Type *from = value->type;
  if (type_same_storage(from, type)) return use(writer, value);
  if (type->kind == TYPE_BOOL && type_is_integer(from))
    return expression_make(writer, LEVEL_COMPARISON, "%s != 0", expression_at(writer, value, LEVEL_SUM));
  if (type->kind == TYPE_ARRAY)
    return expression_make(writer, LEVEL_POSTFIX, "hyb::array_cast<%s>(%s)", cpp_type(writer->unit, type->element),
                           expression_at(writer, value, LEVEL_ANY));
  const char *name = cpp_type(writer->unit, type);
  if (type_is_float(from) && type_is_integer(type))
    return expression_make(writer, LEVEL_POSTFIX, "hyb::saturate<%s>(%s)", name,
                           expression_at(writer, value, LEVEL_ANY));
  if (type_is_integer(from) && type_is_integer(type) && type_scalar_size(type) == 2 && type_scalar_size(from) > 2 &&
      text_equal(type->universe->flavor, "CUDA"))
    return expression_make(writer, LEVEL_POSTFIX, "hyb::narrow<%s>(%s)", name, expression_at(writer, value, LEVEL_ANY));
  if (type_is_scalar(from) && type_is_scalar(type))
    return expression_make(writer, LEVEL_POSTFIX, "%s(%s)", name, expression_at(writer, value, LEVEL_ANY));
  bool changes_width = type_scalar_size(from) != type_scalar_size(type);
  return expression_make(writer, LEVEL_UNARY, "(%s)%s%s", name, changes_width ? "(int64_t)" : "",
                         expression_at(writer, value, LEVEL_UNARY));
}

static Expression access(Writer *writer, Instruction *instruction) {
  Instruction *address = OPERAND(instruction, 0);
  const char *manner = instruction->flags & FLAG_UNALIGNED   ? "unaligned"
                       : instruction->flags & FLAG_VOLATILE  ? "volatile"
                       : instruction->flags & FLAG_READ_ONLY ? "read_only"
                                                             : NULL;
  const char *constant = instruction->op == OP_LOAD && !manner ? constant_memory_load(writer, address) : NULL;
  if (constant) return (Expression){constant, LEVEL_POSTFIX};
  if (instruction->op == OP_LOAD)
    return manner ? expression_make(writer, LEVEL_POSTFIX, "hyb::load_%s(%s)", manner,
                                    expression_at(writer, address, LEVEL_ANY))
                  : expression_of_place(writer, address);
  const char *value = expression_at(writer, OPERAND(instruction, 1), LEVEL_ANY);
  if (manner)
    return expression_make(writer, LEVEL_ANY, "hyb::store_%s(%s, %s)", manner,
                           expression_at(writer, address, LEVEL_ANY), value);
  return expression_make(writer, LEVEL_ANY, "%s = %s", expression_of_place(writer, address).text, value);
}

static Expression part(Writer *writer, Instruction *instruction, const char *suffix) {
  return expression_make(writer, LEVEL_POSTFIX, "%s%s", expression_at(writer, OPERAND(instruction, 0), LEVEL_POSTFIX),
                         suffix);
}

static Expression compute(Writer *writer, Instruction *instruction) {
  static const char *const thread_values[] = {"thread_index", "block_index", "block_size", "grid_size"};
  Unit *unit = writer->unit;
  Opcode op = instruction->op;
  if (op >= OP_ADD && op <= OP_SHIFT_RIGHT) return arithmetic(writer, instruction);
  if (instruction_is_comparison(instruction)) return comparison(writer, instruction, false);
  if (names_a_place(instruction))
    return expression_make(writer, LEVEL_UNARY, "&%s", spell_place(writer, instruction).text);
  Instruction *first = instruction->operands.count ? OPERAND(instruction, 0) : instruction;
  switch (op) {
  case OP_CONSTANT: return expression_of_constant(writer, instruction);
  case OP_DATA:
  case OP_STRING:
  case OP_SINGLETON:
    return expression_make(writer, LEVEL_UNARY, "(%s)&%s", cpp_type(unit, instruction->type),
                           unit_data(unit, instruction));
  case OP_TYPE_CONSTANT: return (Expression){unit_type_constant(unit, instruction->subject), LEVEL_POSTFIX};
  case OP_METHOD_CONSTANT: return (Expression){unit_method_constant(unit, instruction->callee), LEVEL_POSTFIX};
  case OP_NEGATE:
    if (!type_is_float(instruction->type)) return helper_call(writer, "negate", instruction);
    return expression_make(writer, LEVEL_UNARY, "-%s", expression_at(writer, first, LEVEL_POSTFIX));
  case OP_NOT:
    return expression_make(writer, LEVEL_UNARY, "%s%s", instruction->type->kind == TYPE_BOOL ? "!" : "~",
                           expression_at(writer, first, LEVEL_UNARY));
  case OP_SELECT: {
    const char *condition = expression_at(writer, first, LEVEL_OR),
               *if_true = expression_at(writer, OPERAND(instruction, 1), LEVEL_OR);
    return expression_make(writer, LEVEL_ANY, "%s ? %s : %s", condition, if_true,
                           expression_at(writer, OPERAND(instruction, 2), LEVEL_ANY));
  }
  case OP_CONVERT: return conversion(writer, first, instruction->type);
  case OP_EXTRACT: return member(writer, expression_at(writer, first, LEVEL_POSTFIX), ".", instruction->field);
  case OP_ADVANCE: {
    const char *base = expression_at(writer, first, LEVEL_SUM);
    return expression_make(writer, LEVEL_SUM, "%s + %s", base,
                           index_at(writer, OPERAND(instruction, 1), LEVEL_PRODUCT));
  }
  case OP_LENGTH: return part(writer, instruction, ".length");
  case OP_DIMENSION:
    return part(writer, instruction, text_format(writer->arena, ".lengths[%d]", (int)instruction->integer));
  case OP_TYPE_ID: return part(writer, instruction, first->type->kind == TYPE_ARRAY ? ".type_id" : "->type_id");
  case OP_DELEGATE_TARGET: return part(writer, instruction, ".target");
  case OP_DELEGATE_METHOD: return part(writer, instruction, ".method");
  case OP_MAKE_DELEGATE:
    return expression_make(writer, LEVEL_POSTFIX, "hyb::Delegate{%s, %s}", operand_at(writer, first, LEVEL_ANY),
                           unit_method_constant(unit, instruction->callee));
  case OP_THREAD_VALUE:
    return expression_make(writer, LEVEL_POSTFIX, "hyb::%s(thread).%c", thread_values[instruction->integer / 3],
                           (char)('x' + instruction->integer % 3));
  case OP_LOAD:
  case OP_STORE: return access(writer, instruction);
  default: return expression_of_operation(writer, instruction);
  }
}

const char *expression_of_use(Writer *writer, Instruction *value) {
  return use(writer, value).text;
}

const char *expression_of_definition(Writer *writer, Instruction *instruction) {
  return compute(writer, instruction).text;
}

const char *expression_of_opposite(Writer *writer, Instruction *condition) {
  if (is_spelt_out(writer, condition)) {
    if (condition->op == OP_NOT) return use(writer, OPERAND(condition, 0)).text;
    if (instruction_is_comparison(condition) &&
        (condition->op <= OP_NOT_EQUAL || !type_is_float(OPERAND(condition, 0)->type)))
      return comparison(writer, condition, true).text;
  }
  return text_format(writer->arena, "!%s", expression_at(writer, condition, LEVEL_UNARY));
}
