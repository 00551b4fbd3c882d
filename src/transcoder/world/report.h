/* report.h: diagnostics about reached code, at the user's line and with the calls that lead there. */
#ifndef HYBRIDIZER_REPORT_H
#define HYBRIDIZER_REPORT_H

#include "ir/program.h"

/* The position itself, or for code without lines the user's last line on the way to it, if there is one. */
const Position *report_position(const Function *function, const Position *position);
void report_in(const Function *function, const Position *position, DiagnosticCode code, const char *pattern, ...)
    PRINTF_LIKE(4);

#endif
