#include "types/universe.h"

#include "metadata/versions.h"
#include "support/runtimes.h"
#include "types/attributes.h"
#include "types/builtins.h"
#include "types/types.h"

#include <errno.h>
#include <string.h>

static bool open_file(Universe *universe, const char *path, InputFile *file) {
  MappedFile mapped;
  if (!system_map_file(path, &mapped)) return false;
  LIST_PUSH(universe->arena, universe->files, mapped);
  if (mapped.size > (size_t)MOST_FILE_GIBIBYTES << 30)
    diagnostics_fail(universe->diagnostics, DIAGNOSTIC_LIMIT, path, "it is larger than %d GiB", MOST_FILE_GIBIBYTES);
  *file = (InputFile){universe->diagnostics, path, mapped.bytes, mapped.size};
  return true;
}

static void load_symbols(Assembly *assembly) {
  Universe *universe = assembly->universe;
  const char *path = assembly->image.file.path, *dot = strrchr(system_file_name(path), '.');
  const char *pdb_path =
      text_format(universe->arena, "%.*s.pdb", (int)(dot ? (size_t)(dot - path) : strlen(path)), path);
  Pdb *pdb = NEW(universe->arena, Pdb);
  pdb->file.path = path;
  bool is_embedded = assembly->image.has_embedded_pdb;
  bool is_found = is_embedded || open_file(universe, pdb_path, &pdb->file);
  const char *cause = is_found ? pdb_read(universe->arena, pdb, &assembly->image) : "is missing";
  const char *subject = is_embedded ? "its embedded PDB" : text_format(universe->arena, "'%s'", pdb_path);
  if (cause)
    assembly->pdb_problem = text_format(universe->arena, "%s %s", subject, cause);
  else
    assembly->pdb = pdb;
}

/* A package's newer copy of one of .NET's assemblies is .NET's code all the same, so it counts as a library. */
typedef enum { ORIGIN_USER, ORIGIN_LIBRARY, ORIGIN_FRAMEWORK } AssemblyOrigin;

static Assembly *load(Universe *universe, const char *path, AssemblyOrigin origin) {
  Assembly *assembly = NEW(universe->arena, Assembly);
  if (!open_file(universe, path, &assembly->image.file))
    diagnostics_fail(universe->diagnostics, DIAGNOSTIC_FILE, path, "cannot read it: %s", strerror(errno));
  image_read(&assembly->image);
  assembly->universe = universe;
  assembly->metadata = &assembly->image.metadata;
  assembly->name = metadata_string(assembly->metadata, TOKEN(TABLE_ASSEMBLY, 1), ASSEMBLY_NAME);
  void **known = map_place_text(universe->arena, &universe->assemblies_by_name, assembly->name);
  if (*known) return *known;
  *known = assembly;
  assembly->is_framework = origin == ORIGIN_FRAMEWORK;
  /* FSharp.Core is to F# what .NET's core library is to C#. */
  assembly->is_library = origin != ORIGIN_USER || text_equal(assembly->name, OUR_NAMESPACE) ||
                         text_equal(assembly->name, KERNEL_LIBRARY) || text_equal(assembly->name, FSHARP_CORE);
  LIST_PUSH(universe->arena, universe->assemblies, assembly);
  if (!assembly->is_library) load_symbols(assembly);
  return assembly;
}

/* Null if .NET has no such file. */
static const char *framework_file(const Universe *universe, const char *file_name) {
  const char *path = text_format(universe->arena, "%s/%s", universe->framework_directory, file_name);
  return system_file_exists(path) ? path : NULL;
}

Assembly *universe_load(Universe *universe, const char *path) {
  const char *framework_path = framework_file(universe, system_file_name(path));
  if (!framework_path) return load(universe, path, ORIGIN_USER);
  bool is_newer = versions_prefer_own(versions_read(universe->diagnostics, path),
                                      versions_read(universe->diagnostics, framework_path));
  return is_newer ? load(universe, path, ORIGIN_LIBRARY) : load(universe, framework_path, ORIGIN_FRAMEWORK);
}

