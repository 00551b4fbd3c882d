#include "warnings/warnings.h"

#include "world/report.h"

static void report_missing_pdb(Program *program, const Assembly *assembly, const Function *function, Map *seen) {
  if (!assembly || !assembly->pdb_problem || !map_add_pair(program->arena, seen, assembly, NULL)) return;
  const char *path = assembly->image.file.path;
  const Position whole = {.file = path}, *position = report_position(function, &whole);
  diagnostics_report(program->universe->diagnostics, DIAGNOSTIC_NO_SYMBOLS, position,
                     position->line
                         ? text_format(program->arena, "this calls '%s', and %s", path, assembly->pdb_problem)
                         : assembly->pdb_problem,
                     NULL);
}

/* A dispatcher also has cases for the classes that the host only might pass. */
static bool is_guessed(const Function *function) {
  for (; function->caller; function = function->caller)
    if (function->caller->kind != FUNCTION_METHOD) return true;
  return false;
}

/* An assembly that only host code uses needs none. */
static void report_missing_pdbs(Program *program) {
  Map seen = {0};
  report_missing_pdb(program, program->assembly, NULL, &seen);
  FOR_EACH (function, program->reached)
    if (function->kind == FUNCTION_METHOD && function->method && !is_guessed(function))
      report_missing_pdb(program, function->method->owner->assembly, function, &seen);
}

void warnings_report(Program *program) {
  report_missing_pdbs(program);
  host_handlers_report(program);
  races_report(program);
  FOR_EACH (entry, program->entry_points) {
    block_loops_check(entry);
    if (entry->is_block_variant) continue;
    barriers_report(entry);
    if (program->options.gives_hints) hints_report_strides(entry);
  }
  FOR_EACH (function, program->reached) {
    if (program->options.gives_hints && !function->is_library) hints_report_doubles(function);
  }
}
