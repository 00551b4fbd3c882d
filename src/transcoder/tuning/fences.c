#include "tuning/fences.h"

#include "loops/dependences.h"

/* The pairs of accesses are compared for each call. */
enum { MOST_ACCESSES = 200 };

typedef struct {
  Guard *guard;
  const MemoryAccesses *accesses;
  bool is_trial;
} Races;

/* Two iterations that update one element with plain accesses lose updates in .NET too, whatever fences stand near. */
static bool is_update_in_place(Nest *nest, const MemoryAccess *first, const MemoryAccess *second) {
  return first->element && first->element == second->element && !nest_is_invariant(nest, first->element) &&
         first->instruction->op != OP_NATIVE && second->instruction->op != OP_NATIVE;
}

static bool may_race(const Races *races, const MemoryAccess *first, const MemoryAccess *second) {
  bool conflicts = (instruction_observes_memory(first->instruction) && second->writes) ||
                   (first->writes && instruction_observes_memory(second->instruction));
  return conflicts && !is_update_in_place(races->guard->nest, first, second) &&
         !accesses_separate(races->guard, first, second, races->is_trial);
}

static bool is_racy(const Races *races, const MemoryAccess *access) {
  for (int i = 0; i < races->accesses->all.count; i++)
    if (may_race(races, access, &races->accesses->all.items[i])) return true;
  return false;
}

static bool has_racy_side(const Races *races, const MemoryAccess *atomic, bool is_before) {
  for (int i = 0; i < races->accesses->all.count; i++) {
    const MemoryAccess *other = &races->accesses->all.items[i];
    bool is_on_side = is_before ? access_may_precede(other, atomic) : access_may_precede(atomic, other);
    if (is_on_side && is_racy(races, other)) return true;
  }
  return false;
}

/* The side after the call comes first: it is mostly empty, and so asks nothing of the guard. */
static bool relax(Guard *guard, const MemoryAccesses *accesses, const MemoryAccess *atomic) {
  const Races trial = {guard, accesses, true}, binding = {guard, accesses, false};
  if (is_racy(&trial, atomic)) return false;
  bool is_after_racy = has_racy_side(&trial, atomic, false);
  if (is_after_racy && has_racy_side(&trial, atomic, true)) return false;
  is_racy(&binding, atomic);
  has_racy_side(&binding, atomic, is_after_racy);
  atomic->instruction->flags |= FLAG_RELAXED;
  return true;
}

bool fences_relax(Guard *guard, const MemoryAccesses *accesses) {
  if (accesses->is_ordered || accesses->all.count > MOST_ACCESSES) return false;
  bool changed = false;
  for (int i = 0; i < accesses->all.count; i++) {
    const MemoryAccess *access = &accesses->all.items[i];
    if (instruction_is_interlocked(access->instruction) && !(access->instruction->flags & FLAG_RELAXED))
      changed |= relax(guard, accesses, access);
  }
  return changed;
}
