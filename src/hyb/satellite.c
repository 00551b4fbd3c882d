#include "satellite.h"

#include <string.h>

#include "architectures.h"
#include "assembly.h"
#include "compiler_output.h"
#include "system.h"

typedef struct {
  const char *name;
  const char *source_ending;
  const char *compiled_ending;
  /* Starts the command that compiles the kernels, and adds what the command that links them needs. */
  bool (*add_flags)(const Plan *plan, const char *compiled, List *compile, List *link);
} Flavor;

static bool add_cuda_flags(const Plan *plan, const char *compiled, List *compile, List *link) {
  List codes = {0};
  if (!architectures_resolve(plan, &codes)) return false;
  /* .NET never fuses a multiplication with an addition. */
  LIST_ADD(compile, plan->nvcc, "-fatbin", "--threads=0", plan->fast_math ? "--use_fast_math" : "--fmad=false");
  if (plan->line_info) LIST_ADD(compile, "-lineinfo");
  for (int i = 0; i < codes.count; i++)
    LIST_ADD(compile, text_format("-gencode=arch=compute%s,code=%s", strchr(codes.items[i], '_'), codes.items[i]));
  for (int i = 0, count = compiler_header_folders(plan).count; i < count; i++)
    LIST_ADD(compile, text_format("-Xcompiler=-iquote,%s", compiler_header_link(i)));
  list_add_list(compile, plan->nvcc_flags);
  LIST_ADD(link, text_format("-DHYB_IMAGE_FILE=\"%s\"", compiled),
           text_format("-DHYB_ARCHITECTURES=\"%s\"", list_join(codes, " ")));
  return true;
}

static bool add_openmp_flags(const Plan *plan, const char *compiled, List *compile, List *link) {
  LIST_ADD(compile, plan->cxx, "-c", "-O3", "-fopenmp", "-fPIC", "-fvisibility=hidden", "-fno-strict-aliasing",
           "-fno-math-errno", plan->fast_math ? "-ffp-contract=fast" : "-ffp-contract=off");
  /* Not -ffast-math: it would drop the tests for NaN that keep conversions to integers defined. */
  if (plan->fast_math)
    LIST_ADD(compile, "-fassociative-math", "-freciprocal-math", "-fno-signed-zeros", "-fno-trapping-math");
  if (plan->line_info) LIST_ADD(compile, "-g");
  for (int i = 0, count = compiler_header_folders(plan).count; i < count; i++)
    LIST_ADD(compile, "-iquote", compiler_header_link(i));
  LIST_ADD(link, "-fopenmp", compiled);
  return true;
}

static const Flavor flavors[] = {
    {"CUDA", ".cu", ".fatbin", add_cuda_flags},
    {"OMP", ".cpp", ".o", add_openmp_flags},
};
enum { FLAVOR_COUNT = sizeof flavors / sizeof *flavors };

List satellite_flavors(void) {
  List names = {0};
  for (int i = 0; i < FLAVOR_COUNT; i++) LIST_ADD(&names, flavors[i].name);
  return names;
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
  const HybManifest *manifest = system_find_symbol(path, manifest_symbol);
  if (!manifest || manifest->version == HYB_MANIFEST_VERSION) return manifest;
  report_error("'%s' was built by another version of Hybridizer; rebuild it", path);
  return NULL;
}

static List assemblies_of(const Plan *plan) {
  List assemblies = {0};
  LIST_ADD(&assemblies, plan_file(plan, ".dll"));
  list_add_list(&assemblies, plan->references);
  return assemblies;
}

static List transcoder_command(const Plan *plan, const char *folder, bool line_info) {
  List command = {0};
  LIST_ADD(&command, system_installed_path("bin/hybridizer"), "--dll-fullpaths", list_join(assemblies_of(plan), ";"),
           "--flavors", list_join(plan->source_flavors, ";"), "--working-directory", folder, "--framework-directory",
           plan->framework_directory);
  if (line_info) LIST_ADD(&command, "--generate-line-info");
  if (!plan->checks) LIST_ADD(&command, "--no-checks");
  if (plan->builtins.count > 0) LIST_ADD(&command, "--builtins", list_join(plan->builtins, ";"));
  return command;
}

