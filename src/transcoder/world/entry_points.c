#include "world/entry_points.h"

#include "import/import.h"
#include "types/attributes.h"
#include "types/layout.h"
#include "types/members.h"
#include "types/types.h"
#include "world/inline_kernels.h"
#include "world/primitives.h"

static void report(Program *program, DiagnosticCode code, const Method *method, const char *problem) {
  diagnostics_report(program->universe->diagnostics, code, import_method_position(method),
                     text_format(program->arena, "the entry point '%s' %s", method_display_name(method), problem),
                     NULL);
}

static const char *result_problem(Type *result) {
  if (result->kind == TYPE_REFERENCE ||
      (result->token && attributes_has(result->assembly, result->token, COMPILER_ATTRIBUTE("IsByRefLike"))))
    return "returns a ref, a span or another ref struct, which cannot outlive the launch";
  if (result->token && (text_starts_with(result->full_name, "System.Threading.Tasks.Task") ||
                        text_starts_with(result->full_name, "System.Threading.Tasks.ValueTask")))
    return "returns a task, but a kernel cannot be async";
  return NULL;
}

static const char *signature_problem(const Method *method) {
  if (!method_address(method)) return "has no body";
  if (method->signature.has_this && type_is_value(method->owner)) return "is an instance method of a struct";
  int bytes = 0;
  FOR_EACH (type, method->parameters) {
    bytes = align_up(bytes, type_layout(type)->access_alignment) + type_layout(type)->size;
    if (bytes > MOST_ARGUMENT_BYTES) return "has too many bytes of parameters";
  }
  return result_problem(method->signature.result);
}

static Type *find_missing_type(const Method *method) {
  FOR_EACH (type, method->parameters)
    if (type_find_part(type, TYPE_MISSING)) return type_find_part(type, TYPE_MISSING);
  return type_find_part(method->signature.result, TYPE_MISSING);
}

static void add_entry_point(Program *program, EntryPoint *entry) {
  Method *method = entry->method;
  Diagnostics *diagnostics = program->universe->diagnostics;
  diagnostics->working_on = import_method_position(method);
  const Type *missing = find_missing_type(method);
  const char *problem = missing ? text_format(program->arena, "needs the type '%s', which was not found", missing->name)
                                : signature_problem(method);
  diagnostics->working_on = NULL;
  if (problem) {
    if (entry->doubt != DOUBT_POOLED)
      report(program, missing ? DIAGNOSTIC_UNRESOLVED : DIAGNOSTIC_SIGNATURE, method, problem);
    return;
  }
  entry->function = program_function(program, method);
  if (!entry->inline_kind) entry->function->is_library = false;
  LIST_PUSH(program->arena, program->entry_points, entry);
}

static void add_marked(Program *program, Method *method) {
  EntryPoint *entry = NEW(program->arena, EntryPoint);
  *entry = (EntryPoint){.method = method, .has_result = method->signature.result->kind != TYPE_VOID};
  add_entry_point(program, entry);
}

static void add_instances(Program *program, HostCode *host, const Method *generic) {
  host_code_scan(host);
  int count = 0;
  FOR_EACH (method, host->methods) {
    if (method->token != generic->token || method->owner->assembly != generic->owner->assembly) continue;
    add_marked(program, method);
    count++;
  }
  /* A library's kernel may be one that this program has no use for. */
  if (!count && generic->owner->assembly == program->assembly)
    report(program, DIAGNOSTIC_NO_INSTANCE, generic, "is generic, and the program makes no instance of it");
}

static bool is_ignored(const Method *method) {
  Type *owner = method->owner;
  Universe *universe = owner->universe;
  return attributes_ignore(universe, attributes_of_method(method, OUR_ATTRIBUTE("HybridizerIgnore"))) ||
         attributes_ignore(universe, attributes_find(owner->assembly, owner->token, OUR_ATTRIBUTE("HybridizerIgnore")));
}

void entry_points_add_inline(Program *program, HostCode *host) {
  EntryPointList kernels = inline_kernels_find(program, host);
  FOR_EACH (entry, kernels)
    if (!is_ignored(entry->method)) add_entry_point(program, entry);
}

void entry_points_add_primitives(Program *program, HostCode *host) {
  Primitives primitives = primitives_find(host);
  program->primitive_calls = primitives.calls;
  FOR_EACH (kernel, primitives.kernels)
    if (!is_ignored(kernel)) add_marked(program, kernel);
}

void entry_points_find(Program *program, HostCode *host, Assembly *assembly) {
  TokenRange tokens = metadata_all(assembly->metadata, TABLE_METHOD);
  for (Token token = tokens.first; token < tokens.end; token++) {
    if (!attributes_has(assembly, token, OUR_ATTRIBUTE("EntryPoint"))) continue;
    Type *owner = type_definition(assembly, metadata_list_owner(assembly->metadata, TABLE_TYPE, TYPE_METHODS, token));
    Method *method = method_instance(owner, token, (TypeList){0});
    if (is_ignored(method)) continue;
    if (method->signature.generic_count || generic_parameter_count(assembly, owner->token))
      add_instances(program, host, method);
    else
      add_marked(program, method);
  }
}
