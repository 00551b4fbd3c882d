#include "world/host_code.h"

#include "import/import.h"
#include "types/attributes.h"
#include "types/hierarchy.h"
#include "types/members.h"
#include "types/signatures.h"
#include "types/types.h"
#include "types/universe.h"

/* Host code may expand generics without end, which is no fault of its kernels. */
enum { MOST_HOST_DEPTH = 6, MOST_HOST_WEIGHT = 32, MOST_METHODS_FOR_OVERRIDES = 50000 };

bool host_code_can_use(Type *type) {
  return type->depth <= MOST_HOST_DEPTH && type->weight <= MOST_HOST_WEIGHT && !type_find_part(type, TYPE_VARIABLE) &&
         !type_find_part(type, TYPE_MISSING);
}

static bool list_type(HostCode *host, Type *type) {
  bool is_new = map_add_pair(host->universe->arena, &host->seen, type, NULL);
  if (is_new) LIST_PUSH(host->universe->arena, host->types, type);
  return is_new;
}

static void add_type(HostCode *host, Type *type);

static void add_method(HostCode *host, Method *method) {
  add_type(host, method->owner);
  if (!method->token || method->owner->assembly->is_library || !host_code_can_use(method->owner)) return;
  if (method->signature.generic_count != method->arguments.count ||
      generic_parameter_count(method->owner->assembly, method->owner->token) != method->owner->arguments.count)
    return;
  FOR_EACH (argument, method->arguments) {
    if (!host_code_can_use(argument)) return;
    add_type(host, argument);
  }
  if (map_add_pair(host->universe->arena, &host->seen, method, NULL))
    LIST_PUSH(host->universe->arena, host->methods, method);
}

static void add_type(HostCode *host, Type *type) {
  while (type->element) type = type->element;
  if (!type->token || !host_code_can_use(type) ||
      generic_parameter_count(type->assembly, type->token) != type->arguments.count)
    return;
  if ((type->assembly->is_library && !type->arguments.count) || !list_type(host, type)) return;
  FOR_EACH (argument, type->arguments) add_type(host, argument);
  if (type->assembly->is_library) return;
  if (type_base(type)) add_type(host, type_base(type));
  TokenRange tokens = type_method_tokens(type);
  for (Token token = tokens.first; token < tokens.end; token++)
    add_method(host, method_instance(type, token, (TypeList){0}));
}

/* Matches a parameter's type against an argument's, to find what the method's type parameters stand for. */
static void infer(Type *parameter, Type *argument, TypeList inferred) {
  if (parameter->kind == TYPE_VARIABLE && text_equal(parameter->name, "TMethod") && parameter->rank < inferred.count) {
    if (!inferred.items[parameter->rank]) inferred.items[parameter->rank] = argument;
    return;
  }
  if (parameter->element && argument->element) infer(parameter->element, argument->element, inferred);
  if (parameter->element && argument->kind == TYPE_CLASS)
    parameter = type_instantiate_with(argument, parameter->element); /* a resident array */
  while (argument && argument->token != parameter->token) argument = type_base(argument);
  for (int i = 0; argument && i < parameter->arguments.count && i < argument->arguments.count; i++)
    infer(parameter->arguments.items[i], argument->arguments.items[i], inferred);
}

static void infer_instances(HostCode *host, Type *owner, const char *name, TypeList site) {
  Arena *arena = host->universe->arena;
  TokenRange tokens = owner->assembly->is_library ? (TokenRange){0} : type_method_tokens(owner);
  for (Token token = tokens.first; token < tokens.end; token++) {
    Method *generic = method_instance(owner, token, (TypeList){0});
    int count = generic->signature.generic_count;
    if (!count || !text_equal(generic->name, name) || generic->signature.parameters.count > site.count - 2) continue;
    TypeList inferred = {NEW_ARRAY(arena, Type *, count), count, count};
    FOR_EACH (parameter, generic->signature.parameters) infer(parameter, site.items[parameter_index + 2], inferred);
    FOR_EACH (type, inferred) count -= type != NULL;
    if (!count) add_method(host, method_with_arguments(generic, inferred));
  }
}

static void add_explicit_instances(HostCode *host, Type *owner, const char *name, TypeList arguments) {
  TokenRange tokens = owner->assembly->is_library ? (TokenRange){0} : type_method_tokens(owner);
  for (Token token = tokens.first; token < tokens.end; token++)
    if (text_equal(metadata_string(owner->assembly->metadata, token, METHOD_NAME), name))
      add_method(host, method_instance(owner, token, arguments));
}

/* A call through `dynamic` is set up as: ldstr name; ldtoken of each type argument and of the calling class; then
 * CallSite<Action<CallSite, receiver, arguments...>>.Create. */
