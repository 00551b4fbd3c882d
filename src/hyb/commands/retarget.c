/* retarget.c: under MSBuild a library builds its satellites before it is known which .NET will run them, on which
 * platform, and with which versions of its packages. A program that has others builds them again, from the library's
 * plan, in its own folder. */
#include <string.h>

#include "base/files.h"
#include "commands/commands.h"
#include "pipeline/cub.h"
#include "pipeline/framework.h"
#include "pipeline/translation.h"
#include "steps/depfile.h"

static bool read_core_versions(Plan *plan, AssemblyVersions *versions) {
  return framework_choose(plan) &&
         framework_read_versions(string_format("%s/" CORE_LIBRARY_FILE, plan->framework_directory), versions);
}

static bool compare_frameworks(Plan *program, Plan *library, bool *are_alike) {
  AssemblyVersions wanted, used;
  if (!read_core_versions(program, &wanted) || !read_core_versions(library, &used)) return false;
  *are_alike = program->framework_is_stand_in == library->framework_is_stand_in && wanted.assembly == used.assembly &&
               wanted.file == used.file;
  return true;
}

static bool has_same_packages(const Plan *program, const Plan *library) {
  StringList translated = depfile_read(string_format("%s/" TRANSLATION_DEPFILE, library->work_directory));
  FOR_EACH (path, translated) {
    const char *package = plan_package_named(program, path);
    const char *used = system_is_absolute(path) ? path : string_format("%s/%s", library->work_directory, path);
    if (package && !system_files_equal(package, used)) return false;
  }
  return true;
}

static bool link_assembly(const char *folder, const char *path) {
  const char *stem = string_format("%.*s", (int)(strlen(path) - strlen(".dll")), path);
  const char *link = string_format("%s/%s", folder, system_file_name(stem));
  return system_link(string_format("%s.dll", link), path) &&
         system_link(string_format("%s.pdb", link), string_format("%s.pdb", stem));
}

/* The transcoder looks beside its input for packages and symbols. */
static bool gather_assemblies(const Plan *program, const Plan *library, const char *folder) {
  StringList old = translation_assemblies_in(library, folder),
             own = translation_assemblies_in(library, library->work_directory);
  FOR_EACH (path, old)
    if (!system_remove(path)) return false;
  FOR_EACH (path, own)
    if (!plan_package_named(program, path) && !link_assembly(folder, path)) return false;
  FOR_EACH (path, program->references)
    if (!link_assembly(folder, path)) return false;
  return true;
}

typedef struct {
  StringList replaced; /* the libraries' own files, by name */
  StringList built;    /* in the program's work directory */
} Satellites;

/* For another platform, the program's plan has the compiler, and lists the flavors that can be built. */
static StringList flavors_for(const Plan *program, const Plan *library) {
  if (text_equal(program->platform, library->platform)) return library->flavors;
  StringList flavors = {0};
  FOR_EACH (flavor, library->flavors)
    if (list_contains(program->flavors, flavor)) LIST_ADD(&flavors, flavor);
  return flavors;
}

/* Of two lines with one key the first counts. */
static bool build_again(const Plan *program, Plan library, Satellites *satellites) {
  bool is_native = text_equal(program->platform, library.platform);
  StringList flavors = flavors_for(program, &library);
  FOR_EACH (flavor, library.flavors) LIST_ADD(&satellites->replaced, plan_flavor_file(&library, flavor, ".dll"));
  if (!is_native) LIST_ADD(&satellites->replaced, cub_library(&library));
  FOR_EACH (flavor, flavors)
    LIST_ADD(&satellites->built, string_format("%s/%s", library.name, plan_flavor_file(&library, flavor, ".dll")));
  const char *folder = string_format("%s/%s", program->work_directory, library.name);
  const char *path = string_format("%s.plan", folder);
  const char *text =
      string_format("name=%s\nreferences=%s\nflavors=%s\ncxx=%s\n%s\n%s", library.name,
                    list_join(library.references, ";"), list_join(flavors, ";"), is_native ? library.cxx : program->cxx,
                    system_read(program->path).bytes, system_read(library.path).bytes);
  if (!system_create_directories(folder) || !system_update(path, text)) return false;
  if (flavors.count == 0) return command_withdraw_plan(path);
  return gather_assemblies(program, &library, folder) && command_build_plan(path);
}

bool command_retarget_libraries(const char *path) {
  Plan program = {0};
  if (!plan_read(path, &program) || !system_create_directories(program.work_directory)) return false;
  Satellites satellites = {0};
  FOR_EACH (library_path, program.libraries) {
    Plan library = {0};
    bool are_alike = false;
    if (!plan_read(library_path, &library) || !compare_frameworks(&program, &library, &are_alike)) return false;
    if (are_alike && text_equal(program.platform, library.platform) && has_same_packages(&program, &library)) continue;
    if (!build_again(&program, library, &satellites)) return false;
  }
  return plan_write_lines(&program, "replaced", satellites.replaced) &&
         plan_write_lines(&program, "satellites", satellites.built);
}
