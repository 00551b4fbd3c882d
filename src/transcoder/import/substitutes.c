/* substitutes.c: what stands in for a method's IL. In order: our expansions, the kernel library's replacements, native
 * functions named by attributes, and refusals. */
#include "import/importer.h"

#include "types/attributes.h"
#include "types/hierarchy.h"
#include "types/list_capacity.h"
#include "types/members.h"
#include "types/text_effects.h"
#include "types/types.h"
#include "types/universe.h"

static bool is_for_numbers(const Method *method) {
  TypeList types = method->arguments.count ? method->arguments : method->owner->arguments;
  return types.count == 1 && type_is_scalar(types.items[0]) && !types.items[0]->is_enum &&
         !type_is_bool_byte(types.items[0]);
}

/* A replacement is static and has the original's name and parameters, `this` included. It shares the type arguments of
 * the original's class and method. Where an array is passed, it may take a T[], and likewise a StringBuilder; the first
 * match wins. */
static Method *match_replacement(Type *holder, Token token, const Method *method, Instruction **arguments) {
  TypeList type_arguments = method->arguments;
  int generic_count = generic_parameter_count(holder->assembly, token);
  FOR_EACH (type, method->parameters) {
    Type *actual = instruction_strip_casts(arguments[type_index])->type;
    if (type_is(type, "System.Array") && actual->kind == TYPE_ARRAY && !method->arguments.count &&
        type_arguments.count < generic_count)
      LIST_PUSH(holder->universe->arena, type_arguments, actual->element);
  }
  if (generic_count != type_arguments.count) return NULL;
  Method *candidate = method_instance(holder, token, type_arguments);
  if (candidate->parameters.count != method->parameters.count || candidate->signature.has_this ||
      (candidate->flags & MEMBER_ACCESS_MASK) != MEMBER_PUBLIC)
    return NULL;
  if (attributes_has(holder->assembly, holder->token, KERNEL_LIBRARY ".ForNumbersAttribute") && !is_for_numbers(method))
    return NULL;
  /* Conversions differ only in their results. */
  if (text_starts_with(method->name, "op_") && candidate->signature.result != method->signature.result) return NULL;
  FOR_EACH (type, method->parameters) {
    Type *taken = candidate->parameters.items[type_index],
         *actual = instruction_strip_casts(arguments[type_index])->type;
    if (type->kind == TYPE_CLASS && type == method->owner && taken == type->universe->object && !type_index) continue;
    if (taken != type &&
        (taken != actual || !(actual->kind == TYPE_ARRAY || type_is(actual, "System.Text.StringBuilder"))))
      return NULL;
  }
  return candidate;
}

static Method *find_replacement(Universe *universe, const Method *method, Instruction **arguments) {
  const TokenList *holders = map_get_text(&universe->replaced_methods, method->owner->full_name);
  const char *name = text_equal(method->name, ".ctor") ? "Constructor" : method->name;
  for (int i = 0; holders && i < holders->count; i++) {
    Type *holder = type_definition(universe->kernel_library, holders->items[i]);
    if (generic_parameter_count(holder->assembly, holder->token))
      holder = type_is(holder, KERNEL_LIBRARY ".Formats`1")
                   ? type_instantiate_with(holder, universe_core_type(universe, "System.IConvertible"))
                   : type_instantiate(holder, method->owner->arguments);
    TokenList tokens = type_methods_named(holder, name);
    FOR_EACH (token, tokens) {
      Method *replacement = match_replacement(holder, token, method, arguments);
      if (replacement) return replacement;
    }
  }
  return NULL;
}

static Instruction *substitute_library_method(Builder *builder, Method *method, Instruction **arguments) {
  Instruction *result = import_expansion(builder, method, arguments);
  if (result) return result;
  Method *replacement = find_replacement(builder->universe, method, arguments);
  if (replacement && replacement == builder->function->method && !method_defers_text(replacement))
    return build_call(builder, program_original(builder->program, method), arguments);
  if (replacement && method_defers_text(replacement))
    return import_deferred_call(builder, replacement, method, arguments);
  if (method_defers_text(method) && builder->function->subject != method->owner)
    return import_deferred_call(builder, method, NULL, arguments);
  if (method->owner->assembly == builder->universe->kernel_library) {
    result = import_private_member(builder, method, arguments);
    return result ? result : import_library_native(builder, method, arguments);
  }
  if (replacement) {
    program_function(builder->program, replacement)->name = method_display_name(method);
    return import_direct_call(builder, replacement, arguments);
  }
  result = import_value_text(builder, method, arguments);
  /* The original's own files map much of .NET to functions that only it has, so our translation comes first. */
  if (!result && (!method_address(method) || import_is_refused(method)))
    result = import_builtin(builder, method, arguments);
  return result ? result : import_refusal(builder, method);
}

static Instruction *substitute_user_method(Builder *builder, const Method *method, Instruction **arguments) {
  Instruction *native = import_marked_native(builder, method, arguments);
  if (!native) native = import_builtin(builder, method, arguments);
  if (native) return native;
  Type *result = method->signature.result;
  if (attributes_ignore(builder->universe, attributes_of_method(method, OUR_ATTRIBUTE("HybridizerIgnore"))) ||
      attributes_ignore(builder->universe, attributes_find(method->owner->assembly, method->owner->token,
                                                           OUR_ATTRIBUTE("HybridizerIgnore"))))
    return build_unsupported(builder, result, DIAGNOSTIC_IGNORED, "'%s' is marked [HybridizerIgnore]",
                             method_display_name(method));
  /* Each body there is `throw null`. */
  Assembly *assembly = method->owner->assembly;
  if (attributes_has(assembly, TOKEN(TABLE_ASSEMBLY, 1), COMPILER_ATTRIBUTE("ReferenceAssembly")))
    return build_unsupported(builder, result, DIAGNOSTIC_NO_BODY, "'%s' has no IL, since '%s' is a reference assembly",
                             method_display_name(method), assembly->image.file.path);
  if (method_code_flags(method) & CODE_FLAG_SYNCHRONIZED)
    return build_unsupported(builder, result, DIAGNOSTIC_LOCK, "'%s' is synchronized", method_display_name(method));
  if (attributes_of_method(method, COMPILER_ATTRIBUTE("AsyncStateMachine")).count)
    return build_unsupported(builder, result, DIAGNOSTIC_THREADING, "a kernel cannot call the async method '%s'",
                             method_display_name(method));
  return NULL;
}

Instruction *import_substitute(Builder *builder, Method *method, Instruction **arguments) {
  builder->program->sees_list_capacity |= !builder->function->is_library && method_shows_list_capacity(method);
  if (method->owner->kind == TYPE_DELEGATE && text_equal(method->name, "Invoke"))
    return build_call(builder, program_delegate_call(builder->program, method->owner), arguments);
  bool is_library = method->owner->assembly->is_library;
  Instruction *result = is_library ? substitute_library_method(builder, method, arguments)
                                   : substitute_user_method(builder, method, arguments);
  if (result || method_address(method)) return result;
  return build_unsupported(builder, method->signature.result, is_library ? DIAGNOSTIC_LIBRARY : DIAGNOSTIC_NO_BODY,
                           is_library ? "'%s' is native code of the .NET runtime" : "'%s' has no IL",
                           method_display_name(method));
}
