/* accesses.c: addresses, loads, stores and the storage of locals, for a gang. */
#include "vectorise/lowering.h"

#include "emit/records.h"
#include "types/layout.h"
#include "types/types.h"

#include <inttypes.h>

const char *lowering_offset(const Lowering *lowering, Field *field) {
  Unit *unit = lowering->vectoriser->unit;
  return text_format(lowering->arena, "offsetof(%s, %s)", record_of(unit, field->owner)->name,
                     record_member_name(unit, field));
}

/* The address of a new C++ variable. */
static Instruction *new_storage(Lowering *lowering, Type *type, const char *name) {
  Builder *builder = &lowering->builder;
  if (!lowering->state) return build_slot(builder, type, name);
  const char *member =
      barriers_add_member(lowering->vectoriser->unit, lowering->state, lowering_cpp(lowering, type), name);
  return lowering_pattern(builder, type_reference_to(type), 0, text_format(lowering->arena, "&$0->%s", member),
                          OPERANDS(lowering->state->address));
}

void lowering_reserve(Lowering *lowering, const Instruction *local) {
  Unit *unit = lowering->vectoriser->unit;
  int64_t count = 1;
  FOR_EACH (length, local->operands) count *= length->integer ? length->integer : 1;
  const char *element =
      local->op == OP_NEW_OBJECT ? record_of(unit, local->type)->name : cpp_type(unit, local->type->element);
  const char *type = text_format(lowering->arena, "simd::%s<%s, %" PRId64 ">",
                                 lowering->strides[local->id] ? "Separate" : "Interleaved", element, count);
  lowering->storage[local->id] = new_storage(lowering, lowering_named_type(lowering->vectoriser, type),
                                             local->op == OP_SLOT && local->text ? local->text : "storage");
}

/* Clears the lanes' copies of the local, and returns the pattern for their addresses. */
static const char *start_local(Lowering *lowering, const Instruction *local) {
  bool is_separate = lowering->strides[local->id];
  /* Lanes that have left a loop may still use what they made in it. */
  bool is_masked = is_separate || (local->block && local->block->loop);
  lowering_pattern(&lowering->builder, NULL, EFFECT_WRITES, "simd::clear($0$*)",
                   OPERANDS(lowering->storage[local->id], is_masked ? lowering->mask : NULL));
  return is_separate ? "simd::addresses($0)" : "simd::start($0)";
}

void lowering_slot(Lowering *lowering, const Instruction *slot) {
  Builder *builder = &lowering->builder;
  Type *element = slot->type->element;
  Instruction **value = &lowering->values[slot->id];
  if (!lowering->uniformity->varies[slot->id]) {
    *value = new_storage(lowering, element, slot->text ? slot->text : "local");
    if (lowering->state) build_store(builder, *value, build_constant(builder, element, 0));
    return;
  }
  lowering_reserve(lowering, slot);
  const char *text = start_local(lowering, slot);
  *value = lowering_pattern(builder, lowering_type(lowering, slot->type, lowering->strides[slot->id]), 0, text,
                            OPERANDS(lowering->storage[slot->id]));
}

Instruction *lowering_allocation(Lowering *lowering, const Instruction *source) {
  Text arguments = {.arena = lowering->arena};
  int stride = lowering->strides[source->id];
  text_add(&arguments, start_local(lowering, source));
  if (source->op != OP_STACK_ALLOCATE) {
    text_print(&arguments, ", %s", unit_type_constant(lowering->vectoriser->unit, source->type));
    FOR_EACH (length, source->operands) text_print(&arguments, ", %" PRId64, length->integer);
  }
  const char *text = arguments.bytes;
  if (source->op == OP_NEW_ARRAY)
    text = text_format(lowering->arena, "%s::make_array(%s)", stride ? "simd" : "hyb", text);
  if (source->op == OP_NEW_OBJECT) text = text_format(lowering->arena, "simd::make_object(%s, $1)", text);
  return lowering_pattern(&lowering->builder, lowering_type(lowering, source->type, stride), EFFECT_WRITES, text,
                          OPERANDS(lowering->storage[source->id], source->op == OP_NEW_OBJECT ? lowering->mask : NULL));
}

