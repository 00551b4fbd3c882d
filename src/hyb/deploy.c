#include "deploy.h"

#include <stdio.h>
#include <string.h>

#include "assembly.h"
#include "satellite.h"
#include "system.h"

static const char *satellite_path(const Plan *plan, const char *directory, const char *flavor) {
  return text_format("%s/%s", directory, plan_flavor_file(plan, flavor, ".dll"));
}

/* Holds the folder of the last deployment. It lies outside the work directory, which a clean removes. */
static const char *record_path(const Plan *plan) {
  return text_format("%s.deployed", plan->work_directory);
}

static bool is_satellite(const char *path) {
  static const char symbol[] = "hybridizer_manifest";
  FileContent content = system_read(path);
  return content.bytes && text_starts_with(content.bytes, "\177ELF") &&
         memmem(content.bytes, content.size, symbol, sizeof symbol);
}

static bool withdraw_from(const Plan *plan, const char *directory) {
  List flavors = satellite_flavors();
  for (int i = 0; i < flavors.count; i++) {
    const char *path = satellite_path(plan, directory, flavors.items[i]);
    if (is_satellite(path) && !system_remove(path)) return false;
  }
  return true;
}

bool deploy_withdraw(const Plan *plan) {
  const char *previous_directory = system_read(record_path(plan)).bytes;
  return withdraw_from(plan, plan->output_directory) &&
         (!previous_directory || withdraw_from(plan, previous_directory));
}

bool deploy_check_room(const Plan *plan) {
  for (int i = 0; i < plan->flavors.count; i++) {
    const char *path = satellite_path(plan, plan->output_directory, plan->flavors.items[i]);
    if (system_status(path).exists)
      return report_error("'%s' is not a Hybridizer satellite, so it is left alone; move it away, or rename '%s'", path,
                          plan->name);
  }
  return true;
}

static const char *destination_of(Build *build, const char *path) {
  const char *destination = text_format("%s/%s", build->plan.output_directory, system_file_name(path));
  LIST_ADD(&build->inputs, destination);
  return destination;
}

/* Programs in one folder share these files. A copy keeps the time of its original, so none dirties another. */
static bool deploy_shared_file(Build *build, const char *path) {
  LIST_ADD(&build->inputs, path);
  const char *destination = destination_of(build, path);
  FileStatus original = system_status(path);
  FileStatus copy = system_status(destination);
  return (copy.exists && copy.modified == original.modified && copy.size == original.size) ||
         system_copy(path, destination, original.modified);
}

static List shared_files(const Plan *plan) {
  List paths = {0};
  LIST_ADD(&paths, system_installed_path(MANAGED_LIBRARY),
           system_installed_path("lib/hybridizer/libhybridizer_runtime.so"));
  for (int i = 0; i < plan->references.count; i++) {
    const char *reference = plan->references.items[i];
    const char *symbols = text_format("%.*s.pdb", (int)(strlen(reference) - strlen(".dll")), reference);
    LIST_ADD(&paths, reference);
    if (system_status(symbols).exists) LIST_ADD(&paths, symbols);
  }
  return paths;
}

bool deploy_program(Build *build, int64_t started) {
  const Plan *plan = &build->plan;
  if (plan->verbose) printf("hybridizer: copy the program and its satellites to %s\n", plan->output_directory);
  if (!system_make_directories(plan->output_directory) || !system_write(record_path(plan), plan->output_directory))
    return false;
  List shared = shared_files(plan);
  for (int i = 0; i < shared.count; i++)
    if (!deploy_shared_file(build, shared.items[i])) return false;

  List own = {0};
  LIST_ADD(&own, plan_file(plan, ".dll"), plan_file(plan, ".pdb"), plan_file(plan, ".runtimeconfig.json"));
  for (int i = 0; i < plan->flavors.count; i++) LIST_ADD(&own, plan_flavor_file(plan, plan->flavors.items[i], ".dll"));
  for (int i = 0; i < own.count; i++)
    if (!system_copy(own.items[i], destination_of(build, own.items[i]), started)) return false;
  return true;
}
