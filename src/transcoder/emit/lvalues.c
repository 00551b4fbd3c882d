/* lvalues.c: the text of what an address points to, and of loads and stores. */
#include "emit/expression.h"

#include "emit/constant_memory.h"
#include "emit/records.h"
#include "types/hierarchy.h"
#include "types/layout.h"
#include "types/types.h"

/* An index may have any integer type, so it needs no cast that keeps its value. */
static const char *index_at(Writer *writer, Instruction *index, Level level) {
  bool is_widened =
      index->op == OP_CONVERT && index->type->kind == TYPE_INT64 && type_is_integer(OPERAND(index, 0)->type);
  if (is_widened && expression_is_spelt_out(writer, index)) index = OPERAND(index, 0);
  return index->op == OP_THREAD_VALUE ? expression_of_assigned(writer, index).text
                                      : expression_at(writer, index, level);
}

static const char *slot_name(Writer *writer, const Instruction *slot) {
  Variable **variable = &writer->values[slot->id].variable;
  if (!*variable) {
    const char *type = cpp_type(writer->unit, slot->type->element);
    *variable = values_new_variable(writer, slot->type->element, slot->text ? slot->text : "local");
    (*variable)->is_declared = true;
    const char *extent = slot->integer ? text_format(writer->arena, "[%d]", (int)slot->integer) : "";
    text_print(&writer->storage, "  %s %s%s{};\n", type, (*variable)->name, extent);
  }
  return (*variable)->name;
}

static bool is_lvalue_address(const Instruction *address) {
  return address->op == OP_SLOT || address->op == OP_STATIC || address->op == OP_FIELD || address->op == OP_ELEMENT;
}

static Instruction *without_no_op_casts(const Writer *writer, Instruction *value) {
  while (value->op == OP_CONVERT && expression_is_spelt_out(writer, value) &&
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

/* A class has the members of its bases, under the same names. */
static Instruction *without_upcast(const Writer *writer, Instruction *object) {
  if (object->op != OP_CONVERT || !expression_is_spelt_out(writer, object)) return object;
  Type *from = OPERAND(object, 0)->type;
  bool is_derived = from->kind == TYPE_CLASS && object->type->kind == TYPE_CLASS &&
                    type_derives_from(from, object->type) && !type_same_storage(from, from->universe->object);
  return is_derived ? OPERAND(object, 0) : object;
}

/* The address of an array's first element stands for the array, so that (&a[0])[i] is a[i]. */
static Instruction *indexed_base(const Writer *writer, const Instruction *address) {
  Instruction *base = without_no_op_casts(writer, OPERAND(address, 0));
  bool is_array_start = address->op == OP_ADVANCE && base->op == OP_ELEMENT && instruction_is_zero(OPERAND(base, 1)) &&
                        expression_is_spelt_out(writer, base);
  return is_array_start ? OPERAND(base, 0) : base;
}

static Expression lvalue_of(Writer *writer, Instruction *address) {
  if (address->op == OP_SLOT)
    return expression_make(writer, LEVEL_POSTFIX, "%s%s", slot_name(writer, address), address->integer ? "[0]" : "");
  if (address->op == OP_STATIC) return member(writer, "statics(thread)", ".", address->field);
  Instruction *base = indexed_base(writer, address);
  if (address->op != OP_FIELD)
    return expression_make(writer, LEVEL_POSTFIX, "%s[%s]", expression_at(writer, base, LEVEL_POSTFIX),
                           index_at(writer, OPERAND(address, 1), LEVEL_ANY));
  if (is_lvalue_address(base) && expression_is_spelt_out(writer, base))
    return member(writer, lvalue_of(writer, base).text, ".", address->field);
  return member(writer, expression_at(writer, without_upcast(writer, base), LEVEL_POSTFIX), "->", address->field);
}

static Expression dereference(Writer *writer, Instruction *address) {
  address = without_no_op_casts(writer, address);
  if ((is_lvalue_address(address) || address->op == OP_ADVANCE) && expression_is_spelt_out(writer, address))
    return lvalue_of(writer, address);
  return expression_make(writer, LEVEL_UNARY, "*%s", expression_at(writer, address, LEVEL_UNARY));
}

/* The ending of the helper's name, as in hyb::load_volatile. Null for a plain access. */
static const char *access_kind(const Instruction *access) {
  bool is_unaligned = access->flags & FLAG_UNALIGNED;
  if (access->flags & FLAG_VOLATILE) return is_unaligned ? "volatile_unaligned" : "volatile";
  if (is_unaligned) return "unaligned";
  return access->flags & FLAG_READ_ONLY ? "read_only" : NULL;
}

Expression expression_of_access(Writer *writer, Instruction *instruction) {
  Instruction *address = OPERAND(instruction, 0);
  const char *kind = access_kind(instruction);
  const char *constant = instruction->op == OP_LOAD && !kind ? constant_memory_load(writer, address) : NULL;
  if (constant) return (Expression){.text = constant, .level = LEVEL_POSTFIX};
  if (instruction->op == OP_LOAD)
    return kind ? expression_make(writer, LEVEL_POSTFIX, "hyb::load_%s(%s)", kind,
                                  expression_at(writer, address, LEVEL_ANY))
                : dereference(writer, address);
  Expression value = (kind ? expression_of_use : expression_of_assigned)(writer, OPERAND(instruction, 1));
  if (kind)
    return expression_make(writer, LEVEL_ANY, "hyb::store_%s(" PRETTY_GROUP("%s" PRETTY_COMMA "%s") ")", kind,
                           expression_at(writer, address, LEVEL_ANY), value.text);
  return (Expression){.text = expression_of_assignment(writer, dereference(writer, address).text, value),
                      .level = LEVEL_ANY};
}

Expression expression_of_address(Writer *writer, Instruction *address) {
  if (address->op == OP_SLOT && address->integer)
    return (Expression){.text = slot_name(writer, address), .level = LEVEL_POSTFIX};
  if (address->op != OP_ADVANCE || indexed_base(writer, address)->type->kind == TYPE_ARRAY)
    return expression_make(writer, LEVEL_UNARY, "&%s", lvalue_of(writer, address).text);
  const char *base = expression_at(writer, OPERAND(address, 0), LEVEL_SUM);
  return expression_infix(writer, base, "+", index_at(writer, OPERAND(address, 1), LEVEL_PRODUCT), LEVEL_SUM);
}

Expression expression_of_extract(Writer *writer, Instruction *extract) {
  return member(writer, expression_at(writer, OPERAND(extract, 0), LEVEL_POSTFIX), ".", extract->field);
}
