#include "ir/program.h"

#include "types/hierarchy.h"
#include "types/members.h"
#include "types/types.h"
#include "types/universe.h"

#include <string.h>

Function *program_new_function(Program *program, const char *name, Type *result) {
  Function *function = NEW(program->arena, Function);
  *function = (Function){.program = program,
                         .arena = program->arena,
                         .body_arena = program->arena,
                         .name = name,
                         .result = result,
                         .is_library = true,
                         .effects = EFFECTS_UNKNOWN};
  LIST_PUSH(program->arena, program->all_functions, function);
  return function;
}

static Function **place_of(Program *program, FunctionKind kind, const void *first, const void *second) {
  const uintptr_t key[] = {kind, (uintptr_t)first, (uintptr_t)second};
  return (Function **)map_place(program->arena, &program->functions, key, sizeof key);
}

bool method_drops_this(const Method *method) {
  return method->signature.has_this && type_is_empty_closure(method->owner);
}

static Function *declare(Program *program, FunctionKind kind, Method *method) {
  Function *function = program_new_function(program, method_display_name(method), method->signature.result);
  function->kind = kind;
  function->method = method;
  function->subject = method->owner;
  for (int i = method_drops_this(method); i < method->parameters.count; i++)
    function_add_parameter(function, method->parameters.items[i], method_parameter_name(method, i));
  return function;
}

_Noreturn static void refuse_method(const Method *method, const char *cause) {
  cursor_fail(&method->owner->assembly->metadata->root,
              text_format(method->owner->universe->arena, "'%s' %s", method_display_name(method), cause));
}

static Function *declare_dispatcher(Program *program, FunctionKind kind, Method *method) {
  if (!method->signature.has_this || method_drops_this(method)) refuse_method(method, "is called on no object");
  return declare(program, kind, method);
}

/* As the members that the compiler gives to a record. Their faults are best blamed on the line that calls them. */
static bool has_no_source(const Method *method) {
  const Pdb *pdb = method->owner->assembly->pdb;
  return pdb && method_address(method) &&
         !pdb_sequence_points(method->owner->universe->arena, pdb, method->token).count;
}

Function *program_function(Program *program, Method *method) {
  Function **place = place_of(program, FUNCTION_METHOD, method, NULL);
  if (!*place) {
    *place = declare(program, FUNCTION_METHOD, method);
    (*place)->is_library = method->owner->assembly->is_library || has_no_source(method);
  }
  return *place;
}

Function *program_original(Program *program, Method *method) {
  Function **place = place_of(program, FUNCTION_METHOD, NULL, method);
  if (!*place) *place = declare(program, FUNCTION_METHOD, method);
  (*place)->is_original = true;
  return *place;
}

Function *program_spelling(Program *program, Method *declared) {
  Function **place = place_of(program, FUNCTION_SPELL, NULL, NULL);
  return *place ? *place : (*place = declare(program, FUNCTION_SPELL, declared));
}

Function *program_text_call(Program *program, Method *deferred, Method *original, bool names_current_culture) {
  Function **place = place_of(program, FUNCTION_TEXT, deferred, names_current_culture ? deferred : original);
  if (!*place) *place = declare(program, FUNCTION_TEXT, deferred);
  (*place)->original = original;
  (*place)->names_current_culture = names_current_culture;
  return *place;
}

Function *program_virtual_call(Program *program, Method *declared) {
  Function **place = place_of(program, FUNCTION_VIRTUAL, declared, NULL);
  if (!*place) *place = declare_dispatcher(program, FUNCTION_VIRTUAL, declared);
  return *place;
}

Function *program_delegate_call(Program *program, Type *delegate) {
  Function **place = place_of(program, FUNCTION_INVOKE, delegate, NULL);
  Method *invoke = *place ? NULL : type_find_method(delegate, "Invoke", -1);
  if (invoke) *place = declare_dispatcher(program, FUNCTION_INVOKE, invoke);
  if (!*place) cursor_fail(&delegate->assembly->metadata->root, "a delegate has no Invoke method");
  return *place;
}

Type *program_pointer_kind(Program *program, const Signature *signature) {
  TypeList types = type_list_of(signature->result);
  FOR_EACH (type, signature->parameters) LIST_PUSH(program->arena, types, type);
  return type_instantiate(program->universe->nothing, types);
}

Function *program_pointer_call(Program *program, const Signature *signature) {
  Type *kind = program_pointer_kind(program, signature);
  Function **place = place_of(program, FUNCTION_INVOKE, kind, NULL);
  if (*place) return *place;
  Function *function = program_new_function(program, "call pointer", signature->result);
  function->kind = FUNCTION_INVOKE;
  function->subject = kind;
  function_add_parameter(function, program->universe->int64, "pointer");
  FOR_EACH (type, signature->parameters) function_add_parameter(function, type, "argument");
  return *place = function;
}

