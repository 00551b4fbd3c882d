/* intrinsics.c: the text of an intrinsic, from the spelling in its row of ir/intrinsics.def. These words stand for:
 *
 *   $0 to $9      an operand                  $type     the type of the result
 *   $#0           a constant operand's digits $lane     of a lane of it
 *   $operator0    an AtomicOperator operand   $element  of its elements
 *   $order        hyb::relaxed or ordered     $pointee  of what its lanes point to
 *   $callee       the function `callee`       $subject  the type `subject`
 *   $member       the name of `field`         $offset   its offset in its struct
 *   $shared_id    its number among the [SharedMemory] fields
 *   $exception    the number of the throw that it is a copy of
 *   $args         the operands not spelt so far; before them the thread, after them the position, if effects need those
 *   $rest         the operands not spelt so far, each after a comma
 *   $lambda       the thread if effects need it, the mask, a lambda that runs `scalar`, and the other operands */
#include "emit/expression.h"

#include "emit/gang_types.h"
#include "emit/records.h"
#include "types/types.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

static const char *const operator_names[] = {[ATOMIC_ADD] = "hyb::Sum",
                                             [ATOMIC_AND] = "hyb::And",
                                             [ATOMIC_OR] = "hyb::Or",
                                             [ATOMIC_MINIMUM] = "hyb::Least",
                                             [ATOMIC_MAXIMUM] = "hyb::Greatest"};

typedef struct {
  Writer *writer;
  Instruction *native;
  const char *at; /* the rest of the spelling */
  Level level;    /* of the whole */
  Text text;
  bool *is_spelt; /* by operand */
} Spelling;

static Level level_of(const Intrinsic *row, const char *spelling) {
  if (strchr("&-~", *spelling)) return LEVEL_UNARY;
  if (!row->is_for_gangs) return LEVEL_POSTFIX;
  switch (row->operation) {
  case OP_MULTIPLY:
  case OP_DIVIDE: return LEVEL_PRODUCT;
  case OP_ADD:
  case OP_SUBTRACT: return LEVEL_SUM;
  default:
    return opcode_is(row->operation, CLASS_BITWISE)      ? LEVEL_BITS
           : opcode_is(row->operation, CLASS_COMPARISON) ? LEVEL_COMPARISON
                                                         : LEVEL_POSTFIX;
  }
}

/* How tightly the operand before `spelling->at` has to bind. */
static Level operand_level(const Spelling *spelling, int index) {
  if (*spelling->at && strchr(".[-", *spelling->at)) return LEVEL_POSTFIX;
  switch (spelling->level) {
  case LEVEL_UNARY: return LEVEL_POSTFIX;
  case LEVEL_PRODUCT: return index ? LEVEL_UNARY : LEVEL_PRODUCT;
  case LEVEL_SUM: return index ? LEVEL_PRODUCT : LEVEL_SUM;
  case LEVEL_BITS: return LEVEL_UNARY;
  case LEVEL_COMPARISON: return LEVEL_SUM;
  default: return LEVEL_ANY;
  }
}

static bool skip(Spelling *spelling, const char *word) {
  if (!text_starts_with(spelling->at, word)) return false;
  spelling->at += strlen(word);
  return true;
}

/* Reads the digit of an operand. */
static int take_index(Spelling *spelling) {
  int index = *spelling->at++ - '0';
  assert(index >= 0 && index < spelling->native->operands.count);
  spelling->is_spelt[index] = true;
  return index;
}

/* Each item comes after a comma. */
static const char *other_operands(const Spelling *spelling) {
  Text list = {.arena = spelling->text.arena};
  FOR_EACH (operand, spelling->native->operands)
    if (!spelling->is_spelt[operand_index])
      text_print(&list, PRETTY_COMMA "%s", expression_at(spelling->writer, operand, LEVEL_ANY));
  return text_string(&list);
}

static const char *arguments(const Spelling *spelling) {
  int effects = instruction_effects(spelling->native);
  Text list = {.arena = spelling->text.arena};
  if (effects & (EFFECT_THREAD | EFFECT_FAULTS | EFFECT_OUTPUT)) text_add(&list, PRETTY_COMMA "thread");
  text_add(&list, other_operands(spelling));
  if (effects & EFFECT_FAULTS)
    text_print(&list, PRETTY_COMMA "%s", expression_of_position(spelling->writer, spelling->native->position));
  return list.length ? list.bytes + strlen(PRETTY_COMMA) : "";
}

