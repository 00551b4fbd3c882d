/* values.c: operations on masks and vectors, and the forms in which an operand can be had. */
#include "vectorise/lowering.h"

#include "ir/value_names.h"
#include "types/types.h"

Type *lowering_type(Type *type, int stride) {
  return stride == STRIDE_VARIES ? type_varying_of(type) : type;
}

Instruction *lowering_add(Lowering *lowering, IntrinsicId id, Type *type, Instruction *const *operands) {
  return build_intrinsic(&lowering->builder, id, type, operands);
}

Instruction *lowering_binary(Lowering *lowering, Type *type, Opcode op, Instruction *first, Instruction *second) {
  return lowering_add(lowering, intrinsic_gang_form_of(op), type, OPERANDS(first, second));
}

Instruction *lowering_without(Lowering *lowering, Instruction *mask, Instruction *others) {
  return lowering_binary(lowering, mask->type, OP_AND, mask,
                         lowering_add(lowering, INTRINSIC_GANG_NOT, mask->type, OPERANDS(others)));
}

Instruction *lowering_select(Lowering *lowering, Instruction *mask, Instruction *if_true, Instruction *if_false) {
  return lowering_add(lowering, INTRINSIC_GANG_SELECT, if_true->type, OPERANDS(mask, if_true, if_false));
}

Instruction *lowering_variable(Lowering *lowering, const char *name, Type *type) {
  Instruction **slot = (Instruction **)map_place_pair(lowering->arena, &lowering->variables, name, type);
  return *slot ? *slot : (*slot = build_slot(&lowering->builder, type, name));
}

int lowering_stride(const Lowering *lowering, const Instruction *user, int index) {
  return strides_of_operand(lowering->uniformity, lowering->strides, user, index);
}

Instruction *lowering_value(Lowering *lowering, const Instruction *value) {
  Builder *builder = &lowering->builder;
  if (uniformity_outlives_loop(lowering->uniformity, value, lowering->block))
    return build_load(builder, lowering->exit_slots[value->id]);
  Instruction **kept = &lowering->values[value->id], **value_slot = &lowering->value_slots[value->id];
  if (!*kept) *kept = instruction_copy(builder->function, value); /* it is floating */
  if (!value->block || !(*kept)->block || value->block == lowering->block) return *kept;
  if (!*value_slot) {
    Builder after = builder_before((*kept)->next);
    build_store(&after, *value_slot = build_slot(builder, (*kept)->type, NULL), *kept);
  }
  return build_load(builder, *value_slot);
}

static Instruction *widen(Lowering *lowering, Instruction *kept, int stride) {
  if (stride == STRIDE_VARIES) return kept;
  Type *type = type_varying_of(kept->type);
  if (stride == 0) return lowering_add(lowering, INTRINSIC_GANG_BROADCAST, type, OPERANDS(kept));
  return lowering_add(lowering, INTRINSIC_GANG_RAMP, type,
                      OPERANDS(kept, stride == 1 ? NULL : build_int32(&lowering->builder, stride)));
}

Instruction *lowering_vector(Lowering *lowering, const Instruction *user, int index) {
  return widen(lowering, lowering_value(lowering, OPERAND(user, index)), lowering_stride(lowering, user, index));
}

Instruction *lowering_mixed(Lowering *lowering, const Instruction *user, int index) {
  return lowering_stride(lowering, user, index) ? lowering_vector(lowering, user, index)
                                                : lowering_value(lowering, OPERAND(user, index));
}

Instruction *lowering_operand(Lowering *lowering, const Instruction *user, int index) {
  if (!lowering->lane || !lowering_stride(lowering, user, index)) return lowering_value(lowering, OPERAND(user, index));
  return lowering_add(lowering, INTRINSIC_GANG_LANE, OPERAND(user, index)->type,
                      OPERANDS(lowering_vector(lowering, user, index), lowering->lane));
}

static bool outlives_loop(const Uniformity *uniformity, const Instruction *value) {
  FOR_EACH (user, value->users) {
    FOR_EACH (operand, user->operands) {
      const Block *use = user->op == OP_PHI ? user->block->predecessors.items[operand_index] : user->block;
      if (operand == value && uniformity_outlives_loop(uniformity, value, use)) return true;
    }
  }
  return false;
}

void lowering_define(Lowering *lowering, const Instruction *source, Instruction *value) {
  const char *name = source->variable ? source->variable->text : NULL;
  lowering->values[source->id] = value;
  /* The emitter can tell what a scalar stands for, but not an intrinsic of the gang's. */
  bool is_gangs = value->intrinsic && (value->intrinsic->is_for_gangs || instruction_takes_gang_spelling(value));
  bool is_named = value_is_named(source) || (is_gangs && source->users.count > 1 && type_is_scalar(source->type));
  if (is_named && value->block && !value->variable)
    value->variable = lowering_variable(lowering, value_name(lowering->arena, source), value->type);
  if (!outlives_loop(lowering->uniformity, source)) return;
  Builder *builder = &lowering->builder;
  Instruction *vector = widen(lowering, value, lowering->strides[source->id]);
  Instruction *exit_slot = lowering->exit_slots[source->id] =
      build_slot(builder, vector->type, text_format(lowering->arena, "last %s", name ? name : "value"));
  build_store(builder, exit_slot, lowering_select(lowering, lowering->mask, vector, build_load(builder, exit_slot)));
}
