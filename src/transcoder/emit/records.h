/* records.h: C# types as C++ structs.
 * An object holds its type id and only the fields that kernels use, inherited ones first. */
#ifndef HYBRIDIZER_RECORDS_H
#define HYBRIDIZER_RECORDS_H

#include "emit/unit.h"

/* The C++ type of a variable. */
const char *cpp_type(Unit *unit, Type *type);
const Record *record_of(Unit *unit, Type *type);
const Record *record_of_statics(Unit *unit);
const Record *record_of_arguments(Unit *unit, const EntryPoint *entry);
const char *record_member_name(Unit *unit, Field *field);

void record_define(Unit *unit, Text *text, const Record *record);
/* Defines every type that has been named. */
void records_define_all(Unit *unit, Text *text);

#endif
