/* accesses.c: addresses, loads, stores and the storage of locals, for a gang. */
#include "vectorise/lowering.h"

#include "types/layout.h"
#include "types/types.h"

/* The address of a new variable. */
static Instruction *new_storage(Lowering *lowering, Type *type, const char *name) {
  if (!lowering->state) return build_slot(&lowering->builder, type, name);
  Instruction *address =
      lowering_add(lowering, INTRINSIC_GANG_STATE_ADDRESS, type_reference_to(type), OPERANDS(lowering->state));
  address->field = barriers_add_field(lowering->state, type, name);
  return address;
}

void lowering_reserve(Lowering *lowering, const Instruction *local) {
  int count = 1;
  FOR_EACH (length, local->operands) count *= length->integer ? (int)length->integer : 1;
  Type *element = local->op == OP_NEW_OBJECT ? type_record_of(local->type) : local->type->element;
  Type *type = type_gang_storage_of(lowering->strides[local->id] ? TYPE_SEPARATE : TYPE_INTERLEAVED, element, count);
  lowering->storage[local->id] =
      new_storage(lowering, type, local->op == OP_SLOT && local->text ? local->text : "storage");
}

/* Clears the lanes' copies of the local, and returns their addresses, which have this type in each lane. */
static Instruction *start_local(Lowering *lowering, const Instruction *local, Type *address) {
  Instruction *storage = lowering->storage[local->id];
  int stride = lowering->strides[local->id];
  /* Lanes that have left a loop may still use what they made in it. */
  bool is_masked = stride || (local->block && local->block->loop);
  lowering_add(lowering, INTRINSIC_GANG_CLEAR, NULL, OPERANDS(storage, is_masked ? lowering->mask : NULL));
  return lowering_add(lowering, stride ? INTRINSIC_GANG_ADDRESSES : INTRINSIC_GANG_START,
                      lowering_type(address, stride), OPERANDS(storage));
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
  *value = start_local(lowering, slot, slot->type);
}

Instruction *lowering_allocation(Lowering *lowering, const Instruction *source) {
  if (source->op == OP_STACK_ALLOCATE) return start_local(lowering, source, source->type);
  Builder *builder = &lowering->builder;
  int stride = lowering->strides[source->id];
  bool is_object = source->op == OP_NEW_OBJECT;
  IntrinsicId maker = is_object ? INTRINSIC_GANG_MAKE_OBJECT
                      : stride  ? INTRINSIC_GANG_MAKE_ARRAYS
                                : INTRINSIC_GANG_MAKE_ARRAY;
  Type *address = type_pointer_to(lowering->storage[source->id]->type->element->element);
  Instruction *made = build_intrinsic_draft(builder, maker, lowering_type(source->type, stride));
  build_add_operand(builder, made, start_local(lowering, source, address));
  build_add_operand(builder, made, build_type_constant(builder, source->type));
  FOR_EACH (length, source->operands) build_add_operand(builder, made, build_int32(builder, length->integer));
  if (is_object) build_add_operand(builder, made, lowering->mask);
  return build_finish(builder, made);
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
    return lowering_add(lowering, INTRINSIC_GANG_UNWRAP, universe->int64,
                        OPERANDS(count, build_int32(builder, lowering->strides[narrow->id])));
  return build_convert(builder, count, type_integer(universe, 4, !narrow && stride < 0));
}

Instruction *lowering_address(Lowering *lowering, const Instruction *source) {
  Builder *builder = &lowering->builder;
  if (lowering->strides[source->id] != STRIDE_VARIES) {
    if (source->op == OP_FIELD) return lowering_scalar(lowering, source);
    Instruction *base = lowering_operand(lowering, source, 0);
    return build(builder, source->op, source->type, base, first_count(lowering, source));
  }
  Type *type = type_varying_of(source->type);
  if (source->op == OP_FIELD) {
    Instruction *member =
        lowering_add(lowering, INTRINSIC_GANG_MEMBER, type, OPERANDS(lowering_vector(lowering, source, 0)));
    member->field = source->field;
    return member;
  }
  Instruction *base = (source->op == OP_ADVANCE ? lowering_vector : lowering_mixed)(lowering, source, 0);
  return lowering_add(lowering, source->op == OP_ADVANCE ? INTRINSIC_GANG_ADVANCE : INTRINSIC_GANG_ELEMENT, type,
                      OPERANDS(base, lowering_vector(lowering, source, 1)));
}

/* Indices of 4 bytes need half the registers that addresses do. */
static Instruction *gather_by_index(Lowering *lowering, const Instruction *load, Type *type) {
  const Instruction *element = OPERAND(load, 0);
  if (element->op != OP_ELEMENT || element->block != load->block || lowering_stride(lowering, element, 0) ||
      OPERAND(element, 1)->type->kind != TYPE_INT32)
    return NULL;
  Instruction *array = lowering_operand(lowering, element, 0);
  return lowering_add(lowering, INTRINSIC_GANG_GATHER_BY_INDEX, type,
                      OPERANDS(array, lowering_vector(lowering, element, 1), lowering->mask));
}

static Instruction *access_usually_consecutive(Lowering *lowering, const Instruction *source, Type *type) {
  const Instruction *element = OPERAND(source, 0);
  Instruction *array = lowering_operand(lowering, element, 0), *index = lowering_vector(lowering, element, 1);
  if (source->op == OP_LOAD)
    return lowering_add(lowering, INTRINSIC_GANG_LOAD_OR_GATHER, type, OPERANDS(array, index, lowering->mask));
  return lowering_add(lowering, INTRINSIC_GANG_STORE_OR_SCATTER, NULL,
                      OPERANDS(array, index, lowering_vector(lowering, source, 1), lowering->mask));
}

