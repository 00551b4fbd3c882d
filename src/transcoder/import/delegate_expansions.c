/* delegate_expansions.c: comparing delegates, and making those that have several targets. */
#include "import/expansions.h"

#include "types/types.h"

static Instruction *bound_object(Builder *builder, Instruction *delegate) {
  return build(builder, OP_DELEGATE_TARGET, builder->universe->object, delegate, NULL);
}

/* One method has several ids if it is also reached as a virtual one. */
static Instruction *call_same_method(Builder *builder, Instruction *const delegates[2]) {
  Instruction *methods[2], *types[2];
  for (int i = 0; i < 2; i++) {
    Instruction *delegate = delegates[i];
    methods[i] = build_call(builder, program_method_of(builder->program, delegate->type), &delegate);
    /* Folding would give a null delegate the type of its variable. */
    types[i] = build_select(builder, build_is_null(builder, delegate), build_int32(builder, 0),
                            build(builder, OP_TYPE_ID, builder->universe->int32, delegate, NULL));
  }
  Instruction *same = build_compare(builder, OP_EQUAL, methods[0], methods[1]);
  return build(builder, OP_AND, same->type, same, build_compare(builder, OP_EQUAL, types[0], types[1]));
}

enum { ARE_UNEQUAL, ARE_EQUAL, ARE_EQUAL_SINGLES };

static Instruction *compare_delegates(const Call *call) {
  Builder *builder = call->builder;
  Instruction *both[] = {instruction_strip_casts(call->arguments[0]), instruction_strip_casts(call->arguments[1])};
  bool has_null = instruction_is_zero(both[0]) || instruction_is_zero(both[1]);
  if (!has_null && (both[0]->type->kind != TYPE_DELEGATE || both[1]->type->kind != TYPE_DELEGATE)) return NULL;
  Instruction *same = has_null ? import_same_reference(builder, both[0], both[1]) : call_same_method(builder, both);
  if (!has_null) {
    Instruction *targets[] = {bound_object(builder, both[0]), bound_object(builder, both[1])};
    Instruction *same_target = import_same_identity(builder, targets[0], targets[1]);
    if (call->detail != ARE_EQUAL_SINGLES) {
      Instruction *same_list =
          build_call(builder, program_helper(builder->program, "Delegates", "AreEqualLists", NULL), targets);
      same_target = build(builder, OP_OR, same->type, same_target, import_truth(builder, same_list));
    }
    same = build(builder, OP_AND, same->type, same, same_target);
  }
  return call->detail == ARE_UNEQUAL ? build(builder, OP_NOT, same->type, same, NULL) : same;
}

/* Collections and records compare delegates so. */
static Instruction *equal_delegates(const Call *call) {
  Instruction *first = instruction_strip_casts(call->arguments[0]);
  if (first->type->kind != TYPE_DELEGATE || instruction_strip_casts(call->arguments[1])->type->kind != TYPE_DELEGATE)
    return NULL;
  if (call->method->signature.has_this) build_guard(call->builder, OP_CHECK_NULL, first, NULL);
  return compare_delegates(call);
}

static Instruction *delegate_target(const Call *call) {
  return bound_object(call->builder, call->arguments[0]);
}

static Instruction *invoke_all(const Call *call) {
  Builder *builder = call->builder;
  Instruction *list = build_coerce(builder, call->arguments[0], builder->universe->object);
  Instruction *delegate = build_draft(builder, OP_MAKE_DELEGATE, call->generic, list, NULL);
  delegate->callee = program_invoke_all(builder->program, call->generic);
  return build_finish(builder, delegate);
}

const Expansion delegate_expansions[] = {
    {PRIMITIVE, "TargetOf", delegate_target, 0},
    {PRIMITIVE, "InvokeAll", invoke_all, 0},
    {OUR_NAMESPACE ".InvocationList", "AreEqualSingles", compare_delegates, ARE_EQUAL_SINGLES},
    {"System.Object", "Equals", equal_delegates, ARE_EQUAL},
    {"System.Delegate", "op_Equality", compare_delegates, ARE_EQUAL},
    {"System.Delegate", "op_Inequality", compare_delegates, ARE_UNEQUAL},
    {"System.MulticastDelegate", "op_Equality", compare_delegates, ARE_EQUAL},
    {"System.MulticastDelegate", "op_Inequality", compare_delegates, ARE_UNEQUAL},
    {0},
};