static Function *declare_query(Program *program, FunctionKind kind, const char *question, Type *object, Type *subject) {
  Function **place = place_of(program, kind, object, subject);
  if (*place) return *place;
  bool is_test = kind == FUNCTION_TYPE_TEST || kind == FUNCTION_IS_UNUSUAL;
  const char *name = text_format(program->arena, "%s %s", question, type_display_name(subject));
  Function *function =
      program_new_function(program, name, is_test ? program->universe->boolean : program->universe->int32);
  function->kind = kind;
  function->subject = subject;
  function->effects = 0;
  function_add_parameter(function, object, "object");
  return *place = function;
}

Function *program_type_test(Program *program, Type *object, Type *wanted) {
  return declare_query(program, FUNCTION_TYPE_TEST, "is", object, wanted);
}

TypeList program_usual_classes(Program *program, Type *object) {
  if (type_is_concrete(object)) return type_list_of(object);
  if (!type_is_interface(object) || object->arguments.count != 1) return (TypeList){0};
  Type *list =
      type_instantiate(universe_core_type(program->universe, "System.Collections.Generic.List`1"), object->arguments);
  if (!type_is_assignable(list, object)) return (TypeList){0};
  TypeList classes = type_list_of(list);
  LIST_PUSH(program->arena, classes, type_array_box_of(type_array_of(object->arguments.items[0], 1)));
  return classes;
}

bool program_is_usual(Program *program, const Type *class, Type *object) {
  TypeList usual = program_usual_classes(program, object);
  FOR_EACH (other, usual)
    if (other == class) return true;
  return false;
}

Function *program_is_unusual(Program *program, Type *object) {
  return declare_query(program, FUNCTION_IS_UNUSUAL, "is unusual", object, object);
}

Function *program_type_of(Program *program, Type *object) {
  return declare_query(program, FUNCTION_TYPE_OF, "type of", object, object);
}

Function *program_method_of(Program *program, Type *delegate) {
  return declare_query(program, FUNCTION_METHOD_OF, "method of", delegate, delegate);
}

Function *program_clone(Program *program, Type *object) {
  Function **place = place_of(program, FUNCTION_CLONE, object, NULL);
  if (*place) return *place;
  const char *name = text_format(program->arena, "clone %s", type_display_name(object));
  Function *function = program_new_function(program, name, program->universe->object);
  function->kind = FUNCTION_CLONE;
  function->subject = object;
  function_add_parameter(function, object, "original");
  return *place = function;
}

Function *program_suppress_finalizer(Program *program) {
  Function **place = place_of(program, FUNCTION_SUPPRESS, NULL, NULL);
  if (*place) return *place;
  Function *function = program_new_function(program, "suppress finalizer", program->universe->nothing);
  function->kind = FUNCTION_SUPPRESS;
  function->subject = program->universe->object;
  function_add_parameter(function, function->subject, "object");
  return *place = function;
}

Function *program_default_comparer_id(Program *program) {
  Type *object = program->universe->object;
  return declare_query(program, FUNCTION_COMPARER_ID, "default comparer id of", object, object);
}

Function *program_format(Program *program, const char *subject) {
  Universe *universe = program->universe;
  Type *type = universe_core_type(universe, subject),
       *formattable = universe_core_type(universe, "System.IFormattable");
  bool is_item = text_equal(subject, FORMAT_ITEM);
  Function **place = place_of(program, FUNCTION_FORMAT, type, NULL);
  if (*place) return *place;
  Function *function =
      program_new_function(program, text_format(program->arena, "format %s", type->name), universe->string);
  function->kind = FUNCTION_FORMAT;
  function->subject = type;
  function->method = is_item ? type_find_method(type, "TryFormat", 4) : type_find_method(formattable, "ToString", 2);
  function_add_parameter(function, universe->object, "object");
  function_add_parameter(function, universe->string, "format");
  function_add_parameter(function, universe->object, "culture");
  return *place = function;
}

Function *program_try_format(Program *program) {
  Function **place = place_of(program, FUNCTION_FORMAT, NULL, NULL);
  if (*place) return *place;
  Method *method = program_format(program, FORMAT_ITEM)->method;
  Function *function = program_new_function(program, "try format", method->signature.result);
  function->kind = FUNCTION_FORMAT;
  function->subject = method->owner;
  function->method = method;
  FOR_EACH (type, method->parameters) function_add_parameter(function, type, "argument");
  return *place = function;
}

