#include "text_program.h"

#include "types/hierarchy.h"
#include "types/members.h"
#include "types/types.h"
#include "types/universe.h"

static bool is_listed(StringList names, const char *wanted) {
  FOR_EACH (name, names)
    if (text_equal(name, wanted)) return true;
  return false;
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
    const char *name = type_qualified_name(type);
    if (*unit_memo(unit, MEMO_TYPE_ID, type) && !is_listed(*names, name))
      LIST_PUSH(arena, *names, text_format(arena, "%s", name));
  }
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
