/* import.h: a method's IL becomes IR.
 * Leaves: arguments and locals in slots; handlers as ordinary blocks (handlers.h); no branch that is known to be dead,
 * so that what lies behind `IsSupported` or `typeof(T) ==` is never looked at. What has no translation becomes
 *         OP_UNSUPPORTED, which counts only if a kernel still reaches it after the passes. */
#ifndef HYBRIDIZER_IMPORT_H
#define HYBRIDIZER_IMPORT_H

#include "ir/ir.h"

void import_function(Function *function);
/* A handler or filter as a function, which takes the addresses of its variables and the exception. */
Function *import_declare_part(const Function *whole, int clause, FunctionPart part);
/* Where the method's body starts. */
const Position *import_method_position(const Method *method);
const Position *import_position_at(const Method *method, uint32_t offset);
/* It is in a part of .NET that can never run in a kernel. */
bool import_is_refused(const Method *method);
/* It is an IsSupported or IsHardwareAccelerated. */
bool import_asks_for_hardware(const Method *method);

#endif
