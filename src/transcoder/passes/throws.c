/* throws.c: a throw that needs no object. Accepts a new exception that only the throw gets, and whose fields hold no
 * more than a message, a constant HResult and one other literal of .NET's, such as the name of a parameter. The host
 * makes it again from the manifest's list, so the kernel needs no heap.
 *
 *   e = new E; e._message = m; e._paramName = "n"; throw e   ->   throw E(m), _paramName "n"
 *
 * Limits: its constructors must have been inlined, and no handler may want the object.
 * The same goes for an OP_RAISE. This pass also drops the test for an exception after a call that cannot throw. */
#include "passes/passes.h"

#include "ir/exceptions.h"
#include "ir/graph.h"
#include "types/hierarchy.h"
#include "types/types.h"

typedef struct {
  Instruction *throw;
  Instruction *message, *result, *literal; /* the last store of each */
} Contents;

static bool is_later(const Instruction *store, const Instruction *other) {
  return !other || instruction_dominates(other, store);
}

static bool add_store(Contents *contents, const Field *field, Instruction *store) {
  const Instruction *value = instruction_strip_casts(OPERAND(store, 1));
  bool is_dotnets = field->owner->assembly->is_framework;
  if (is_dotnets && text_equal(field->name, "_xcode")) return true; /* every constructor sets it alike */
  if (is_dotnets && text_equal(field->name, "_message")) {
    if (is_later(store, contents->message)) contents->message = store;
    return instruction_dominates(store, contents->throw);
  }
  if (is_dotnets && text_equal(field->name, "_HResult")) {
    if (is_later(store, contents->result)) contents->result = store;
    return value->op == OP_CONSTANT && instruction_dominates(store, contents->throw);
  }
  if (instruction_is_zero(value)) return !contents->literal || OPERAND(contents->literal, 0)->field != field;
  if (!is_dotnets || contents->literal || value->op != OP_STRING || field->type != value->type) return false;
  contents->literal = store;
  return instruction_dominates(store, contents->throw);
}

/* False if the object holds more, or goes elsewhere too. */
static bool find_contents(Contents *contents, const Instruction *object) {
  bool is_plain = true;
  FOR_EACH (user, object->users) {
    if (user->op != OP_FIELD)
      is_plain &=
          user->op == OP_THROW || user->op == OP_RAISE || (user->op == OP_CONVERT && find_contents(contents, user));
    for (int i = 0; user->op == OP_FIELD && i < user->users.count; i++) {
      Instruction *access = user->users.items[i];
      bool is_store = access->op == OP_STORE && OPERAND(access, 1) != user;
      is_plain &= access->op == OP_LOAD || (is_store && add_store(contents, user->field, access));
    }
  }
  return is_plain;
}

static bool reduce(Instruction *throw) {
  Instruction *object = instruction_strip_casts(OPERAND(throw, 0));
  Contents contents = {.throw = throw};
  if (object->op != OP_NEW_OBJECT) return false;
  throw->subject = object->type;
  bool is_plain = find_contents(&contents, object);
  Builder builder = builder_before(throw);
  Instruction *message =
      contents.message ? OPERAND(contents.message, 1) : build_constant(&builder, builder.universe->string, 0);
  if (!is_plain) {
    /* For a C host, which cannot read the object. */
    if (message->op == OP_STRING) throw->text = literal_text(message);
    return false;
  }
  throw->text = NULL;
  /* It is too late then to add the code that logs a message. */
  bool is_late = builder.program->are_handlers_lowered;
  if (is_late && message->op != OP_STRING && !instruction_is_zero(message)) return false;
  OPERAND(throw, 0) = message;
  if (is_late) throw_take_message(throw);
  throw->integer = contents.result ? OPERAND(contents.result, 1)->integer : 0;
  if (!contents.literal) return true;
  throw->field = OPERAND(contents.literal, 0)->field;
  throw->characters = instruction_strip_casts(OPERAND(contents.literal, 1))->characters;
  return true;
}

static bool drop_object(Instruction *throw) {
  if (!(throw->flags & FLAG_FOR_HANDLERS) || !throw->block->function->program->are_handlers_lowered) return false;
  throw->operands.count = 0;
  return true;
}

static bool may_reduce(const Instruction *throw) {
  const Function *function = throw->block->function;
  Program *program = function->program;
  if (throw->op != OP_RAISE && (throw->op != OP_THROW || throw->flags & FLAG_RETHROW || !throw_takes_object(throw)))
    return false;
  return program->are_handlers_lowered || throw->flags & FLAG_UNCATCHABLE ||
         (function->kind == FUNCTION_METHOD && !method_needs(program, function->method, NEED_OBJECTS));
}

static bool drop_catcher(Instruction *catcher) {
  const Instruction *call = instruction_strip_casts(OPERAND(catcher, 0));
  if (instruction_is_call(call) && (call->callee->state != FUNCTION_READY || call->callee->effects & EFFECT_FAULTS))
    return false;
  catcher_remove(catcher);
  return true;
}

bool reduce_throws(Function *function) {
  InstructionList throws = {0}, catchers = {0};
  FOR_EACH_IN_FUNCTION (instruction, function) {
    if (instruction->op == OP_CAUGHT) LIST_PUSH(function->body_arena, catchers, instruction);
    if (may_reduce(instruction)) LIST_PUSH(function->body_arena, throws, instruction);
  }
  bool changed = false;
  if (throws.count) {
    function_find_dominators(function);
    function_find_users(function);
  }
  FOR_EACH (throw, throws) {
    if (!reduce(throw) && !drop_object(throw)) continue;
    if (throw->op == OP_RAISE) raise_expand(throw);
    changed = true;
  }
  FOR_EACH (catcher, catchers) changed |= drop_catcher(catcher);
  return changed;
}
