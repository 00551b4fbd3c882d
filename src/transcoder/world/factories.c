#include "world/factories.h"

#include "import/import.h"
#include "types/hierarchy.h"
#include "types/members.h"
#include "types/signatures.h"
#include "types/types.h"

typedef struct {
  HostCode *host;
  Type *place;
  MethodList methods;
  TypeList products;
} FactorySearch;

static bool is_new(FactorySearch *search, const void *item) {
  return map_add_pair(search->host->universe->arena, &search->host->seen, search->place, item);
}

/* Notes a value of this type, and tells whether it may be on its way to the place. */
static bool add_value(FactorySearch *search, Type *type) {
  if ((type->kind != TYPE_CLASS && type->kind != TYPE_STRUCT) || type == type->universe->object ||
      !host_code_can_use(type))
    return false;
  if (!type_is_assignable(type, search->place)) return type_is_assignable(search->place, type);
  if (is_new(search, type)) LIST_PUSH(type->universe->arena, search->products, type);
  return true;
}

static void add_method(FactorySearch *search, Method *method) {
  if (method && method->token && method_address(method) && is_new(search, method) && !import_is_refused(method))
    LIST_PUSH(search->host->universe->arena, search->methods, method);
}

/* Most programs make queries, and each of their classes would be a case in every kernel that takes a sequence. */
static bool makes_query(const Method *method) {
  return text_equal(method->owner->assembly->name, "System.Linq") &&
         (type_is(method->signature.result, "System.Collections.Generic.IEnumerable`1") ||
          type_is(method->signature.result, "System.Linq.IOrderedEnumerable`1"));
}

static void add_call(FactorySearch *search, Method *callee) {
  if (add_value(search, callee->signature.result) && !makes_query(callee)) add_method(search, callee);
}

static void scan_method(FactorySearch *search, Method *method) {
  Scope scope = method_scope(method);
  Arena *scratch = arena_open_scratch(search->host->universe->arena);
  IlBody body = il_read(scratch, &scope.assembly->image, method_address(method));
  FOR_EACH (il, body.instructions) {
    Token token = (Token)il.operand;
    if (il.operation == IL_BOX) add_value(search, signature_resolve_type(&scope, token));
    Field *field = il.operation == IL_LOAD_STATIC ? member_resolve_field(&scope, token) : NULL;
    if (field && add_value(search, field->type)) add_method(search, type_find_method(field->owner, ".cctor", 0));
    bool is_call = il.operation == IL_CALL || il.operation == IL_CALL_VIRTUAL || il.operation == IL_NEW_OBJECT;
    Method *callee = is_call ? member_resolve_method(&scope, token) : NULL;
    if (callee && il.operation == IL_NEW_OBJECT)
      add_value(search, callee->owner);
    else if (callee)
      add_call(search, callee);
  }
  arena_close_scratch(scratch);
}

TypeList factories_find_products(HostCode *host, Type *place) {
  FactorySearch search = {.host = host, .place = place};
  if (!place->assembly->is_library || place == host->universe->object) return search.products;
  /* The world may be closed again, and what was searched is not searched twice. */
  TypeList **found = (TypeList **)map_place_pair(host->universe->arena, &host->seen, place, &host->factories);
  if (!*found) *found = NEW(host->universe->arena, TypeList);
  search.products = **found;
  FOR_EACH (factory, host->factories) add_call(&search, factory);
  FOR_EACH (method, search.methods) scan_method(&search, method);
  return **found = search.products;
}
