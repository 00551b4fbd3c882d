/* toolchain.h: what steers nvcc and the C++ compiler, apart from their command and the files that they say they read.
 * For a step that runs another program, there is nothing of this kind. */
#ifndef HYB_TOOLCHAIN_H
#define HYB_TOOLCHAIN_H

#include "steps/description.h"

/* Its path, and a line for each variable of the environment that `program` reads and that is set. */
const char *toolchain_environment(const Plan *plan, const char *program);
/* The programs that the compiler calls, and the files that its options name. */
StringList toolchain_files(const Plan *plan, const Step *step);
/* Of the command and of those variables, cut so that each path in an option stands alone. */
StringList toolchain_words(const Plan *plan, const Step *step);

/* Those of the step's headers that are not the system's. */
StringList toolchain_own_headers(const Plan *plan, const Step *step, StringList headers);
/* The paths at which a file might shadow one of these headers. */
StringList toolchain_shadowing_paths(const Plan *plan, const Step *step, StringList headers);

#endif
