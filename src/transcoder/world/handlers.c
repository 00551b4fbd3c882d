#include "world/handlers.h"

#include "import/import.h"
#include "ir/exceptions.h"
#include "ir/graph.h"
#include "passes/pipeline.h"
#include "types/hierarchy.h"
#include "types/members.h"
#include "types/types.h"
#include "types/universe.h"

/* All that the function calls, or called before inlining, and itself. */
static FunctionList reached_from(Arena *arena, Function *root, Map *seen) {
  FunctionList found = {0};
  if (map_add_pair(arena, seen, root, NULL)) LIST_PUSH(arena, found, root);
  FOR_EACH (function, found) {
    FOR_EACH (callee, function->called_methods)
      if (map_add_pair(arena, seen, callee, NULL)) LIST_PUSH(arena, found, callee);
    FOR_EACH_IN_FUNCTION (call, function)
      if (instruction_is_call(call) && map_add_pair(arena, seen, call->callee, NULL))
        LIST_PUSH(arena, found, call->callee);
  }
  return found;
}

static void impose(Arena *arena, Program *program, HandlerNeed cause, HandlerNeed need) {
  Map seen = {0};
  FOR_EACH (root, program->all_functions) {
    FunctionList reached = root->imposed_needs & cause ? reached_from(arena, root, &seen) : (FunctionList){0};
    FOR_EACH (function, reached) method_add_need(program, function->method, (int)need);
  }
}

static bool asks_about_exception(const Function *callee) {
  const Method *method = callee->method;
  return method && method->owner->assembly->is_framework && text_starts_with(method->name, "get_") &&
         !text_starts_with(method->name, "get_Inner") && type_is_exception(method->owner);
}

static bool reads_messages(const Program *program) {
  FOR_EACH (function, program->all_functions) {
    if (function->is_library) continue;
    FOR_EACH (callee, function->called_methods)
      if (asks_about_exception(callee)) return true;
    FOR_EACH_IN_FUNCTION (call, function)
      if (call->op == OP_CALL && asks_about_exception(call->callee)) return true;
  }
  return false;
}

typedef struct {
  Arena *arena;
  Program *program;
  TypeList classes; /* also those whose objects the passes have dissolved */
  bool owns_enumerators;
  Map under_handlers, under_catches; /* sets of functions */
  bool must_unlock;                  /* or else the thread ends, and so do those that wait for its lock */
  Map harmless;                      /* what has been looked into since the last handler that mattered */
} EffectSearch;

/* A bit for each of a function's first parameters says that it leads to private memory. */
enum { OWN_PARAMETERS = 30, IN_DOTNETS_ENUMERATOR = 1 << OWN_PARAMETERS };

static bool is_enumerator(Type *type) {
  return type_is_assignable(type, universe_core_type(type->universe, "System.Collections.IEnumerator"));
}

static bool is_iterator(Type *type) {
  return type->name[0] == '<' && is_enumerator(type);
}

/* What it stores is its own business, but the iterator of the user's that it disposes may do more. */
static bool is_of_dotnets_enumerator(const EffectSearch *search, const Function *function) {
  Type *owner = function && function->method ? function->method->owner : NULL;
  return search->owns_enumerators && owner && owner->assembly->is_library && is_enumerator(owner);
}

static bool is_private(const EffectSearch *search, Instruction *address, uint32_t own_parameters) {
  for (Instruction *part = instruction_strip_casts(address); opcode_is(part->op, CLASS_ADDRESS);
       part = instruction_strip_casts(OPERAND(part, 0)))
    if (part->op == OP_FIELD && search->owns_enumerators && is_iterator(part->field->owner)) return true;
  const Instruction *root = instruction_address_root(address);
  if (root->op == OP_LOAD && root->block->function->part == PART_HANDLER) /* one of its method's variables */
    return instruction_address_root(OPERAND(root, 0)) == root->block->function->parameters.items[0];
  if (root->op == OP_PARAMETER) return root->integer < OWN_PARAMETERS && own_parameters >> root->integer & 1;
  return root->op == OP_SLOT || instruction_is_allocation(root);
}

static bool is_new(EffectSearch *search, const Function *function, uintptr_t context) {
  const uintptr_t key[] = {(uintptr_t)function, context, search->owns_enumerators, search->must_unlock};
  void **place = map_place(search->arena, &search->harmless, key, sizeof key);
  if (*place) return false;
  *place = search;
  return true;
}

static bool function_shows(EffectSearch *search, Function *function, uint32_t own_parameters);

