#include "types/universe.h"

#include "types/attributes.h"
#include "types/builtins.h"
#include "types/types.h"

#include <errno.h>
#include <string.h>

static const char *const element_names[ELEMENT_OBJECT + 1] = {
    [ELEMENT_VOID] = "System.Void",
    [ELEMENT_BOOL] = "System.Boolean",
    [ELEMENT_CHAR] = "System.Char",
    [ELEMENT_I1] = "System.SByte",
    [ELEMENT_U1] = "System.Byte",
    [ELEMENT_I2] = "System.Int16",
    [ELEMENT_U2] = "System.UInt16",
    [ELEMENT_I4] = "System.Int32",
    [ELEMENT_U4] = "System.UInt32",
    [ELEMENT_I8] = "System.Int64",
    [ELEMENT_U8] = "System.UInt64",
    [ELEMENT_R4] = "System.Single",
    [ELEMENT_R8] = "System.Double",
    [ELEMENT_STRING] = "System.String",
    [ELEMENT_TYPED_REFERENCE] = "System.TypedReference",
    [ELEMENT_I] = "System.IntPtr",
    [ELEMENT_U] = "System.UIntPtr",
    [ELEMENT_OBJECT] = "System.Object",
};

enum { MOST_NESTING = 64, MOST_FORWARDS = 8 };

static bool open_file(Universe *universe, const char *path, InputFile *file) {
  MappedFile mapped;
  if (!system_map_file(path, &mapped)) return false;
  LIST_PUSH(universe->arena, universe->files, mapped);
  *file = (InputFile){universe->diagnostics, path, mapped.bytes, mapped.size};
  return true;
}

static void load_symbols(Assembly *assembly) {
  Universe *universe = assembly->universe;
  const char *path = assembly->image.file.path, *dot = strrchr(system_file_name(path), '.');
  const char *pdb_path =
      text_format(universe->arena, "%.*s.pdb", (int)(dot ? (size_t)(dot - path) : strlen(path)), path);
  Pdb *pdb = NEW(universe->arena, Pdb);
  const char *cause =
      open_file(universe, pdb_path, &pdb->file) ? pdb_read(universe->arena, pdb, &assembly->image) : "is missing";
  if (cause)
    diagnostics_report(universe->diagnostics, DIAGNOSTIC_NO_SYMBOLS, &(Position){.file = path},
                       text_format(universe->arena, "'%s' %s", pdb_path, cause), NULL);
  else
    assembly->pdb = pdb;
}

static Assembly *load(Universe *universe, const char *path, bool is_framework) {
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
  assembly->is_library =
      is_framework || text_equal(assembly->name, OUR_NAMESPACE) || text_equal(assembly->name, KERNEL_LIBRARY);
  LIST_PUSH(universe->arena, universe->assemblies, assembly);
  if (!assembly->is_library) load_symbols(assembly);
  return assembly;
}

Assembly *universe_load(Universe *universe, const char *path) {
  return load(universe, path, false);
}

Assembly *universe_find(Universe *universe, const char *name) {
  Assembly *known = map_get_text(&universe->assemblies_by_name, name);
  if (known || strchr(name, '/')) return known;
  const char *path = text_format(universe->arena, "%s/%s.dll", universe->framework_directory, name);
  if (system_file_exists(path)) return load(universe, path, true);
  FOR_EACH (directory, universe->directories) {
    path = text_format(universe->arena, "%s/%s.dll", directory, name);
    if (system_file_exists(path)) return load(universe, path, false);
  }
  return NULL;
}

static Token enclosing_type(const Metadata *metadata, Token token) {
  if (TOKEN_TABLE(token) == TABLE_TYPE) {
    TokenRange nesting = metadata_find(metadata, TABLE_NESTED_TYPE, NESTED_TYPE_INNER, token);
    return nesting.first < nesting.end ? metadata_cell(metadata, nesting.first, NESTED_TYPE_OUTER) : 0;
  }
  bool is_reference = TOKEN_TABLE(token) == TABLE_TYPE_REFERENCE;
  Token scope = metadata_cell(metadata, token, is_reference ? TYPE_REFERENCE_SCOPE : EXPORTED_TYPE_SCOPE);
  return TOKEN_TABLE(scope) == TOKEN_TABLE(token) ? scope : 0;
}

const char *assembly_type_name(Assembly *assembly, Token token) {
  const Metadata *metadata = assembly->metadata;
  Arena *arena = assembly->universe->arena;
  int column = TOKEN_TABLE(token) == TABLE_EXPORTED_TYPE ? EXPORTED_TYPE_NAME : TYPE_NAME;
  const char *name = metadata_string(metadata, token, column);
  for (int depth = 0; depth < MOST_NESTING; depth++) {
    Token outer = enclosing_type(metadata, token);
    if (!outer) {
      const char *space = metadata_string(metadata, token, column + 1);
      return *space ? text_format(arena, "%s.%s", space, name) : name;
    }
    token = outer;
    name = text_format(arena, "%s+%s", metadata_string(metadata, token, column), name);
  }
  cursor_fail(&metadata->root, "a type is nested in itself");
}

