#include "satellite.h"

#include <string.h>

#include "architectures.h"
#include "assembly.h"
#include "compiler_output.h"
#include "cub.h"
#include "library.h"
#include "support/flavors.h"
#include "system.h"

/* Line info alone leaves the code as fast as ever, which is what a profiler needs. */
static bool is_for_debugger(const Plan *plan) {
  return plan->debug && plan->line_info;
}

/* These two start the command that compiles the kernels, and add what the command that links them needs. */
static void add_cuda_flags(const Plan *plan, StringList codes, const char *compiled, StringList *compile,
                           StringList *link) {
  /* .NET never fuses a multiplication with an addition. */
  LIST_ADD(compile, plan->nvcc, "-fatbin", "--threads=0", plan->fast_math ? "--use_fast_math" : "--fmad=false");
  if (plan->line_info) LIST_ADD(compile, is_for_debugger(plan) ? "-G" : "-lineinfo");
  architectures_add_flags(compile, codes);
  for (int i = 0, count = compiler_header_folders(plan).count; i < count; i++)
    LIST_ADD(compile, string_format("-Xcompiler=-iquote,%s", compiler_header_link(i)));
  list_add_list(compile, plan->nvcc_flags);
  LIST_ADD(link, string_format("-DHYB_IMAGE_FILE=\"%s\"", compiled),
           string_format("-DHYB_ARCHITECTURES=\"%s\"", list_join(codes, " ")));
}

static void add_cpu_flags(const Plan *plan, const Flavor *flavor, const char *compiled, StringList *compile,
                          StringList *link) {
  const char *level = is_for_debugger(plan) && !flavor->vector_bytes ? "-O0" : "-O3";
  LIST_ADD(compile, plan->cxx, "-c", level, "-fopenmp", "-fPIC", "-fvisibility=hidden", "-fno-strict-aliasing",
           "-fno-math-errno", plan->fast_math ? "-ffp-contract=fast" : "-ffp-contract=off");
  list_add_list(compile, string_split(flavor->instruction_sets, " "));
  /* Not -ffast-math: it would drop the tests for NaN that keep conversions to integers defined. */
  if (plan->fast_math)
    LIST_ADD(compile, "-fassociative-math", "-freciprocal-math", "-fno-signed-zeros", "-fno-trapping-math");
  if (plan->line_info) LIST_ADD(compile, "-g");
  for (int i = 0, count = compiler_header_folders(plan).count; i < count; i++)
    LIST_ADD(compile, "-iquote", compiler_header_link(i));
  LIST_ADD(link, "-fopenmp", compiled);
}

StringList satellite_flavors(void) {
  return string_split(FLAVOR_NAMES, " ");
}

static const char *source_of(const Plan *plan, const Flavor *flavor) {
  return plan_flavor_file(plan, flavor->name, flavor->is_gpu ? ".cu" : ".cpp");
}

static const char manifest_symbol[] = "hybridizer_manifest";

bool satellite_is_one(const char *path) {
  FileContent content = system_read(path);
  return content.bytes && text_starts_with(content.bytes, "\177ELF") &&
         memmem(content.bytes, content.size, manifest_symbol, sizeof manifest_symbol);
}

const HybManifest *satellite_open(const char *path) {
  if (!satellite_is_one(path)) {
    report_error(system_status(path).exists ? "'%s' is not a Hybridizer satellite" : "there is no file '%s'", path);
    return NULL;
  }
  const HybManifest *manifest = library_find_data(path, manifest_symbol);
  if (!manifest || manifest->version == HYB_MANIFEST_VERSION) return manifest;
  report_error("'%s' was built by another version of Hybridizer; rebuild it", path);
  return NULL;
}

static StringList assemblies_of(const Plan *plan) {
  StringList assemblies = {0};
  LIST_ADD(&assemblies, plan_file(plan, ".dll"));
  list_add_list(&assemblies, plan->references);
  return assemblies;
}

static void add_option(StringList *command, const char *option, const char *value) {
  if (*value) LIST_ADD(command, option, value);
}

static StringList transcoder_command(const Plan *plan, const char *folder, bool line_info) {
  StringList command = {0};
  LIST_ADD(&command, system_installed_path("bin/hybridizer"), "--dll-fullpaths", list_join(assemblies_of(plan), ";"),
           "--flavors", list_join(plan->source_flavors, ";"), "--working-directory", folder, "--framework-directory",
           plan->framework_directory);
  if (line_info) LIST_ADD(&command, "--generate-line-info");
  if (!plan->checks) LIST_ADD(&command, "--no-checks");
  if (plan->report_loops) LIST_ADD(&command, "--report-loops");
  if (plan->hints) LIST_ADD(&command, "--hints");
  if (plan->check_shared_memory) LIST_ADD(&command, "--check-shared-memory");
  add_option(&command, "--builtins", list_join(plan->builtins, ";"));
  add_option(&command, "--no-warn", list_join(plan->no_warn, ";"));
  add_option(&command, "--warn-as-error", list_join(plan->warnings_as_errors, ";"));
  add_option(&command, "--kernel-trace-level", plan->trace.level);
  add_option(&command, "--kernel-trace-mask", plan->trace.mask);
  add_option(&command, "--kernel-trace-block", plan->trace.block);
  add_option(&command, "--kernel-trace-ids", plan->trace.ids);
  return command;
}

static bool run_logged(StringList command, const char *log) {
  int process = system_start(command, log);
  return process && system_wait(process, list_join(command, " "));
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
  if (!run_logged(transcoder_command(plan, folder, true), log) || run_logged(command, log)) return output;
  const char *located = system_read(log).bytes;
  return located && *located ? located : output;
}

