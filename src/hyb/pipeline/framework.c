#include "pipeline/framework.h"

#include <stdlib.h>

static const char *find_runtime(const Plan *plan, RollForward roll_forward) {
  FOR_EACH (root, plan->dotnet_roots) {
    const char *directory = runtimes_find(memory_arena(), root, strtol(plan->dotnet_version, NULL, 10), roll_forward);
    if (directory) return directory;
  }
  return NULL;
}

bool framework_choose(Plan *plan) {
  if (*plan->framework_directory) return true;
  const char *own = find_runtime(plan, plan->roll_forward);
  plan->framework_is_stand_in = !own;
  plan->framework_directory = own ? own : find_runtime(plan, ROLL_FORWARD_IF_MISSING);
  return plan->framework_directory ||
         report_error("%s: the runtime of .NET %s is not in %s; install it, or set HybridizerFrameworkDirectory",
                      plan->name, plan->dotnet_version, list_join(plan->dotnet_roots, " or "));
}

bool framework_read_versions(const char *path, AssemblyVersions *versions) {
  jmp_buf stop;
  Diagnostics diagnostics = {.arena = memory_arena(), .stop = &stop};
  if (setjmp(stop)) return false;
  *versions = versions_read(&diagnostics, path);
  return true;
}
