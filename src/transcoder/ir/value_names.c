#include "ir/value_names.h"

#include "types/members.h"
#include "types/types.h"

static const char *const results[OPCODE_COUNT] = {
    [OP_ADD] = "sum",           [OP_SUBTRACT] = "difference", [OP_MULTIPLY] = "product", [OP_DIVIDE] = "quotient",
    [OP_REMAINDER] = "rest",    [OP_CALL] = "result",         [OP_SELECT] = "choice",    [OP_LENGTH] = "length",
    [OP_NEW_OBJECT] = "object", [OP_NEW_ARRAY] = "array",     [OP_ADVANCE] = "address",
};

bool value_is_named(const Instruction *value) {
  if (!value->variable || !value->variable->text) return false;
  const Type *declared = value->variable->type->element;
  return type_same_storage(declared, value->type) || (type_is_bool_byte(declared) && value->type->kind == TYPE_BOOL);
}

static const char *own_name(Arena *arena, const Instruction *value) {
  if (value->op == OP_PARAMETER) return value->text;
  if (value_is_named(value)) return value->variable->text;
  const Field *field = value->op == OP_LOAD ? OPERAND(value, 0)->field : NULL;
  if (!field) return NULL;
  /* A library's field says little without its owner. */
  bool is_hidden = OPERAND(value, 0)->op == OP_FIELD && field->owner->assembly && field->owner->assembly->is_library;
  Instruction *owner = is_hidden ? instruction_strip_casts(OPERAND(OPERAND(value, 0), 0)) : NULL;
  bool has_owner = owner && (owner->op == OP_PARAMETER ? !text_equal(owner->text, "this") : value_is_named(owner));
  return text_format(arena, "%s %s", has_owner ? own_name(arena, owner) : "", source_name(arena, field->name));
}

static const char *name_by_use(const Instruction *value, const Instruction *user) {
  if (user->operands.count < 2 || OPERAND(user, 1) != value) return NULL;
  if (user->op == OP_CHECK_INDEX || user->op == OP_ELEMENT) return "index";
  bool is_counted = user->op == OP_ADD && OPERAND(user, 0)->op == OP_PHI && value->block->loop != user->block->loop;
  return is_counted ? "step" : NULL;
}

static const char *name_by_definition(Arena *arena, const Instruction *value) {
  if (value->type->kind == TYPE_BOOL) return "condition";
  if (value->op == OP_LOAD && OPERAND(value, 0)->op == OP_ELEMENT) {
    const char *array = own_name(arena, OPERAND(OPERAND(value, 0), 0));
    return array ? text_format(arena, "%s element", array) : "element";
  }
  const Instruction *test = value->op == OP_SELECT ? OPERAND(value, 0) : value;
  if (test != value && instruction_is_ordering(test) && OPERAND(test, 0) == OPERAND(value, 1) &&
      OPERAND(test, 1) == OPERAND(value, 2))
    return test->op == OP_LESS || test->op == OP_LESS_EQUAL ? "least" : "greatest";
  return results[value->op] ? results[value->op] : "value";
}

const char *value_name(Arena *arena, const Instruction *value) {
  const char *name = own_name(arena, value);
  /* It must not take the name of a local that a debugger will be asked for. */
  if (value->op != OP_PARAMETER && !value_is_named(value) && value->block->function->program->options.is_debuggable)
    return "hyb_value";
  FOR_EACH (user, value->users)
    if (!name) name = name_by_use(value, user);
  return name ? name : name_by_definition(arena, value);
}
