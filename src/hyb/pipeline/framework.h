/* framework.h: the .NET whose IL a plan's kernels are translated from, which is the one that will run them. */
#ifndef HYB_FRAMEWORK_H
#define HYB_FRAMEWORK_H

#include "metadata/versions.h"
#include "steps/plan.h"

/* Sets plan->framework_directory, unless the plan gives it, and plan->framework_is_stand_in. */
bool framework_choose(Plan *plan);
/* Of an assembly, such as one of the framework's. False, after an error, if it is none. */
bool framework_read_versions(const char *path, AssemblyVersions *versions);

#endif