static void index_types(Assembly *assembly, TableId table) {
  Arena *arena = assembly->universe->arena;
  TokenRange range = metadata_all(assembly->metadata, table);
  Token *tokens = NEW_ARRAY(arena, Token, range.end - range.first);
  for (Token token = range.first; token < range.end; token++, tokens++) {
    *tokens = token;
    *map_place_text(arena, &assembly->type_tokens, assembly_type_name(assembly, token)) = tokens;
  }
}

Type *assembly_find_type(Assembly *assembly, const char *full_name) {
  for (int forwards = 0; assembly && forwards < MOST_FORWARDS; forwards++) {
    if (!assembly->type_tokens.count) {
      index_types(assembly, TABLE_EXPORTED_TYPE);
      index_types(assembly, TABLE_TYPE);
    }
    const Token *found = map_get_text(&assembly->type_tokens, full_name);
    if (!found) return NULL;
    Token token = *found;
    if (TOKEN_TABLE(token) == TABLE_TYPE) return type_definition(assembly, token);
    while (TOKEN_TABLE(token) == TABLE_EXPORTED_TYPE)
      token = metadata_cell(assembly->metadata, token, EXPORTED_TYPE_SCOPE);
    if (TOKEN_TABLE(token) != TABLE_ASSEMBLY_REFERENCE) return NULL;
    assembly = universe_find(assembly->universe, metadata_string(assembly->metadata, token, ASSEMBLY_REFERENCE_NAME));
  }
  return NULL;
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
      load(universe, text_format(arena, "%s/System.Private.CoreLib.dll", universe->framework_directory), true);
  for (int element = 0; element < COUNT_OF(element_names); element++)
    if (element_names[element]) universe->elements[element] = universe_core_type(universe, element_names[element]);
  universe->nothing = universe->elements[ELEMENT_VOID];
  universe->boolean = universe->elements[ELEMENT_BOOL];
  universe->int32 = universe->elements[ELEMENT_I4];
  universe->int64 = universe->elements[ELEMENT_I8];
  universe->object = universe->elements[ELEMENT_OBJECT];
  universe->string = universe->elements[ELEMENT_STRING];
  universe->null = type_placeholder(universe, TYPE_NULL, "null", 0);
  universe->kernel_library = load(universe, kernel_library_path, true);
  index_replacements(universe, KERNEL_LIBRARY ".ReplacesTypeAttribute", &universe->replaced_types);
  index_replacements(universe, KERNEL_LIBRARY ".ReplacesAttribute", &universe->replaced_methods);
  builtins_read(universe);
}

void universe_close(Universe *universe) {
  FOR_EACH (file, universe->files) system_unmap_file(file);
  universe->files.count = 0;
}

static Type *parse_type(Assembly *context, const char **at, bool is_qualified, int depth);

static bool parse_arguments(Assembly *context, const char **at, TypeList *arguments, int depth) {
  if (**at != '[' || strchr("],*", (*at)[1])) return true;
  do {
    bool is_bracketed = *++*at == '[';
    *at += is_bracketed;
    Type *argument = parse_type(context, at, is_bracketed, depth + 1);
    if (!argument || (is_bracketed && *(*at)++ != ']')) return false;
    LIST_PUSH(context->universe->arena, *arguments, argument);
  } while (**at == ',');
  return *(*at)++ == ']';
}

/* Name[[Argument, Assembly],Argument][][,], Assembly, Version=... */
static Type *parse_type(Assembly *context, const char **at, bool is_qualified, int depth) {
  Universe *universe = context->universe;
  const char *name = text_copy(universe->arena, *at, strcspn(*at, "[],"));
  *at += strlen(name);
  TypeList arguments = {0};
  if (depth > MOST_GENERIC_DEPTH || !parse_arguments(context, at, &arguments, depth)) return NULL;
  LIST(int) ranks = {0};
  while (**at == '[') {
    LIST_PUSH(universe->arena, ranks, (int)strspn(*at + 1, ",") + 1);
    *at += LIST_LAST(ranks);
    if (*(*at)++ != ']') return NULL;
  }
  Assembly *assembly = context;
  if (is_qualified && **at == ',') {
    *at += strspn(*at, ", ");
    assembly = universe_find(universe, text_copy(universe->arena, *at, strcspn(*at, ",]")));
    *at += strcspn(*at, "]");
  }
  Type *type = assembly_find_type(assembly, name);
  if (!type) type = assembly_find_type(universe->core, name);
  if (!type) return NULL;
  type = type_instantiate(type, arguments);
  FOR_EACH (rank, ranks) type = type_array_of(type, rank);
  return type;
}

Type *assembly_parse_type(Assembly *assembly, const char *qualified_name) {
  return parse_type(assembly, &qualified_name, true, 0);
}
