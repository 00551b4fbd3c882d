#include "import/flow.h"

#include "types/hierarchy.h"
#include "types/types.h"

Label *flow_label_at(ControlFlow *flow, const Region *region, int index) {
  void **place = map_place_pair(flow->arena, &flow->labels, region, &flow->importer.body.instructions.items[index]);
  if (!*place) {
    *place = NEW(flow->arena, Label);
    *(Label *)*place = (Label){.index = index, .region = region};
  }
  return *place;
}

static void connect(ControlFlow *flow, Label *label, Arrival arrival) {
  Builder builder = builder_at_end(arrival.block);
  builder.position = flow->positions[label->index];
  if (arrival.stack.count != label->stack.count) importer_fail(&flow->importer, "two paths meet with different stacks");
  FOR_EACH (value, label->stack) {
    Instruction *brought = arrival.stack.items[value_index];
    if (value->block == label->block)
      build_add_operand(&builder, value,
                        build_coerce(&builder, importer_check(&flow->importer, brought, value->type), value->type));
    else if (value != brought)
      importer_fail(&flow->importer, "a value on the stack reaches a label out of order");
  }
  build_jump(&builder, label->block);
}

static bool precedes(const Label *first, const Label *second) {
  return first->index != second->index ? first->index < second->index : first->turn < second->turn;
}

static void add_pending(ControlFlow *flow, Label *label) {
  label->turn = flow->reached_count++;
  int place = flow->pending.count;
  LIST_PUSH(flow->arena, flow->pending, label);
  Label **heap = flow->pending.items;
  for (; place > 0 && precedes(label, heap[(place - 1) / 2]); place = (place - 1) / 2)
    heap[place] = heap[(place - 1) / 2];
  heap[place] = label;
}

static Label *take_pending(ControlFlow *flow) {
  Label **heap = flow->pending.items, *first = heap[0], *last = heap[--flow->pending.count];
  int place = 0;
  for (int child = 1; child < flow->pending.count; child = 2 * place + 1) {
    child += child + 1 < flow->pending.count && precedes(heap[child + 1], heap[child]);
    if (precedes(last, heap[child])) break;
    heap[place] = heap[child];
    place = child;
  }
  heap[place] = last;
  return first;
}

void flow_arrive(ControlFlow *flow, Block *from, Label *label) {
  Arrival arrival = {.block = from};
  FOR_EACH (value, flow->importer.stack) LIST_PUSH(flow->arena, arrival.stack, value);
  if (label->block) {
    connect(flow, label, arrival);
    return;
  }
  if (!label->arrivals.count) add_pending(flow, label);
  LIST_PUSH(flow->arena, label->arrivals, arrival);
}

void flow_go_to(ControlFlow *flow, Block *from, int index) {
  flow_arrive(flow, from, flow_label_at(flow, flow->region, index));
}

static bool is_boolean(const Type *type) {
  return type->kind == TYPE_BOOL || type_is_bool_byte(type);
}

static Type *merge_types(Type *first, Type *second) {
  Universe *universe = first->universe;
  if (first == second || second->kind == TYPE_NULL || type_is_address(first) || first->kind == TYPE_STRUCT)
    return first;
  if (type_is_address(second)) return second;
  if (type_is_float(first)) return universe->elements[ELEMENT_R8];
  if (is_boolean(first) && is_boolean(second)) return universe->elements[ELEMENT_BOOL];
  if (type_is_integer(first))
    return type_scalar_size(first) == 8 || type_scalar_size(second) == 8 ? universe->int64 : universe->int32;
  return first->kind == TYPE_DELEGATE ? first : type_common_ancestor(first, second);
}

static bool fits(Builder *builder, const Instruction *constant, Type *type) {
  return type_is_integer(type) && type_is_integer(constant->type) && type_scalar_size(type) <= 4 &&
         type_scalar_size(constant->type) <= 4 &&
         (int32_t)build_constant(builder, type, constant->integer)->integer == (int32_t)constant->integer;
}

/* Constants have no type of their own on the stack, so `flag ? other : false` is still a bool. */
static Type *merged_type(ControlFlow *flow, const Label *label, int depth) {
  Type *type = NULL;
  FOR_EACH (arrival, label->arrivals) {
    Instruction *value = arrival.stack.items[depth];
    if (value->op != OP_CONSTANT) type = type ? merge_types(type, value->type) : value->type;
  }
  FOR_EACH (arrival, label->arrivals) {
    Instruction *value = arrival.stack.items[depth];
    if (value->op == OP_CONSTANT && !(type && fits(&flow->importer.builder, value, type)))
      type = type ? merge_types(type, value->type) : value->type;
  }
  return type;
}

Label *flow_open_next(ControlFlow *flow) {
  if (!flow->pending.count) return NULL;
  Label *label = take_pending(flow);
  Importer *importer = &flow->importer;
  Builder *builder = &importer->builder;
  importer->il = &importer->body.instructions.items[label->index];
  builder->position = flow->positions[label->index];
  builder->block = label->block = block_new(builder->function);
  InstructionList first = label->arrivals.items[0].stack;
  FOR_EACH (arrival, label->arrivals)
    if (arrival.stack.count != first.count) importer_fail(importer, "two paths meet with different stacks");
  FOR_EACH (value, first) {
    bool differs = flow->targets[label->index] & TARGET_BACKWARD;
    FOR_EACH (arrival, label->arrivals) differs |= arrival.stack.items[value_index] != value;
    LIST_PUSH(flow->arena, label->stack,
              differs ? build(builder, OP_PHI, merged_type(flow, label, value_index), NULL, NULL) : value);
  }
  FOR_EACH (arrival, label->arrivals) connect(flow, label, arrival);
  importer->stack.count = 0;
  FOR_EACH (value, label->stack) importer_push(importer, value);
  flow->region = label->region;
  return label;
}
