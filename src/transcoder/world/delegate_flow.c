#include "world/delegate_flow.h"

#include "types/members.h"
#include "types/signatures.h"
#include "types/types.h"

#include <string.h>

/* A place that holds delegates. Null stands for any other value. */
typedef struct Node {
  LIST(struct Node *) sources;
  HostDelegate made; /* if it is a new delegate; an `ldftn` has only the method */
  uint32_t offset;
  bool is_pool;
} Node;

typedef LIST(Node *) Nodes;

typedef struct {
  Method *caller, *callee;
  Node *argument;
} Sink;

typedef struct {
  Arena *arena;
  bool (*is_wanted)(const Method *callee);
  Map nodes;
  LIST(Sink) sinks;
  /* Of the method that is being read. */
  Method *method;
  Scope scope;
  TypeList locals;
  Nodes stack;
  Nodes *stacks_at; /* by instruction: what jumps bring there */
} Flow;

enum { RESULT = -1, POOL = -2, FIELD = -3, FIRST_LOCAL = 1 << 16 }; /* beside the numbers of parameters */

/* Of the instructions that carry no delegate along, and do more than push a value. */
static const struct {
  uint8_t pops;
  bool pushes_nothing;
} stack_effects[IL_END_HANDLER + 1] = {
    [IL_NOP] = {0, true},         [IL_POP] = {1, true},          [IL_ADD] = {2, false},
    [IL_SUBTRACT] = {2, false},   [IL_MULTIPLY] = {2, false},    [IL_DIVIDE] = {2, false},
    [IL_REMAINDER] = {2, false},  [IL_AND] = {2, false},         [IL_OR] = {2, false},
    [IL_XOR] = {2, false},        [IL_SHIFT_LEFT] = {2, false},  [IL_SHIFT_RIGHT] = {2, false},
    [IL_NEGATE] = {1, false},     [IL_NOT] = {1, false},         [IL_CONVERT] = {1, false},
    [IL_COMPARE] = {2, false},    [IL_COPY_OBJECT] = {2, true},  [IL_CLEAR_OBJECT] = {1, true},
    [IL_COPY_BYTES] = {3, true},  [IL_FILL_BYTES] = {3, true},   [IL_STACK_ALLOCATE] = {1, false},
    [IL_LENGTH] = {1, false},     [IL_UNBOX] = {1, false},       [IL_FUNCTION_POINTER_CALL] = {1, false},
    [IL_CONSTRAINED] = {0, true}, [IL_READ_ONLY] = {0, true},    [IL_UNALIGNED] = {0, true},
    [IL_VOLATILE] = {0, true},    [IL_BRANCH_FALSE] = {1, true}, [IL_BRANCH_TRUE] = {1, true},
    [IL_SWITCH] = {1, true},      [IL_JUMP] = {0, true},         [IL_BRANCH_COMPARE] = {2, true},
    [IL_LEAVE] = {0, true},
};

static Node *node_at(Flow *flow, const void *owner, int number, const Type *type) {
  const uintptr_t key[] = {(uintptr_t)owner, (uintptr_t)number, (uintptr_t)type};
  Node **node = (Node **)map_place(flow->arena, &flow->nodes, key, sizeof key);
  if (!*node) *node = NEW(flow->arena, Node);
  (*node)->is_pool = number == POOL;
  return *node;
}

/* Of a delegate, or of arrays of or references to one. */
static Node *pool_of(Flow *flow, const Type *type) {
  while (type->element) type = type->element;
  return type->kind == TYPE_DELEGATE ? node_at(flow, NULL, POOL, type) : NULL;
}

static Node *variable(Flow *flow, const void *owner, int number, const Type *type) {
  return type->kind == TYPE_DELEGATE ? node_at(flow, owner, number, type) : pool_of(flow, type);
}

static void add_flow(Flow *flow, Node *from, Node *to) {
  if (from && to && from != to) LIST_PUSH(flow->arena, to->sources, from);
}

/* A parameter or the result. Virtual methods of one name share theirs, since a call may go to any override. */
static Node *port(Flow *flow, const Method *method, int number) {
  const Type *type = number == RESULT ? method->signature.result : method->parameters.items[number];
  if (!pool_of(flow, type) || !(method->flags & METHOD_FLAG_VIRTUAL)) return variable(flow, method, number, type);
  const char *dot = strrchr(method->name, '.');
  void **name = map_place_text(flow->arena, &flow->nodes, dot ? dot + 1 : method->name);
  if (!*name) *name = NEW(flow->arena, Node);
  return variable(flow, *name, number, type);
}

static void push(Flow *flow, Node *node) {
  LIST_PUSH(flow->arena, flow->stack, node);
}

/* A handler starts with an exception that nothing pushed. */
static Node *pop(Flow *flow) {
  return flow->stack.count ? flow->stack.items[--flow->stack.count] : NULL;
}