static void add_dynamic_call(HostCode *host, const Scope *scope, const IlBody *body, int index, Type *site) {
  Arena *arena = host->universe->arena;
  const IlInstruction *code = body->instructions.items;
  int start = index;
  while (start > 0 && code[start].operation != IL_LOAD_STATIC) start--;
  while (start < index && code[start].operation != IL_STRING) start++;
  if (start == index) return;
  Cursor units = metadata_user_string(scope->assembly->metadata, (Token)code[start].operand);
  const char *name = text_from_utf16(arena, units.at, cursor_left(&units) / 2);
  TypeList given = {0};
  for (int i = start; i < index; i++)
    if (code[i].operation == IL_TOKEN) LIST_PUSH(arena, given, signature_resolve_type(scope, (Token)code[i].operand));
  given.count--;
  FOR_EACH (type, host->types) {
    if (given.count > 0)
      add_explicit_instances(host, type, name, given);
    else
      infer_instances(host, type, name, site->arguments);
  }
}

static void add_array(HostCode *host, Type *array) {
  if (array->kind == TYPE_ARRAY && host_code_can_use(array) &&
      map_add_pair(host->universe->arena, &host->seen, array, NULL))
    LIST_PUSH(host->universe->arena, host->arrays, array);
}

static void add_array_of(HostCode *host, Type *element) {
  if (host_code_can_use(element) && element->arguments.count == element->parameter_count)
    add_array(host, type_array_of(element, 1));
}

static bool is_collection(const Type *type) {
  return type->token && type->assembly->is_library && text_starts_with(type->full_name, "System.Collections.");
}

static void scan_method(HostCode *host, Method *method);

static void add_factory(HostCode *host, Method *callee) {
  Type *result = callee->signature.result;
  if ((result->kind == TYPE_CLASS || result->kind == TYPE_STRUCT) && result != host->universe->string &&
      map_add_pair(host->universe->arena, &host->seen, callee, &host->factories) && !import_is_refused(callee))
    LIST_PUSH(host->universe->arena, host->factories, callee);
}

/* What .NET makes on the host's behalf, as in ToHashSet, ToArray and Comparer<T>.Create. */
static void add_library_result(HostCode *host, Method *callee) {
  Type *result = callee->signature.result;
  add_array(host, result);
  if (result->kind != TYPE_CLASS || !is_collection(result) || !host_code_can_use(result)) return;
  if (type_is_concrete(result))
    list_type(host, result);
  else if (callee->owner == result && text_equal(callee->name, "Create") &&
           map_add_pair(host->universe->arena, &host->seen, callee, NULL))
    scan_method(host, callee);
}

/* Only the cast after Delegate.Combine tells the delegate's type. */
static void add_combined(HostCode *host, Method *maker, const IlBody *body, int next) {
  if (next == body->instructions.count || il_group(body->instructions.items[next].operation) != IL_GROUP_CAST) return;
  Scope scope = method_scope(maker);
  Type *type = signature_resolve_type(&scope, (Token)body->instructions.items[next].operand);
  if (type->kind == TYPE_DELEGATE && host_code_can_use(type))
    LIST_PUSH(host->universe->arena, host->combined, ((HostDelegate){.type = type, .maker = maker}));
}

static void scan_method(HostCode *host, Method *method) {
  if (!method_address(method)) return;
  Scope scope = method_scope(method);
  Arena *scratch = arena_open_scratch(host->universe->arena);
  IlBody body = il_read(scratch, &scope.assembly->image, method_address(method));
  Method *pointer = NULL;
  Token named_last = 0; /* by typeof */
  FOR_EACH (il, body.instructions) {
    Token token = (Token)il.operand;
    if ((il.operation == IL_TOKEN || il.operation == IL_NEW_ARRAY || il.operation == IL_BOX) &&
        TOKEN_TABLE(token) == TABLE_TYPE_SPECIFICATION)
      add_type(host, signature_resolve_type(&scope, token));
    if (il.operation == IL_NEW_ARRAY || il.operation == IL_BOX) {
      Type *named = signature_resolve_type(&scope, token);
      if (named->is_enum && TOKEN_TABLE(token) == TABLE_TYPE_REFERENCE) list_type(host, named);
      if (il.operation == IL_NEW_ARRAY) add_array_of(host, named);
    }
    if (il.operation == IL_TOKEN && signature_is_type(token)) named_last = token;
    if (il_group(il.operation) != IL_GROUP_METHOD) continue;
    Method *callee = member_resolve_method(&scope, token);
    if (callee) add_method(host, callee);
    if (callee && callee->flags & METHOD_FLAG_VIRTUAL && callee->arguments.count &&
        !callee->owner->assembly->is_library && map_add_pair(host->universe->arena, &host->seen, callee, &host->calls))
      LIST_PUSH(host->universe->arena, host->calls, ((GenericCall){callee, 0}));
    if (callee && il.operation == IL_NEW_OBJECT) add_array(host, callee->owner);
    if (callee && named_last && type_is(callee->owner, "System.Array") && text_equal(callee->name, "CreateInstance"))
      add_array_of(host, signature_resolve_type(&scope, named_last));
    bool calls_library = callee && callee->token && callee->owner->assembly->is_library;
    if (calls_library) add_factory(host, callee);
    if (calls_library && !scope.assembly->is_library) add_library_result(host, callee);
    if (callee && il.operation == IL_NEW_OBJECT && callee->owner->kind == TYPE_CLASS &&
        host_code_can_use(callee->owner))
      list_type(host, callee->owner);
    if (callee && pointer && callee->owner->kind == TYPE_DELEGATE)
      LIST_PUSH(host->universe->arena, host->delegates,
                ((HostDelegate){pointer, callee->owner,
                                body.instructions.items[il_index - 1].operation == IL_VIRTUAL_POINTER, method}));
    if (callee && type_is(callee->owner, "System.Delegate") && text_equal(callee->name, "Combine"))
      add_combined(host, method, &body, il_index + 1);
    if (callee && type_is(callee->owner, "System.Runtime.CompilerServices.CallSite`1"))
      add_dynamic_call(host, &scope, &body, il_index, callee->owner->arguments.items[0]);
    pointer = il.operation == IL_METHOD_POINTER || il.operation == IL_VIRTUAL_POINTER ? callee : NULL;
  }
  arena_close_scratch(scratch);
}

