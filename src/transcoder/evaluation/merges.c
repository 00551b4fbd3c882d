/* merges.c: where the partial evaluator's paths meet. They share the code that follows if they have the same shape:
 * the live values lead to virtual objects of the same classes, linked in the same way, and each enumerator is in the
 * same state. The residual values are then the leaves of that shape. A leaf becomes a phi, unless all paths so far
 * bring the same constant. Code that counted on more than a later path brings is written again, and the old blocks
 * are left unreachable. */
#include "evaluation/evaluation.h"

#include "types/hierarchy.h"
#include "types/types.h"
#include "types/universe.h"

/* More live objects than this from one allocation are taken for a chain without end. */
enum { MOST_OBJECTS_OF_SITE = 3 };

typedef struct {
  Value *value;
  Known known;
} Leaf;

typedef struct {
  Value **place;
  Value *value;
} Binding;

struct Merge {
  Frame *frame;
  const Instruction *next;
  Block *block; /* phis and a jump */
  LIST(Binding) bindings;
  VirtualObjects objects;
  LIST(Leaf) leaves;
  bool is_queued;
};

/* A walk over all that is live on a path, which copies it in an order that depends only on the shape. */
typedef struct {
  Path *path;
  Merge *merge;
  int *numbers; /* for each object of the path, one more than its number in the copy */
  LIST(uintptr_t) shape;
} Walk;

static void add_to_shape(Walk *walk, uintptr_t word) {
  LIST_PUSH(walk->path->evaluator->now.arena, walk->shape, word);
}

/* An int in an enumerator that only ever gets literals tells where MoveNext goes on. Code for each of its values
 * turns that state machine back into loops. */
static bool is_state(Evaluator *evaluator, Type *owner, const Field *field) {
  if (field->type != owner->universe->int32 || owner->kind != TYPE_CLASS ||
      map_get_pair(&evaluator->data_fields, owner, field) ||
      !type_is_assignable(owner, universe_core_type(owner->universe, "System.Collections.IEnumerator")))
    return false;
  map_add_pair(evaluator->lasting, &evaluator->state_fields, owner, field);
  return true;
}

void merges_note_data(Path *path, const Value *address) {
  Evaluator *evaluator = path->evaluator;
  if (address->kind != VALUE_ADDRESS || address->parts.items[0]->type->kind != TYPE_CLASS) return;
  Type *owner = address->parts.items[0]->type;
  const Field *field = evaluator_fields(evaluator, owner).items[address->index];
  if (map_add_pair(evaluator->lasting, &evaluator->data_fields, owner, field))
    evaluator->now.is_outdated |= map_get_pair(&evaluator->state_fields, owner, field) != NULL;
}

static Value *copy_value(Walk *walk, Value *value, Type *type);

static int copy_object(Walk *walk, int index) {
  if (walk->numbers[index]) return walk->numbers[index] - 1;
  Evaluator *evaluator = walk->path->evaluator;
  VirtualObject object = walk->path->objects.items[index];
  VirtualObjects *copies = &walk->merge->objects;
  int number = copies->count, of_site = 1;
  FOR_EACH (other, *copies) of_site += other.site == object.site;
  if (of_site > MOST_OBJECTS_OF_SITE) evaluator_keep(evaluator, object.site);
  LIST_PUSH(evaluator->now.arena, *copies, object);
  walk->numbers[index] = copies->count;
  add_to_shape(walk, object.site->instruction->op == OP_SLOT ? (uintptr_t)object.site : 0);
  Value *contents = copy_value(walk, object.contents, object.contents->type);
  copies->items[number].contents = contents;
  return number;
}

static Value *copy_leaf(Walk *walk, const Value *value, Type *type) {
  Path *path = walk->path;
  Leaf leaf = {value_of_residual(path, value_materialise(path, value, type)), {0}};
  if (type_is_nullable_reference(type)) leaf.known = path_known(path, value);
  LIST_PUSH(path->evaluator->now.arena, walk->merge->leaves, leaf);
  add_to_shape(walk, VALUE_RESIDUAL);
  add_to_shape(walk, leaf.known.is_unusual);
  return leaf.value;
}

static Value *copy_value(Walk *walk, Value *value, Type *type) {
  Path *path = walk->path;
  if (type_is_followed(type)) value = value_as_record(path, value);
  bool is_plain_struct = type->kind == TYPE_STRUCT && !type_is_followed(type) && !value_is_virtual(value);
  if (value->kind == VALUE_RESIDUAL || is_plain_struct) return copy_leaf(walk, value, type);
  add_to_shape(walk, value->kind);
  add_to_shape(walk, (uintptr_t)value->type);
  add_to_shape(walk, (uintptr_t)value->callee);
  Value *copy = value_new(path, value->kind, value->type, NULL);
  copy->callee = value->callee;
  copy->index = value->kind == VALUE_OBJECT ? copy_object(walk, value->index) : value->index;
  add_to_shape(walk, (uintptr_t)copy->index);
  FieldList fields = value->kind == VALUE_RECORD ? evaluator_fields(path->evaluator, value->type) : (FieldList){0};
  FOR_EACH (part, value->parts) {
    const Field *field = fields.count ? fields.items[part_index] : NULL;
    Value *own = copy_value(walk, part, field ? field->type : path->builder.universe->object);
    LIST_PUSH(path->evaluator->now.arena, copy->parts, own);
    if (field && is_state(path->evaluator, value->type, field)) add_to_shape(walk, (uintptr_t)own->residual->integer);
  }
  return copy;
}

