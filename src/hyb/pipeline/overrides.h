/* overrides.h: references that have the name of one of .NET's assemblies, such as a package's newer
 * System.Collections.Immutable.dll. The C# compiler, the transcoder and .NET's host must all take the same copy. */
#ifndef HYB_OVERRIDES_H
#define HYB_OVERRIDES_H

#include "steps/plan.h"

/* Drops the references of which .NET has a copy that is as new, and lists the others in plan->overrides. */
bool overrides_resolve(Plan *plan);
/* Writes NAME.deps.json, without which the host always takes .NET's copy. */
bool overrides_write_dependencies(const Plan *plan);

#endif