Assembly *universe_find(Universe *universe, const char *name) {
  Assembly *known = map_get_text(&universe->assemblies_by_name, name);
  if (known || system_file_name(name) != name) return known;
  const char *file_name = text_format(universe->arena, "%s.dll", name);
  FOR_EACH (directory, universe->directories) {
    const char *path = text_format(universe->arena, "%s/%s", directory, file_name);
    if (system_file_exists(path)) return universe_load(universe, path);
  }
  const char *path = framework_file(universe, file_name);
  return path ? load(universe, path, ORIGIN_FRAMEWORK) : NULL;
}

bool universe_users_name_type(const Universe *universe, const char *full_name) {
  FOR_EACH (assembly, universe->assemblies) {
    TokenRange tokens = assembly->is_library ? (TokenRange){0} : metadata_all(assembly->metadata, TABLE_TYPE_REFERENCE);
    for (Token token = tokens.first; token < tokens.end; token++)
      if (text_equal(assembly_type_name(assembly, token), full_name)) return true;
  }
  return false;
}

static Type *require_type(Assembly *assembly, const char *full_name) {
  Type *type = assembly_find_type(assembly, full_name);
  if (!type)
    diagnostics_fail(assembly->universe->diagnostics, DIAGNOSTIC_UNRESOLVED, assembly->image.file.path,
                     "it does not define '%s'", full_name);
  return type;
}

Type *universe_core_type(Universe *universe, const char *full_name) {
  return require_type(universe->core, full_name);
}

Type *universe_helper_type(Universe *universe, const char *name) {
  return require_type(universe->kernel_library, text_format(universe->arena, KERNEL_LIBRARY ".%s", name));
}

Type *universe_mirrored_type(Universe *universe, Token token) {
  AttributeList marks = attributes_find(universe->kernel_library, token, KERNEL_LIBRARY ".MirrorsAttribute");
  Assembly *assembly = marks.count ? universe_find(universe, attribute_text(marks.items, 1, NULL)) : NULL;
  return assembly ? assembly_find_type(assembly, attribute_text(marks.items, 0, NULL)) : NULL;
}

static void index_replacements(Universe *universe, const char *attribute_name, Map *replacements) {
  Assembly *library = universe->kernel_library;
  TokenRange types = metadata_all(library->metadata, TABLE_TYPE);
  for (Token token = types.first; token < types.end; token++) {
    AttributeList attributes = attributes_find(library, token, attribute_name);
    FOR_EACH (attribute, attributes) {
      void **place = map_place_text(universe->arena, replacements, attribute_text(&attribute, 0, NULL));
      if (!*place) *place = NEW(universe->arena, TokenList);
      LIST_PUSH(universe->arena, *(TokenList *)*place, token);
    }
  }
}

void universe_open(Universe *universe, const char *kernel_library_path) {
  Arena *arena = universe->arena;
  universe->core =
      load(universe, text_format(arena, "%s/" CORE_LIBRARY_FILE, universe->framework_directory), ORIGIN_FRAMEWORK);
  for (int element = 0; element < COUNT_OF(basic_types); element++)
    if (basic_types[element].full_name)
      universe->elements[element] = universe_core_type(universe, basic_types[element].full_name);
  universe->nothing = universe->elements[ELEMENT_VOID];
  *(universe->boolean = NEW(arena, Type)) = *universe->elements[ELEMENT_BOOL];
  universe->boolean->kind = TYPE_BOOL;
  universe->int32 = universe->elements[ELEMENT_I4];
  universe->int64 = universe->elements[ELEMENT_I8];
  universe->object = universe->elements[ELEMENT_OBJECT];
  universe->string = universe->elements[ELEMENT_STRING];
  universe->null = type_placeholder(universe, TYPE_NULL, "null", 0);
  universe->kernel_library = load(universe, kernel_library_path, ORIGIN_LIBRARY);
  index_replacements(universe, KERNEL_LIBRARY ".ReplacesTypeAttribute", &universe->replaced_types);
  index_replacements(universe, KERNEL_LIBRARY ".ReplacesAttribute", &universe->replaced_methods);
  builtins_read(universe);
}

void universe_close(Universe *universe) {
  FOR_EACH (file, universe->files) system_unmap_file(file);
  universe->files.count = 0;
}
