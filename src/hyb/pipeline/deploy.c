#include "pipeline/deploy.h"

#include <hybridizer/cub_call.h>
#include <stdio.h>
#include <string.h>

#include "base/files.h"
#include "pipeline/assembly.h"
#include "pipeline/cub.h"
#include "pipeline/overrides.h"
#include "pipeline/satellite.h"
#include "pipeline/satellite_file.h"
#include "support/flavors.h"

/* What follows the assembly's name in the files that these flavors may have. */
static StringList satellite_endings(StringList flavors) {
  StringList endings = {0};
  FOR_EACH (flavor, flavors) LIST_ADD(&endings, string_format("_%s.dll", flavor));
  if (list_contains(flavors, "CUDA")) LIST_ADD(&endings, "_CUDA" HYB_CUB_LIBRARY_ENDING);
  return endings;
}

/* Holds the folder of the last deployment. It lies outside the work directory, which a clean removes. */
static const char *record_path(const Plan *plan) {
  return string_format("%s.deployed", plan->work_directory);
}

bool deploy_withdraw_among(StringList paths) {
  StringList endings = satellite_endings(string_split(FLAVOR_NAMES, " "));
  FOR_EACH (path, paths)
    FOR_EACH (ending, endings)
      if (text_ends_with(path, ending) && satellite_is_ours(path) && !system_remove(path)) return false;
  return true;
}

static bool withdraw_from(const Plan *plan, const char *directory) {
  StringList endings = satellite_endings(string_split(FLAVOR_NAMES, " "));
  FOR_EACH (ending, endings) {
    const char *name = plan_file(plan, ending), *path = string_format("%s/%s", directory, name);
    const char *built = string_format("%s/%s", plan->work_directory, name);
    if ((satellite_is_ours(path) || satellite_is_start_of(path, built)) && !system_remove(path)) return false;
  }
  return system_remove_partial_files(directory);
}

bool deploy_withdraw(const Plan *plan) {
  const char *previous_directory = system_read(record_path(plan)).bytes;
  /* What lies beside a target that carries its satellites may belong to another configuration. */
  return (plan->embed || withdraw_from(plan, plan->output_directory)) &&
         (!previous_directory || withdraw_from(plan, previous_directory));
}

/* `dotnet publish --no-build` would take them from the work directory, with the assembly that they failed for. */
void deploy_withdraw_after_failure(const Plan *plan) {
  deploy_withdraw(plan);
  if (plan->satellites_only) withdraw_from(plan, plan->work_directory);
}

/* The plans of a target's other configurations are NAME@CONFIGURATION.plan. */
static bool check_other_configurations(const Plan *plan) {
  StringList paths = system_list(system_parent(plan->path), ".plan");
  for (int i = 0; i < paths.count; i++) {
    Plan other;
    const char *name = system_file_name(paths.items[i]);
    if (!text_starts_with(name, plan_file(plan, "@")) || text_equal(paths.items[i], plan->path)) continue;
    if (plan_read(paths.items[i], &other) && !other.embed && text_equal(other.output_directory, plan->output_directory))
      return report_error("%s: two configurations have the output folder '%s', and would overwrite each other's "
                          "satellites; put $<CONFIG> in its path",
                          plan->name, plan->output_directory);
  }
  return true;
}

bool deploy_check_room(const Plan *plan) {
  if (plan->embed) return true;
  if (!check_other_configurations(plan)) return false;
  StringList endings = satellite_endings(plan->flavors);
  FOR_EACH (ending, endings) {
    const char *path = string_format("%s/%s", plan->output_directory, plan_file(plan, ending));
    if (system_status(path).exists)
      return report_error("'%s' is not a Hybridizer satellite, so it is left alone; move it away, or rename '%s'", path,
                          plan->name);
  }
  return true;
}

static const char *destination_of(Build *build, const char *path) {
  const char *destination = string_format("%s/%s", build->plan.output_directory, system_file_name(path));
  LIST_ADD(&build->inputs, destination);
  return destination;
}

