/* stand_in.h: a program whose own .NET is not installed is translated with a later one. That is right only if its
 * kernels take nothing from there that the two may compute differently. */
#ifndef HYBRIDIZER_STAND_IN_H
#define HYBRIDIZER_STAND_IN_H

#include "ir/program.h"

/* Reports each of the user's methods that reaches such IL, if the program has a `missing_dotnet`. */
void stand_in_report(Program *program);

#endif
