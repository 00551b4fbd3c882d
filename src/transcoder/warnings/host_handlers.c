/* host_handlers.c: a `catch (AggregateException)` of the host's around a launch. It suits a direct call, but a launch
 * throws the exception of a parallel loop itself, which would pass it by.
 * A launch is a `dynamic` call by a kernel's name, a call of a delegate of a type that Bind gives, or a call of a
 * method or delegate that leads to one. Nothing is said if the `try` also has a filter, or a catch for a kernel's
 * exceptions. Limits: delegates are told apart only by their types, and virtual calls are not followed. */
#include "warnings/warnings.h"

#include "import/import.h"
#include "types/hierarchy.h"
#include "types/members.h"
#include "types/signatures.h"
#include "types/types.h"
#include "types/universe.h"
#include "world/host_code.h"

typedef struct {
  Program *program;
  Arena *arena;
  Map names;    /* the set of those of kernels with a parallel loop */
  Map bound;    /* the set of delegate types that stand for one */
  Map searched; /* methods and delegate types, for the present handler */
} LaunchSearch;

IlBody host_method_body(Arena *arena, const Method *method) {
  bool is_users = method->token && !method->owner->assembly->is_library && method_address(method);
  return is_users ? il_read(arena, &method->owner->assembly->image, method_address(method)) : (IlBody){0};
}

static Method *callee_of(const Method *method, const IlInstruction *il) {
  Scope scope = method_scope(method);
  return il_group(il->operation) == IL_GROUP_METHOD ? member_resolve_method(&scope, (Token)il->operand) : NULL;
}

static void find_kernels(LaunchSearch *search) {
  FOR_EACH (entry, search->program->entry_points)
    if (entry->function->effects & EFFECT_LOOP)
      *map_place_text(search->arena, &search->names, entry->method->name) = entry;
  FOR_EACH (method, search->program->host->methods) {
    IlBody body = host_method_body(search->arena, method);
    const Method *pointer = NULL;
    FOR_EACH (il, body.instructions) {
      const Method *callee = callee_of(method, &il);
      if (il.operation == IL_METHOD_POINTER || il.operation == IL_VIRTUAL_POINTER) pointer = callee;
      if (callee && type_is(callee->owner, OUR_NAMESPACE ".HybRunner") && text_equal(callee->name, "Bind") &&
          (!pointer || map_get_text(&search->names, pointer->name)))
        map_add_pair(search->arena, &search->bound, callee->signature.result, NULL);
    }
  }
}

static bool launches_between(LaunchSearch *search, const Method *method, const IlBody *body, int start, int end);

static bool method_launches(LaunchSearch *search, const Method *method) {
  if (!map_add_pair(search->arena, &search->searched, method, NULL)) return false;
  if (method->owner->kind != TYPE_DELEGATE || !text_equal(method->name, "Invoke")) {
    IlBody body = host_method_body(search->arena, method);
    return launches_between(search, method, &body, 0, body.instructions.count);
  }
  if (map_get_pair(&search->bound, method->owner, NULL)) return true;
  FOR_EACH (made, search->program->host->delegates)
    if (made.type == method->owner && method_launches(search, made.method)) return true;
  return false;
}

static bool launches_between(LaunchSearch *search, const Method *method, const IlBody *body, int start, int end) {
  const char *name = ""; /* the last literal, which for a `dynamic` call is the method's name */
  for (int i = start; i < end; i++) {
    const IlInstruction *il = &body->instructions.items[i];
    if (il->operation == IL_STRING) {
      Cursor units = metadata_user_string(method->owner->assembly->metadata, (Token)il->operand);
      name = text_from_utf16(search->arena, units.at, cursor_left(&units) / 2);
    }
    const Method *callee =
        il->operation == IL_METHOD_POINTER || il->operation == IL_VIRTUAL_POINTER ? NULL : callee_of(method, il);
    if (!callee || !host_code_can_use(callee->owner)) continue;
    bool is_dynamic =
        type_is(callee->owner, "Microsoft.CSharp.RuntimeBinder.Binder") && text_equal(callee->name, "InvokeMember");
    if (is_dynamic ? map_get_text(&search->names, name) != NULL : method_launches(search, callee)) return true;
  }
  return false;
}

static bool kernels_may_throw(const Program *program, Type *caught) {
  static const char *const faults[] = {"System.IndexOutOfRangeException", "System.NullReferenceException",
                                       "System.DivideByZeroException", "System.OverflowException",
                                       "System.InvalidCastException"};
  for (int i = 0; i < COUNT_OF(faults); i++)
    if (type_is_assignable(universe_core_type(program->universe, faults[i]), caught)) return true;
  FOR_EACH (function, program->reached) {
    FOR_EACH_IN_FUNCTION (instruction, function) {
      bool is_new = instruction->op == OP_NEW_OBJECT;
      if ((is_new || instruction->op == OP_THROW) &&
          type_is_assignable(is_new ? instruction->type : instruction->subject, caught))
        return true;
    }
  }
  return false;
}

static bool catches_only_aggregate(const Program *program, const Method *method, const IlBody *body, IlClause clause) {
  Scope scope = method_scope(method);
  if (clause.kind != CLAUSE_CATCH ||
      !type_is(signature_resolve_type(&scope, clause.caught), "System.AggregateException"))
    return false;
  FOR_EACH (other, body->clauses) {
    if (other.try_start != clause.try_start || other.try_end != clause.try_end ||
        other.handler_start == clause.handler_start)
      continue;
    if (other.kind != CLAUSE_CATCH || kernels_may_throw(program, signature_resolve_type(&scope, other.caught)))
      return false;
  }
  return true;
}

static bool names_aggregate(const Assembly *assembly) {
  TokenRange rows = metadata_all(assembly->metadata, TABLE_TYPE_REFERENCE);
  for (Token row = rows.first; row < rows.end; row++)
    if (text_equal(metadata_string(assembly->metadata, row, TYPE_REFERENCE_NAME), "AggregateException")) return true;
  return false;
}

void host_handlers_report(Program *program) {
  if (!program->assembly || !names_aggregate(program->assembly)) return;
  host_code_scan(program->host);
  LaunchSearch search = {.program = program, .arena = arena_open_scratch(program->arena)};
  find_kernels(&search);
  FOR_EACH (method, program->host->methods) {
    IlBody body = method->owner->assembly == program->assembly ? host_method_body(search.arena, method) : (IlBody){0};
    FOR_EACH (clause, body.clauses) {
      search.searched = (Map){0};
      if (catches_only_aggregate(program, method, &body, clause) &&
          launches_between(&search, method, &body, clause.try_start, clause.try_end))
        diagnostics_report(
            program->universe->diagnostics, DIAGNOSTIC_HOST_AGGREGATE,
            import_position_at(method, body.instructions.items[clause.handler_start].offset),
            "this handler does not get the exceptions of a launch, which wraps none in an AggregateException", NULL);
    }
  }
  arena_close_scratch(search.arena);
}
