/* explain.c: `hyb explain`, and the page of the manual that says the same. */
#include <stdio.h>

#include "base/text.h"
#include "commands/commands.h"
#include "support/diagnostic_table.h"
#include "system/strings.h"

bool command_explain(const char *code) {
  for (int i = 0; i < diagnostic_table_count; i++) {
    const DiagnosticInfo *info = &diagnostic_table[i];
    if (system_compare_ignoring_case(info->code, code) != 0) continue;
    printf("%s %s: %s\n\n%s\n\nhelp: %s\n", severity_names[info->severity], info->code, info->title, info->explanation,
           info->help);
    return true;
  }
  return report_error("there is no diagnostic '%s'; 'hyb explain --markdown' lists them all", code);
}

bool command_explain_all(void) {
  puts("# Diagnostics\n\n"
       "The transcoder's errors and warnings. `hyb explain CODE` prints one of them. This page is the output of\n"
       "`hyb explain --markdown`.");
  for (int i = 0; i < diagnostic_table_count; i++) {
    const DiagnosticInfo *info = &diagnostic_table[i];
    printf("\n## %s\n\n**%s: %s**\n\n%s\n\nHelp: %s\n", info->code, severity_names[info->severity], info->title,
           info->explanation, info->help);
  }
  return true;
}
