#include "world/entry_points.h"

#include "import/import.h"
#include "types/attributes.h"
#include "types/layout.h"
#include "types/members.h"
#include "types/types.h"
#include "world/primitives.h"

/* CUDA gives a kernel 4 KiB of parameters, and the launch's own state takes some. */
enum { MOST_ARGUMENT_BYTES = 3584 };

static void report(Program *program, DiagnosticCode code, const Method *method, const char *problem) {
  diagnostics_report(program->universe->diagnostics, code, import_method_position(method),
                     text_format(program->arena, "the entry point '%s' %s", method_display_name(method), problem),
                     NULL);
}

static const char *signature_problem(const Method *method) {
  if (method->signature.result->kind != TYPE_VOID) return "returns a value";
  if (!method_address(method)) return "has no body";
  if (method->signature.has_this && type_is_value(method->owner)) return "is an instance method of a struct";
  int bytes = 0;
  FOR_EACH (type, method->parameters) {
    bytes = align_up(bytes, type_layout(type)->access_alignment) + type_layout(type)->size;
    if (bytes > MOST_ARGUMENT_BYTES) return "has too many bytes of parameters";
  }
  return NULL;
}

static void add_entry_point(Program *program, Method *method) {
  FOR_EACH (type, method->parameters) {
    Type *missing = type_find_part(type, TYPE_MISSING);
    if (!missing) continue;
    report(program, DIAGNOSTIC_UNRESOLVED, method,
           text_format(program->arena, "needs the type '%s', which was not found", missing->name));
    return;
  }
  const char *problem = signature_problem(method);
  if (problem) {
    report(program, DIAGNOSTIC_SIGNATURE, method, problem);
    return;
  }
  EntryPoint *entry = NEW(program->arena, EntryPoint);
  *entry = (EntryPoint){.method = method, .function = program_function(program, method)};
  entry->function->is_library = false;
  LIST_PUSH(program->arena, program->entry_points, entry);
}

static void add_instances(Program *program, HostCode *host, const Method *generic) {
  host_code_scan(host);
  int count = 0;
  FOR_EACH (method, host->methods) {
    if (method->token != generic->token || method->owner->assembly != generic->owner->assembly) continue;
    add_entry_point(program, method);
    count++;
  }
  if (!count) report(program, DIAGNOSTIC_NO_INSTANCE, generic, "is generic, and the program makes no instance of it");
}

static bool is_ignored(const Method *method) {
  Type *owner = method->owner;
  Universe *universe = owner->universe;
  return attributes_ignore(universe, attributes_of_method(method, OUR_ATTRIBUTE("HybridizerIgnore"))) ||
         attributes_ignore(universe, attributes_find(owner->assembly, owner->token, OUR_ATTRIBUTE("HybridizerIgnore")));
}

void entry_points_add_primitives(Program *program, HostCode *host) {
  Primitives primitives = primitives_find(host);
  program->primitive_calls = primitives.calls;
  FOR_EACH (kernel, primitives.kernels)
    if (!is_ignored(kernel)) add_entry_point(program, kernel);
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
      add_entry_point(program, method);
  }
}