static Instruction *store_last(Lowering *lowering, const Instruction *store) {
  Builder *builder = &lowering->builder;
  Instruction *address = lowering_operand(lowering, store, 0);
  Instruction *last = lowering_add(lowering, INTRINSIC_GANG_LAST_VALUE, OPERAND(store, 1)->type,
                                   OPERANDS(lowering_vector(lowering, store, 1), lowering->mask));
  build(builder, OP_STORE, NULL, address, last)->flags = store->flags;
  return NULL;
}

const Loop *accesses_row_loop(const Uniformity *uniformity, const LoopTree *tree, const Instruction *access) {
  const Loop *loop = access->flags & FLAG_ALONG_ROW ? loop_of_block(tree, access->block) : NULL;
  if (!loop || !loop_is_canonical(loop) || !loop_always_runs(loop, access->block)) return NULL;
  bool is_in_step = !uniformity->varies[loop->trips.counter->id] && !uniformity->varies[loop->trips.limit->id] &&
                    !uniformity->schedule.latch_of_block[loop->header->index]->has_divergent_exit;
  return is_in_step ? loop : NULL;
}

static Instruction *access_along_row(Lowering *lowering, const Instruction *source, const Loop *loop) {
  enum { WINDOW_STEPS = 16 };
  Builder *builder = &lowering->builder;
  bool is_load = source->op == OP_LOAD;
  Type *window = type_gang_storage_of(TYPE_INTERLEAVED, OPERAND(source, 0)->type->element, WINDOW_STEPS);
  Instruction *access = build_intrinsic_draft(
      builder, is_load ? INTRINSIC_GANG_LOAD_ALONG_ROW : INTRINSIC_GANG_STORE_ALONG_ROW, type_varying_of(source->type));
  build_add_operand(builder, access, new_storage(lowering, window, "window"));
  for (int i = 0; i < source->operands.count; i++)
    build_add_operand(builder, access, lowering_vector(lowering, source, i));
  build_add_operand(builder, access, lowering->mask);
  build_add_operand(builder, access, lowering_value(lowering, loop->trips.counter));
  build_add_operand(builder, access, lowering_value(lowering, loop->trips.first));
  build_add_operand(builder, access, lowering_value(lowering, loop->trips.limit));
  /* An outer loop may go over the same short rows again and again. */
  if (source->flags & FLAG_UNWRITTEN && loop->parent)
    build_add_operand(builder, access,
                      new_storage(lowering, type_varying_of(builder->universe->elements[ELEMENT_U8]), "contents"));
  return build_finish(builder, access);
}

static IntrinsicId choose_access(const Instruction *access, bool is_interleaved, int stride) {
  bool is_load = access->op == OP_LOAD;
  if (is_interleaved) return is_load ? INTRINSIC_GANG_LOAD_LOCAL : INTRINSIC_GANG_STORE_LOCAL;
  if (stride == STRIDE_VARIES) return is_load ? INTRINSIC_GANG_GATHER : INTRINSIC_GANG_SCATTER;
  if (stride == type_layout(OPERAND(access, 0)->type->element)->size)
    return is_load ? INTRINSIC_GANG_LOAD : INTRINSIC_GANG_STORE;
  return is_load ? INTRINSIC_GANG_LOAD_STRIDED : INTRINSIC_GANG_STORE_STRIDED;
}

Instruction *lowering_access(Lowering *lowering, const Instruction *source) {
  if (source->flags & FLAG_VOLATILE) return lowering_each_lane(lowering, source);
  bool is_load = source->op == OP_LOAD;
  Type *type = type_varying_of(source->type);
  const Instruction *root = instruction_address_root(OPERAND(source, 0));
  bool is_interleaved = strides_is_interleaved(lowering->uniformity, root);
  int stride = lowering_stride(lowering, source, 0);
  if (!stride && !is_interleaved) {
    return is_load || !lowering_stride(lowering, source, 1) ? lowering_scalar(lowering, source)
                                                            : store_last(lowering, source);
  }
  const Loop *row_loop = accesses_row_loop(lowering->uniformity, &lowering->tree, source);
  if (row_loop) return access_along_row(lowering, source, row_loop);
  if (usual_strides_are_consecutive(lowering->uniformity, lowering->strides, source))
    return access_usually_consecutive(lowering, source, type);
  Instruction *gathered =
      is_load && !is_interleaved && stride == STRIDE_VARIES ? gather_by_index(lowering, source, type) : NULL;
  if (gathered) return gathered;
  Builder *builder = &lowering->builder;
  IntrinsicId id = choose_access(source, is_interleaved, stride);
  Instruction *access = build_intrinsic_draft(builder, id, type);
  if (is_interleaved) build_add_operand(builder, access, lowering->storage[root->id]);
  build_add_operand(builder, access, (is_interleaved ? lowering_mixed : lowering_operand)(lowering, source, 0));
  if (!is_load) build_add_operand(builder, access, lowering_vector(lowering, source, 1));
  build_add_operand(builder, access, lowering->mask);
  if (id == INTRINSIC_GANG_LOAD_STRIDED || id == INTRINSIC_GANG_STORE_STRIDED)
    build_add_operand(builder, access, build_int32(builder, stride));
  return build_finish(builder, access);
}