static void add_registered(HostCode *host, Assembly *assembly, Token owner) {
  AttributeList registrations = attributes_find(assembly, owner, OUR_ATTRIBUTE("HybridRegisterTemplate"));
  FOR_EACH (registration, registrations) {
    const char *name = attribute_text(&registration, 0, "Specialize");
    Type *type = name ? assembly_parse_type(assembly, name) : NULL;
    if (!type) continue;
    add_type(host, type);
    if (type->token && host_code_can_use(type) && type->arguments.count == type->parameter_count)
      LIST_PUSH(host->universe->arena, host->registered, type);
    if (type->kind == TYPE_ARRAY && host_code_can_use(type))
      LIST_PUSH(host->universe->arena, host->registered, type_array_box_of(type));
    if (TOKEN_TABLE(owner) != TABLE_METHOD) continue;
    /* On a generic method it names the type argument. */
    Type *declaring =
        type_definition(assembly, metadata_list_owner(assembly->metadata, TABLE_TYPE, TYPE_METHODS, owner));
    add_method(host, method_instance(declaring, owner, type_list_of(type)));
  }
}

static void add_assembly(HostCode *host, Assembly *assembly) {
  TokenRange types = metadata_all(assembly->metadata, TABLE_TYPE),
             methods = metadata_all(assembly->metadata, TABLE_METHOD);
  for (Token token = types.first; token < types.end; token++) {
    add_type(host, type_definition(assembly, token));
    add_registered(host, assembly, token);
  }
  for (Token token = methods.first; token < methods.end; token++) add_registered(host, assembly, token);
  add_registered(host, assembly, TOKEN(TABLE_ASSEMBLY, 1));
}

void host_code_scan_constructors(HostCode *host, Type *type, const char *name) {
  if (!type->token || !type->assembly->is_library || !map_add_pair(host->universe->arena, &host->seen, type, name))
    return;
  TokenRange tokens = type_method_tokens(type);
  for (Token token = tokens.first; token < tokens.end; token++)
    if (text_equal(metadata_string(type->assembly->metadata, token, METHOD_NAME), name))
      scan_method(host, method_instance(type, token, (TypeList){0}));
}

/* Only a call tells with which type arguments the overrides of a generic method run. */
static void add_overrides(HostCode *host) {
  for (int i = 0; i < host->calls.count; i++) {
    GenericCall *call = &host->calls.items[i];
    while (call->types_seen < host->types.count && host->methods.count < MOST_METHODS_FOR_OVERRIDES) {
      Type *type = host->types.items[call->types_seen++];
      if (!type_is_concrete(type) || !type_is_assignable(type, call->method->owner)) continue;
      Method *override = type_find_override(type, call->method);
      if (override) add_method(host, override);
    }
  }
}

MethodList host_code_targets(Arena *arena, const HostCode *host, HostDelegate made) {
  MethodList methods = {0};
  if (!(made.method->flags & METHOD_FLAG_ABSTRACT)) LIST_PUSH(arena, methods, made.method);
  for (int i = 0; made.is_virtual && i < host->types.count; i++) {
    Type *type = host->types.items[i];
    Method *override = type_is_concrete(type) && type_is_assignable(type, made.method->owner)
                           ? type_find_override(type, made.method)
                           : NULL;
    if (override && !(override->flags & METHOD_FLAG_ABSTRACT)) LIST_PUSH(arena, methods, override);
  }
  return methods;
}

void host_code_scan(HostCode *host) {
  if (host->is_scanned) return;
  host->is_scanned = true;
  /* The scan loads references, which are scanned in turn. */
  int scanned = 0;
  FOR_EACH (assembly, host->universe->assemblies) {
    if (!assembly->is_library) add_assembly(host, assembly);
    while (scanned < host->methods.count) {
      scan_method(host, host->methods.items[scanned++]);
      if (scanned == host->methods.count) add_overrides(host);
    }
  }
}
