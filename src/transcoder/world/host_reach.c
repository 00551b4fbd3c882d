#include "world/host_reach.h"

#include "types/hierarchy.h"
#include "types/members.h"
#include "types/signatures.h"
#include "types/types.h"
#include "types/universe.h"

typedef struct {
  HostCode *host;
  Arena *scratch;
  MethodList methods;
  Map seen;
} Reach;

static bool is_package(const Assembly *assembly) {
  return !assembly->is_library && !assembly_refers_to_us(assembly);
}

static void **place_of(HostCode *host, const Assembly *assembly, Token token) {
  const uintptr_t key[] = {(uintptr_t)assembly, token};
  return map_place(host->universe->arena, &host->reached, key, sizeof key);
}

static void add_method(Reach *reach, Method *method) {
  if (!method || !method->token || method->owner->assembly->is_library) return;
  void **is_reached = place_of(reach->host, method->owner->assembly, method->token);
  if (*is_reached) return;
  *is_reached = method;
  Type *owner = type_definition(method->owner->assembly, method->owner->token);
  LIST_PUSH(reach->scratch, reach->methods, method_instance(owner, method->token, (TypeList){0}));
  add_method(reach, type_find_method(owner, ".cctor", 0));
}

/* Generic code or reflection may call the constructors and static methods of a type that `is_named`. */
static void add_type(Reach *reach, Type *type, bool is_named) {
  while (type && type->element) type = type->element;
  if (!type || !type->token) return;
  FOR_EACH (argument, type->arguments) add_type(reach, argument, true);
  type = type_definition(type->assembly, type->token);
  if (type->assembly->is_library || !map_add_pair(reach->scratch, &reach->seen, type, is_named ? type : NULL)) return;
  *place_of(reach->host, type->assembly, type->token) = type;
  TokenRange tokens = type_method_tokens(type);
  for (Token token = tokens.first; token < tokens.end; token++) {
    Method *method = method_instance(type, token, (TypeList){0});
    bool needs_no_object = !method->signature.has_this || text_equal(method->name, ".ctor");
    if (method->flags & METHOD_FLAG_VIRTUAL || (is_named && needs_no_object)) add_method(reach, method);
  }
  add_type(reach, type_base(type), false);
  TypeList interfaces = type_declared_interfaces(type);
  FOR_EACH (interface, interfaces) add_type(reach, interface, false);
}

static void add_call(Reach *reach, Method *callee, bool makes_owner) {
  if (makes_owner) add_type(reach, callee->owner, false);
  FOR_EACH (argument, callee->owner->arguments) add_type(reach, argument, true);
  FOR_EACH (argument, callee->arguments) add_type(reach, argument, true);
  add_method(reach, callee);
}

static void scan_method(Reach *reach, Method *method) {
  if (!method_address(method)) return;
  Scope scope = method_scope(method);
  IlBody body = il_read(reach->scratch, &scope.assembly->image, method_address(method));
  FOR_EACH (il, body.instructions) {
    Token token = (Token)il.operand;
    if (il.operation == IL_BOX || (il.operation == IL_TOKEN && signature_is_type(token)))
      add_type(reach, signature_resolve_type(&scope, token), true);
    Field *field = il_group(il.operation) == IL_GROUP_STATIC ? member_resolve_field(&scope, token) : NULL;
    if (field) add_method(reach, type_find_method(field->owner, ".cctor", 0));
    Method *callee = il_group(il.operation) == IL_GROUP_METHOD ? member_resolve_method(&scope, token) : NULL;
    if (callee) add_call(reach, callee, il.operation == IL_NEW_OBJECT);
  }
}

static void find_reached(HostCode *host) {
  host_code_scan(host);
  Reach reach = {.host = host, .scratch = arena_open_scratch(host->universe->arena)};
  FOR_EACH (method, host->methods)
    if (!is_package(method->owner->assembly)) add_method(&reach, method);
  FOR_EACH (type, host->types)
    if (!type->assembly->is_library && !is_package(type->assembly)) add_type(&reach, type, true);
  FOR_EACH (type, host->registered) add_type(&reach, type, true);
  FOR_EACH (method, reach.methods) scan_method(&reach, method);
  arena_close_scratch(reach.scratch);
}

static bool is_reached(HostCode *host, const Assembly *assembly, Token token) {
  if (!host->is_whole || !is_package(assembly)) return true;
  if (!host->reached.count) find_reached(host);
  return *place_of(host, assembly, token) != NULL;
}

bool host_may_run(HostCode *host, const Method *method) {
  return is_reached(host, method->owner->assembly, method->token);
}

bool host_may_make(HostCode *host, const Type *type) {
  return is_reached(host, type->assembly, type->token);
}
