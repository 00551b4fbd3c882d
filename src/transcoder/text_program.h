/* text_program.h: kernels log values for the host to format, and a C host has no .NET to do that. So it gets a second,
 * small program for the CPU: an instance of KernelText.Spell for each type that is logged. The kernels stay as they
 * are, and no GPU compiler sees .NET's formatting. */
#ifndef HYBRIDIZER_TEXT_PROGRAM_H
#define HYBRIDIZER_TEXT_PROGRAM_H

#include "emit/unit.h"

/* Adds the qualified names of the types whose values the emitted kernels may log. */
void text_program_list_types(Unit *unit, Arena *arena, StringList *names);
void text_program_add_entry_points(Program *program, StringList names);

#endif