static bool run_logged(List command, const char *log) {
  int process = system_start(command, log);
  return process && system_wait(process, list_join(command, " "));
}

/* Code without #line is translated and compiled once more with it, so that the errors name C# lines. */
static const char *repeat_with_lines(const Plan *plan, const Step *step, const char *output) {
  static const char folder[] = "with-lines";
  const char *log = text_format("%s.log", folder);
  List command = {0};
  for (int i = 0; i < step->command.count; i++) {
    const char *word = step->command.items[i];
    bool is_file = list_contains(step->inputs, word) || list_contains(step->outputs, word) || word == step->depfile;
    LIST_ADD(&command, is_file ? text_format("%s/%s", folder, word) : word);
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
  LIST_ADD(&step.command, "--depfile", step.depfile);
  list_add_list(&step.inputs, assemblies_of(plan));
  list_add_list(&step.inputs, plan->builtins);
  LIST_ADD(&step.inputs, plan_file(plan, ".pdb"), system_installed_path(MANAGED_LIBRARY),
           system_installed_path("lib/hybridizer/Hybridizer.KernelLibrary.dll"));
  LIST_ADD(&step.outputs, step.depfile);
  LIST_ADD(&step.command, "--no-legacy-files");
  for (int i = 0; i < FLAVOR_COUNT; i++) {
    const char *source = plan_flavor_file(plan, flavors[i].name, flavors[i].source_ending);
    if (list_contains(plan->source_flavors, flavors[i].name)) {
      LIST_ADD(&step.outputs, source, plan_flavor_file(plan, flavors[i].name, ".manifest.c"));
    } else if (!system_remove(source)) {
      return false;
    }
  }
  return steps_run(build, &step, 1);
}

/* The manifest changes with every edit of the C#, so it is compiled as part of the quick link step. */
static bool describe_steps(const Plan *plan, const Flavor *flavor, Step *compile, Step *link) {
  const char *source = plan_flavor_file(plan, flavor->name, flavor->source_ending);
  const char *compiled = plan_flavor_file(plan, flavor->name, flavor->compiled_ending);
  const char *manifest = plan_flavor_file(plan, flavor->name, ".manifest.c");
  const char *satellite = plan_flavor_file(plan, flavor->name, ".dll");
  if (!compiler_link_headers(plan, source)) return false;
  *compile = (Step){.title = text_format("compile %s", source), .depfile = text_format("%s.d", compiled)};
  *link = (Step){.title = text_format("link %s", satellite), .depfile = text_format("%s.d", satellite)};

  LIST_ADD(&link->command, plan->cxx, "-shared", "-fPIC", "-Wl,--as-needed", "-Wl,--no-undefined");
  if (!flavor->add_flags(plan, compiled, &compile->command, &link->command)) return false;
  if (plan->fast_math) LIST_ADD(&compile->command, "-DHYB_FAST_MATH");
  LIST_ADD(&compile->command, "-std=c++17", "-Iinclude", "-MMD", "-MF", compile->depfile, source, "-o", compiled);
  LIST_ADD(&link->command, "-Iinclude", "-MMD", "-MF", link->depfile, "-x", "c", manifest, "-o", satellite);

  compile->show_output = show_compiler_output;
  LIST_ADD(&compile->inputs, source);
  LIST_ADD(&compile->outputs, compiled);
  LIST_ADD(&link->inputs, manifest, compiled);
  LIST_ADD(&link->outputs, satellite);
  return true;
}

bool satellites_build(Build *build) {
  /* nvcc splits an option at commas and hands it to a shell, so the installation's path is kept from it. */
  if (!transcode(build) || !system_link("include", system_installed_path("include"))) return false;
  Step compiles[FLAVOR_COUNT];
  Step links[FLAVOR_COUNT];
  int count = 0;
  for (int i = 0; i < FLAVOR_COUNT; i++) {
    if (!list_contains(build->plan.flavors, flavors[i].name)) continue;
    if (!describe_steps(&build->plan, &flavors[i], &compiles[count], &links[count])) return false;
    count++;
  }
  return steps_run(build, compiles, count) && steps_run(build, links, count);
}
