#include "ir/dump.h"

#include "types/types.h"

#include <inttypes.h>

static const struct {
  InstructionFlag flag;
  const char *name;
} flag_names[] = {
    {FLAG_VOLATILE, "volatile"},       {FLAG_UNALIGNED, "unaligned"},     {FLAG_ON_STACK, "on_stack"},
    {FLAG_DISTRIBUTED, "distributed"}, {FLAG_RESETS_HEAP, "resets_heap"}, {FLAG_VIRTUAL, "virtual"},
    {FLAG_NOT_NULL, "not_null"},       {FLAG_RELAXED, "relaxed"},         {FLAG_ESCAPES, "escapes"},
    {FLAG_NO_OVERFLOW, "no_overflow"}, {FLAG_READ_ONLY, "read_only"},     {FLAG_UNROLLED, "unrolled"},
    {FLAG_UNWATCHED, "unwatched"},     {FLAG_VECTORISED, "vectorised"},   {FLAG_SHORT_BODY, "short_body"},
    {FLAG_NARROW_BODY, "narrow_body"}, {FLAG_ALONG_ROW, "along_row"},
};

static void add_details(Text *text, const Instruction *instruction) {
  if (instruction->intrinsic) text_print(text, " %s", instruction->intrinsic->name);
  if (instruction->text) text_print(text, " '%s'", instruction->text);
  if (instruction->field) text_print(text, " .%s", instruction->field->name);
  if (instruction->callee) text_print(text, " %s", instruction->callee->name);
  if (instruction->subject) text_print(text, " <%s>", type_display_name(instruction->subject));
  if (instruction->integer && instruction->op != OP_PARAMETER) text_print(text, " #%" PRId64, instruction->integer);
}

static void add_operand(Text *text, const Instruction *operand) {
  while (operand->replacement) operand = operand->replacement;
  if (operand->op == OP_CONSTANT) {
    text_print(text, " %s(%" PRId64 ")", type_display_name(operand->type), operand->integer);
    return;
  }
  text_print(text, " %%%d", operand->id);
  if (!instruction_is_floating(operand)) return;
  text_print(text, "(%s", opcode_text(operand->op));
  add_details(text, operand);
  text_add(text, ")");
}

const char *dump_instruction(Arena *arena, const Instruction *instruction) {
  Text text = {.arena = arena};
  if (instruction->type->kind != TYPE_VOID)
    text_print(&text, "%%%d: %s = ", instruction->id, type_display_name(instruction->type));
  text_add(&text, opcode_text(instruction->op));
  add_details(&text, instruction);
  FOR_EACH (operand, instruction->operands) add_operand(&text, operand);
  for (int i = 0; i < COUNT_OF(flag_names); i++)
    if (instruction->flags & flag_names[i].flag) text_print(&text, " [%s]", flag_names[i].name);
  if (instruction_has(instruction, PROPERTY_RUNS_SCALAR))
    text_print(&text, " { %s }", dump_instruction(arena, instruction->scalar));
  return text_string(&text);
}

const char *dump_function(const Function *function) {
  Text text = {.arena = function->arena};
  text_print(&text, "function %s(", function->name);
  FOR_EACH (parameter, function->parameters)
    text_print(&text, "%s%%%d: %s", parameter_index ? ", " : "", parameter->id, type_display_name(parameter->type));
  text_print(&text, "): %s\n", type_display_name(function->result));
  FOR_EACH_BLOCK (block, function) {
    text_print(&text, "block %d:", block->index);
    FOR_EACH (predecessor, block->predecessors)
      text_print(&text, "%s %d", predecessor_index ? "," : " from", predecessor->index);
    FOR_EACH_INSTRUCTION (instruction, block) text_print(&text, "\n  %s", dump_instruction(text.arena, instruction));
    FOR_EACH (successor, block->successors) text_print(&text, "%s %d", successor_index ? "," : " ->", successor->index);
    text_add(&text, "\n");
  }
  return text_string(&text);
}