static const char *lambda(Writer *writer, Instruction *scalar, bool takes_thread) {
  Text parameters = {.arena = writer->arena};
  if (takes_thread) pretty_list_add(&parameters, "hyb::Thread& thread");
  FOR_EACH (operand, scalar->operands) {
    if (operand->op != OP_PARAMETER) continue;
    Variable **variable = &writer->values[operand->id].variable;
    if (!*variable) *variable = values_new_variable(writer, operand->type, operand->text);
    (*variable)->is_declared = true;
    pretty_list_add(&parameters,
                    text_format(writer->arena, "%s %s", cpp_type(writer->unit, operand->type), (*variable)->name));
  }
  const char *body = expression_of_definition(writer, scalar).text;
  const char *head = pretty_call("[&]", &parameters);
  bool returns = scalar->type->kind != TYPE_VOID;
  if (returns) head = text_format(writer->arena, "%s -> %s", head, cpp_type(writer->unit, scalar->type));
  return pretty_lambda(writer->arena, head, text_format(writer->arena, "%s%s;", returns ? "return " : "", body));
}

static const char *lambda_arguments(Spelling *spelling) {
  Writer *writer = spelling->writer;
  bool takes_thread = instruction_effects(spelling->native) & EFFECT_THREAD;
  const char *mask = expression_at(writer, OPERAND(spelling->native, 0), LEVEL_ANY);
  const char *function = lambda(writer, spelling->native->scalar, takes_thread);
  spelling->is_spelt[0] = true;
  return text_format(writer->arena, "%s%s" PRETTY_COMMA "%s%s", takes_thread ? "thread, " : "", mask, function,
                     other_operands(spelling));
}

/* Reads the word after a $, and returns what it stands for. */
static const char *expand_word(Spelling *spelling) {
  Unit *unit = spelling->writer->unit;
  Arena *arena = spelling->text.arena;
  Instruction *native = spelling->native;
  if (skip(spelling, "args")) return arguments(spelling);
  if (skip(spelling, "exception")) return expression_of_exception(spelling->writer, native);
  if (skip(spelling, "rest")) return other_operands(spelling);
  if (skip(spelling, "lambda")) return lambda_arguments(spelling);
  if (skip(spelling, "#")) return text_format(arena, "%" PRId64, OPERAND(native, take_index(spelling))->integer);
  if (skip(spelling, "operator")) return operator_names[OPERAND(native, take_index(spelling))->integer];
  if (skip(spelling, "order")) return native->flags & FLAG_RELAXED ? "hyb::relaxed" : "hyb::ordered";
  if (skip(spelling, "type")) return cpp_type(unit, native->type);
  if (skip(spelling, "lane") || skip(spelling, "element")) return cpp_type(unit, native->type->element);
  if (skip(spelling, "pointee")) return cpp_type(unit, native->type->element->element);
  if (skip(spelling, "subject")) return cpp_type(unit, native->subject);
  if (skip(spelling, "callee")) return unit_function_name(unit, native->callee);
  if (skip(spelling, "member")) return gang_state_member(unit, native->field);
  if (skip(spelling, "shared_id")) return text_format(arena, "%d", unit_shared_field_id(unit, native->field));
  if (skip(spelling, "offset")) {
    const char *record = record_of(unit, native->field->owner)->name;
    return text_format(arena, "offsetof(%s, %s)", record, record_member_name(unit, native->field));
  }
  int index = take_index(spelling);
  return expression_at(spelling->writer, OPERAND(native, index), operand_level(spelling, index));
}

Expression expression_of_intrinsic(Writer *writer, Instruction *native) {
  const Intrinsic *row = native->intrinsic;
  const char *chosen = instruction_takes_gang_spelling(native) ? row->gang_spelling : row->spelling;
  assert(chosen);
  Spelling spelling = {.writer = writer,
                       .native = native,
                       .at = pretty_spelling(writer->arena, chosen),
                       .level = level_of(row, chosen),
                       .text.arena = writer->arena,
                       .is_spelt = NEW_ARRAY(writer->arena, bool, native->operands.count)};
  while (*spelling.at) {
    if (skip(&spelling, "$"))
      text_add(&spelling.text, expand_word(&spelling));
    else
      text_add_bytes(&spelling.text, spelling.at++, 1);
  }
  return (Expression){.text = text_string(&spelling.text), .level = spelling.level};
}
