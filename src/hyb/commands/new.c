/* new.c: `hyb new`. A template is a folder in which @NAME@ stands for the project's name, in file names too, @C_NAME@
 * for that as C spells it, and @FEED@ for the installation's NuGet feed, in XML. */
#include <stdio.h>
#include <string.h>

#include "base/files.h"
#include "c_host/c_types.h"
#include "commands/commands.h"

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

enum { LONGEST_NAME = 100 };

/* The name becomes a folder, a CMake target, an assembly and a command, and must suit them all. */
static bool check_name(const char *name) {
  static const char reserved[] = "all clean depend edit_cache help install list_install_components package "
                                 "package_source preinstall rebuild_cache test ALL_BUILD INSTALL PACKAGE RUN_TESTS "
                                 "ZERO_CHECK Hybridizer.Runtime.CUDAImports System mscorlib netstandard";
  if (strlen(name) > LONGEST_NAME) return report_error("a name can have at most %d characters", LONGEST_NAME);
  if (strspn(name, LETTERS) == 0 || name[strspn(name, LETTERS "0123456789_-.")] != '\0')
    return report_error("'%s' cannot name a project: use a letter, then letters, digits, '_', '-' or '.'", name);
  if (list_contains(string_split(reserved, " "), name))
    return report_error("'%s' cannot name a project: CMake or .NET reserves it", name);
  return true;
}

static const char *escape_xml(const char *text) {
  static const char *const entities[][2] = {
      {"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}, {"'", "&apos;"}};
  for (size_t i = 0; i < sizeof entities / sizeof *entities; i++)
    text = text_replace(text, entities[i][0], entities[i][1]);
  return text;
}

static const char *fill_in(const char *text, const char *name) {
  text = text_replace(text_replace(text, "@NAME@", name), "@C_NAME@", c_identifier(name));
  return text_replace(text, "@FEED@", escape_xml(system_installed_path("share/hybridizer/feed")));
}

static bool instantiate(const char *from, const char *to, const char *name) {
  if (!system_status(from).is_directory) {
    const char *text = system_read(from).bytes;
    return text ? system_write(to, fill_in(text, name)) : report_error("cannot read '%s'", from);
  }
  if (!system_make_new_directory(to)) return false;
  StringList entries = system_list(from, "");
  for (int i = 0; i < entries.count; i++) {
    const char *file = text_replace(system_file_name(entries.items[i]), "@NAME@", name);
    /* The ending keeps formatters away from a file that is not yet C. */
    if (text_ends_with(file, ".c.in")) file = string_format("%.*s", (int)(strlen(file) - strlen(".in")), file);
    if (!instantiate(entries.items[i], string_format("%s/%s", to, file), name)) return false;
  }
  return true;
}

bool command_new(const char *name, const char *template_name) {
  const char *folder = system_installed_path("share/hybridizer/templates");
  StringList templates = system_list(folder, "");
  for (int i = 0; i < templates.count; i++) templates.items[i] = system_file_name(templates.items[i]);
  if (!list_contains(templates, template_name))
    return report_error("there is no template '%s'; choose from: %s", template_name, list_join(templates, ", "));
  if (!check_name(name)) return false;
  if (system_status(name).exists) return report_error("'%s' exists already, and hyb new never overwrites", name);
  if (!instantiate(string_format("%s/%s", folder, template_name), name, name)) return false;
  printf("Created %s. To build and run it:\n\n  cd %s\n", name, name);
  if (text_equal(template_name, "msbuild")) {
    puts("  dotnet run");
  } else {
    printf("  cmake -B build %s-DHybridizer_DIR=%s\n"
           "  cmake --build build\n"
           "  build/bin/%s\n",
           SYSTEM_IS_WINDOWS ? "-G Ninja " : "", text_quote(system_installed_path("lib/cmake/Hybridizer")), name);
  }
  return true;
}
