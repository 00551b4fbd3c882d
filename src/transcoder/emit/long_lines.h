/* long_lines.h: breaks a line of C++ where a person would: at its loosest operators, else inside its brackets. */
#ifndef HYBRIDIZER_LONG_LINES_H
#define HYBRIDIZER_LONG_LINES_H

#include "support/text.h"

void long_line_add(Text *text, int indent, const char *line);

#endif
