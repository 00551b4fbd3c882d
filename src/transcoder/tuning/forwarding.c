/* forwarding.c: spans and other structs are built in slots, field by field, which would hide what they point to. */
#include "tuning/flatten.h"

#include "ir/builder.h"
#include "ir/graph.h"
#include "ir/uses.h"
#include "types/layout.h"

enum { MOST_ACCESSES = 200 };

static bool is_separate_field(const Instruction *user) {
  if (user->op != OP_FIELD) return false;
  const Layout *layout = type_layout(user->field->owner);
  return !layout->is_explicit && !layout->repeat;
}

static bool is_same_place(const Instruction *first, const Instruction *second) {
  if (first->op != OP_FIELD || second->op != OP_FIELD) return first == second;
  return first->field == second->field && is_same_place(OPERAND(first, 0), OPERAND(second, 0));
}

static bool contains(const Instruction *outer, const Instruction *inner) {
  return is_same_place(outer, inner) || (inner->op == OP_FIELD && contains(outer, OPERAND(inner, 0)));
}

/* If the stores to a place all dominate the load, the last of them is the one that it sees. */
static Instruction *reaching_store(InstructionList accesses, const Instruction *load) {
  Instruction *last = NULL, *place = OPERAND(load, 0);
  FOR_EACH (store, accesses) {
    if (store->op != OP_STORE || !(contains(OPERAND(store, 0), place) || contains(place, OPERAND(store, 0)))) continue;
    if (!instruction_dominates(store, load)) return NULL;
    if (!last || instruction_dominates(last, store)) last = store;
  }
  return last && contains(OPERAND(last, 0), place) ? last : NULL;
}

static Instruction *stored_part(Builder *builder, const Instruction *store, const Instruction *place) {
  if (is_same_place(OPERAND(store, 0), place)) return instruction_resolve(OPERAND(store, 1));
  Instruction *whole = stored_part(builder, store, OPERAND(place, 0));
  Instruction *part = build_draft(builder, OP_EXTRACT, place->field->type, whole, NULL);
  part->field = place->field;
  return build_finish(builder, part);
}

static bool forward_load(InstructionList accesses, Instruction *load) {
  Builder builder = builder_before(load);
  const Instruction *store = reaching_store(accesses, load);
  if (store) {
    instruction_replace(load, build_convert(&builder, stored_part(&builder, store, OPERAND(load, 0)), load->type));
    return true;
  }
  bool changed = false;
  FOR_EACH (user, load->users) {
    if (user->op != OP_EXTRACT || !user->block || load->flags & FLAG_UNALIGNED) continue;
    const Layout *layout = type_layout(user->field->owner);
    if (layout->is_packed || layout->is_explicit) continue;
    instruction_replace(user, build_load(&builder, build_field(&builder, OPERAND(load, 0), user->field)));
    changed = true;
  }
  return changed;
}

bool forward_struct_slots(Function *function) {
  function_find_users(function);
  function_find_dominators(function);
  Map seen = {0};
  InstructionList slots = {0};
  FOR_EACH_IN_FUNCTION (instruction, function) {
    FOR_EACH (slot, instruction->operands)
      if (slot->op == OP_SLOT && slot->type->element->kind == TYPE_STRUCT &&
          map_add_pair(function->arena, &seen, slot, NULL))
        LIST_PUSH(function->arena, slots, slot);
  }
  bool changed = false;
  FOR_EACH (slot, slots) {
    InstructionList accesses = {0};
    if (!uses_are_accesses(slot, is_separate_field, &accesses) || accesses.count > MOST_ACCESSES) continue;
    FOR_EACH (access, accesses)
      if (access->op == OP_LOAD) changed |= forward_load(accesses, access);
  }
  return changed;
}