/* The result of `call` does not exist yet. */
static void copy_frame(Walk *walk, Frame *frame, const Instruction *next, const Instruction *call) {
  if (frame->caller) copy_frame(walk, frame->caller, frame->call->next, frame->call);
  Evaluator *evaluator = walk->path->evaluator;
  InstructionList live = liveness_before(frame->liveness, next);
  FOR_EACH (source, live) {
    if (source == call) continue;
    if (source->op == OP_SLOT) {
      Site *site = evaluator_site(evaluator, frame, source);
      FOR_EACH (object, walk->path->objects)
        if (object.site == site) add_to_shape(walk, (uintptr_t)copy_object(walk, object_index));
      continue;
    }
    Binding binding = {&frame->values[source->id], copy_value(walk, frame->values[source->id], source->type)};
    LIST_PUSH(evaluator->now.arena, walk->merge->bindings, binding);
  }
}

/* A slot comes to exist when it is first used, which must not make a shape of its own. */
static void make_live_slots(Path path, Path *original) {
  for (; path.frame; path.frame = path.frame->caller) {
    InstructionList live = liveness_before(path.frame->liveness, path.next);
    FOR_EACH (source, live)
      if (source->op == OP_SLOT) path_value(&path, source);
    if (path.frame->call) path.next = path.frame->call->next;
  }
  original->objects = path.objects;
}

static void enqueue(Evaluator *evaluator, Merge *merge) {
  if (!merge->is_queued) LIST_PUSH(evaluator->now.arena, evaluator->now.queue, merge);
  merge->is_queued = true;
}

static bool is_defined_everywhere(const Evaluator *evaluator, const Instruction *residual) {
  return instruction_is_floating(residual) || residual == evaluator->now.thread_token;
}

static void make_phi(const Merge *merge, Value *leaf) {
  Builder builder = builder_at_end(merge->block);
  Instruction *phi = build_draft(&builder, OP_PHI, leaf->type, NULL, NULL);
  for (int i = 0; i < merge->block->predecessors.count; i++) build_add_operand(&builder, phi, leaf->residual);
  instruction_insert(phi, merge->block, merge->block->first);
  leaf->residual = phi;
}

static bool is_same_knowledge(Known first, Known second) {
  return first.type == second.type && first.is_exact == second.is_exact && first.is_not_null == second.is_not_null &&
         first.is_empty == second.is_empty;
}

/* Returns whether the merge knows less than before. */
static bool add_arrival(Path *path, const Merge *merge, Leaf *leaf, Leaf arrival) {
  Known before = leaf->known;
  Instruction *residual = arrival.value->residual;
  leaf->known = known_meet(before, arrival.known, leaf->value->type);
  bool needs_phi =
      leaf->value->residual->block != merge->block &&
      !(is_defined_everywhere(path->evaluator, residual) && instructions_are_same(leaf->value->residual, residual));
  if (needs_phi) make_phi(merge, leaf->value);
  Instruction *phi = leaf->value->residual;
  if (phi->block == merge->block) {
    build_add_operand(&path->builder, phi, residual);
    if (!phi->variable) phi->variable = residual->variable;
  }
  return needs_phi || (before.type && !is_same_knowledge(before, leaf->known));
}

void path_merge(Path *path) {
  Evaluator *evaluator = path->evaluator;
  make_live_slots(*path, path);
  Merge *arrival = NEW(evaluator->now.arena, Merge);
  *arrival = (Merge){.frame = path->frame, .next = path->next};
  Walk walk = {path, arrival, NEW_ARRAY(evaluator->now.arena, int, path->objects.count), {0}};
  add_to_shape(&walk, (uintptr_t)path->frame);
  add_to_shape(&walk, (uintptr_t)path->next);
  copy_frame(&walk, path->frame, path->next, NULL);
  evaluator->now.steps += arrival->leaves.count / 8;
  Merge **place = (Merge **)map_place(evaluator->now.arena, &evaluator->now.merges, walk.shape.items,
                                      sizeof(uintptr_t) * (size_t)walk.shape.count);
  if (!*place) {
    *place = arrival;
    arrival->block = block_new(evaluator->now.residual);
    enqueue(evaluator, arrival);
  }
  Merge *merge = *place;
  FOR_EACH (leaf, arrival->leaves)
    if (add_arrival(path, merge, &merge->leaves.items[leaf_index], leaf)) enqueue(evaluator, merge);
  build_jump(&path->builder, merge->block);
  path->next = NULL;
}

static void run_merge(Evaluator *evaluator, Merge *merge) {
  merge->is_queued = false;
  if (merge->block->successors.count) block_remove_terminator(merge->block);
  Path path = {evaluator, builder_at_end(merge->block), merge->frame, merge->next, {0}, NULL, false};
  Block *body = block_new(evaluator->now.residual);
  build_jump(&path.builder, body);
  path.builder.block = body;
  FOR_EACH (binding, merge->bindings) *binding.place = binding.value;
  FOR_EACH (object, merge->objects) LIST_PUSH(evaluator->now.arena, path.objects, object);
  FOR_EACH (leaf, merge->leaves)
    if (leaf.known.type) path_learn(&path, leaf.value->residual, leaf.known);
  evaluator_run(&path);
}

void merges_run(Evaluator *evaluator) {
  FOR_EACH (merge, evaluator->now.queue)
    if (evaluator->now.steps <= EVALUATOR_MOST_STEPS) run_merge(evaluator, merge);
}
