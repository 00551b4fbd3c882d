/* values.c: types, patterns, and the forms in which an operand can be had. */
#include "vectorise/lowering.h"

#include "emit/records.h"
#include "emit/writer.h"
#include "types/types.h"

Type *lowering_named_type(Vectoriser *vectoriser, const char *name) {
  Type **type = (Type **)map_place_text(vectoriser->arena, &vectoriser->types, name);
  if (*type) return *type;
  *type = NEW(vectoriser->arena, Type);
  **type = (Type){.universe = vectoriser->unit->program->universe,
                  .kind = TYPE_STRUCT,
                  .name = name,
                  .full_name = name,
                  .has_ancestry = true,
                  .has_fields = true,
                  .has_layout = true};
  *unit_memo(vectoriser->unit, MEMO_TYPE_NAME, *type) = (void *)name;
  return *type;
}

Type *lowering_varying_type(Vectoriser *vectoriser, Type *type) {
  if (type->kind == TYPE_VOID) return type;
  if (type->kind == TYPE_BOOL) return lowering_named_type(vectoriser, "simd::Mask");
  return lowering_named_type(vectoriser,
                             text_format(vectoriser->arena, "simd::Varying<%s>", cpp_type(vectoriser->unit, type)));
}

Type *lowering_type(Lowering *lowering, Type *type, int stride) {
  return stride == STRIDE_VARIES ? lowering_varying_type(lowering->vectoriser, type) : type;
}

const char *lowering_cpp(const Lowering *lowering, Type *type) {
  return cpp_type(lowering->vectoriser->unit, type);
}

static Instruction *add_pattern(Builder *builder, Type *type, int effects, Pattern pattern, Instruction **operands) {
  Instruction *native = build_draft(builder, OP_NATIVE, type, NULL, NULL);
  for (; *operands; operands++) build_add_operand(builder, native, *operands);
  native->flags = FLAG_PATTERN;
  native->integer = effects;
  native->text = pattern.text;
  *(native->pattern = NEW(builder->function->arena, Pattern)) = pattern;
  return build_finish(builder, native);
}

Instruction *lowering_pattern(Builder *builder, Type *type, int effects, const char *text, Instruction **operands) {
  Level level = *text == '&' || *text == '-' || *text == '~' ? LEVEL_UNARY : LEVEL_POSTFIX;
  return add_pattern(builder, type, effects, (Pattern){text, level, NULL}, operands);
}

Instruction *lowering_infix(Lowering *lowering, Type *type, Opcode op, Instruction *first, Instruction *second) {
  static const char *const symbols[OPCODE_COUNT] = {
      [OP_ADD] = "+", "-", "*", "/", [OP_AND] = "&", "|", "^", [OP_EQUAL] = "==", "!=", "<", "<=", ">", ">="};
  Level level = op <= OP_SUBTRACT ? LEVEL_SUM
                : op <= OP_DIVIDE ? LEVEL_PRODUCT
                : op <= OP_XOR    ? LEVEL_BITS
                                  : LEVEL_COMPARISON;
  return add_pattern(&lowering->builder, type, 0,
                     (Pattern){text_format(lowering->arena, "$0 %s $1", symbols[op]), level, NULL},
                     OPERANDS(first, second));
}

Instruction *lowering_without(Lowering *lowering, Instruction *mask, Instruction *others) {
  return lowering_infix(lowering, mask->type, OP_AND, mask,
                        lowering_pattern(&lowering->builder, mask->type, 0, "~$0", OPERANDS(others)));
}

Instruction *lowering_select(Lowering *lowering, Instruction *mask, Instruction *if_true, Instruction *if_false) {
  return lowering_pattern(&lowering->builder, if_true->type, 0, "simd::select($0$*)",
                          OPERANDS(mask, if_true, if_false));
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
    return build_load(builder, lowering->leavers[value->id]);
  Instruction **kept = &lowering->values[value->id], **carrier = &lowering->carriers[value->id];
  if (!*kept) *kept = instruction_copy(builder->function, value); /* it is floating */
  if (!value->block || !(*kept)->block || value->block == lowering->block) return *kept;
  if (!*carrier) {
    Builder after = builder_before((*kept)->next);
    build_store(&after, *carrier = build_slot(builder, (*kept)->type, NULL), *kept);
  }
  return build_load(builder, *carrier);
}

static Instruction *widen(Lowering *lowering, Instruction *kept, int stride) {
  if (stride == STRIDE_VARIES) return kept;
  Type *type = lowering_varying_type(lowering->vectoriser, kept->type);
  const char *text = stride == 0   ? text_format(lowering->arena, "%s($0)", type->name)
                     : stride == 1 ? "simd::ramp($0)"
                                   : text_format(lowering->arena, "simd::ramp($0, %d)", stride);
  return lowering_pattern(&lowering->builder, type, 0, text, OPERANDS(kept));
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
  return lowering_pattern(&lowering->builder, OPERAND(user, index)->type, 0, "$0[$1]",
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
  /* The emitter can tell what a scalar stands for, but not a pattern. */
  bool is_named = value_is_named(source) ||
                  (value->flags & FLAG_PATTERN && source->users.count > 1 && type_is_scalar(source->type));
  if (is_named && value->block && !value->variable)
    value->variable = lowering_variable(lowering, value_name(lowering->arena, source), value->type);
  if (!outlives_loop(lowering->uniformity, source)) return;
  Builder *builder = &lowering->builder;
  Instruction *vector = widen(lowering, value, lowering->strides[source->id]);
  Instruction *leaver = lowering->leavers[source->id] =
      build_slot(builder, vector->type, text_format(lowering->arena, "last %s", name ? name : "value"));
  build_store(builder, leaver, lowering_select(lowering, lowering->mask, vector, build_load(builder, leaver)));
}
