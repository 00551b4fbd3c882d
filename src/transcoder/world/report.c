#include "world/report.h"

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

const Position *report_position(const Function *function, const Position *position) {
  if (position && position->line) return position;
  for (; function; function = function->caller) {
    if (function->position && function->position->line) return function->position;
    const Position *call = function->caller ? function->call->position : NULL;
    if (call && call->line) return call;
  }
  return position;
}

void report_in(const Function *function, const Position *position, DiagnosticCode code, const char *pattern, ...) {
  Program *program = function->program;
  position = report_position(function, position);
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
