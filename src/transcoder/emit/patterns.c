#include "emit/patterns.h"

#include "emit/records.h"

static Level operand_level(Level level, int index, char next) {
  if (next == '.' || next == '[' || next == '-' || level == LEVEL_UNARY) return LEVEL_POSTFIX;
  if (level == LEVEL_POSTFIX || level == LEVEL_ANY) return LEVEL_ANY;
  if (level == LEVEL_BITS) return LEVEL_UNARY;
  return level == LEVEL_COMPARISON ? LEVEL_SUM : index ? level - 1 : level;
}

static void add_lambda(Writer *writer, Text *text, Instruction *scalar, bool takes_thread) {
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
  text_add(text,
           pretty_lambda(writer->arena, head, text_format(writer->arena, "%s%s;", returns ? "return " : "", body)));
}

Expression expression_of_pattern(Writer *writer, Instruction *instruction) {
  const Pattern *pattern = instruction->pattern;
  Text text = {.arena = writer->arena};
  int next = 0;
  for (const char *at = pretty_spelling(writer->arena, pattern->text); *at; at++) {
    if (*at != '$') {
      text_add_bytes(&text, at, 1);
    } else if (*++at == 'p') {
      text_add(&text, expression_of_position(writer, instruction->position));
    } else if (*at == 's') {
      add_lambda(writer, &text, pattern->scalar, instruction->integer & EFFECT_THREAD);
    } else if (*at == '*') {
      for (; next < instruction->operands.count; next++)
        text_print(&text, PRETTY_COMMA "%s", expression_at(writer, OPERAND(instruction, next), LEVEL_ANY));
    } else {
      next = *at - '0' + 1;
      text_add(&text,
               expression_at(writer, OPERAND(instruction, next - 1), operand_level(pattern->level, next - 1, at[1])));
    }
  }
  return (Expression){.text = text_string(&text), .level = pattern->level};
}