/* Programs in one folder share these files. One that is there already is left alone, so none dirties another. */
static bool deploy_shared_file(Build *build, const char *path, int64_t started) {
  LIST_ADD(&build->inputs, path);
  const char *destination = destination_of(build, path);
  int64_t modified = system_status(path).modified;
  bool is_there = system_status(destination).modified <= started && system_files_equal(path, destination);
  return is_there || system_copy(path, destination, modified);
}

static StringList shared_files(const Plan *plan) {
  StringList paths = {0};
  if (!plan->embed && plan->flavors.count > 0) LIST_ADD(&paths, system_installed_path(NATIVE_RUNTIME));
  if (plan->kind == PLAN_HOST) return paths;
  if (plan->kind == PLAN_PROGRAM) LIST_ADD(&paths, system_installed_path(MANAGED_LIBRARY));
  for (int i = 0; i < plan->references.count; i++) {
    const char *reference = plan->references.items[i];
    const char *symbols = string_format("%.*s.pdb", (int)(strlen(reference) - strlen(".dll")), reference);
    LIST_ADD(&paths, reference);
    if (system_status(symbols).exists) LIST_ADD(&paths, symbols);
  }
  return paths;
}

static bool needs_dependency_file(const Plan *plan) {
  return plan->kind == PLAN_PROGRAM && plan->overrides.count > 0;
}

/* One that an earlier build wrote would hide new references from the host. */
static bool update_dependency_file(const Plan *plan) {
  const char *name = plan_file(plan, ".deps.json");
  if (needs_dependency_file(plan)) return overrides_write_dependencies(plan);
  return !system_status(name).exists ||
         (system_remove(string_format("%s/%s", plan->output_directory, name)) && system_remove(name));
}

static StringList own_files(const Plan *plan) {
  StringList names = {0};
  if (plan->kind != PLAN_HOST) LIST_ADD(&names, plan_file(plan, ".dll"), plan_file(plan, ".pdb"));
  if (plan->kind == PLAN_PROGRAM) LIST_ADD(&names, plan_file(plan, ".runtimeconfig.json"));
  if (needs_dependency_file(plan)) LIST_ADD(&names, plan_file(plan, ".deps.json"));
  if (plan->kind == PLAN_LIBRARY) LIST_ADD(&names, plan_file(plan, ".assemblies"));
  if (cub_is_needed(plan)) LIST_ADD(&names, cub_library(plan));
  for (int i = 0; i < plan->flavors.count && !plan->embed; i++)
    LIST_ADD(&names, plan_flavor_file(plan, plan->flavors.items[i], ".dll"));
  return names;
}

/* A line for `first`, then one for each path's file in `folder`. */
static bool write_list(const char *path, const char *first, const char *folder, StringList paths) {
  StringList lines = {0};
  LIST_ADD(&lines, first);
  for (int i = 0; i < paths.count; i++)
    LIST_ADD(&lines, string_format("%s%s", folder, system_file_name(paths.items[i])));
  return system_update(path, list_join(lines, "\n"));
}

bool deploy_program(Build *build, int64_t started) {
  const Plan *plan = &build->plan;
  if (plan->verbose) printf("hybridizer: copy the program and its satellites to %s\n", plan->output_directory);
  if (!system_create_directories(plan->output_directory) ||
      !(plan->embed ? system_remove(record_path(plan)) : system_write(record_path(plan), plan->output_directory)))
    return false;
  if (plan->kind == PLAN_LIBRARY &&
      !write_list(plan_file(plan, ".assemblies"), plan_file(plan, ".dll"), "", plan->references))
    return false;
  if (!update_dependency_file(plan)) return false;
  StringList shared = shared_files(plan);
  for (int i = 0; i < shared.count; i++)
    if (!deploy_shared_file(build, shared.items[i], started)) return false;

  StringList own = own_files(plan);
  for (int i = 0; i < own.count; i++)
    if (!system_copy(own.items[i], destination_of(build, own.items[i]), started)) return false;

  /* For HybridizerInstall.cmake. */
  list_add_list(&own, shared);
  return write_list("companions", plan->binary, string_format("%s/", plan->output_directory), own);
}
