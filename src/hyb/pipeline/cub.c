#include "pipeline/cub.h"

#include <stdio.h>

#include "pipeline/architectures.h"

const char *cub_source(const Plan *plan) {
  return plan_flavor_file(plan, "CUDA", ".cub.cu");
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
  LIST_ADD(&step.command, plan->nvcc, "-c", "-O1", "--threads=0", "-Xcompiler=-fPIC,-fvisibility=hidden");
  architectures_add_flags(&step.command, codes);
  list_add_list(&step.command, plan->nvcc_flags);
  LIST_ADD(&step.command, "-std=c++17", "-Iinclude", "-MD", "-MF", step.depfile, source, "-o", object);
  LIST_ADD(&step.inputs, source);
  LIST_ADD(&step.outputs, object);
  return step;
}

/* nvcc links, since it alone knows where its static cudart is. */
Step cub_link_step(const Plan *plan, const char *manifest, const char *satellite) {
  Step step = {.title = string_format("link %s", satellite)};
  LIST_ADD(&step.command, plan->nvcc, "-shared", "--no-device-link", "-Wno-deprecated-gpu-targets",
           "-Xlinker=--no-undefined,--exclude-libs=ALL");
  list_add_list(&step.command, plan->nvcc_flags);
  LIST_ADD(&step.command, manifest, object_of(plan), "-o", satellite);
  LIST_ADD(&step.inputs, manifest, object_of(plan));
  LIST_ADD(&step.outputs, satellite);
  return step;
}
