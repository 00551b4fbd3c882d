#include "world/report.h"

#include "types/hierarchy.h"
#include "types/types.h"
#include "types/universe.h"

static const char *call_chain(const Function *function) {
  Text text = {.arena = function->arena};
  if (!function->caller) text_print(&text, "  in kernel %s\n", function->name);
  for (; function->caller; function = function->caller) {
    const Function *caller = function->caller;
    if (caller->is_library) continue;
    text_print(&text, "  reached from %s%s, %s\n", caller->caller ? "" : "kernel ", caller->name,
               position_text(text.arena, function->call->position));
  }
  return text_string(&text);
}

void report_in(const Function *function, const Position *position, DiagnosticCode code, const char *pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  const char *message = text_format_list(function->arena, pattern, arguments);
  va_end(arguments);
  while (function->is_library && function->caller) function = function->caller;
  diagnostics_report(function->program->universe->diagnostics, code, position, message, call_chain(function));
}

static void report_instruction(const Function *function, const Instruction *unsupported, Map *reported) {
  DiagnosticCode code = (DiagnosticCode)unsupported->integer;
  const Instruction *site = unsupported;
  const Function *called = unsupported->via;
  for (; !site->position && function->caller; function = function->caller) {
    site = function->call;
    called = site->via ? site->via : function;
  }
  if (!called) {
    report_in(function, site->position, code, "%s", unsupported->text);
    return;
  }
  /* The user cannot change .NET's code, so one reason for each call is enough. */
  if (map_add_pair(function->arena, reported, site->position, called))
    report_in(function, site->position, DIAGNOSTIC_LIBRARY, "'%s' cannot run in a kernel: %s", called->name,
              unsupported->text);
}

/* In a kernel a System.Type is only a number, which one from the host would never equal. */
static void report_host_type_objects(const Function *function, Type *type_class) {
  FOR_EACH_IN_FUNCTION (instruction, function) {
    FOR_EACH (operand, instruction->operands) {
      bool is_foreign = operand->op == OP_STATIC
                            ? operand->field->type == type_class
                            : operand->op == OP_PARAMETER && !function->caller && operand->type == type_class;
      if (is_foreign || (operand->op == OP_FIELD && operand->field->type == type_class && !function->is_library))
        report_in(function, instruction->position, DIAGNOSTIC_REFLECTION,
                  "a kernel cannot keep a System.Type in a field or take one as a parameter");
    }
  }
}

void report_unsupported(Program *program) {
  Map reported = {0};
  Type *type_class = universe_core_type(program->universe, "System.Type");
  FOR_EACH (function, program->reached) {
    report_host_type_objects(function, type_class);
    FOR_EACH_IN_FUNCTION (instruction, function)
      if (instruction->op == OP_UNSUPPORTED) report_instruction(function, instruction, &reported);
  }
}
