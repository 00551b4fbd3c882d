/* calls.c: calls of every kind, constructors and delegates. */
#include "import/importer.h"

#include "import/host_literals.h"
#include "ir/host_statics.h"
#include "ir/origin_word.h"
#include "types/attributes.h"
#include "types/hierarchy.h"
#include "types/members.h"
#include "types/signatures.h"
#include "types/types.h"

#include <string.h>

/* Properties such as Vector128<T>.Count decide which branches of .NET's code are dead. */
static Instruction *constant_result(Builder *builder, Function *callee) {
  if (!callee->is_library || callee->parameters.count || !type_is_integer(callee->result)) return NULL;
  builder->program->prepare(callee);
  const Instruction *first = callee->state == FUNCTION_READY ? callee->blocks.items[0]->first : NULL;
  if (!first || first->op != OP_RETURN || OPERAND(first, 0)->op != OP_CONSTANT) return NULL;
  LIST_PUSH(builder->function->arena, builder->function->called_methods, callee);
  return build_constant(builder, callee->result, OPERAND(first, 0)->integer);
}

Instruction *import_direct_call(Builder *builder, Method *method, Instruction **arguments) {
  Instruction *result = import_substitute(builder, method, arguments);
  if (result) return result;
  Function *callee = program_function(builder->program, method);
  /* The JIT expands these, and their IL only calls itself. */
  if (callee == builder->function && method->owner->assembly->is_library &&
      attributes_of_method(method, COMPILER_ATTRIBUTE("Intrinsic")).count)
    return build_unsupported(builder, callee->result, DIAGNOSTIC_LIBRARY, "'%s' exists only in .NET's JIT compiler",
                             callee->name);
  result = constant_result(builder, callee);
  return result ? result : build_call(builder, callee, arguments + method_drops_this(method));
}

static bool needs_dispatch(const Method *method) {
  return method->flags & METHOD_FLAG_VIRTUAL && !(method->flags & METHOD_FLAG_FINAL) && !type_is_final(method->owner);
}

/* The kernel library's replacement of such a virtual method stands for its overrides too. */
static bool has_replacement_for_overrides(const Method *method) {
  return type_is(method->owner, "System.Delegate") ||
         (type_is(method->owner, "System.Buffers.SearchValues`1") && strstr(method->name, "Any"));
}

static Instruction *call_on_object(Builder *builder, Method *method, Instruction **arguments) {
  Instruction *result = needs_dispatch(method) ? import_expansion(builder, method, arguments) : NULL;
  if (result) return result;
  if (!method_drops_this(method)) build_guard(builder, OP_CHECK_NULL, arguments[0], NULL);
  if (method->owner->kind == TYPE_DELEGATE && text_equal(method->name, "Invoke"))
    return build_call(builder, program_delegate_call(builder->program, method->owner), arguments);
  if (!needs_dispatch(method) || has_replacement_for_overrides(method))
    return import_direct_call(builder, method, arguments);
  result = import_refusal(builder, method);
  return result ? result : build_call(builder, program_virtual_call(builder->program, method), arguments);
}

/* ECMA-335 III.2.1 */
static Instruction *call_constrained(Builder *builder, Type *constraint, Method *method, Instruction **arguments) {
  if (method->signature.has_this) {
    arguments[0] = build_coerce(builder, arguments[0], type_reference_to(constraint));
    if (!type_is_value(constraint)) {
      arguments[0] = build_load(builder, arguments[0]);
      return call_on_object(builder, method, arguments);
    }
  }
  Method *target =
      method->flags & METHOD_FLAG_VIRTUAL ? program_override(builder->program, constraint, method) : method;
  if (!target)
    return build_unsupported(builder, method->signature.result, DIAGNOSTIC_UNRESOLVED, "'%s' does not implement '%s'",
                             type_display_name(constraint), method_display_name(method));
  if (method->signature.has_this && target->parameters.items[0]->kind != TYPE_REFERENCE)
    arguments[0] = build_box(builder, build_load(builder, arguments[0]));
  return import_direct_call(builder, target, arguments);
}

static Instruction *new_delegate(Builder *builder, Type *type, Instruction **arguments) {
  Instruction *pointer = arguments[1];
  if (pointer->op != OP_CONSTANT || !pointer->method)
    return build_unsupported(builder, type, DIAGNOSTIC_CONSTRUCT,
                             "a kernel cannot make a delegate from a function pointer");
  /* A method counts on its `this`. That of a lambda is never null. */
  if (pointer->method->signature.has_this && !type_is_closure(pointer->method->owner))
    build_guard(builder, OP_CHECK_NULL, arguments[0], NULL);
  Instruction *delegate = build_draft(builder, OP_MAKE_DELEGATE, type,
                                      build_coerce(builder, arguments[0], builder->universe->object), NULL);
  bool is_virtual = pointer->flags & FLAG_VIRTUAL;
  delegate->callee = (is_virtual ? program_virtual_call : program_function)(builder->program, pointer->method);
  return build_finish(builder, delegate);
}

/* The runtime implements each constructor of String by its static method Ctor. */
static Instruction *new_string(Builder *builder, const Method *constructor, Instruction **arguments) {
  Type *string = constructor->owner;
  TokenList tokens = type_methods_named(string, "Ctor");
  FOR_EACH (token, tokens) {
    Method *maker = method_instance(string, token, (TypeList){0});
    if (type_lists_equal(maker->parameters, constructor->signature.parameters))
      return import_direct_call(builder, maker, arguments);
  }
  return build_unsupported(builder, string, DIAGNOSTIC_LIBRARY, "a kernel cannot make a string in this way");
}

