#include "tuning/fences.h"

#include "analysis/points_to.h"
#include "types/layout.h"

/* The pairs of accesses are compared for each call. */
enum { MOST_TOUCHES = 200 };

typedef struct {
  Guard *guard;
  const Touches *touches;
  bool is_trial;
} Races;

/* Two iterations that update one element with plain accesses lose updates in .NET too, whatever fences stand near. */
static bool is_update_in_place(Region *region, const Touch *first, const Touch *second) {
  return first->element && first->element == second->element && !region_is_invariant(region, first->element) &&
         first->instruction->op != OP_NATIVE && second->instruction->op != OP_NATIVE;
}

static bool differ_in_type(const Touch *first, const Touch *second) {
  return first->element && first->element->op == OP_ELEMENT && second->element && second->element->op == OP_ELEMENT &&
         !elements_may_overlap(first->element->type->element, second->element->type->element);
}

static bool differ_in_member(const Touch *first, const Touch *second) {
  if (!first->element || !second->element) return false;
  const Instruction *one = OPERAND(first->instruction, 0), *other = OPERAND(second->instruction, 0);
  return one->op == OP_FIELD && other->op == OP_FIELD && one->field != other->field &&
         one->field->owner == other->field->owner && !type_layout(one->field->owner)->is_explicit;
}

static bool may_race(const Races *races, const Touch *first, const Touch *second) {
  bool conflicts = (instruction_observes_memory(first->instruction) && second->writes) ||
                   (first->writes && instruction_observes_memory(second->instruction));
  return conflicts && !differ_in_type(first, second) && !differ_in_member(first, second) &&
         !is_update_in_place(races->guard->region, first, second) &&
         !touches_separate(races->guard, first, second, races->is_trial);
}

static bool is_racy(const Races *races, const Touch *touch) {
  for (int i = 0; i < races->touches->all.count; i++)
    if (may_race(races, touch, &races->touches->all.items[i])) return true;
  return false;
}

static bool has_racy_side(const Races *races, const Touch *atomic, bool is_before) {
  for (int i = 0; i < races->touches->all.count; i++) {
    const Touch *other = &races->touches->all.items[i];
    bool is_on_side = is_before ? touch_may_precede(other, atomic) : touch_may_precede(atomic, other);
    if (is_on_side && is_racy(races, other)) return true;
  }
  return false;
}

/* The side after the call comes first: it is mostly empty, and so asks nothing of the guard. */
static bool relax(Guard *guard, const Touches *touches, const Touch *atomic) {
  const Races trial = {guard, touches, true}, binding = {guard, touches, false};
  if (is_racy(&trial, atomic)) return false;
  bool is_after_racy = has_racy_side(&trial, atomic, false);
  if (is_after_racy && has_racy_side(&trial, atomic, true)) return false;
  is_racy(&binding, atomic);
  has_racy_side(&binding, atomic, is_after_racy);
  atomic->instruction->flags |= FLAG_RELAXED;
  return true;
}

bool fences_relax(Guard *guard, const Touches *touches) {
  if (touches->is_ordered || touches->all.count > MOST_TOUCHES) return false;
  bool changed = false;
  for (int i = 0; i < touches->all.count; i++) {
    const Touch *touch = &touches->all.items[i];
    if (instruction_is_interlocked(touch->instruction) && !(touch->instruction->flags & FLAG_RELAXED))
      changed |= relax(guard, touches, touch);
  }
  return changed;
}
