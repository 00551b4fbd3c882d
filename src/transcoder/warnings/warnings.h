/* warnings.h: likely bugs in kernels, and hints on their speed. Where the code may well be sound, nothing is said.
 * Needs:  planned launches, with the loops still as the user wrote them.
 * Leaves: an assertion for the C++ compiler ahead of each call that passes an [IntrinsicType].
 * Tests:  tests/transcoder/cases/{Barriers,Hints,HostHandlers,NativeLayouts,Races,SoundLoops,Warnings}.cs,
 * tests/gallery/ */
#ifndef HYBRIDIZER_WARNINGS_H
#define HYBRIDIZER_WARNINGS_H

#include "ir/program.h"

void warnings_report(Program *program);

/* Its parts, a file each. */
void block_loops_check(EntryPoint *entry);
void barriers_report(const EntryPoint *entry);
void hints_report_strides(const EntryPoint *entry);
void hints_report_doubles(Function *function);
void host_handlers_report(Program *program);
void races_report(Program *program);
void native_layouts_assert(Function *function);

/* Empty unless it is the user's. */
IlBody host_method_body(Arena *arena, const Method *method);

#endif