Instruction *import_new(Builder *builder, Method *constructor, Instruction **arguments) {
  Type *type = constructor->owner;
  if (type->kind == TYPE_DELEGATE && constructor->parameters.count == 3) return new_delegate(builder, type, arguments);
  Instruction *culture = import_named_culture(builder, constructor, arguments);
  if (culture) return culture;
  Instruction **all = NEW_ARRAY(builder->function->arena, Instruction *, constructor->parameters.count);
  for (int i = 1; i < constructor->parameters.count; i++) all[i] = arguments[i - 1];
  if (type_is_value(type)) {
    all[0] = build_spill(builder, build_constant(builder, type, 0));
    import_direct_call(builder, constructor, all);
    return build_load(builder, all[0]);
  }
  if (type == builder->universe->string) return new_string(builder, constructor, arguments);
  all[0] = build(builder, OP_NEW_OBJECT, type, NULL, NULL);
  origin_word_note_made(builder, all[0]);
  import_direct_call(builder, constructor, all);
  return all[0];
}

static Instruction *method_pointer(Importer *importer, Method *method) {
  Builder *builder = &importer->builder;
  Instruction *pointer = build_constant(builder, builder->universe->int64, 0);
  if (importer->constraint) method = program_override(builder->program, importer->constraint, method);
  bool makes_delegate = importer->next && importer->next->operation == IL_NEW_OBJECT;
  if (method && !method->signature.has_this && !makes_delegate)
    return build_function_pointer(builder, program_function(builder->program, method),
                                  program_pointer_kind(builder->program, &method->signature));
  pointer->method = method;
  if (importer->il->operation == IL_VIRTUAL_POINTER) {
    build_guard(builder, OP_CHECK_NULL, importer_pop(importer), NULL);
    if (method && needs_dispatch(method)) pointer->flags = FLAG_VIRTUAL;
  }
  return pointer;
}

static bool refuse_method(Importer *importer, const Method *method) {
  if (!method) {
    importer_missing_member(importer);
    return true;
  }
  if (method->signature.has_variable_arguments) {
    importer_give_up(importer, DIAGNOSTIC_CONSTRUCT, "a kernel cannot use __arglist");
    return true;
  }
  if (method->arguments.count != method->signature.generic_count)
    importer_fail(importer, "a generic method lacks an argument");
  if (method->owner->arguments.count != method->owner->parameter_count)
    importer_fail(importer, "a generic type lacks an argument");
  FOR_EACH (type, method->parameters)
    if (!importer_require(importer, type)) return true;
  return !importer_require(importer, method->signature.result);
}

void import_pointer_call(Importer *importer) {
  Builder *builder = &importer->builder;
  Cursor blob = metadata_blob(importer->scope.assembly->metadata, (Token)importer->il->operand, SIGNATURE_BLOB);
  if (cursor_peek(&blob) != 0 || builder->function->is_library) {
    importer_give_up(importer, DIAGNOSTIC_CONSTRUCT, "a kernel cannot call native code through a function pointer");
    return;
  }
  Signature signature = signature_read_method(&importer->scope, blob);
  int count = signature.parameters.count;
  Instruction **arguments = importer_pop_many(importer, count + 1), *pointer = arguments[count];
  for (; count > 0; count--)
    arguments[count] = importer_check(importer, arguments[count - 1], signature.parameters.items[count - 1]);
  arguments[0] = importer_check(importer, pointer, builder->universe->int64);
  importer_push(importer, build_call(builder, program_pointer_call(builder->program, &signature), arguments));
}

void import_call(Importer *importer) {
  Builder *builder = &importer->builder;
  IlOperation operation = importer->il->operation;
  Method *method = member_resolve_method(&importer->scope, (Token)importer->il->operand);
  if (refuse_method(importer, method)) return;
  if (operation == IL_METHOD_POINTER || operation == IL_VIRTUAL_POINTER) {
    importer_push(importer, method_pointer(importer, method));
    return;
  }
  bool is_new = operation == IL_NEW_OBJECT;
  if (operation != IL_CALL && !method->signature.has_this)
    importer_fail(importer, "a static method is called on an object");
  if (is_new && !text_equal(method->name, ".ctor")) importer_fail(importer, "an object is made by no constructor");
  Instruction **arguments = importer_pop_many(importer, method->parameters.count - is_new);
  /* A constrained call takes the address of its `this`. */
  for (int i = is_new || (importer->constraint && method->signature.has_this); i < method->parameters.count; i++)
    importer_check(importer, arguments[i - is_new], method->parameters.items[i]);
  Instruction *result = !method->token         ? import_array_method(importer, method, arguments)
                        : is_new               ? import_new(builder, method, arguments)
                        : importer->constraint ? call_constrained(builder, importer->constraint, method, arguments)
                        : operation == IL_CALL_VIRTUAL ? call_on_object(builder, method, arguments)
                                                       : import_direct_call(builder, method, arguments);
  if (is_new)
    importer_push(importer, result);
  else if (method->signature.result->kind != TYPE_VOID) /* a more exact reference type is worth keeping */
    importer_push(importer, result->type->kind == TYPE_CLASS && method->signature.result->kind == TYPE_CLASS &&
                                    type_is_assignable(result->type, method->signature.result)
                                ? result
                                : build_coerce(builder, result, method->signature.result));
}
