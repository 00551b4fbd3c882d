#include "pipeline/satellite.h"

#include <stdio.h>

#include "base/programs.h"
#include "pipeline/architectures.h"
#include "pipeline/compiler_output.h"
#include "pipeline/cpu_compiler.h"
#include "pipeline/cub.h"
#include "pipeline/nvrtc.h"
#include "pipeline/satellite_file.h"
#include "pipeline/symbol_versions.h"
#include "pipeline/translation.h"

/* Starts the command that compiles the kernels. */
static void add_cuda_flags(const Plan *plan, StringList codes, StringList *compile) {
  *compile = cuda_command(plan->nvcc, "-fatbin");
  /* .NET never fuses a multiplication with an addition. */
  LIST_ADD(compile, "--threads=0", plan->fast_math ? "--use_fast_math" : "--fmad=false");
  if (plan->line_info) LIST_ADD(compile, plan_is_for_debugger(plan) ? "-G" : "-lineinfo");
  architectures_add_flags(compile, codes);
  for (int i = 0, count = compiler_header_folders(plan).count; i < count; i++)
    LIST_ADD(compile,
             string_format(SYSTEM_IS_WINDOWS ? "-I%s" : "-Xcompiler=-iquote,%s", compiler_header_link(plan, i)));
  list_add_list(compile, plan->nvcc_flags);
}

static bool run_logged(StringList command, const char *log) {
  int process = system_start(command, log);
  return process && system_finish(process, list_join(command, " "));
}

/* Code without #line is translated and compiled once more with it, so that the errors name C# lines. */
static const char *repeat_with_lines(const Plan *plan, const Step *step, const char *output) {
  static const char folder[] = "with-lines";
  const char *log = string_format("%s.log", folder);
  StringList command = {0};
  for (int i = 0; i < step->command.count; i++) {
    const char *word = step->command.items[i];
    bool is_file = list_contains(step->inputs, word) || list_contains(step->outputs, word) || word == step->depfile;
    LIST_ADD(&command, is_file ? string_format("%s/%s", folder, word) : word);
  }
  if (!run_logged(translation_command(plan, folder, true), log) || run_logged(command, log)) return output;
  const char *located = system_read(log).bytes;
  return located && *located ? located : output;
}

static void show_compiler_output(const Plan *plan, const Step *step, const char *output, bool succeeded) {
  if (!succeeded && !plan->line_info) output = repeat_with_lines(plan, step, output);
  compiler_output_show(plan, step->inputs.items[0], output);
}

static const char *compiled_file(const Plan *plan, const Flavor *flavor) {
  return plan_flavor_file(plan, flavor->name, flavor->is_gpu ? ".fatbin" : ".o");
}

/* `codes` are the GPU's architectures. */
static Step compile_step(const Plan *plan, const Flavor *flavor, StringList codes) {
  const char *source = translation_source(plan, flavor), *compiled = compiled_file(plan, flavor);
  Step step = {.title = string_format("compile %s", source),
               .depfile = string_format("%s.d", compiled),
               .is_cached = true,
               .show_output = show_compiler_output};
  if (flavor->is_gpu)
    add_cuda_flags(plan, codes, &step.command);
  else
    step.command = cpu_compile_command(plan, flavor);
  if (plan->fast_math) LIST_ADD(&step.command, "-DHYB_FAST_MATH");
  LIST_ADD(&step.command, "-std=c++17", compiler_include_option(), "-MD", "-MF", step.depfile, source, "-o", compiled);
  LIST_ADD(&step.inputs, source);
  LIST_ADD(&step.outputs, compiled);
  return step;
}

/* The manifest changes with every edit of the C#, so it is compiled as part of this quick step. */
static Step cpu_link_step(const Plan *plan, const Flavor *flavor) {
  const char *compiled = compiled_file(plan, flavor), *manifest = translation_manifest(plan, flavor);
  const char *satellite = plan_flavor_file(plan, flavor->name, ".dll");
  Step step = {.title = string_format("link %s", satellite)};
  step.command = cpu_link_command(plan, compiled, manifest, satellite);
  if (cpu_compiler_abi(plan) == ABI_LINUX) {
    LIST_ADD(&step.command, compiler_include_option(), "-include", "hybridizer/cpu/old_libstdcxx.h");
    step.complete = symbol_versions_lower;
  }
  LIST_ADD(&step.inputs, manifest, compiled);
  LIST_ADD(&step.outputs, satellite);
  return step;
}

/* It has no host code, so it needs no linker. */
static bool link_cuda_satellite(const Plan *plan, const Flavor *flavor, StringList codes) {
  const char *satellite = plan_flavor_file(plan, flavor->name, ".dll");
  if (plan->verbose) printf("hybridizer: link %s\n", satellite);
  CudaParts parts = {.manifest = translation_manifest(plan, flavor),
                     .image = compiled_file(plan, flavor),
                     .architectures = list_join(codes, " "),
                     .cub_library = cub_is_needed(plan) ? cub_library(plan) : NULL};
  return satellite_write_cuda(satellite, parts);
}

typedef LIST(Step) StepList;

bool satellites_build(Build *build) {
  const Plan *plan = &build->plan;
  /* nvcc splits an option at commas and hands it to a shell, so the installation's path is kept from it. */
  if (!translation_build(build) || !system_make_folder_alias("include", system_installed_path("include"))) return false;
  StepList compiles = {0}, links = {0};
  StringList codes = {0};
  const Flavor *gpu = NULL;
  FOR_EACH (name, plan->flavors) {
    const Flavor *flavor = flavor_find(name);
    if (!flavor) return report_error("%s: there is no flavor '%s'", plan->name, name);
    if (!compiler_link_headers(plan, translation_source(plan, flavor)) ||
        !(flavor->is_gpu ? architectures_resolve(plan, &codes) : cpu_compiler_prepare(plan)))
      return false;
    LIST_PUSH(memory_arena(), compiles, compile_step(plan, flavor, codes));
    if (flavor->is_gpu)
      gpu = flavor;
    else
      LIST_PUSH(memory_arena(), links, cpu_link_step(plan, flavor));
  }
  Plan text;
  if (translation_text_plan(plan, &text)) {
    if (!cpu_compiler_prepare(plan)) return false;
    LIST_PUSH(memory_arena(), compiles, compile_step(&text, flavor_find("OMP"), codes));
    LIST_ADD(&LIST_LAST(compiles).command, "-O0"); /* so that it is ready before the kernels */
    LIST_PUSH(memory_arena(), links, cpu_link_step(&text, flavor_find("OMP")));
  }
  if (cub_is_needed(plan)) {
    LIST_PUSH(memory_arena(), compiles, cub_compile_step(plan, codes));
    LIST_PUSH(memory_arena(), links, cub_link_step(plan));
  } else if (!system_remove(cub_library(plan))) {
    return false;
  }
  return steps_run(build, compiles.items, compiles.count) && steps_run(build, links.items, links.count) &&
         (!gpu || link_cuda_satellite(plan, gpu, codes));
}