/* `how` is 0 for a load, 1 for an address and 2 for a store, the order in which IlOperation has each kind of them. */
static void note_access(Flow *flow, Node *place, const Type *type, int how, Node *stored) {
  Node *pool = place ? pool_of(flow, type) : NULL;
  if (how == 1) {
    add_flow(flow, place, pool);
    add_flow(flow, pool, place);
  }
  if (how == 2)
    add_flow(flow, stored, place);
  else
    push(flow, how == 1 ? pool : place);
}

static void access_variable(Flow *flow, const IlInstruction *il) {
  bool is_local = il->operation >= IL_LOAD_LOCAL;
  int how = (int)il->operation - (is_local ? IL_LOAD_LOCAL : IL_LOAD_ARGUMENT), number = (int)il->operand;
  TypeList types = is_local ? flow->locals : flow->method->parameters;
  if (number < 0 || number >= types.count) return;
  const Type *type = types.items[number];
  Node *place = is_local ? variable(flow, flow->method, FIRST_LOCAL + number, type) : port(flow, flow->method, number);
  note_access(flow, place, type, how, how == 2 ? pop(flow) : NULL);
}

static void access_field(Flow *flow, const IlInstruction *il) {
  bool is_static = il->operation >= IL_LOAD_STATIC;
  int how = (int)il->operation - (is_static ? IL_LOAD_STATIC : IL_LOAD_FIELD);
  Node *stored = how == 2 ? pop(flow) : NULL;
  if (!is_static) pop(flow);
  const Field *field = member_resolve_field(&flow->scope, (Token)il->operand);
  Node *place = !field                               ? NULL
                : field->owner->assembly->is_library ? pool_of(flow, field->type)
                                                     : variable(flow, field, FIELD, field->type);
  note_access(flow, place, field ? field->type : NULL, how, stored);
}

static void take_pointer(Flow *flow, const IlInstruction *il) {
  Node *pointer = NEW(flow->arena, Node);
  Method *method = pointer->made.method = member_resolve_method(&flow->scope, (Token)il->operand);
  pointer->made.is_virtual = il->operation == IL_VIRTUAL_POINTER;
  pointer->offset = il->offset;
  if (pointer->made.is_virtual) pop(flow);
  push(flow, pointer);
  if (!method) return;
  /* What is passed to a delegate goes to the pools. */
  FOR_EACH (type, method->parameters) add_flow(flow, pool_of(flow, type), port(flow, method, type_index));
  add_flow(flow, port(flow, method, RESULT), pool_of(flow, method->signature.result));
}

static void make_delegate(Flow *flow, Type *type) {
  Node *pointer = pop(flow), *target = pop(flow);
  Method *method = pointer ? pointer->made.method : NULL;
  if (method) pointer->made = (HostDelegate){method, type, pointer->made.is_virtual, flow->method};
  /* `new Action(other)` is launched as the other is. */
  push(flow, !method ? NULL : method->owner->kind == TYPE_DELEGATE ? target : pointer);
}

/* List<Action>.Add may give its argument back later, and Task.Run does not. */
static bool may_keep(const Method *callee, const Type *type) {
  bool is_item = callee->owner->kind == TYPE_DELEGATE || callee->owner->kind == TYPE_ARRAY;
  FOR_EACH (argument, callee->owner->arguments) is_item |= argument == type;
  FOR_EACH (argument, callee->arguments) is_item |= argument == type;
  return is_item;
}

static void call(Flow *flow, Method *callee, bool is_new) {
  bool is_read = callee->token && !callee->owner->assembly->is_library && callee->owner->kind != TYPE_DELEGATE;
  for (int i = callee->parameters.count - 1; i >= is_new; i--) {
    Node *argument = pop(flow);
    if (!argument || (i == 0 && callee->signature.has_this)) continue;
    const Type *type = callee->parameters.items[i];
    if (is_read)
      add_flow(flow, argument, port(flow, callee, i));
    else if (flow->is_wanted(callee))
      LIST_PUSH(flow->arena, flow->sinks, ((Sink){flow->method, callee, argument}));
    else if (may_keep(callee, type))
      add_flow(flow, argument, pool_of(flow, type));
  }
  const Type *result = is_new ? callee->owner : callee->signature.result;
  if (result->kind != TYPE_VOID) push(flow, is_read && !is_new ? port(flow, callee, RESULT) : pool_of(flow, result));
}

static void read_call(Flow *flow, const IlInstruction *il) {
  Method *callee = member_resolve_method(&flow->scope, (Token)il->operand);
  bool is_new = il->operation == IL_NEW_OBJECT;
  if (!callee)
    flow->stack.count = 0;
  else if (is_new && callee->owner->kind == TYPE_DELEGATE)
    make_delegate(flow, callee->owner);
  else
    call(flow, callee, is_new);
}