static void show_compiler_output(const Plan *plan, const Step *step, const char *output, bool succeeded) {
  if (!succeeded && !plan->line_info) output = repeat_with_lines(plan, step, output);
  compiler_output_show(plan, step->inputs.items[0], output);
}

static bool transcode(Build *build) {
  const Plan *plan = &build->plan;
  Step step = {.title = "translate the kernels", .depfile = "transcoder.d"};
  step.command = transcoder_command(plan, ".", plan->line_info);
  if (is_for_debugger(plan)) LIST_ADD(&step.command, "--debuggable");
  LIST_ADD(&step.command, "--depfile", step.depfile);
  list_add_list(&step.inputs, assemblies_of(plan));
  list_add_list(&step.inputs, plan->builtins);
  LIST_ADD(&step.inputs, plan_file(plan, ".pdb"), system_installed_path(MANAGED_LIBRARY),
           system_installed_path("lib/hybridizer/Hybridizer.KernelLibrary.dll"));
  LIST_ADD(&step.outputs, step.depfile);
  LIST_ADD(&step.command, "--no-legacy-files");
  StringList flavors = satellite_flavors();
  for (int i = 0; i < flavors.count; i++) {
    const char *source = source_of(plan, flavor_find(flavors.items[i]));
    if (list_contains(plan->source_flavors, flavors.items[i])) {
      LIST_ADD(&step.outputs, source, plan_flavor_file(plan, flavors.items[i], ".manifest.c"));
    } else if (!system_remove(source)) {
      return false;
    }
  }
  LIST_ADD(&step.outputs, cub_source(plan));
  if (!list_contains(plan->source_flavors, "CUDA") && !system_remove(cub_source(plan))) return false;
  return steps_run(build, &step, 1);
}

/* Each has room for a step per flavor and one more. */
typedef struct {
  Step *compiles, *links;
  int compile_count, link_count;
  Step last_link; /* CUB's, if it has a title */
} Steps;

/* The manifest changes with every edit of the C#, so it is compiled as part of the quick link step. */
static bool describe_steps(const Plan *plan, const Flavor *flavor, Steps *steps) {
  Step *compile = &steps->compiles[steps->compile_count++], *link = &steps->links[steps->link_count++];
  const char *source = source_of(plan, flavor);
  const char *compiled = plan_flavor_file(plan, flavor->name, flavor->is_gpu ? ".fatbin" : ".o");
  const char *manifest = plan_flavor_file(plan, flavor->name, ".manifest.c");
  const char *satellite = plan_flavor_file(plan, flavor->name, ".dll");
  StringList codes = {0};
  if (!compiler_link_headers(plan, source) || (flavor->is_gpu && !architectures_resolve(plan, &codes))) return false;
  *compile = (Step){.title = string_format("compile %s", source), .depfile = string_format("%s.d", compiled)};
  *link = (Step){.title = string_format("link %s", satellite), .depfile = string_format("%s.d", satellite)};

  const char *linked = satellite;
  if (flavor->is_gpu && system_status(cub_source(plan)).exists) {
    linked = plan_flavor_file(plan, flavor->name, ".manifest.o");
    link->title = string_format("compile %s", manifest);
    LIST_ADD(&link->command, plan->cxx, "-c", "-fPIC");
    steps->compiles[steps->compile_count++] = cub_compile_step(plan, codes);
    steps->last_link = cub_link_step(plan, linked, satellite);
  } else {
    LIST_ADD(&link->command, plan->cxx, "-shared", "-fPIC", "-Wl,--as-needed", "-Wl,--no-undefined");
  }
  if (flavor->is_gpu)
    add_cuda_flags(plan, codes, compiled, &compile->command, &link->command);
  else
    add_cpu_flags(plan, flavor, compiled, &compile->command, &link->command);
  if (plan->fast_math) LIST_ADD(&compile->command, "-DHYB_FAST_MATH");
  LIST_ADD(&compile->command, "-std=c++17", "-Iinclude", "-MD", "-MF", compile->depfile, source, "-o", compiled);
  LIST_ADD(&link->command, string_format("-DHYB_FLAVOR=\"%s\"", flavor->name), "-include", "hybridizer/flavor_note.h");
  LIST_ADD(&link->command, "-Iinclude", "-MMD", "-MF", link->depfile, "-x", "c", manifest, "-o", linked);

  compile->is_cached = true;
  compile->show_output = show_compiler_output;
  LIST_ADD(&compile->inputs, source);
  LIST_ADD(&compile->outputs, compiled);
  LIST_ADD(&link->inputs, manifest, compiled);
  LIST_ADD(&link->outputs, linked);
  return true;
}

bool satellites_build(Build *build) {
  /* nvcc splits an option at commas and hands it to a shell, so the installation's path is kept from it. */
  if (!transcode(build) || !system_link("include", system_installed_path("include"))) return false;
  StringList flavors = build->plan.flavors;
  size_t room = (size_t)(flavors.count + 1) * sizeof(Step);
  Steps steps = {.compiles = memory_allocate(room), .links = memory_allocate(room)};
  for (int i = 0; i < flavors.count; i++) {
    const Flavor *flavor = flavor_find(flavors.items[i]);
    if (!flavor) return report_error("%s: there is no flavor '%s'", build->plan.name, flavors.items[i]);
    if (!describe_steps(&build->plan, flavor, &steps)) return false;
  }
  return steps_run(build, steps.compiles, steps.compile_count) && steps_run(build, steps.links, steps.link_count) &&
         (!steps.last_link.title || steps_run(build, &steps.last_link, 1));
}
