/* A forward data-flow analysis through calls. Its state is what has happened on some path that has not yet come to a
 * check of the class; a path ends at its first check. */
#include "analysis/constructor_order.h"

#include "analysis/effects.h"
#include "ir/host_statics.h"
#include "types/constructor_effects.h"
#include "types/layout.h"

#include <hybridizer/constructors.h>

/* A state has this bit, unless no path comes to it. */
enum { REACHED = 1 };

typedef struct {
  Arena *arena;
  Type *type;
  const ConstructorEffects *effects;
  bool may_share_objects; /* an argument could be what the constructor finds in a static */
  Map exits;              /* by function and state on entry */
  int at_checks;
} Order;

static bool has_field(FieldList fields, const Field *wanted) {
  FOR_EACH (field, fields)
    if (field == wanted) return true;
  return false;
}

static bool may_share_objects(const ConstructorEffects *effects, const Function *kernel) {
  FOR_EACH (field, effects->read) {
    FOR_EACH (parameter, kernel->parameters) {
      Type *type = parameter->type;
      bool may_be_same = type == field->type || (type->kind != TYPE_ARRAY && type_layout(type)->has_pointers);
      if (may_be_same && field->type != type->universe->string && type_layout(field->type)->has_references) return true;
    }
  }
  return false;
}

static int use_of_static(const Order *order, const Field *field, bool may_write) {
  const ConstructorEffects *effects = order->effects;
  if (field_is_host_static(field)) return 0;
  bool is_read = has_field(effects->read, field);
  if (has_field(effects->written, field) || (is_read && may_write)) return HYB_CONSTRUCTOR_FOLLOWS_CONFLICT;
  bool may_conflict = effects->calls_unknown_code || (is_read && type_layout(field->type)->has_references);
  return may_conflict ? HYB_CONSTRUCTOR_FOLLOWS_POSSIBLE_CONFLICT : 0;
}

static int use_of(const Order *order, Instruction *instruction) {
  int effects = instruction_is_call(instruction) || instruction_is_private_access(instruction)
                    ? 0
                    : instruction_effects(instruction);
  if (instruction->op == OP_BARRIER) return 0;
  bool acts = effects & (EFFECT_WRITES | EFFECT_OUTPUT) || instruction_is_foreign(instruction);
  int use = acts ? HYB_CONSTRUCTOR_FOLLOWS_EFFECTS : 0;
  if ((effects & EFFECT_OUTPUT && (order->effects->prints || order->effects->calls_unknown_code)) ||
      (effects & (EFFECT_READS | EFFECT_WRITES) && order->may_share_objects && instruction->operands.count &&
       instruction_address_root(OPERAND(instruction, 0))->op != OP_STATIC))
    use |= HYB_CONSTRUCTOR_FOLLOWS_POSSIBLE_CONFLICT;
  if (instruction->op == OP_FIELD) return use;
  FOR_EACH (operand, instruction->operands) {
    const Instruction *root = operand->type->kind == TYPE_REFERENCE ? instruction_address_root(operand) : operand;
    if (root->op == OP_STATIC) use |= use_of_static(order, root->field, instruction->op != OP_LOAD);
  }
  return use;
}

static int run_function(Order *order, const Function *function, int state);

/* Others may have stored while one iteration or thread comes to the class. In .NET that one could have been the first,
 * so what they read and write is no conflict. */
static int run_together(Order *order, const Function *function, int state) {
  int after = run_function(order, function, state);
  run_function(order, function, state | (after & HYB_CONSTRUCTOR_FOLLOWS_EFFECTS));
  return state | after;
}

static int run_block(Order *order, const Block *block, int state) {
  FOR_EACH_INSTRUCTION (instruction, block) {
    if (constructor_checked_by(instruction) == order->type) {
      order->at_checks |= state;
      return 0;
    }
    state |= use_of(order, instruction);
    if (instruction->op == OP_PARALLEL_FOR) state = run_together(order, instruction->callee, state);
    if (instruction->op == OP_CALL) state = run_function(order, instruction->callee, state);
    if (!state) return 0;
  }
  return state;
}

static int run_function(Order *order, const Function *function, int state) {
  const uintptr_t key[] = {(uintptr_t)function, (uintptr_t)state};
  int **exit = (int **)map_place(order->arena, &order->exits, key, sizeof key);
  if (*exit) return **exit;
  *exit = NEW(order->arena, int);
  /* This is what a recursive call finds. */
  **exit = state | HYB_CONSTRUCTOR_FOLLOWS_EFFECTS | HYB_CONSTRUCTOR_FOLLOWS_POSSIBLE_CONFLICT;

  int *on_entry = NEW_ARRAY(order->arena, int, function->blocks.count), on_return = 0;
  on_entry[0] = state;
  BlockList changed = {0};
  LIST_PUSH(order->arena, changed, function->blocks.items[0]);
  FOR_EACH (block, changed) {
    int after = run_block(order, block, on_entry[block->index]);
    if (block->last->op == OP_RETURN) on_return |= after;
    FOR_EACH (successor, block->successors) {
      if (!(after & ~on_entry[successor->index])) continue;
      on_entry[successor->index] |= after;
      LIST_PUSH(order->arena, changed, successor);
    }
  }
  return **exit = on_return;
}

int constructor_order_of(Arena *scratch, const EntryPoint *entry, Type *type) {
  const ConstructorEffects *effects = constructor_effects_of(type);
  Order order = {.arena = scratch,
                 .type = type,
                 .effects = effects,
                 .may_share_objects = may_share_objects(effects, entry->function)};
  (entry->mode == HYB_MODE_BLOCKS ? run_together : run_function)(&order, entry->function, REACHED);
  return order.at_checks & ~REACHED;
}