static bool override_shows(EffectSearch *search, const Instruction *call) {
  Instruction *object = instruction_strip_casts(OPERAND(call, 0));
  if (object->op == OP_SELECT && instruction_is_zero(OPERAND(object, 2))) /* `as` */
    object = instruction_strip_casts(OPERAND(object, 1));
  if (!is_new(search, call->callee, (uintptr_t)object->type)) return false;
  Method *declared = call->callee->method;
  FOR_EACH (type, search->classes) {
    if (!type_is_assignable(type, declared->owner) || !type_is_assignable(type, object->type)) continue;
    Method *override = program_override(search->program, type, declared);
    if (override && function_shows(search, program_function(search->program, override), 0)) return true;
  }
  return false;
}

static bool call_shows(EffectSearch *search, const Instruction *call, uint32_t own_parameters) {
  Function *callee = call->callee;
  if (call->op == OP_CALL && callee->kind == FUNCTION_VIRTUAL) return override_shows(search, call);
  if (call->op != OP_CALL || callee->kind != FUNCTION_METHOD) return !function_is_type_query(callee);
  uint32_t own_arguments = callee->is_library ? own_parameters & IN_DOTNETS_ENUMERATOR : 0;
  FOR_EACH (argument, call->operands)
    if (argument_index < OWN_PARAMETERS && is_private(search, argument, own_parameters))
      own_arguments |= 1U << argument_index;
  return function_shows(search, callee, own_arguments);
}

static bool follows_test_for_null(const Block *block) {
  while ((block = block->dominator)) {
    const Instruction *test = block->last->op == OP_BRANCH ? OPERAND(block->last, 0) : NULL;
    if (test && opcode_is(test->op, CLASS_EQUALITY) && type_is_nullable_reference(OPERAND(test, 0)->type)) return true;
  }
  return false;
}

/* Disposing an enumerator does not fail, nor does leaving the lock that a statement has entered. */
static bool is_trusted(const EffectSearch *search, const Instruction *instruction) {
  const Function *source = instruction->via ? instruction->via : instruction->block->function;
  if (instruction->position && !instruction->via) return false;
  Type *owner = source->method ? source->method->owner : NULL;
  return search->owns_enumerators || !owner || type_is(owner, KERNEL_LIBRARY ".Locks") ||
         type_is(owner, KERNEL_LIBRARY ".LockScope");
}

/* A handler that is looked at alone loads its variables anew for each use, so it does not show that a `using` has
 * tested one, or that an iterator's `this` is there. */
static bool may_fail(const EffectSearch *search, const Instruction *instruction) {
  if ((instruction->op != OP_THROW && !instruction_can_be_caught(instruction)) || is_trusted(search, instruction))
    return false;
  const Method *method = instruction->block->function->method;
  return instruction->op != OP_CHECK_NULL ||
         !(follows_test_for_null(instruction->block) || (method && is_iterator(method->owner)));
}

static bool instruction_shows(EffectSearch *search, const Instruction *instruction, uint32_t own_parameters) {
  if (is_of_dotnets_enumerator(search, instruction->via) ||
      is_of_dotnets_enumerator(search, instruction->block->function))
    own_parameters |= IN_DOTNETS_ENUMERATOR;
  if (instruction_is_call(instruction)) return call_shows(search, instruction, own_parameters);
  if (instruction_is_intrinsic(instruction, INTRINSIC_EXIT_LOCK)) return search->must_unlock;
  if (instruction->op == OP_STORE && own_parameters & IN_DOTNETS_ENUMERATOR) return false;
  if (may_fail(search, instruction) || instruction_is_foreign(instruction)) return true;
  int effects = instruction->op == OP_CAUGHT ? 0 : instruction_effects(instruction);
  if (effects & (EFFECT_OUTPUT | EFFECT_BARRIER)) return true;
  return effects & EFFECT_WRITES &&
         !(instruction->operands.count && is_private(search, OPERAND(instruction, 0), own_parameters));
}

static bool function_shows(EffectSearch *search, Function *function, uint32_t own_parameters) {
  if (!is_new(search, function, own_parameters)) return false;
  pipeline_prepare(function);
  if (function->blocks.count) function_find_dominators(function);
  FOR_EACH_IN_FUNCTION (instruction, function)
    if (instruction_shows(search, instruction, own_parameters)) return true;
  return false;
}

static bool holds_new_enumerator(const Method *method, const IlBody *body, int64_t local) {
  Scope scope = method_scope(method);
  for (int i = 1; i < body->instructions.count; i++) {
    const IlInstruction *store = &body->instructions.items[i], *call = store - 1;
    if (store->operation != IL_STORE_LOCAL || store->operand != local || il_group(call->operation) != IL_GROUP_METHOD)
      continue;
    const Method *callee = member_resolve_method(&scope, (Token)call->operand);
    if (callee && text_equal(callee->name, "GetEnumerator")) return true;
  }
  return false;
}

/* Unless a catch waits, nothing uses an enumerator again that the method has asked for itself, or an iterator that has
 * thrown. */
