/* text_uses.h: which calls that make text can leave the formatting to the host. Accepts a string that is only joined to
 * others, printed or thrown, through any locals, parameters, results, local arrays, interpolations and StringBuilders.
 *
 *   Console.WriteLine("n = " + n)    stays deferred: the kernel logs n
 *   ("n = " + n).Length              becomes .NET's Concat and Int32.ToString
 *
 * Limits: one answer for all callers of a function. A field counts as a read, but for an exception's message, which
 * is formatted where it is read: so one kernel that looks at messages costs the others nothing. */
#ifndef HYBRIDIZER_TEXT_USES_H
#define HYBRIDIZER_TEXT_USES_H

#include "ir/builder.h"
#include "world/world.h"

/* Makes each FUNCTION_TEXT call whose text may be read a call of .NET's own code. */
void text_uses_resolve(World *world);
/* The body of a FUNCTION_TEXT. */
void text_uses_build_call(Builder *builder);

#endif