Function *program_array_test(Program *program, FunctionKind kind, Type *array) {
  Function **place = place_of(program, kind, array, NULL);
  if (*place) return *place;
  bool holds = kind == FUNCTION_CAN_HOLD;
  const char *name =
      text_format(program->arena, "can %s %s", holds ? "hold" : "copy", type_display_name(array->element));
  Function *function = program_new_function(program, name, program->universe->boolean);
  function->kind = kind;
  function->subject = array;
  function_add_parameter(function, program->universe->int32, "array_type");
  function_add_parameter(function, holds ? array->element : program->universe->int32, holds ? "object" : "source_type");
  return *place = function;
}

Function *program_box(Program *program, Type *reference) {
  Function **place = place_of(program, FUNCTION_BOX, reference, NULL);
  if (*place) return *place;
  const char *name = text_format(program->arena, "box %s", type_display_name(reference));
  Function *function = program_new_function(program, name, program->universe->object);
  function->kind = FUNCTION_BOX;
  function->subject = reference;
  function_add_parameter(function, reference, "value");
  return *place = function;
}

static Method *helper_method(Program *program, const char *type, const char *name, Type *argument) {
  Universe *universe = program->universe;
  Method *method = type_find_method(universe_helper_type(universe, type), name, -1);
  if (!method)
    diagnostics_fail(universe->diagnostics, DIAGNOSTIC_UNRESOLVED, universe->kernel_library->image.file.path,
                     "it does not define '%s.%s'", type, name);
  return argument ? method_with_arguments(method, type_list_of(argument)) : method;
}

Function *program_invoke_all(Program *program, Type *delegate) {
  Function **place = place_of(program, FUNCTION_INVOKE_ALL, delegate, NULL);
  if (*place) return *place;
  *place = declare(program, FUNCTION_INVOKE_ALL, program_delegate_call(program, delegate)->method);
  (*place)->parameters.items[0]->type = helper_method(program, "Primitive", "InvokeAll", delegate)->parameters.items[0];
  return *place;
}

Function *program_helper(Program *program, const char *type, const char *name, Type *argument) {
  return program_function(program, helper_method(program, type, name, argument));
}

Function *program_array_boxer(Program *program, Type *array) {
  return array->rank > 1 ? program_helper(program, "Boxes", "FromArray", array)
                         : program_helper(program, "Boxes", "FromVector", array->element);
}

Method *program_override(Program *program, Type *type, Method *declared) {
  if (type_is_box(type)) type = type->element;
  bool is_console =
      type->kind == TYPE_CLASS && type_base(type) && type_is(type_base(type), KERNEL_LIBRARY ".Output+ConsoleWriter");
  Method *method = is_console ? type_find_overload(universe_helper_type(program->universe, "Writers"), declared->name,
                                                   (TypeList){0}, declared->parameters)
                              : NULL;
  if (!method) method = type_find_override(type, declared);
  if (method && method->parameters.count != declared->parameters.count)
    refuse_method(method, "does not take the arguments of the method that it overrides");
  if (method && type->kind == TYPE_CLASS && method->owner == program->universe->object &&
      text_equal(method->name, "ToString"))
    return helper_method(program, "ClassMembers", "ToString", type);
  if (!method || !type_is_value(type) || method->owner == type || type_is_interface(method->owner)) return method;
  /* What a value inherits from Enum or ValueType works by reflection, so the kernel library has generic forms. */
  const char *helpers = type->is_enum ? "EnumMembers" : "StructMembers";
  const char *dot = strrchr(method->name, '.'); /* of an explicit implementation */
  Method *helper = type_find_method(universe_helper_type(program->universe, helpers), dot ? dot + 1 : method->name,
                                    method->parameters.count);
  return helper ? method_with_arguments(helper, type_list_of(type)) : method;
}

bool target_takes_object(const Function *target, const Function *invoke) {
  int unused = invoke->parameters.count - target->parameters.count;
  if (unused != 0 && unused != 1)
    refuse_method(target->method, "does not take the arguments of the delegate made of it");
  return !unused;
}

bool program_uses_field(const Program *program, const Field *field) {
  return map_get_pair(&program->used_fields, field, NULL) != NULL;
}

const char *entry_point_name(const EntryPoint *entry) {
  if (!entry->inline_kind) return method_display_name(entry->method);
  const char *name = method_display_name(entry->named_after), *lambda = strstr(name, " (lambda)");
  return text_format(entry->method->owner->universe->arena, "%.*s.%s",
                     (int)(lambda ? (size_t)(lambda - name) : strlen(name)), name, entry->inline_kind);
}

bool program_is_tuned(const Program *program) {
  const KernelOptions *options = &program->options;
  return !options->skips_tuning && !options->is_debuggable && !options->checks_shared_memory;
}
