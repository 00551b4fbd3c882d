#include "pipeline/editor_project.h"

#include <string.h>

#include "base/files.h"

/* MSBuild's escapes also keep these out of the XML. */
static const char *escaped(const char *value) {
  Text text = {.arena = memory_arena()};
  text_add(&text, "");
  for (const char *at = value; *at; at++) {
    if (strchr("%$@;'?*&<>\"", *at) || (unsigned char)*at < ' ')
      text_print(&text, "%%%02X", (unsigned)*at);
    else
      text_add_bytes(&text, at, 1);
  }
  return text.bytes;
}

static void add_property(Text *text, const char *name, const char *value) {
  text_print(text, "    <%s>%s</%s>\n", name, escaped(value), name);
}

static const char *project_path(const Plan *plan, const char *name) {
  return string_format("%s/%s/%s.csproj", plan->editor.directory, name, name);
}

static void add_properties(Text *text, const Plan *plan, StringList symbols) {
  text_add(text, "  <PropertyGroup>\n");
  add_property(text, "AssemblyName", plan->name);
  add_property(text, "OutputType", plan->kind == PLAN_PROGRAM ? "Exe" : "Library");
  add_property(text, "TargetFramework", string_format("net%s.0", plan->dotnet_version));
  add_property(text, "OutputPath", string_format("%s/", plan->output_directory));
  text_print(text, "    <DefineConstants>%s</DefineConstants>\n", list_join(symbols, ";"));
  add_property(text, "HybridizerCMake", plan->editor.cmake);
  add_property(text, "HybridizerConfiguration", plan->editor.configuration);
  text_add(text, "  </PropertyGroup>\n");
}

static void add_source(Text *text, const Plan *plan, const char *path) {
  const char *folder = string_format("%s/", plan->source_directory);
  const char *shown = text_starts_with(path, folder) ? path + strlen(folder) : system_file_name(path);
  text_print(text, "    <Compile Include=\"%s\" Link=\"%s\" />\n", escaped(system_resolve(path)), escaped(shown));
}

/* With a kernel library's project in place of its assembly, the editor sees its source, and edits that are not built.
 */
static void add_reference(Text *text, const Plan *plan, const char *path) {
  const char *file = system_file_name(path);
  const char *project = project_path(plan, string_format("%.*s", (int)(strlen(file) - strlen(".dll")), file));
  if (system_file_exists(project))
    text_print(text, "    <ProjectReference Include=\"%s\" />\n", escaped(project));
  else
    text_print(text, "    <Reference Include=\"%s\" />\n", escaped(path));
}

bool editor_project_write(const Plan *plan, StringList sources, StringList references, StringList symbols) {
  if (!*plan->editor.directory) return true;
  const char *package = escaped(system_installed_path("lib/cmake/Hybridizer"));
  Text text = {.arena = memory_arena()};
  text_print(&text,
             "<!-- For editors. The CMake build writes it, so make changes in CMakeLists.txt. -->\n"
             "<Project>\n"
             "  <Import Project=\"%s/HybridizerEditor.props\" />\n",
             package);
  add_properties(&text, plan, symbols);
  text_add(&text, "  <ItemGroup>\n");
  FOR_EACH (source, sources) add_source(&text, plan, source);
  FOR_EACH (reference, references) add_reference(&text, plan, reference);
  text_print(&text, "  </ItemGroup>\n  <Import Project=\"%s/HybridizerEditor.targets\" />\n</Project>\n", package);
  const char *path = project_path(plan, plan->name);
  return system_create_directories(system_parent(path)) && system_update(path, text.bytes);
}