static void read_instruction(Flow *flow, const IlInstruction *il) {
  Node *top = flow->stack.count ? LIST_LAST(flow->stack) : NULL;
  switch (il->operation) {
  case IL_DUPLICATE: push(flow, top); break;
  case IL_METHOD_POINTER:
  case IL_VIRTUAL_POINTER: take_pointer(flow, il); break;
  case IL_RETURN: add_flow(flow, top, port(flow, flow->method, RESULT)); break;
  /* An array or an address is its pool. */
  case IL_NEW_ARRAY:
    pop(flow);
    push(flow, pool_of(flow, signature_resolve_type(&flow->scope, (Token)il->operand)));
    break;
  case IL_LOAD_ELEMENT:
  case IL_ELEMENT_ADDRESS: pop(flow); break;
  case IL_STORE_ELEMENT:
  case IL_STORE:
    pop(flow);
    if (il->operation == IL_STORE_ELEMENT) pop(flow);
    add_flow(flow, top, pop(flow));
    break;
  case IL_LOAD:
  case IL_CAST:
  case IL_IS_INSTANCE:
  case IL_BOX:
  case IL_UNBOX_VALUE: break;
  default:
    if (il_group(il->operation) == IL_GROUP_VARIABLE) {
      access_variable(flow, il);
    } else if (il->operation >= IL_LOAD_FIELD && il->operation <= IL_STORE_STATIC) {
      access_field(flow, il);
    } else if (il_group(il->operation) == IL_GROUP_METHOD) {
      read_call(flow, il);
    } else {
      for (int i = 0; i < stack_effects[il->operation].pops; i++) pop(flow);
      if (!stack_effects[il->operation].pushes_nothing) push(flow, NULL);
    }
  }
}

static void jump_to(Flow *flow, int target) {
  Nodes *merged = &flow->stacks_at[target];
  while (merged->count < flow->stack.count) LIST_PUSH(flow->arena, *merged, NEW(flow->arena, Node));
  FOR_EACH (node, flow->stack) add_flow(flow, node, merged->items[merged->count - flow->stack.count + node_index]);
}

/* One pass is enough, since the stack at each instruction follows from those before it (ECMA-335 III.1.7.5). */
static void read_method(Flow *flow, Method *method) {
  flow->method = method;
  flow->scope = method_scope(method);
  flow->stack.count = 0;
  IlBody body = il_read(flow->arena, &flow->scope.assembly->image, method_address(method));
  const Metadata *metadata = flow->scope.assembly->metadata;
  flow->locals = body.locals ? signature_read_list(&flow->scope, metadata_blob(metadata, body.locals, SIGNATURE_BLOB))
                             : (TypeList){0};
  flow->stacks_at = NEW_ARRAY(flow->arena, Nodes, body.instructions.count);
  FOR_EACH (il, body.instructions) {
    if (flow->stacks_at[il_index].count) {
      jump_to(flow, il_index);
      flow->stack.count = 0;
      FOR_EACH (node, flow->stacks_at[il_index]) push(flow, node);
    }
    read_instruction(flow, &il);
    for (int i = 0; il.targets && i < il.operand; i++) jump_to(flow, il.targets[i]);
    if (!il.targets && il_has_target(il.operation)) jump_to(flow, (int)il.operand);
    if (il_group(il.operation) == IL_GROUP_TRANSFER) flow->stack.count = 0;
  }
}

/* Backwards from the argument, and through pools last. */
static void list_sources(Arena *arena, Sink sink, DelegateArguments *found) {
  Map seen = {0};
  Nodes queues[2] = {0};
  LIST_PUSH(arena, queues[sink.argument->is_pool], sink.argument);
  for (int is_pooled = 0; is_pooled < COUNT_OF(queues); is_pooled++) {
    FOR_EACH (node, queues[is_pooled]) {
      if (!map_add_pair(arena, &seen, node, NULL)) continue;
      if (node->made.type)
        LIST_PUSH(arena, *found, ((DelegateArgument){sink.caller, sink.callee, node->made, node->offset, is_pooled}));
      FOR_EACH (source, node->sources) LIST_PUSH(arena, queues[is_pooled || source->is_pool], source);
    }
  }
}

DelegateArguments delegate_flow_find(Arena *arena, HostCode *host, bool (*is_wanted)(const Method *callee)) {
  host_code_scan(host);
  Flow flow = {.arena = arena, .is_wanted = is_wanted};
  FOR_EACH (method, host->methods)
    if (method_address(method)) read_method(&flow, method);
  DelegateArguments found = {0};
  FOR_EACH (sink, flow.sinks) list_sources(arena, sink, &found);
  return found;
}
