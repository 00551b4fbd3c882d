/* build.c: carries out a plan. The satellites leave the output folder before the first step and come back after the
 * last, so no failure in between, and no kill, can leave a stale one. */
#include <stdio.h>

#include "base/system.h"
#include "c_host/c_host.h"
#include "commands/commands.h"
#include "pipeline/assembly.h"
#include "pipeline/deploy.h"
#include "pipeline/satellite.h"
#include "steps/depfile.h"

static const char *stamp_path(const Plan *plan) {
  return string_format("%s/stamp", plan->work_directory);
}

static const char *depfile_path(const Plan *plan) {
  return string_format("%s.d", stamp_path(plan));
}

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
  if (plan->kind == PLAN_LIBRARY && !assembly_has_entry_points(plan)) {
    plan->flavors = (StringList){0};
  } else if (!satellites_build(build)) {
    return false;
  }
  return plan->kind == PLAN_PROGRAM || c_host_build(build);
}

static bool build_everything(Build *build, int64_t started) {
  return reference_libraries(build) && assembly_build(build) && build_kernels(build) && deploy_program(build, started);
}

static bool build_satellites_only(Build *build) {
  list_add_list(&build->inputs, build->plan.sources);
  return satellites_build(build);
}

/* The stamp gets the time at which the build began, so that a file saved while it runs counts as newer. */
static bool run_steps(Build *build) {
  const Plan *plan = &build->plan;
  if (!system_change_directory(plan->work_directory) || !system_remove_partial_files(".") ||
      !system_write("started", ""))
    return false;
  if (plan->verbose) printf("hybridizer: building %s in %s\n", plan->name, plan->work_directory);
  int64_t started = system_status("started").modified;
  LIST_ADD(&build->inputs, plan->path, system_installed_path("bin/hyb"));
  return (plan->satellites_only ? build_satellites_only(build) : build_everything(build, started)) &&
         depfile_write(depfile_path(plan), stamp_path(plan), build->inputs) &&
         system_copy("started", stamp_path(plan), started);
}

/* Without a stamp it has no satellites, or is being built at this moment. */
static bool is_outdated(const Plan *plan) {
  FileStatus stamp = system_status(stamp_path(plan));
  StringList inputs = stamp.exists ? depfile_read(depfile_path(plan)) : (StringList){0};
  for (int i = 0; i < inputs.count; i++) {
    FileStatus input = system_status(inputs.items[i]);
    if (!input.exists || input.modified > stamp.modified) return true;
  }
  return false;
}

bool command_withdraw_outdated(const char *directory) {
  bool succeeded = true;
  StringList paths = system_list(directory, ".plan");
  for (int i = 0; i < paths.count; i++) {
    Plan plan;
    if (!plan_read(paths.items[i], &plan) || (is_outdated(&plan) && !deploy_withdraw(&plan))) succeeded = false;
  }
  return succeeded;
}

bool command_watch_plans(const char *directory) {
  const char *stamp = string_format("%s/.watched", directory);
  StringList watched = {0};
  StringList paths = system_list(directory, ".plan");
  for (int i = 0; i < paths.count; i++) {
    Plan plan;
    if (!plan_read(paths.items[i], &plan)) return false;
    list_add_list(&watched, plan.watched);
  }
  return command_withdraw_outdated(directory) &&
         depfile_write_disguised(string_format("%s.d", stamp), stamp, watched) && system_write(stamp, "");
}

/* The compilers of a killed build may still be writing, and their old code must not land among the new. */
static bool build_alone(Build *build) {
  const Plan *plan = &build->plan;
  if (!system_create_directories(plan->work_directory)) return false;
  int lock = system_lock(plan->work_directory);
  bool succeeded =
      system_remove(stamp_path(plan)) && deploy_withdraw(plan) && deploy_check_room(plan) && run_steps(build);
  if (!succeeded) deploy_withdraw(plan);
  system_unlock(lock);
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
