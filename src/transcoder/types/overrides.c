/* overrides.c: the choice of an override (ECMA-335 II.10.3 and II.12.2). Until the end, generic methods are not
 * instantiated. */
#include "types/hierarchy.h"
#include "types/members.h"
#include "types/signatures.h"
#include "types/types.h"
#include "types/universe.h"

/* The body that `type` itself gives to `declared` by a MethodImpl row. */
static Method *find_explicit(Type *type, const Method *declared) {
  if (!type->token) return NULL;
  const Metadata *metadata = type->assembly->metadata;
  Scope scope = type_scope(type);
  TokenList rows = assembly_rows_named(
      type->assembly, metadata_find(metadata, TABLE_OVERRIDE, OVERRIDE_OWNER, type->token), declared->name);
  FOR_EACH (row, rows) {
    if (member_resolve_method(&scope, metadata_cell(metadata, row, OVERRIDE_DECLARATION)) != declared) continue;
    Token body = metadata_cell(metadata, row, OVERRIDE_BODY);
    return TOKEN_TABLE(body) == TABLE_METHOD ? method_instance(type, body, (TypeList){0})
                                             : member_resolve_method(&scope, body);
  }
  return NULL;
}

/* M(T) and M(int) are two methods even where T is int, so they are compared again as the type was written. */
static bool matches_as_written(const Method *method, const Method *declared) {
  if (!method->owner->arguments.count || !declared->owner->arguments.count) return true;
  Type *open = type_definition(method->owner->assembly, method->owner->token);
  const Signature *own = &method_instance(open, method->token, (TypeList){0})->signature;
  TypeList ancestors = {0};
  for (Type *base = type_base(open); base; base = type_base(base)) LIST_PUSH(open->universe->arena, ancestors, base);
  TypeList interfaces = type_interfaces(open);
  FOR_EACH (interface, interfaces) LIST_PUSH(open->universe->arena, ancestors, interface);
  bool is_known = false;
  FOR_EACH (ancestor, ancestors) {
    if (ancestor->token != declared->owner->token || ancestor->assembly != declared->owner->assembly) continue;
    if (signatures_equal(own, &method_instance(ancestor, declared->token, (TypeList){0})->signature)) return true;
    is_known = true;
  }
  return !is_known;
}

/* The virtual method of `type` itself with the same name and signature. */
static Method *find_implicit(Type *type, const Method *declared) {
  TokenList tokens = type_methods_named(type, declared->name);
  FOR_EACH (token, tokens) {
    Method *method = method_instance(type, token, (TypeList){0});
    if (method->flags & METHOD_FLAG_VIRTUAL && signatures_equal(&method->signature, &declared->signature) &&
        matches_as_written(method, declared))
      return method;
  }
  return NULL;
}

/* `is_hidden` is set once a class has started a new slot with the same signature. */
static Method *find_class_override(Type *type, Method *declared, bool *is_hidden) {
  if (!type || type == declared->owner) return declared;
  Method *inherited = find_class_override(type_base(type), declared, is_hidden);
  Method *body = find_explicit(type, inherited);
  if (!body) body = find_explicit(type, declared);
  if (body) return body;
  body = *is_hidden ? NULL : find_implicit(type, inherited);
  *is_hidden = *is_hidden || (body && body->flags & METHOD_FLAG_NEW_SLOT);
  return body && !*is_hidden ? body : inherited;
}

static Method *most_derived(Type *type, Method *method) {
  bool is_hidden = false;
  return method->flags & METHOD_FLAG_VIRTUAL ? find_class_override(type, method, &is_hidden) : method;
}

static bool declares_interface(Type *type, const Type *wanted) {
  TypeList interfaces = type_declared_interfaces(type);
  FOR_EACH (interface, interfaces)
    if (interface == wanted) return true;
  return false;
}

static Method *find_default(Type *type, Method *declared) {
  Method *best = declared;
  TypeList interfaces = type_interfaces(type);
  FOR_EACH (interface, interfaces) {
    Method *body = find_explicit(interface, declared);
    if (body && (best == declared || type_is_assignable(interface, best->owner))) best = body;
  }
  return best;
}

/* Public methods count from the most derived class that lists the interface, upwards. */
static Method *find_interface_override(Type *type, Method *declared) {
  bool is_listed = false;
  for (Type *owner = type; owner; owner = type_base(owner)) {
    is_listed = is_listed || declares_interface(owner, declared->owner);
    Method *body = find_explicit(owner, declared);
    if (body) return most_derived(type, body);
    body = is_listed ? find_implicit(owner, declared) : NULL;
    if (body && (body->flags & MEMBER_ACCESS_MASK) == MEMBER_PUBLIC) return most_derived(type, body);
  }
  return find_default(type, declared);
}

static Type *find_among(TypeList interfaces, Type *wanted) {
  Type *variant = NULL;
  FOR_EACH (interface, interfaces) {
    if (interface == wanted) return interface;
    if (!variant && type_is_variant_of(interface, wanted)) variant = interface;
  }
  return variant;
}

/* The instance of the interface that the type really has: the most derived class that lists one decides. */
static Type *find_implemented(Type *type, Type *wanted) {
  TypeList all = type_interfaces(type);
  for (Type *owner = type; owner; owner = type_base(owner)) {
    Type *found = find_among(type_declared_interfaces(owner), wanted);
    if (found) return found;
  }
  return find_among(all, wanted);
}

Method *type_find_override(Type *type, Method *declared) {
  if (type_is_box(type)) type = type->element;
  if (type_is_interface(declared->owner)) type = type_box_for_interface(type, declared->owner);
  Method *found = NULL;
  if (!type_is_interface(declared->owner)) {
    found = most_derived(type, method_with_arguments(declared, (TypeList){0}));
  } else {
    Type *interface = type == declared->owner ? type : find_implemented(type, declared->owner);
    if (interface) found = find_interface_override(type, method_instance(interface, declared->token, (TypeList){0}));
  }
  return found && !(found->flags & METHOD_FLAG_ABSTRACT) ? method_with_arguments(found, declared->arguments) : NULL;
}
