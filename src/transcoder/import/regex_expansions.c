/* regex_expansions.c: .NET's interpreter of regular expressions, without the caches that threads would share. The host
 * parses a pattern that is a literal, which keeps the parser out of the kernel. */
#include "import/expansions.h"

#include "import/host_literals.h"
#include "types/members.h"
#include "types/types.h"

#define REGEX(name) "System.Text.RegularExpressions.Regex" name

static Instruction *argument_named(const Call *call, const char *name) {
  for (int i = 0; i < call->method->parameters.count; i++)
    if (text_equal(method_parameter_name(call->method, i), name)) return call->arguments[i];
  return NULL;
}

/* The method of an instance that a static one stands for, and its arguments after `this`. */
static Method *find_instance_method(const Call *call, InstructionList *arguments) {
  Arena *arena = call->builder->function->arena;
  TypeList types = {0};
  LIST_PUSH(arena, types, call->method->owner);
  FOR_EACH (type, call->method->parameters) {
    const char *name = method_parameter_name(call->method, type_index);
    if (text_equal(name, "pattern") || text_equal(name, "options") || text_equal(name, "matchTimeout")) continue;
    LIST_PUSH(arena, types, type);
    LIST_PUSH(arena, *arguments, call->arguments[type_index]);
  }
  return type_find_overload(call->method->owner, call->method->name, (TypeList){0}, types);
}

static Instruction *with_literal_pattern(const Call *call) {
  Builder *builder = call->builder;
  Instruction *pattern = argument_named(call, "pattern"), *options = argument_named(call, "options");
  if (!pattern || pattern->op != OP_STRING || (options && options->op != OP_CONSTANT)) return NULL;
  Type *type = call->method->owner;
  bool is_constructor = call->method->signature.has_this;
  InstructionList arguments = {0};
  LIST_PUSH(builder->function->arena, arguments, call->arguments[0]);
  Method *method = is_constructor ? NULL : find_instance_method(call, &arguments);
  if (!is_constructor && !method) return NULL;
  if (method) arguments.items[0] = build(builder, OP_NEW_OBJECT, type, NULL, NULL);
  Instruction *regex = arguments.items[0], *timeout = argument_named(call, "matchTimeout");
  Instruction *model = import_host_literal(builder, type, pattern, options ? options->integer : 0);
  build_call(builder, program_helper(builder->program, "Regexes", "Copy", NULL), OPERANDS(regex, model));
  if (timeout)
    build_call(builder, program_helper(builder->program, "Regexes", "Limit", NULL), OPERANDS(regex, timeout));
  return method ? import_direct_call(builder, method, arguments.items) : regex;
}

static Instruction *test_class_uncached(const Call *call) {
  Method *uncached = type_find_method(call->method->owner, call->method->name, 2);
  return uncached != call->method ? import_direct_call(call->builder, uncached, call->arguments) : NULL;
}

static Instruction *constant(const Call *call) {
  return build_constant(call->builder, call->result, call->detail);
}

/* Regex finds no runner to use again, and no compiler. */
static Instruction *nothing_for_regex(const Call *call) {
  return type_is(call->builder->function->method->owner, REGEX("")) ? constant(call) : NULL;
}

/* A clock that is good only for differences. */
static Instruction *time_match(const Call *call) {
  bool is_runner = type_is(call->builder->function->method->owner, REGEX("Runner"));
  return is_runner ? build_intrinsic(call->builder, INTRINSIC_MILLISECONDS, call->result, OPERANDS(NULL)) : NULL;
}

const Expansion regex_expansions[] = {
    {REGEX(""), NULL, with_literal_pattern, 0},
    {REGEX("CharClass"), "CharInClass", test_class_uncached, 0},
    {"System.Runtime.CompilerServices.RuntimeFeature", "get_IsDynamicCodeCompiled", nothing_for_regex, 0},
    {"System.Threading.Interlocked", "Exchange", nothing_for_regex, 0},
    {"System.Threading.StackHelper", "TryEnsureSufficientExecutionStack", constant, true},
    {"System.Environment", "get_TickCount64", time_match, 0},
    {0},
};
