/* text_objects.h: fields of .NET's that kernels read in their own way. Cultures and regular expressions fill some at
 * their first use, but threads must not store into an object of the host's that they all share, and could not ask ICU.
 */
#ifndef HYBRIDIZER_TEXT_OBJECTS_H
#define HYBRIDIZER_TEXT_OBJECTS_H

#include "ir/builder.h"

/* The host fills it before a launch: see TextObjects in the managed library. */
bool field_is_filled_by_host(const Field *field);
/* Loads such a field. The code that would fill it folds away. */
Instruction *import_filled_field(Builder *builder, Instruction *address);
/* Loads that of an exception, which may be deferred, so that it can be read. */
Instruction *import_message(Builder *builder, Instruction *address);
/* The address of a null for a field that kernels do without, else null. Those are the runner that a Regex keeps for
 * the next match, and the tables of groups, which as the host's Hashtables could hold any class. */
Instruction *import_dropped_field(Builder *builder, Instruction *base, const Field *field);

#endif
