#include "world/primitives.h"

#include "types/attributes.h"
#include "types/members.h"
#include "types/types.h"
#include "types/universe.h"

static const char class_name[] = OUR_NAMESPACE ".HybPrimitives";

typedef struct {
  Map seen;
  Primitives found;
} PrimitiveSearch;

/* Follows calls and method groups into the class and its nested types, and no further than an entry point. */
static void follow_calls(PrimitiveSearch *search, Method *method) {
  if (!method_address(method)) return;
  Arena *arena = method->owner->universe->arena;
  Scope scope = method_scope(method);
  Arena *scratch = arena_open_scratch(arena);
  IlBody body = il_read(scratch, &scope.assembly->image, method_address(method));
  FOR_EACH (il, body.instructions) {
    if (il.operation != IL_CALL && il.operation != IL_METHOD_POINTER) continue;
    Method *callee = member_resolve_method(&scope, (Token)il.operand);
    if (!callee || !callee->token || !callee->owner->assembly->is_library ||
        !text_starts_with(callee->owner->full_name, class_name) || !map_add_pair(arena, &search->seen, callee, NULL))
      continue;
    if (attributes_of_method(callee, OUR_ATTRIBUTE("EntryPoint")).count) {
      LIST_PUSH(arena, search->found.kernels, callee);
      continue;
    }
    if (text_equal(callee->owner->full_name, class_name)) LIST_PUSH(arena, search->found.calls, callee);
    follow_calls(search, callee);
  }
  arena_close_scratch(scratch);
}

Primitives primitives_find(HostCode *host) {
  PrimitiveSearch search = {0};
  if (!universe_users_name_type(host->universe, class_name)) return search.found;
  host_code_scan(host);
  FOR_EACH (method, host->methods) follow_calls(&search, method);
  return search.found;
}
