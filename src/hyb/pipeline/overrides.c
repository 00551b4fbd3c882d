#include "pipeline/overrides.h"

#include "base/files.h"
#include "pipeline/assembly.h"
#include "pipeline/framework.h"

bool overrides_resolve(Plan *plan) {
  StringList kept = {0};
  FOR_EACH (reference, plan->references) {
    const char *name = system_file_name(reference);
    const char *namesake = string_format("%s/%s", plan->framework_directory, name);
    if (system_status(namesake).exists) {
      AssemblyVersions own, framework;
      if (!framework_read_versions(reference, &own) || !framework_read_versions(namesake, &framework)) return false;
      if (!versions_prefer_own(own, framework)) continue;
      LIST_ADD(&plan->overrides, name);
    }
    LIST_ADD(&kept, reference);
  }
  plan->references = kept;
  return true;
}

static const char *json_string(const char *text) {
  return string_format("\"%s\"", text_replace(text_replace(text, "\\", "\\\\"), "\"", "\\\""));
}

/* Once there is such a file, the host loads only the assemblies that it lists. */
bool overrides_write_dependencies(const Plan *plan) {
  StringList paths = {0}, entries = {0};
  LIST_ADD(&paths, plan_file(plan, ".dll"), system_installed_path(MANAGED_LIBRARY));
  list_add_list(&paths, plan->references);
  FOR_EACH (path, paths) {
    AssemblyVersions versions;
    if (!framework_read_versions(path, &versions)) return false;
    LIST_ADD(&entries,
             string_format("    %s: { \"assemblyVersion\": \"%s\", \"fileVersion\": \"%s\" }",
                           json_string(system_file_name(path)), version_text(memory_arena(), versions.assembly),
                           version_text(memory_arena(), versions.file)));
  }
  return system_update(
      plan_file(plan, ".deps.json"),
      string_format("{\n"
                    "  \"runtimeTarget\": { \"name\": \".NETCoreApp\" },\n"
                    "  \"targets\": { \".NETCoreApp\": { \"program/1.0.0\": { \"runtime\": {\n%s\n  } } } },\n"
                    "  \"libraries\": { \"program/1.0.0\": { \"type\": \"project\", \"sha512\": \"\" } }\n"
                    "}\n",
                    list_join(entries, ",\n")));
}