/* The first lane may be idle, with an index that has wrapped; the address must still lead to those of the others. */
static Instruction *first_count(Lowering *lowering, const Instruction *source) {
  Builder *builder = &lowering->builder;
  Universe *universe = builder->universe;
  int stride = lowering_stride(lowering, source, 1);
  const Instruction *narrow =
      source->op == OP_ADVANCE && stride ? strides_narrow_count(lowering->uniformity, source) : NULL;
  Instruction *count = lowering_value(lowering, narrow ? narrow : OPERAND(source, 1));
  if (!stride || type_scalar_size(count->type) == 8) return count;
  if (narrow && type_is_unsigned(count->type))
    return lowering_pattern(builder, universe->int64, 0,
                            text_format(lowering->arena, "simd::unwrap($0, %d)", lowering->strides[narrow->id]),
                            OPERANDS(count));
  return build_convert(builder, count, type_integer(universe, 4, !narrow && stride < 0));
}

Instruction *lowering_address(Lowering *lowering, const Instruction *source) {
  Builder *builder = &lowering->builder;
  if (lowering->strides[source->id] != STRIDE_VARIES) {
    if (source->op == OP_FIELD) return lowering_scalar(lowering, source);
    Instruction *base = lowering_operand(lowering, source, 0);
    return build(builder, source->op, source->type, base, first_count(lowering, source));
  }
  Type *type = lowering_varying_type(lowering->vectoriser, source->type);
  if (source->op == OP_FIELD)
    return lowering_pattern(builder, type, 0,
                            text_format(lowering->arena, "simd::member<%s, %s>($0)",
                                        lowering_cpp(lowering, source->type->element),
                                        lowering_offset(lowering, source->field)),
                            OPERANDS(lowering_vector(lowering, source, 0)));
  Instruction *base = (source->op == OP_ADVANCE ? lowering_vector : lowering_mixed)(lowering, source, 0);
  return lowering_pattern(builder, type, 0,
                          source->op == OP_ADVANCE ? "simd::advance($0, $1)" : "simd::element($0, $1)",
                          OPERANDS(base, lowering_vector(lowering, source, 1)));
}

/* Indices of 4 bytes need half the registers that addresses do. */
static Instruction *gather_by_index(Lowering *lowering, const Instruction *load, Type *type) {
  const Instruction *element = OPERAND(load, 0);
  if (element->op != OP_ELEMENT || element->block != load->block || lowering_stride(lowering, element, 0) ||
      OPERAND(element, 1)->type->kind != TYPE_INT32)
    return NULL;
  Instruction *array = lowering_operand(lowering, element, 0);
  return lowering_pattern(&lowering->builder, type, EFFECT_READS, "simd::gather($0.data$*)",
                          OPERANDS(array, lowering_vector(lowering, element, 1), lowering->mask));
}

static Instruction *store_last(Lowering *lowering, const Instruction *store) {
  Builder *builder = &lowering->builder;
  Instruction *address = lowering_operand(lowering, store, 0);
  Instruction *last = lowering_pattern(builder, OPERAND(store, 1)->type, 0, "$0[simd::last($1)]",
                                       OPERANDS(lowering_vector(lowering, store, 1), lowering->mask));
  build(builder, OP_STORE, NULL, address, last)->flags = store->flags;
  return NULL;
}

Instruction *lowering_access(Lowering *lowering, const Instruction *source) {
  if (source->flags & FLAG_VOLATILE) return lowering_each_lane(lowering, source);
  bool is_load = source->op == OP_LOAD;
  Type *type = lowering_varying_type(lowering->vectoriser, source->type);
  const Instruction *root = instruction_address_root(OPERAND(source, 0));
  bool is_interleaved = strides_is_interleaved(lowering->uniformity, root);
  int stride = lowering_stride(lowering, source, 0);
  if (!stride && !is_interleaved) {
    return is_load || !lowering_stride(lowering, source, 1) ? lowering_scalar(lowering, source)
                                                            : store_last(lowering, source);
  }
  Instruction *gathered =
      is_load && !is_interleaved && stride == STRIDE_VARIES ? gather_by_index(lowering, source, type) : NULL;
  if (gathered) return gathered;
  const char *name = is_load ? "load" : "store";
  if (!is_interleaved && stride != type_layout(OPERAND(source, 0)->type->element)->size)
    name = stride == STRIDE_VARIES ? (is_load ? "gather" : "scatter")
                                   : text_format(lowering->arena, "%s_strided<%d>", name, stride);
  Instruction *operands[5] = {0}, **next = operands;
  if (is_interleaved) *next++ = lowering->storage[root->id];
  *next++ = (is_interleaved ? lowering_mixed : lowering_operand)(lowering, source, 0);
  if (!is_load) *next++ = lowering_vector(lowering, source, 1);
  *next = lowering->mask;
  return lowering_pattern(&lowering->builder, type, instruction_effects(source),
                          text_format(lowering->arena, "simd::%s($0$*)", name), operands);
}
