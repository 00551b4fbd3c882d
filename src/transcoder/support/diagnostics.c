#include "support/diagnostics.h"

#include <stdio.h>

const char *position_text(Arena *arena, const Position *position) {
  if (!position || !position->file) return "hybridizer";
  if (!position->line) return position->file;
  return text_format(arena, "%s(%d,%d)", position->file, position->line, position->column);
}

void diagnostics_report(Diagnostics *diagnostics, DiagnosticCode code, const Position *position, const char *message,
                        const char *notes) {
  if (diagnostics->is_muted) return;
  const DiagnosticInfo *info = &diagnostic_table[code];
  const char *line = text_format(diagnostics->arena, "%s: %s %s: %s", position_text(diagnostics->arena, position),
                                 severity_names[info->severity], info->code, message);
  diagnostics->error_count += info->severity == SEVERITY_ERROR;
  void **printed = map_place_text(diagnostics->arena, &diagnostics->printed, line);
  if (!*printed && info->severity == SEVERITY_NOTE)
    (void)fprintf(stderr, "%s\n", line);
  else if (!*printed)
    (void)fprintf(stderr, "%s\n%s  help: %s\n", line, notes ? notes : "", info->help);
  *printed = diagnostics;
}

void diagnostics_fail(Diagnostics *diagnostics, DiagnosticCode code, const char *file, const char *pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  const char *message = text_format_list(diagnostics->arena, pattern, arguments);
  va_end(arguments);
  diagnostics_report(diagnostics, code, file ? &(Position){.file = file} : diagnostics->working_on, message, NULL);
  diagnostics->working_on = NULL;
  longjmp(*diagnostics->stop, 1);
}
