#include "world/static_constructors.h"

#include "types/members.h"
#include "types/types.h"

/* The type has only initialisers of fields, which need not run until one of those is used. */
enum { TYPE_FLAG_BEFORE_FIELD_INIT = 0x100000 };

/* ECMA-335 I.8.9.5. Any other method of a class needs an instance, whose constructor has come first. */
static bool starts_static_constructor(const Method *method) {
  Type *owner = method->owner;
  return !owner->assembly->is_library && !(owner->flags & TYPE_FLAG_BEFORE_FIELD_INIT) &&
         (!method->signature.has_this || type_is_value(owner) || text_equal(method->name, ".ctor")) &&
         type_find_method(owner, ".cctor", 0);
}

static Field *field_for(Program *program, Type *owner) {
  Field **field = (Field **)map_place_pair(program->arena, &program->static_constructors, owner, NULL);
  if (*field) return *field;
  *field = NEW(program->arena, Field);
  **field = (Field){.owner = owner, .flags = MEMBER_FLAG_STATIC, .name = ".cctor", .type = program->universe->boolean};
  LIST_PUSH(program->arena, program->statics, *field);
  return *field;
}

static void visit(Arena *scratch, Map *seen, EntryPoint *entry, const Function *function) {
  Program *program = function->program;
  if (!map_add_pair(scratch, seen, function, NULL)) return;
  if (function->kind == FUNCTION_METHOD && function->method) {
    Type *owner = function->method->owner;
    if (starts_static_constructor(function->method) && map_add_pair(scratch, seen, owner, NULL))
      LIST_PUSH(program->arena, entry->statics, ((StaticUse){field_for(program, owner), 0}));
    /* It may be a specialised copy. */
    visit(scratch, seen, entry, program_function(program, function->method));
  }
  FOR_EACH (callee, function->called_methods) visit(scratch, seen, entry, callee);
  if (!function->is_reached) return;
  FOR_EACH_IN_FUNCTION (call, function)
    if (instruction_is_call(call)) visit(scratch, seen, entry, call->callee);
}

void static_constructors_list(Arena *scratch, EntryPoint *entry) {
  visit(scratch, &(Map){0}, entry, entry->function);
}
