#include "pipeline/satellite.h"

#include "base/programs.h"
#include "pipeline/architectures.h"
#include "pipeline/compiler_output.h"
#include "pipeline/cub.h"
#include "pipeline/translation.h"

/* These two start the command that compiles the kernels, and add what the command that links them needs. */
static void add_cuda_flags(const Plan *plan, StringList codes, const char *compiled, StringList *compile,
                           StringList *link) {
  /* .NET never fuses a multiplication with an addition. */
  LIST_ADD(compile, plan->nvcc, "-fatbin", "--threads=0", plan->fast_math ? "--use_fast_math" : "--fmad=false");
  if (plan->line_info) LIST_ADD(compile, plan_is_for_debugger(plan) ? "-G" : "-lineinfo");
  architectures_add_flags(compile, codes);
  for (int i = 0, count = compiler_header_folders(plan).count; i < count; i++)
    LIST_ADD(compile, string_format("-Xcompiler=-iquote,%s", compiler_header_link(i)));
  list_add_list(compile, plan->nvcc_flags);
  LIST_ADD(link, string_format("-DHYB_IMAGE_FILE=\"%s\"", compiled),
           string_format("-DHYB_ARCHITECTURES=\"%s\"", list_join(codes, " ")));
}

static void add_cpu_flags(const Plan *plan, const Flavor *flavor, const char *compiled, StringList *compile,
                          StringList *link) {
  const char *level = plan_is_for_debugger(plan) && !flavor->vector_bytes ? "-O0" : "-O3";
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

/* Each has room for a step per flavor and one more. */
typedef struct {
  Step *compiles, *links;
  int compile_count, link_count;
  Step last_link; /* CUB's, if it has a title */
} Steps;

/* The manifest changes with every edit of the C#, so it is compiled as part of the quick link step. */
static bool describe_steps(const Plan *plan, const Flavor *flavor, Steps *steps) {
  Step *compile = &steps->compiles[steps->compile_count++], *link = &steps->links[steps->link_count++];
  const char *source = translation_source(plan, flavor);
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
  if (!translation_build(build) || !system_link("include", system_installed_path("include"))) return false;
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
