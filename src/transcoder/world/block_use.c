#include "world/block_use.h"

#include "types/hierarchy.h"
#include "types/members.h"
#include "types/types.h"

typedef struct {
  Arena *arena;
  Program *program;
  LIST(const Function *) functions;
  InstructionList cases;       /* the calls in dispatchers */
  FieldList fields;            /* the statics and fields of objects that the kernel uses */
  TypeList made, passed;       /* the objects that it makes, and those that the host may give it */
  Map seen, places, delegates; /* sets */
  Map paths;                   /* from a function to the Paths through it */
  bool takes_delegates;
} BlockUseWalk;

static bool has_instance(TypeList objects, Type *type) {
  FOR_EACH (object, objects)
    if (type_is_assignable(object, type)) return true;
  return false;
}

static void add_host_place(BlockUseWalk *walk, Type *place) {
  if (!map_add_pair(walk->arena, &walk->places, place, NULL)) return;
  if (place->element) add_host_place(walk, place->element);
  FieldList fields = place->kind == TYPE_STRUCT ? type_fields(place) : (FieldList){0};
  FOR_EACH (field, fields) add_host_place(walk, field->type);
  if (place->kind == TYPE_DELEGATE) {
    walk->takes_delegates = true;
    add_host_place(walk, place->universe->object); /* its target */
  }
  if (place->kind != TYPE_CLASS) return;
  FOR_EACH (type, walk->program->host_types) {
    bool is_object = type->kind == TYPE_CLASS || type_is_value(type);
    if (!is_object || !type_is_assignable(type, place) || !map_add_pair(walk->arena, &walk->places, type, walk))
      continue;
    LIST_PUSH(walk->arena, walk->passed, type);
    if (type_is_value(type)) add_host_place(walk, type);
  }
}

static void follow_host_fields(BlockUseWalk *walk) {
  for (int before = -1; before != walk->passed.count;) {
    before = walk->passed.count;
    FOR_EACH (field, walk->fields)
      if (field->flags & MEMBER_FLAG_STATIC || has_instance(walk->passed, field->owner))
        add_host_place(walk, field->type);
  }
}

static void reach(BlockUseWalk *walk, const Function *function) {
  if (map_add_pair(walk->arena, &walk->seen, function, NULL)) LIST_PUSH(walk->arena, walk->functions, function);
}

static void note_value(BlockUseWalk *walk, const Instruction *value) {
  if (value->op == OP_MAKE_DELEGATE || (value->op == OP_METHOD_CONSTANT && value->subject))
    map_add_pair(walk->arena, &walk->delegates, value->callee, NULL);
  if ((value->op == OP_NEW_OBJECT || value->op == OP_SINGLETON || value->op == OP_STRING) &&
      map_add_pair(walk->arena, &walk->seen, value->type, NULL))
    LIST_PUSH(walk->arena, walk->made, value->type);
  bool is_field = value->op == OP_STATIC || (value->op == OP_FIELD && value->field->owner->kind == TYPE_CLASS);
  if (is_field && !type_is_scalar(value->field->type) && map_add_pair(walk->arena, &walk->seen, value->field, NULL))
    LIST_PUSH(walk->arena, walk->fields, value->field);
}

static bool is_dispatcher(const Function *function) {
  return function->kind == FUNCTION_INVOKE || function->kind == FUNCTION_VIRTUAL || function->kind == FUNCTION_FORMAT;
}

/* Notes what the function makes and calls. */
static void scan(BlockUseWalk *walk, const Function *function) {
  FOR_EACH_IN_FUNCTION (instruction, function) {
    note_value(walk, instruction);
    FOR_EACH (operand, instruction->operands)
      if (instruction_is_floating(operand)) note_value(walk, operand);
    if (!instruction_is_call(instruction)) continue;
    if (is_dispatcher(function))
      LIST_PUSH(walk->arena, walk->cases, instruction);
    else
      reach(walk, instruction->callee);
  }
}

/* The scan for what the host may pass also finds the lambdas in entry points, which Roslyn names after them. */
static bool is_written_in_kernel(const BlockUseWalk *walk, const Function *callee) {
  FOR_EACH (entry, walk->program->entry_points)
    if (text_starts_with(callee->method->name, text_format(walk->arena, "<%s>", entry->method->name))) return true;
  return false;
}

/* A callee that is no target has come with an inlined one. */
static bool may_be_invoked(const BlockUseWalk *walk, const Function *callee) {
  if (map_get_pair(&walk->delegates, callee, NULL)) return true;
  bool by_host = false, by_kernels = false;
  FOR_EACH (target, walk->program->delegate_targets)
    if (target.function == callee) *(target.is_optional ? &by_host : &by_kernels) = true;
  if (!by_host) return !by_kernels;
  return walk->takes_delegates && !(by_kernels && is_written_in_kernel(walk, callee));
}

