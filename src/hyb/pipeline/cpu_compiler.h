/* cpu_compiler.h: the commands that compile and link a CPU satellite. They depend on what the C++ compiler builds for,
 * which is Windows if hyb runs there, or if the compiler has "mingw" in its name. */
#ifndef HYB_CPU_COMPILER_H
#define HYB_CPU_COMPILER_H

#include "steps/plan.h"
#include "support/flavors.h"

typedef enum {
  ABI_LINUX,
  ABI_MINGW,
  ABI_MSVC, /* by clang or clang-cl */
} CompilerAbi;

CompilerAbi cpu_compiler_abi(const Plan *plan);
/* The program, set to take GCC's options. */
StringList cpu_compiler_command(const Plan *plan);
/* Leaves in the work directory what the two commands below need. */
bool cpu_compiler_prepare(const Plan *plan);

/* Lacks the language's standard, the source and the outputs. */
StringList cpu_compile_command(const Plan *plan, const Flavor *flavor);
StringList cpu_link_command(const Plan *plan, const char *object, const char *manifest, const char *satellite);

#endif
