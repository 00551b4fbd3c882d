#include "pipeline/cpu_compiler.h"

#include <string.h>

#include "base/programs.h"
#include "pipeline/compiler_output.h"

/* Fibers return on another stack than they were called on. Several distributions' compilers would mark that code as
 * safe for shadow stacks, and then it crashes where they are on. */
#ifdef __aarch64__
#define NO_SHADOW_STACK "-mbranch-protection=none"
#else
#define NO_SHADOW_STACK "-fcf-protection=none"
#endif

static bool is_named(const Plan *plan, const char *part) {
  return strstr(system_file_name(plan->cxx), part) != NULL;
}

StringList cpu_compiler_command(const Plan *plan) {
  StringList command = {0};
  LIST_ADD(&command, plan->cxx);
  if (is_named(plan, "clang-cl")) LIST_ADD(&command, "--driver-mode=g++");
  return command;
}

/* Whether clang has this macro after C's headers. It may be built for MSVC or for MinGW, and with either C library. */
static bool clang_defines(const Plan *plan, const char *name) {
  static const char *asked = "", *macros;
  if (!text_equal(asked, plan->cxx)) {
    StringList command = cpu_compiler_command(plan);
    LIST_ADD(&command, "-E", "-dM", "-include", "stdlib.h", "-x", "c", SYSTEM_NULL_DEVICE);
    macros = system_capture(command);
    asked = plan->cxx;
  }
  return macros && strstr(macros, string_format("#define %s ", name));
}

CompilerAbi cpu_compiler_abi(const Plan *plan) {
  if (!SYSTEM_IS_WINDOWS && !is_named(plan, "mingw")) return ABI_LINUX;
  return is_named(plan, "clang") && clang_defines(plan, "_MSC_VER") ? ABI_MSVC : ABI_MINGW;
}

/* A satellite shares its heap with the runtime, and its mathematics with .NET, so it needs their Universal CRT. Some
 * builds of MinGW ask for msvcrt, and find a linker script of ours under that name. */
static bool replaces_msvcrt(const Plan *plan) {
  return cpu_compiler_abi(plan) == ABI_MINGW && !(is_named(plan, "clang") && clang_defines(plan, "_UCRT"));
}

bool cpu_compiler_prepare(const Plan *plan) {
  if (system_compare_ignoring_case(system_file_name(plan->cxx), "cl.exe") == 0)
    return report_error("%s: hyb cannot run MSVC; choose clang-cl, clang++ or MinGW's g++ instead", plan->name);
  return !replaces_msvcrt(plan) || system_update("libmsvcrt.a", HYBRIDIZER_UCRT_SCRIPT ";");
}

static void add_abi_flags(const Plan *plan, StringList *compile) {
  CompilerAbi abi = cpu_compiler_abi(plan);
  if (abi == ABI_LINUX) LIST_ADD(compile, "-fPIC", "-fvisibility=hidden", NO_SHADOW_STACK);
  if (abi != ABI_MINGW) return;
  /* Without big-obj a file has at most 32767 sections, and each inline function takes three. */
  LIST_ADD(compile, "-D_UCRT", "-Wa,-mbig-obj");
  /* On Windows GCC aligns the stack to 16 bytes only, yet spills wider registers as if they were aligned (bug 54412).
   */
  if (!is_named(plan, "clang")) LIST_ADD(compile, "-Wa,-muse-unaligned-vector-move");
}

StringList cpu_compile_command(const Plan *plan, const Flavor *flavor) {
  StringList compile = cpu_compiler_command(plan);
  const char *level = plan_is_for_debugger(plan) && !flavor->vector_bytes ? "-O0" : "-O3";
  LIST_ADD(&compile, "-c", level, "-fopenmp");
  add_abi_flags(plan, &compile);
  LIST_ADD(&compile, "-fno-strict-aliasing", "-fno-math-errno",
           plan->fast_math ? "-ffp-contract=fast" : "-ffp-contract=off");
  list_add_list(&compile, string_split(flavor->instruction_sets, " "));
  /* Not -ffast-math: it would drop the tests for NaN that keep conversions to integers defined. */
  if (plan->fast_math)
    LIST_ADD(&compile, "-fassociative-math", "-freciprocal-math", "-fno-signed-zeros", "-fno-trapping-math");
  if (plan->line_info) LIST_ADD(&compile, "-g");
  for (int i = 0, count = compiler_header_folders(plan).count; i < count; i++)
    LIST_ADD(&compile, "-iquote", compiler_header_link(plan, i));
  return compile;
}

StringList cpu_link_command(const Plan *plan, const char *object, const char *manifest, const char *satellite) {
  StringList link = cpu_compiler_command(plan);
  CompilerAbi abi = cpu_compiler_abi(plan);
  LIST_ADD(&link, "-shared");
  /* The manifest must be the last that is loaded, and without -z now lld would put its lazy bindings after it. */
  if (abi == ABI_LINUX) LIST_ADD(&link, "-fPIC", "-Wl,--as-needed", "-Wl,--no-undefined", "-Wl,-z,now");
  /* The program then needs no DLL of the compiler's. */
  if (abi == ABI_MINGW) LIST_ADD(&link, "-static", "-Wl,--no-insert-timestamp");
  if (replaces_msvcrt(plan)) LIST_ADD(&link, "-L.");
  /* For __builtin_cpu_supports. */
  if (abi == ABI_MSVC) LIST_ADD(&link, "--rtlib=compiler-rt");
  if (abi == ABI_MINGW && !plan->line_info) LIST_ADD(&link, "-s");
  if (abi == ABI_MSVC && plan->line_info) LIST_ADD(&link, "-g");
  LIST_ADD(&link, object, "-x", "c", manifest, "-o", satellite);
  /* LLVM's OpenMP exists only as a DLL. */
  LIST_ADD(&link, abi == ABI_MINGW && is_named(plan, "clang") ? "-Wl,-Bdynamic,-lomp,-Bstatic" : "-fopenmp");
  /* Ahead of MinGW's own fma, which rounds twice. */
  if (abi == ABI_MINGW) LIST_ADD(&link, "-Wl,-lucrt");
  return link;
}