static bool owns_enumerators(const Method *method, const IlBody *body, const IlClause *clause) {
  for (int i = clause->handler_start; i < clause->handler_end; i++) {
    const IlInstruction *il = &body->instructions.items[i];
    bool is_local = il->operation == IL_LOAD_LOCAL || il->operation == IL_LOCAL_ADDRESS;
    if (is_local && holds_new_enumerator(method, body, il->operand)) return true;
  }
  return method->owner->assembly->is_library || is_iterator(method->owner);
}

/* .NET's catches wrap what the code that it calls back throws: the user's, or a default comparer. */
static bool is_called_back(const Function *function) {
  Type *owner = function->kind == FUNCTION_METHOD && function->method ? function->method->owner : NULL;
  return owner && (!owner->assembly->is_library || type_is(owner, KERNEL_LIBRARY ".DefaultOrder`1") ||
                   type_is(owner, "System.Collections.Comparer"));
}

static bool callback_may_throw(EffectSearch *search, Function *root, bool is_in_callback, Map *seen);

static bool override_may_throw(EffectSearch *search, Method *declared, bool is_in_callback, Map *seen) {
  FOR_EACH (type, search->classes) {
    Method *override =
        type_is_assignable(type, declared->owner) ? program_override(search->program, type, declared) : NULL;
    if (override && callback_may_throw(search, program_function(search->program, override), is_in_callback, seen))
      return true;
  }
  return false;
}

/* Where a function has only been inlined, the world has not told what its virtual and delegate calls come to. */
static bool callback_may_throw(EffectSearch *search, Function *root, bool is_in_callback, Map *seen) {
  is_in_callback |= is_called_back(root);
  if (!map_add_pair(search->arena, seen, root, is_in_callback ? root : NULL)) return false;
  if (!root->blocks.count && root->kind == FUNCTION_INVOKE) return true;
  if (!root->blocks.count && root->kind == FUNCTION_VIRTUAL)
    return override_may_throw(search, root->method, is_in_callback, seen);
  FOR_EACH (callee, root->called_methods)
    if (callback_may_throw(search, callee, is_in_callback, seen)) return true;
  FOR_EACH_IN_FUNCTION (instruction, root) {
    if (instruction_is_call(instruction) ? callback_may_throw(search, instruction->callee, is_in_callback, seen)
                                         : is_in_callback && instruction_can_be_caught(instruction))
      return true;
  }
  return false;
}

static bool matters(EffectSearch *search, IdleClause idle) {
  const Method *method = idle.function->method;
  IlBody body = il_read(search->arena, &method->owner->assembly->image, method_address(method));
  Function *handler = import_declare_part(idle.function, idle.number, PART_HANDLER);
  if (il_clause_catches(&body.clauses.items[idle.number])) {
    pipeline_prepare(handler);
    return function_has(handler, OP_RETURN) || callback_may_throw(search, idle.function, false, &(Map){0});
  }
  search->owns_enumerators = !map_get_pair(&search->under_catches, idle.function, NULL) &&
                             owns_enumerators(method, &body, &body.clauses.items[idle.number]);
  search->must_unlock = map_get_pair(&search->under_handlers, idle.function, NULL);
  bool shows = function_shows(search, handler, 0);
  if (shows) search->harmless = (Map){0};
  return shows;
}

static TypeList classes_in_use(Arena *arena, const Program *program) {
  TypeList classes = {0};
  Map seen = {0};
  FOR_EACH (function, program->all_functions) {
    if (function->kind == FUNCTION_METHOD && function->method && function->method->signature.has_this &&
        map_add_pair(arena, &seen, function->method->owner, NULL))
      LIST_PUSH(arena, classes, function->method->owner);
  }
  FOR_EACH (type, program->host_types)
    if (type->token && map_add_pair(arena, &seen, type, NULL)) LIST_PUSH(arena, classes, type);
  return classes;
}

void handlers_find_needs(Program *program) {
  Arena *scratch = arena_open_scratch(program->arena);
  impose(scratch, program, NEED_CATCHES, NEED_CATCHES);
  impose(scratch, program, NEED_OBJECTS, NEED_OBJECTS);
  if (reads_messages(program)) impose(scratch, program, NEED_OBJECTS, NEED_MESSAGES);
  impose(scratch, program, NEED_SEARCH, NEED_SEARCH);
  EffectSearch search = {.arena = scratch, .program = program};
  if (program->idle_clauses.count) search.classes = classes_in_use(scratch, program);
  FOR_EACH (root, program->all_functions) {
    if (root->imposed_needs & NEED_UNLOCKS) reached_from(scratch, root, &search.under_handlers);
    if (root->imposed_needs & NEED_CATCHES) reached_from(scratch, root, &search.under_catches);
  }
  FOR_EACH (idle, program->idle_clauses)
    if (idle.function->part != PART_HANDLER && matters(&search, idle))
      method_add_need(program, idle.function->method, NEED_CLAUSE + idle.number);
  arena_close_scratch(scratch);
}
