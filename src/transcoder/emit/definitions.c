#include "emit/definitions.h"

#include "types/fingerprint.h"
#include "types/hierarchy.h"
#include "types/members.h"
#include "types/spelling.h"
#include "types/types.h"
#include "types/universe.h"

#include <string.h>

/* An explicit implementation has its interface before its name. */
static const char *last_part(const char *name) {
  const char *dot = strrchr(name, '.');
  return dot ? dot + 1 : name;
}

static const char *list_slots(Arena *arena, Type *type) {
  const Metadata *metadata = type->assembly->metadata;
  Text names = {.arena = arena};
  TokenRange tokens = type_method_tokens(type);
  for (Token token = tokens.first; token < tokens.end; token++)
    if (metadata_cell(metadata, token, METHOD_FLAGS) & METHOD_FLAG_VIRTUAL)
      text_print(&names, "%s ", last_part(metadata_string(metadata, token, METHOD_NAME)));
  TypeList interfaces = type_interfaces(type);
  FOR_EACH (interface, interfaces)
    if (interface->token) text_print(&names, ":%s ", interface->name);
  return text_string(&names);
}

static void add_static_members(Definitions *definitions, const Method *method) {
  Assembly *assembly = method->owner->assembly;
  Arena *scratch = arena_open_scratch(definitions->arena);
  IlBody body = il_read(scratch, &assembly->image, method_address(method));
  FOR_EACH (il, body.instructions) {
    if (il.operation != IL_CALL && (il.operation < IL_LOAD_STATIC || il.operation > IL_STORE_STATIC)) continue;
    const char *name = spell_member_name(assembly, (Token)il.operand);
    void **known = map_place_text(definitions->arena, &definitions->known_members, name);
    if (!*known) LIST_PUSH(definitions->arena, definitions->static_members, name);
    *known = definitions;
  }
  arena_close_scratch(scratch);
}

static Definition describe(Definitions *definitions, Type *type, const Method *method) {
  if (!method) return (Definition){type, NULL, list_slots(definitions->arena, type), fingerprint_type(type)};
  if (!type->assembly->is_library) add_static_members(definitions, method);
  return (Definition){type, method_instance(type, method->token, (TypeList){0}),
                      spell_signature(type->assembly, method->token), fingerprint_method(method)};
}

static int *number_of(Definitions *definitions, const Type *instance, const Method *method) {
  Type *type = type_definition(instance->assembly, instance->token);
  const uintptr_t key[] = {(uintptr_t)type, method ? method->token : 0};
  int **number = (int **)map_place(definitions->arena, &definitions->numbers, key, sizeof key);
  if (*number) return *number;
  *number = NEW(definitions->arena, int);
  **number = definitions->items.count;
  LIST_PUSH(definitions->arena, definitions->items, describe(definitions, type, method));
  return *number;
}

DefinitionNumbers definitions_add(Definitions *definitions, const Sources *sources) {
  DefinitionNumbers numbers = {0};
  Arena *scratch = arena_open_scratch(definitions->arena);
  Map listed = {0};
  for (int i = 0; i < sources->methods.count + sources->types.count; i++) {
    const Method *method = i < sources->methods.count ? sources->methods.items[i] : NULL;
    int *number =
        number_of(definitions, method ? method->owner : sources->types.items[i - sources->methods.count], method);
    if (map_add_pair(scratch, &listed, number, NULL)) LIST_PUSH(definitions->arena, numbers, *number);
  }
  arena_close_scratch(scratch);
  return numbers;
}

static void add_name(Text *names, Map *listed, const char *name) {
  void **known = map_place_text(names->arena, listed, name);
  if (!*known) text_print(names, "%s ", name);
  *known = names;
}

const char *definitions_slots(Arena *arena, const Sources *sources) {
  Text names = {.arena = arena};
  Map listed = {0};
  FOR_EACH (method, sources->virtual_methods) add_name(&names, &listed, last_part(method->name));
  FOR_EACH (interface, sources->interfaces) add_name(&names, &listed, text_format(arena, ":%s", interface->name));
  return text_string(&names);
}

bool definitions_need_same_build(const Program *program, const Assembly *assembly) {
  return !assembly->is_library && (assembly_refers_to_us(assembly) || assembly == program->assembly);
}
