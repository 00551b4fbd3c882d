#include "pipeline/cub.h"

#include <hybridizer/cub_call.h>
#include <stdio.h>

#include "base/files.h"
#include "pipeline/architectures.h"
#include "pipeline/compiler_output.h"
#include "pipeline/nvrtc.h"

const char *cub_source(const Plan *plan) {
  return plan_flavor_file(plan, "CUDA", ".cub.cu");
}

const char *cub_library(const Plan *plan) {
  return plan_flavor_file(plan, "CUDA", HYB_CUB_LIBRARY_ENDING);
}

/* Only .NET calls primitives, and it never loads a satellite that a C target has to itself or carries inside.
 * NVRTC cannot compile CUB's host code, so there the C# kernels serve. */
bool cub_is_needed(const Plan *plan) {
  return plan->kind != PLAN_HOST && !plan->embed && list_contains(plan->flavors, "CUDA") &&
         !nvrtc_is_library(plan->nvcc) && system_status(cub_source(plan)).exists;
}

static const char *object_of(const Plan *plan) {
  return plan_flavor_file(plan, "CUDA", ".cub.o");
}

static void show_output(const Plan *plan, const Step *step, const char *output, bool succeeded) {
  (void)plan, (void)step, (void)succeeded;
  fputs(output, stderr);
}

Step cub_compile_step(const Plan *plan, StringList codes) {
  const char *source = cub_source(plan), *object = object_of(plan);
  Step step = {.title = string_format("compile %s", source),
               .depfile = string_format("%s.d", object),
               .is_cached = true,
               .show_output = show_output};
  /* Hidden, so that the program's own CUB, perhaps of another version, stays apart. */
  LIST_ADD(&step.command, plan->nvcc, "-c", "-O1", "--threads=0");
  if (!SYSTEM_IS_WINDOWS) LIST_ADD(&step.command, "-Xcompiler=-fPIC,-fvisibility=hidden");
  architectures_add_flags(&step.command, codes);
  list_add_list(&step.command, plan->nvcc_flags);
  LIST_ADD(&step.command, "-std=c++17", compiler_include_option(), "-MD", "-MF", step.depfile, source, "-o", object);
  LIST_ADD(&step.inputs, source);
  LIST_ADD(&step.outputs, object);
  return step;
}

/* nvcc links, since it alone knows where its static cudart is. The library is stripped here, since a later strip would
 * make it another file than the manifest describes. */
Step cub_link_step(const Plan *plan) {
  const char *library = cub_library(plan);
  Step step = {.title = string_format("link %s", library)};
  LIST_ADD(&step.command, plan->nvcc, "-shared", "--no-device-link", "-Wno-deprecated-gpu-targets");
  if (!SYSTEM_IS_WINDOWS) LIST_ADD(&step.command, "-Xlinker=--no-undefined,--exclude-libs=ALL,--strip-all");
  list_add_list(&step.command, plan->nvcc_flags);
  LIST_ADD(&step.command, object_of(plan), "-o", library);
  LIST_ADD(&step.inputs, object_of(plan));
  LIST_ADD(&step.outputs, library);
  return step;
}
