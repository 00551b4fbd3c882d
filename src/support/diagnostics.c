#include "support/diagnostics.h"
#include "system/strings.h"

#include <stdio.h>
#include <string.h>

const char *position_text(Arena *arena, const Position *position) {
  if (!position || !position->file) return "hybridizer";
  if (!position->line) return position->file;
  return text_format(arena, "%s(%d,%d)", position->file, position->line, position->column);
}

#define CODE_SEPARATORS ";, \t\r\n"

static DiagnosticCode find_code(Diagnostics *diagnostics, const char *name) {
  for (DiagnosticCode code = 0; code < DIAGNOSTIC_COUNT; code++)
    if (system_compare_ignoring_case(diagnostic_table[code].code, name) == 0) return code;
  diagnostics_fail(diagnostics, DIAGNOSTIC_USAGE, NULL, "there is no diagnostic '%s'; codes look like HYB0206", name);
}

void diagnostics_silence(Diagnostics *diagnostics, const char *codes) {
  StringList names = text_split(diagnostics->arena, codes, CODE_SEPARATORS);
  FOR_EACH (name, names) {
    DiagnosticCode code = find_code(diagnostics, name);
    if (diagnostic_table[code].severity == SEVERITY_ERROR)
      diagnostics_fail(diagnostics, DIAGNOSTIC_USAGE, NULL, "%s is an error, so it cannot be silenced", name);
    diagnostics->is_silenced[code] = true;
  }
}

void diagnostics_promote(Diagnostics *diagnostics, const char *codes) {
  StringList names = text_split(diagnostics->arena, codes, CODE_SEPARATORS);
  FOR_EACH (name, names) {
    if (system_compare_ignoring_case(name, "all") != 0)
      diagnostics->is_promoted[find_code(diagnostics, name)] = true;
    else
      for (int i = 0; i < DIAGNOSTIC_COUNT; i++)
        diagnostics->is_promoted[i] |= diagnostic_table[i].severity == SEVERITY_WARNING;
  }
}

void diagnostics_report(Diagnostics *diagnostics, DiagnosticCode code, const Position *position, const char *message,
                        const char *notes) {
  if (diagnostics->is_muted || diagnostics->is_silenced[code]) return;
  const DiagnosticInfo *info = &diagnostic_table[code];
  bool is_foreign = diagnostics->program_file && code != DIAGNOSTIC_NO_SYMBOLS &&
                    !(position && (position->line || text_equal(position->file, diagnostics->program_file)));
  if (is_foreign && info->severity != SEVERITY_ERROR) return;
  Severity severity = diagnostics->is_promoted[code] ? SEVERITY_ERROR : info->severity;
  const char *line = text_format(diagnostics->arena, "%s: %s %s: %s", position_text(diagnostics->arena, position),
                                 severity_names[severity], info->code, message);
  diagnostics->error_count += severity == SEVERITY_ERROR;
  void **printed = map_place_text(diagnostics->arena, &diagnostics->printed, line);
  if (!*printed && severity == SEVERITY_NOTE)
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
