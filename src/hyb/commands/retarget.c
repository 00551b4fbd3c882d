/* retarget.c: under MSBuild a library builds its satellites before it is known which .NET will run them, and with which
 * versions of its packages. A program that has others builds them again, from the library's plan, in its own folder. */
#include <string.h>

#include "base/files.h"
#include "commands/commands.h"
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

/* Null if the program has no package's file of that name. */
static const char *package_named_as(const Plan *program, const char *path) {
  FOR_EACH (package, program->references)
    if (text_equal(system_file_name(package), system_file_name(path))) return package;
  return NULL;
}

static bool has_same_packages(const Plan *program, const Plan *library) {
  StringList translated = depfile_read(string_format("%s/" TRANSLATION_DEPFILE, library->work_directory));
  FOR_EACH (path, translated) {
    const char *package = package_named_as(program, path);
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
    if (!package_named_as(program, path) && !link_assembly(folder, path)) return false;
  FOR_EACH (path, program->references)
    if (!link_assembly(folder, path)) return false;
  return true;
}

/* Of two lines with one key the first counts. */
static bool build_again(const Plan *program, const Plan *library, StringList *satellites) {
  const char *folder = string_format("%s/%s", program->work_directory, library->name);
  const char *path = string_format("%s.plan", folder);
  const char *text = string_format("name=%s\nreferences=%s\n%s\n%s", library->name, list_join(library->references, ";"),
                                   system_read(program->path).bytes, system_read(library->path).bytes);
  FOR_EACH (flavor, library->flavors)
    LIST_ADD(satellites, string_format("%s/%s", library->name, plan_flavor_file(library, flavor, ".dll")));
  return system_create_directories(folder) && gather_assemblies(program, library, folder) &&
         system_update(path, text) && command_build_plan(path);
}

bool command_retarget_libraries(const char *path) {
  Plan program = {0};
  if (!plan_read(path, &program) || !system_create_directories(program.work_directory)) return false;
  StringList satellites = {0};
  FOR_EACH (library_path, program.libraries) {
    Plan library = {0};
    bool are_alike = false;
    if (!plan_read(library_path, &library) || !compare_frameworks(&program, &library, &are_alike)) return false;
    if (are_alike && has_same_packages(&program, &library)) continue;
    if (!build_again(&program, &library, &satellites)) return false;
  }
  return system_update(string_format("%s/satellites", program.work_directory), list_join(satellites, "\n"));
}
