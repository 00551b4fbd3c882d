/* editor_project.h: NAME.csproj, which tells editors how the C# is compiled. Building it runs the CMake build: see
 * HybridizerEditor.targets. */
#ifndef HYB_EDITOR_PROJECT_H
#define HYB_EDITOR_PROJECT_H

#include "steps/plan.h"

/* With all that the compiler gets, apart from .NET's own references. */
bool editor_project_write(const Plan *plan, StringList sources, StringList references, StringList symbols);

#endif
