/* fields.c: the C++ compiler takes a scalar struct apart by itself, but cannot know which of its fields vary. So a
 * local that is only read and written, whole or in part, becomes a value, and each field is traced to its source.
 *
 *   store p.x, varying;  use(load p.y)   ->   p2 = INSERT .x p, varying;  use(extract .y p)
 *
 * Limits: a struct of at most 256 bytes, and no part of an inline array. */
#include "vectorise/vectoriser.h"

#include "ir/builder.h"
#include "ir/uses.h"
#include "types/layout.h"
#include "types/members.h"
#include "types/types.h"

enum { MOST_BYTES = 256 };

static bool is_insertion(const Instruction *value) {
  return instruction_is_intrinsic(value, INTRINSIC_INSERT);
}

static int size_of(Type *type) {
  return type->kind == TYPE_VOID ? 0 : type_layout(type)->size;
}

/* A bool in a lane is not its byte. */
static bool is_reinterpretation(const Instruction *cast) {
  Type *from = OPERAND(cast, 0)->type->element, *to = cast->type->element;
  return type_is_address(cast->type) && size_of(from) == size_of(to) && from->kind != TYPE_BOOL &&
         to->kind != TYPE_BOOL;
}

static bool is_part(const Instruction *user) {
  return user->op == OP_FIELD ? !type_layout(user->field->owner)->repeat
                              : user->op == OP_CONVERT && is_reinterpretation(user);
}

static Instruction *reinterpret(Builder *builder, Instruction *value, Type *type) {
  if (type_same_storage(value->type, type)) return build_convert(builder, value, type);
  return build_intrinsic(builder, INTRINSIC_BIT_CAST, type, OPERANDS(value));
}

static Instruction *extract(Builder *builder, Instruction *whole, Field *field) {
  Instruction *part = build_draft(builder, OP_EXTRACT, field->type, whole, NULL);
  part->field = field;
  return build_finish(builder, part);
}

static Instruction *read_part(Builder *builder, Instruction *address) {
  if (address->op == OP_SLOT) return build_load(builder, address);
  Instruction *whole = read_part(builder, OPERAND(address, 0));
  return address->op == OP_FIELD ? extract(builder, whole, address->field)
                                 : reinterpret(builder, whole, address->type->element);
}

static void write_part(Builder *builder, Instruction *address, Instruction *value) {
  for (; address->op != OP_SLOT; address = OPERAND(address, 0)) {
    Instruction *outer = OPERAND(address, 0);
    if (address->op == OP_CONVERT) {
      value = reinterpret(builder, value, outer->type->element);
      continue;
    }
    value =
        build_intrinsic(builder, INTRINSIC_INSERT, outer->type->element, OPERANDS(read_part(builder, outer), value));
    value->field = address->field;
  }
  build_store(builder, address, value);
}

static void widen_accesses(Instruction *part) {
  FOR_EACH (user, part->users) {
    Builder builder = builder_before(user);
    if (user->op == OP_LOAD) {
      instruction_replace(user, read_part(&builder, part));
    } else if (user->op == OP_STORE) {
      write_part(&builder, part, instruction_resolve(OPERAND(user, 1)));
      instruction_remove(user);
    } else {
      widen_accesses(user);
    }
  }
  instruction_remove(part);
}

static bool widen_slots(Function *function) {
  InstructionList parts = {0};
  FOR_EACH_IN_FUNCTION (part, function) {
    const Instruction *slot = part->op == OP_FIELD || part->op == OP_CONVERT ? OPERAND(part, 0) : part;
    if (slot->op == OP_SLOT && size_of(slot->type->element) <= MOST_BYTES && uses_are_accesses(slot, is_part, NULL))
      LIST_PUSH(function->arena, parts, part);
  }
  FOR_EACH (part, parts) widen_accesses(part);
  return parts.count > 0;
}

static bool are_apart(const Field *first, const Field *second) {
  return first->offset + size_of(first->type) <= second->offset ||
         second->offset + size_of(second->type) <= first->offset;
}

/* The field's value, where it can be had without the struct; else null. */
static Instruction *trace_field(Map *phis, Instruction *whole, Field *field) {
  while (is_insertion(whole) && are_apart(whole->field, field)) whole = instruction_resolve(OPERAND(whole, 0));
  if (is_insertion(whole)) return whole->field == field ? instruction_resolve(OPERAND(whole, 1)) : NULL;
  if (whole->op != OP_PHI) return NULL;
  Instruction **phi = (Instruction **)map_place_pair(whole->block->function->arena, phis, whole, field);
  if (*phi) return instruction_resolve(*phi);
  Builder builder = builder_before(whole);
  *phi = build(&builder, OP_PHI, field->type, NULL, NULL);
  FOR_EACH (operand, whole->operands) {
    builder = builder_before(whole->block->predecessors.items[operand_index]->last);
    Instruction *part = trace_field(phis, instruction_resolve(operand), field);
    build_add_operand(&builder, *phi, part ? part : extract(&builder, operand, field));
  }
  return *phi;
}

static bool trace_fields(Function *function) {
  Map phis = {0};
  bool changed = false;
  FOR_EACH_IN_FUNCTION (part, function) {
    if (part->op != OP_EXTRACT || type_layout(part->field->owner)->repeat) continue;
    Instruction *whole = instruction_resolve(OPERAND(part, 0)), *source = trace_field(&phis, whole, part->field);
    while (!source && is_insertion(whole) && are_apart(whole->field, part->field))
      whole = OPERAND(part, 0) = instruction_resolve(OPERAND(whole, 0));
    if (source) instruction_replace(part, source);
    changed |= source != NULL;
  }
  return changed;
}

static bool insert_constructed_fields(Function *function) {
  bool changed = false;
  FOR_EACH_IN_FUNCTION (made, function) {
    if (!instruction_is_intrinsic(made, INTRINSIC_CONSTRUCT)) continue;
    Builder builder = builder_before(made);
    Instruction *whole = build_constant(&builder, made->type, 0);
    FOR_EACH (part, made->operands) {
      whole = build_intrinsic(&builder, INTRINSIC_INSERT, made->type, OPERANDS(whole, instruction_resolve(part)));
      whole->field = type_fields(made->type).items[part_index];
    }
    instruction_replace(made, whole);
    changed = true;
  }
  return changed;
}

bool fields_promote(Function *function) {
  function_find_users(function);
  return insert_constructed_fields(function) || widen_slots(function) || trace_fields(function);
}
