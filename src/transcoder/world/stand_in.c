#include "world/stand_in.h"

#include "metadata/il.h"
#include "types/members.h"
#include "world/report.h"
#include "world/settled_methods.h"

typedef struct {
  Program *program;
  Map seen;
} StandInSearch;

/* As Object's constructor, or a tuple's. */
static bool only_moves_fields(Arena *arena, const Method *method) {
  IlBody body = il_read(arena, &method->owner->assembly->image, method_address(method));
  FOR_EACH (instruction, body.instructions) {
    switch (instruction.operation) {
    case IL_LOAD_ARGUMENT:
    case IL_LOAD_FIELD:
    case IL_STORE_FIELD:
    case IL_RETURN: break;
    default: return false;
    }
  }
  return true;
}

static bool has_framework_code(const Function *function) {
  const Method *method = function->method;
  return function->kind == FUNCTION_METHOD && method && method->owner->assembly->is_framework && method_address(method);
}

static void visit(StandInSearch *search, const Function *function, const Function *user) {
  if (!function->is_library) user = function;
  if (!map_add_pair(search->program->arena, &search->seen, function, user)) return;
  if (has_framework_code(function)) {
    Arena *arena = search->program->arena;
    if (method_is_settled(arena, function->method) || only_moves_fields(arena, function->method)) return;
    report_in(user, user->position, DIAGNOSTIC_MISSING_DOTNET,
              "'%s' reaches '%s', which must be translated from .NET %d, and that runtime is not installed", user->name,
              function->name, search->program->missing_dotnet);
    return;
  }
  /* It may be a specialised copy. */
  if (function->kind == FUNCTION_METHOD && function->method)
    visit(search, program_function(search->program, function->method), user);
  FOR_EACH (callee, function->called_methods) visit(search, callee, user);
}

void stand_in_report(Program *program) {
  if (!program->missing_dotnet) return;
  StandInSearch search = {program, {0}};
  FOR_EACH (function, program->reached) {
    const Function *user = function;
    /* .NET's methods are met from their callers, so that what only a settled one calls is not. */
    for (; user->is_library && user->caller; user = user->caller)
      if (has_framework_code(user->caller)) break;
    if (!user->is_library) visit(&search, function, user);
  }
}
