#include "world/report.h"

#include "types/universe.h"
#include "world/hashes.h"

static const char *call_chain(const Function *function) {
  Text text = {.arena = function->arena};
  if (!function->caller) text_print(&text, "  in kernel %s\n", function->name);
  for (; function->caller; function = function->caller) {
    const Function *caller = function->caller;
    if (caller->is_library || (caller->is_library_loop && !function->call->position)) continue;
    text_print(&text, "  reached from %s%s, %s\n", caller->caller ? "" : "kernel ", caller->name,
               position_text(text.arena, function->call->position));
  }
  return text_string(&text);
}

void report_in(const Function *function, const Position *position, DiagnosticCode code, const char *pattern, ...) {
  Program *program = function->program;
  /* One statement often breaks the same rule several times. */
  if (position && position->line &&
      !map_add_pair(program->arena, &program->reported, position, &diagnostic_table[code]))
    return;
  va_list arguments;
  va_start(arguments, pattern);
  const char *message = text_format_list(function->arena, pattern, arguments);
  va_end(arguments);
  while (function->is_library && function->caller) function = function->caller;
  diagnostics_report(program->universe->diagnostics, code, position, message, call_chain(function));
}

/* Leaves in each library function's `scratch` something without a translation that it may come to. */
static void find_gaps(Program *program) {
  FOR_EACH (function, program->reached) function->scratch = NULL;
  for (bool changed = true; changed;) {
    changed = false;
    FOR_EACH (function, program->reached) {
      /* A dispatcher has a case for every class in the program, most of which never come to a given call. */
      if (!function->is_library || function->kind != FUNCTION_METHOD || function->scratch) continue;
      FOR_EACH_IN_FUNCTION (instruction, function) {
        void *gap = instruction->op == OP_UNSUPPORTED  ? instruction
                    : instruction_is_call(instruction) ? instruction->callee->scratch
                                                       : NULL;
        if (!function->scratch) function->scratch = gap;
      }
      changed |= function->scratch != NULL;
    }
  }
}

static void report_instruction(const Function *function, const Instruction *instruction) {
  const Function *callee = instruction_is_call(instruction) ? instruction->callee : NULL;
  const Instruction *gap = callee ? callee->scratch : instruction->op == OP_UNSUPPORTED ? instruction : NULL;
  const Function *called = instruction->via ? instruction->via : callee;
  if (!gap) return;
  if (!called)
    report_in(function, instruction->position, (DiagnosticCode)gap->integer, "%s", gap->text);
  else if (callee && callee->refusal)
    report_in(function, instruction->position, DIAGNOSTIC_LIBRARY, "'%s' cannot run in a kernel: %s", called->name,
              gap->text);
  else
    report_in(function, instruction->position, DIAGNOSTIC_PARTIAL,
              "'%s' throws in a kernel if it takes a path on which %s", called->name, gap->text);
}

/* Only a literal has a C string; any other is an object of UTF-16. */
static void report_native_strings(const Function *function, const Instruction *native) {
  if (!instruction_is_foreign(native)) return;
  FOR_EACH (operand, native->operands)
    if (operand->type == function->program->universe->string && operand->op != OP_STRING &&
        !instruction_is_zero(operand))
      report_in(function, native->position, DIAGNOSTIC_CONSTRUCT,
                "a string for the native function '%s' must be a literal, written in the call", native->text);
}

/* What was only a warning becomes an exception. */
static void close_gaps(Function *function) {
  FOR_EACH_BLOCK (block, function) {
    Instruction *gap = block->last->previous;
    if (block->last->op != OP_UNREACHABLE || !gap || gap->op != OP_UNSUPPORTED) continue;
    block->last->op = OP_THROW;
    block->last->subject = universe_core_type(function->program->universe, "System.NotSupportedException");
    block->last->text = text_format(function->arena, "A method of .NET took a path on which %s.", gap->text);
    instruction_remove(gap);
  }
}

void report_unsupported(Program *program) {
  hashes_guard(program);
  find_gaps(program);
  FOR_EACH (function, program->reached) {
    if (function->is_library) continue;
    FOR_EACH_IN_FUNCTION (instruction, function) {
      report_native_strings(function, instruction);
      report_instruction(function, instruction);
    }
  }
  FOR_EACH (function, program->reached) close_gaps(function);
}
