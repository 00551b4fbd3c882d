#include "text_program.h"

#include "types/hierarchy.h"
#include "types/layout.h"
#include "types/members.h"
#include "types/types.h"
#include "types/universe.h"

static bool is_listed(StringList names, const char *wanted) {
  FOR_EACH (name, names)
    if (text_equal(name, wanted)) return true;
  return false;
}

static void add_name(Arena *arena, StringList *names, const Type *type) {
  const char *name = type_qualified_name(type);
  if (!is_listed(*names, name)) LIST_PUSH(arena, *names, text_format(arena, "%s", name));
}

static bool escapes(const Program *program, const Type *type) {
  return map_get_pair(&program->escaping_classes, type, NULL) != NULL;
}

void text_program_list_types(Unit *unit, Arena *arena, StringList *names) {
  bool logs = false;
  FOR_EACH (entry, unit->program->entry_points)
    logs |= entry->needs & HYB_NEEDS_OUTPUT || entry->traits & HYB_TRAIT_LEAVES_OBJECTS;
  if (!logs) return;
  FOR_EACH (function, unit->program->all_functions) {
    const Method *method = function->method;
    if (!method || !type_is_formatted_string(method->owner) || !method->arguments.count) continue;
    Type *type = method->arguments.items[0];
    if (*unit_memo(unit, MEMO_TYPE_ID, type)) add_name(arena, names, type);
  }
  /* The message of this one ends with a value that it holds in a box. */
  if (!escapes(unit->program, universe_core_type(unit->program->universe, "System.ArgumentOutOfRangeException")))
    return;
  FOR_EACH (type, unit->types)
    if (type_is_value(type) && !type_layout(type)->has_pointers && escapes(unit->program, type_box_of(type)))
      add_name(arena, names, type);
}

void text_program_add_entry_points(Program *program, StringList names) {
  Type *holder = assembly_find_type(universe_find(program->universe, OUR_NAMESPACE), OUR_NAMESPACE ".KernelText");
  Method *spell = type_find_method(holder, "Spell", -1);
  FOR_EACH (name, names) {
    Type *type = assembly_parse_type(program->assembly, name);
    if (!type) continue;
    Method *method = method_with_arguments(spell, type_list_of(type));
    EntryPoint *entry = NEW(program->arena, EntryPoint);
    *entry = (EntryPoint){.method = method, .function = program_function(program, method)};
    entry->function->is_library = false;
    LIST_PUSH(program->arena, program->entry_points, entry);
  }
}
