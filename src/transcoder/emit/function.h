/* function.h: one function as C++. */
#ifndef HYBRIDIZER_FUNCTION_H
#define HYBRIDIZER_FUNCTION_H

#include "emit/unit.h"

/* Stands on a line of its own where `#line` has to return to the generated file. */
#define OWN_LINES_MARK "\x01"

/* What stands before the result type of a function. */
const char *function_qualifiers(const Unit *unit, bool stays_out_of_line);
/* Adds the definition, and for a recursive function the prototype. */
void function_write(Unit *unit, Function *function, Text *prototypes, Text *definitions);

#endif
