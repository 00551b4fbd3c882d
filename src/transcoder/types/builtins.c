#include "types/builtins.h"

#include "types/types.h"

#include <errno.h>
#include <expat.h>
#include <string.h>

enum { MOST_FILE_BYTES = 16 << 20 };

typedef struct Builtin Builtin;
struct Builtin {
  Builtin *next; /* for the same method name */
  bool lists_parameters;
  StringList parameters;
  const char *native_name;
};

typedef struct {
  Universe *universe;
  Builtin *current;
  Text content;
} Reader;

static const char *key_of(Arena *arena, const char *type, const char *method) {
  return text_format(arena, "%s::%s", type, method);
}

static const char *attribute_value(const char **attributes, const char *name) {
  while (*attributes && !text_equal(*attributes, name)) attributes += 2;
  return *attributes ? attributes[1] : "";
}

static void start_element(void *data, const char *name, const char **attributes) {
  Reader *reader = data;
  Arena *arena = reader->universe->arena;
  reader->content = (Text){.arena = arena};
  if (text_equal(name, "MethodParameters") && reader->current) reader->current->lists_parameters = true;
  if (!text_equal(name, "BuiltInFunction")) return;
  const char *key =
      key_of(arena, attribute_value(attributes, "DeclaringType"), attribute_value(attributes, "MethodName"));
  void **first = map_place_text(arena, &reader->universe->builtins, key);
  reader->current = NEW(arena, Builtin);
  reader->current->next = *first;
  *first = reader->current;
}

static void end_element(void *data, const char *name) {
  Reader *reader = data;
  Arena *arena = reader->universe->arena;
  StringList words = text_split(arena, text_string(&reader->content), " \t\r\n");
  if (reader->current && words.count && text_equal(name, "string"))
    LIST_PUSH(arena, reader->current->parameters, words.items[0]);
  if (reader->current && words.count && text_equal(name, "Name")) reader->current->native_name = words.items[0];
  if (text_equal(name, "BuiltInFunction")) reader->current = NULL;
}

static void add_content(void *data, const char *bytes, int count) {
  text_add_bytes(&((Reader *)data)->content, bytes, (size_t)count);
}

static void read_file(Universe *universe, const char *path) {
  MappedFile file;
  if (!system_map_file(path, &file))
    diagnostics_fail(universe->diagnostics, DIAGNOSTIC_FILE, path, "cannot read it: %s", strerror(errno));
  LIST_PUSH(universe->arena, universe->files, file);
  if (file.size > MOST_FILE_BYTES)
    diagnostics_fail(universe->diagnostics, DIAGNOSTIC_LIMIT, path, "it has more than %d bytes", MOST_FILE_BYTES);
  Reader reader = {.universe = universe, .content.arena = universe->arena};
  XML_Parser parser = XML_ParserCreate(NULL);
  XML_SetUserData(parser, &reader);
  XML_SetElementHandler(parser, start_element, end_element);
  XML_SetCharacterDataHandler(parser, add_content);
  if (XML_Parse(parser, (const char *)file.bytes, (int)file.size, true) != XML_STATUS_OK) {
    Position position = {path, NULL, (int)XML_GetCurrentLineNumber(parser),
                         (int)XML_GetCurrentColumnNumber(parser) + 1};
    diagnostics_report(universe->diagnostics, DIAGNOSTIC_BUILTINS, &position, XML_ErrorString(XML_GetErrorCode(parser)),
                       NULL);
  }
  XML_ParserFree(parser);
}

void builtins_read(Universe *universe) {
  FOR_EACH (path, universe->builtins_files) {
    bool is_for_cuda = text_equal(system_file_name(path), "hybridizer.cuda.builtins");
    /* Old projects name the original's own file, whose methods we translate by ourselves. */
    if (is_for_cuda && !system_file_exists(path)) continue;
    if (!is_for_cuda || text_equal(universe->flavor, "CUDA")) read_file(universe, path);
  }
}

static bool matches(const Builtin *builtin, TypeList parameters) {
  if (!builtin->lists_parameters) return true;
  if (builtin->parameters.count != parameters.count) return false;
  FOR_EACH (type, parameters)
    if (!text_equal(builtin->parameters.items[type_index], type_reflection_name(type))) return false;
  return true;
}

const char *builtins_find(const Method *method) {
  Universe *universe = method->owner->universe;
  if (!universe->builtins.count) return NULL;
  const Builtin *builtin =
      map_get_text(&universe->builtins, key_of(universe->arena, method->owner->full_name, method->name));
  while (builtin && !matches(builtin, method->signature.parameters)) builtin = builtin->next;
  return builtin ? builtin->native_name : NULL;
}
