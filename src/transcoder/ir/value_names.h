/* value_names.h: what to call the variable of a value. */
#ifndef HYBRIDIZER_VALUE_NAMES_H
#define HYBRIDIZER_VALUE_NAMES_H

#include "ir/program.h"

/* It is a version of a variable of the C#. */
bool value_is_named(const Instruction *value);
const char *value_name(Arena *arena, const Instruction *value);

#endif
