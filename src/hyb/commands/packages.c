/* packages.c: which of a project's NuGet packages have kernels that its build translates.
 * A package keeps lib/FRAMEWORK/NAME.dll's satellites in runtimes/PLATFORM/nativeassets/FRAMEWORK/. A project with
 * satellites of its own takes in the kernels of all packages. Another program does so only if those satellites may not
 * do for it, since it then has to compile them. */
#include <string.h>

#include "base/files.h"
#include "commands/commands.h"
#include "pipeline/assembly.h"
#include "pipeline/framework.h"
#include "pipeline/satellite_file.h"
#include "support/flavors.h"

/* Hybridizer.Packages.targets packs it where the kernels need files that only their author has. */
#define STORED_ONLY_MARK "hybridizer/stored-only"

typedef struct {
  StringList assemblies; /* their file names */
  StringList flavors;    /* of their satellites */
  StringList unserved;   /* the packages without a CPU satellite for the program's platform */
  bool needs_translation;
} Selection;

static const char *package_folder(const char *assembly) {
  return system_parent(system_parent(system_parent(assembly)));
}

static const char *satellite_beside(const char *folder, const char *assembly, const char *flavor) {
  const char *name = system_file_name(assembly);
  return string_format("%s/%.*s_%s.dll", folder, (int)(strlen(name) - strlen(".dll")), name, flavor);
}

static const char *stored_satellite(const char *runtime_folder, const char *assembly, const char *flavor) {
  const char *framework = system_file_name(system_parent(assembly));
  return satellite_beside(string_format("%s/nativeassets/%s", runtime_folder, framework), assembly, flavor);
}

/* Through a delegate or a virtual call. */
static bool may_call_program(const HybManifest *manifest) {
  for (int i = 0; i < manifest->type_count; i++)
    if (manifest->types[i].kind == HYB_TYPE_DELEGATE) return true;
  for (int i = 0; i < manifest->entry_point_count; i++)
    if (*manifest->entry_points[i].slots) return true;
  return false;
}

static bool runs_with(const Plan *plan, const HybAssembly *assembly) {
  const char *name = string_format("%s.dll", assembly->name), *path = plan_package_named(plan, name);
  AssemblyFacts facts;
  return assembly_read_facts(path ? path : string_format("%s/%s", plan->framework_directory, name), &facts) &&
         text_equal(facts.mvid, assembly->mvid);
}

static bool may_be_stale(const Plan *plan, const HybManifest *manifest) {
  bool *is_used = memory_allocate((size_t)manifest->assembly_count * sizeof *is_used);
  for (int i = 0; i < manifest->definition_count; i++) is_used[manifest->definitions[i].assembly] = true;
  for (int i = 0; i < manifest->assembly_count; i++)
    if ((is_used[i] || manifest->assemblies[i].needs_same_build) && !runs_with(plan, &manifest->assemblies[i]))
      return true;
  return false;
}

static void add_flavor(Selection *selection, const char *flavor) {
  if (!list_contains(selection->flavors, flavor)) LIST_ADD(&selection->flavors, flavor);
}

static bool select_package(const Plan *plan, const char *assembly, AssemblyFacts facts, Selection *selection) {
  const char *runtimes = string_format("%s/runtimes", package_folder(assembly));
  StringList platforms = system_list(runtimes, ""), flavors = string_split(FLAVOR_NAMES, " ");
  bool is_translatable = !system_status(string_format("%s/" STORED_ONLY_MARK, package_folder(assembly))).exists;
  bool has_satellites = false, serves_cpu = false, falls_short = facts.has_generics;
  FOR_EACH (flavor, flavors) {
    bool is_stored = false;
    FOR_EACH (platform, platforms) is_stored |= system_status(stored_satellite(platform, assembly, flavor)).exists;
    if (!is_stored) continue;
    has_satellites = true;
    if (is_translatable) add_flavor(selection, flavor);
    const char *path = stored_satellite(string_format("%s/%s", runtimes, plan->platform), assembly, flavor);
    if (!system_status(path).exists) {
      falls_short = true;
      continue;
    }
    const HybManifest *manifest = satellite_open(path);
    if (!manifest) return false;
    serves_cpu |= !flavor_find(flavor)->is_gpu;
    falls_short = falls_short || may_call_program(manifest) || may_be_stale(plan, manifest);
  }
  if (!has_satellites) {
    falls_short = assembly_has_entry_points(assembly);
    if (falls_short) add_flavor(selection, "CUDA");
    if (falls_short) add_flavor(selection, "OMP");
  }
  if (!serves_cpu && (has_satellites || falls_short)) LIST_ADD(&selection->unserved, system_file_name(assembly));
  if (is_translatable) LIST_ADD(&selection->assemblies, system_file_name(assembly));
  selection->needs_translation |= is_translatable && falls_short;
  return true;
}

/* Such a project has translated the packages already, and its own kernels may need its settings. */
static bool references_satellites(const Plan *plan) {
  StringList flavors = string_split(FLAVOR_NAMES, " ");
  FOR_EACH (library, plan->libraries)
    FOR_EACH (flavor, flavors)
      if (system_status(satellite_beside(system_parent(library), library, flavor)).exists) return true;
  return false;
}

bool command_select_packages(const char *path) {
  Plan plan = {0};
  if (!plan_read(path, &plan) || !system_create_directories(plan.work_directory)) return false;
  Selection selection = {0};
  FOR_EACH (assembly, plan.references) {
    AssemblyFacts facts;
    if (!assembly_read_facts(assembly, &facts) || !facts.refers_to_us) continue;
    if (!framework_choose(&plan) || !select_package(&plan, assembly, facts, &selection)) return false;
  }
  bool translates = selection.needs_translation && !plan.framework_is_stand_in && !references_satellites(&plan);
  return plan_write_lines(&plan, "assemblies", selection.assemblies) &&
         plan_write_lines(&plan, "unserved", selection.unserved) &&
         plan_write_lines(&plan, "flavors", translates ? selection.flavors : (StringList){0});
}
