/* import.h: a method's IL becomes IR.
 * Leaves: arguments and locals in slots; `finally` copied to each way out; no branch that is known to be dead, so that
 *         what lies behind `IsSupported` or `typeof(T) ==` is never looked at. What has no translation becomes
 *         OP_UNSUPPORTED, which counts only if a kernel still reaches it after the passes. */
#ifndef HYBRIDIZER_IMPORT_H
#define HYBRIDIZER_IMPORT_H

#include "ir/ir.h"

void import_function(Function *function);
/* Where the method's body starts. */
const Position *import_method_position(const Method *method);
/* It is in a part of .NET that can never run in a kernel. */
bool import_is_refused(const Method *method);
/* It is an IsSupported or IsHardwareAccelerated. */
bool import_asks_for_hardware(const Method *method);

#endif
