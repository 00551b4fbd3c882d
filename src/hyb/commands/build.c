/* build.c: carries out a plan. The satellites leave the output folder before the first step and come back after the
 * last, so no failure in between, and no kill, can leave a stale one. */
#include <stdio.h>

#include "base/files.h"
#include "c_host/c_host.h"
#include "commands/commands.h"
#include "pipeline/assembly.h"
#include "pipeline/deploy.h"
#include "pipeline/overrides.h"
#include "pipeline/satellite.h"
#include "steps/stamp.h"

/* Two libraries may each bring a copy of a third. */
static bool reference_libraries(Build *build) {
  Plan *plan = &build->plan;
  StringList known = {0};
  for (int i = 0; i < plan->references.count; i++) LIST_ADD(&known, system_file_name(plan->references.items[i]));
  for (int i = 0; i < plan->libraries.count; i++) {
    const char *path = plan->libraries.items[i];
    const char *text = system_read(path).bytes;
    if (!text) return report_error("%s: cannot read '%s', which belongs to a referenced library", plan->name, path);
    LIST_ADD(&build->inputs, path);
    StringList names = string_split(text, "\n");
    for (int j = 0; j < names.count; j++) {
      if (list_contains(known, names.items[j])) continue;
      LIST_ADD(&known, names.items[j]);
      LIST_ADD(&plan->references, string_format("%s/%s", system_parent(path), names.items[j]));
    }
  }
  return true;
}

static bool build_kernels(Build *build) {
  Plan *plan = &build->plan;
  /* A library may hold nothing but code for the kernels of others. */
  if (plan->kind == PLAN_LIBRARY && !assembly_has_entry_points(plan_file(plan, ".dll"))) {
    plan->flavors = (StringList){0};
  } else if (!satellites_build(build)) {
    return false;
  }
  return plan->kind == PLAN_PROGRAM || c_host_build(build);
}

static bool build_everything(Build *build, int64_t started) {
  if (!reference_libraries(build)) return false;
  /* Also those that are dropped, since a newer one would not be. */
  list_add_list(&build->inputs, build->plan.references);
  return overrides_resolve(&build->plan) && assembly_build(build) && build_kernels(build) &&
         deploy_program(build, started);
}

static bool build_satellites_only(Build *build) {
  list_add_list(&build->inputs, build->plan.sources);
  return satellites_build(build);
}

static bool run_steps(Build *build) {
  const Plan *plan = &build->plan;
  if (!system_change_directory(plan->work_directory) || !system_remove_partial_files(".") ||
      !system_write("started", ""))
    return false;
  if (plan->verbose) printf("hybridizer: building %s in %s\n", plan->name, plan->work_directory);
  int64_t started = system_status("started").modified;
  LIST_ADD(&build->inputs, plan->path, system_installed_path("bin/hyb" SYSTEM_PROGRAM_ENDING));
  return (plan->satellites_only ? build_satellites_only(build) : build_everything(build, started)) &&
         stamp_write(build, started);
}

bool command_withdraw_outdated(const char *directory) {
  bool succeeded = true;
  StringList paths = system_list(directory, ".plan");
  for (int i = 0; i < paths.count; i++) {
    Plan plan;
    succeeded &= plan_read(paths.items[i], &plan) &&
                 (!stamp_is_outdated(&plan) || (deploy_withdraw(&plan) && stamp_remove(&plan)));
  }
  return succeeded;
}

/* The compilers of a killed build may still be writing, and their old code must not land among the new. */
static bool build_alone(Build *build) {
  const Plan *plan = &build->plan;
  if (!system_create_directories(plan->work_directory)) return false;
  DirectoryLock lock = system_hold_directory(plan->work_directory);
  bool succeeded = stamp_remove(plan) && deploy_withdraw(plan) && deploy_check_room(plan) && run_steps(build);
  if (!succeeded) deploy_withdraw_after_failure(plan);
  system_unlock_directory(lock);
  return succeeded;
}

bool command_build_plan(const char *path) {
  Build build = {0};
  const Plan *plan = &build.plan;
  if (!plan_read(path, &build.plan)) return false;
  /* Before the wait for the folder, which may be long. */
  if (deploy_withdraw(plan) && build_alone(&build)) return true;
  /* A build tool stops at the first failure, so it may never come to other programs that the same edit outdated. */
  command_withdraw_outdated(system_parent(plan->path));
  return false;
}

bool command_withdraw_plan(const char *path) {
  Plan plan;
  return plan_read(path, &plan) && deploy_withdraw(&plan);
}

bool command_withdraw_listed(const char *path) {
  const char *text = system_read(path).bytes;
  return text ? deploy_withdraw_among(string_split(text, "\r\n")) : report_error("cannot read '%s'", path);
}
