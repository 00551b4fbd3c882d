#include "pipeline/translation.h"

#include "base/files.h"
#include "pipeline/assembly.h"
#include "pipeline/cub.h"
#include "pipeline/framework.h"

const char *translation_source(const Plan *plan, const Flavor *flavor) {
  return plan_flavor_file(plan, flavor->name, flavor->is_gpu ? ".cu" : ".cpp");
}

const char *translation_manifest(const Plan *plan, const Flavor *flavor) {
  return plan_flavor_file(plan, flavor->name, flavor->is_gpu ? ".manifest" : ".manifest.c");
}

bool translation_text_plan(const Plan *plan, Plan *text) {
  *text = *plan;
  text->name = string_format("text/%s", plan->name);
  text->fast_math = text->line_info = false;
  return plan->kind != PLAN_PROGRAM && system_status(translation_source(text, flavor_find("OMP"))).exists;
}

StringList translation_assemblies_in(const Plan *plan, const char *folder) {
  StringList satellites = {0}, flavors = string_split(FLAVOR_NAMES, " ");
  FOR_EACH (flavor, flavors) LIST_ADD(&satellites, plan_flavor_file(plan, flavor, ".dll"));
  StringList assemblies = {0}, paths = system_list(folder, ".dll");
  FOR_EACH (path, paths)
    if (!list_contains(satellites, system_file_name(path))) LIST_ADD(&assemblies, path);
  return assemblies;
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

StringList translation_command(const Plan *plan, const char *folder, bool line_info) {
  StringList command = {0};
  LIST_ADD(&command, system_installed_path("bin/hybridizer" SYSTEM_PROGRAM_ENDING), "--dll-fullpaths",
           list_join(assemblies_of(plan), ";"), "--flavors", list_join(plan->source_flavors, ";"),
           "--working-directory", folder, "--framework-directory", plan->framework_directory);
  if (plan->framework_is_stand_in) LIST_ADD(&command, "--missing-dotnet", plan->dotnet_version);
  if (line_info) LIST_ADD(&command, "--generate-line-info");
  if (plan->fast_math) LIST_ADD(&command, "--reassociate");
  if (!plan->checks) LIST_ADD(&command, "--no-checks");
  if (plan->report_loops) LIST_ADD(&command, "--report-loops");
  if (plan->hints) LIST_ADD(&command, "--hints");
  if (plan->check_shared_memory) LIST_ADD(&command, "--check-shared-memory");
  add_option(&command, "--packages", list_join(plan->packages, ";"));
  add_option(&command, "--builtins", list_join(plan->builtins, ";"));
  add_option(&command, "--no-warn", list_join(plan->no_warn, ";"));
  add_option(&command, "--warn-as-error", list_join(plan->warnings_as_errors, ";"));
  add_option(&command, "--kernel-trace-level", plan->trace.level);
  add_option(&command, "--kernel-trace-mask", plan->trace.mask);
  add_option(&command, "--kernel-trace-block", plan->trace.block);
  add_option(&command, "--kernel-trace-ids", plan->trace.ids);
  return command;
}

bool translation_build(Build *build) {
  const Plan *plan = &build->plan;
  if (!framework_choose(&build->plan)) return false;
  Step step = {.title = "translate the kernels", .depfile = TRANSLATION_DEPFILE};
  step.command = translation_command(plan, ".", plan->line_info);
  if (plan_is_for_debugger(plan)) LIST_ADD(&step.command, "--debuggable");
  LIST_ADD(&step.command, "--depfile", step.depfile);
  list_add_list(&step.inputs, assemblies_of(plan));
  /* The transcoder lists those that it read, but a new one may take the place of one of .NET's. */
  list_add_list(&step.inputs, translation_assemblies_in(plan, "."));
  list_add_list(&step.inputs, plan->builtins);
  LIST_ADD(&step.inputs, plan_file(plan, ".pdb"), system_installed_path(MANAGED_LIBRARY),
           system_installed_path("lib/hybridizer/Hybridizer.KernelLibrary.dll"));
  LIST_ADD(&step.outputs, step.depfile);
  LIST_ADD(&step.command, "--no-legacy-files");
  if (plan->kind != PLAN_PROGRAM) {
    Plan text;
    translation_text_plan(plan, &text);
    LIST_ADD(&step.command, "--text-program");
    LIST_ADD(&step.outputs, translation_source(&text, flavor_find("OMP")));
  }
  StringList flavors = string_split(FLAVOR_NAMES, " ");
  for (int i = 0; i < flavors.count; i++) {
    const char *source = translation_source(plan, flavor_find(flavors.items[i]));
    if (list_contains(plan->source_flavors, flavors.items[i])) {
      LIST_ADD(&step.outputs, source, translation_manifest(plan, flavor_find(flavors.items[i])));
    } else if (!system_remove(source)) {
      return false;
    }
  }
  LIST_ADD(&step.outputs, cub_source(plan));
  if (!list_contains(plan->source_flavors, "CUDA") && !system_remove(cub_source(plan))) return false;
  return steps_run(build, &step, 1);
}