static bool may_be_chosen(const BlockUseWalk *walk, const Function *callee, const Method *declared) {
  const Method *method = callee->method;
  if (callee->kind != FUNCTION_METHOD || !method || !(method->flags & METHOD_FLAG_VIRTUAL) ||
      !type_is_assignable(method->owner, declared->owner))
    return true;
  return has_instance(walk->made, method->owner) || has_instance(walk->passed, method->owner);
}

static bool is_possible(const BlockUseWalk *walk, const Instruction *call) {
  const Function *dispatcher = call->block->function;
  return dispatcher->kind == FUNCTION_INVOKE ? may_be_invoked(walk, call->callee)
                                             : may_be_chosen(walk, call->callee, dispatcher->method);
}

static void reach_all(BlockUseWalk *walk, const Function *kernel) {
  reach(walk, kernel);
  for (int scanned = 0; scanned < walk->functions.count;) {
    while (scanned < walk->functions.count) scan(walk, walk->functions.items[scanned++]);
    FOR_EACH (parameter, kernel->parameters) add_host_place(walk, parameter->type);
    follow_host_fields(walk);
    FOR_EACH (call, walk->cases)
      if (!map_get_pair(&walk->seen, call->callee, NULL) && is_possible(walk, call)) reach(walk, call->callee);
  }
}

bool instruction_uses_blocks(const Instruction *instruction) {
  return !instruction_is_call(instruction) && instruction_effects(instruction) & BLOCK_EFFECTS;
}

/* Of the paths to some point on which no block feature is used. Each implies that those before it may exist too. */
typedef enum { PATHS_NONE, PATHS_IDLE, PATHS_ACTING } Paths;

static bool acts(Instruction *instruction) {
  if (instruction->op == OP_STORE) {
    const Instruction *root = instruction_address_root(OPERAND(instruction, 0));
    return root->op != OP_SLOT && !instruction_is_allocation(root);
  }
  return instruction_effects(instruction) & (EFFECT_WRITES | EFFECT_OUTPUT | EFFECT_FOREIGN);
}

static Paths paths_through(BlockUseWalk *walk, const Function *function);

/* A parallel loop counts as running. */
static Paths paths_past(BlockUseWalk *walk, Instruction *instruction, Paths before) {
  Paths own = acts(instruction) ? PATHS_ACTING : PATHS_IDLE;
  if (instruction_uses_blocks(instruction)) own = PATHS_NONE;
  if (instruction_is_call(instruction)) {
    if (is_dispatcher(instruction->block->function) && !is_possible(walk, instruction)) return PATHS_NONE;
    if (instruction->callee->effects & BLOCK_EFFECTS) own = paths_through(walk, instruction->callee);
  }
  return own == PATHS_NONE || own > before ? own : before;
}

static Paths paths_through(BlockUseWalk *walk, const Function *function) {
  if (function->drops_index) return PATHS_NONE;
  Paths **known = (Paths **)map_place_pair(walk->arena, &walk->paths, function, NULL);
  if (*known) return **known;
  Paths *result = *known = NEW(walk->arena, Paths), *entering = NEW_ARRAY(walk->arena, Paths, function->blocks.count);
  *result = entering[0] = PATHS_IDLE; /* for a recursive call */
  Paths returning = PATHS_NONE;
  for (bool changed = true; changed;) {
    changed = false;
    FOR_EACH_BLOCK (block, function) {
      Paths paths = entering[block->index];
      for (Instruction *next = block->first; next && paths != PATHS_NONE; next = next->next)
        paths = paths_past(walk, next, paths);
      if (block->last->op == OP_RETURN && paths > returning) returning = paths;
      FOR_EACH (successor, block->successors) {
        if (entering[successor->index] >= paths) continue;
        entering[successor->index] = paths;
        changed = true;
      }
    }
  }
  return *result = returning;
}

/* Null if there is none. In the code of a library, it is the place of the user's call. */
static const Position *find_use(const BlockUseWalk *walk) {
  FOR_EACH (function, walk->functions) {
    const Position *position = NULL;
    bool uses = function->drops_index;
    FOR_EACH_IN_FUNCTION (instruction, function) {
      if (position || !instruction_uses_blocks(instruction)) continue;
      position = instruction->position;
      uses = true;
    }
    for (const Function *caller = function; uses && !position && caller; caller = caller->caller)
      position = caller->position || !caller->caller ? caller->position : caller->call->position;
    if (uses) return position ? position : NEW(function->arena, Position);
  }
  return NULL;
}

BlockUse block_use_of(const Function *kernel) {
  if (!(kernel->effects & BLOCK_EFFECTS)) return (BlockUse){0};
  BlockUseWalk walk = {.arena = arena_open_scratch(kernel->arena), .program = kernel->program};
  reach_all(&walk, kernel);
  BlockUse use = {.position = find_use(&walk)};
  use.can_be_avoided = use.position && paths_through(&walk, kernel) == PATHS_ACTING;
  arena_close_scratch(walk.arena);
  return use;
}
