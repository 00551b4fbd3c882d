#include "world/fences.h"

void fences_relax_all(Program *program) {
  FOR_EACH (function, program->reached) {
    FOR_EACH_IN_FUNCTION (atomic, function)
      if (instruction_is_interlocked(atomic) && !atomic->users.count) atomic->flags |= FLAG_RELAXED;
  }
}

/* What runs at the same time: one parallel loop or, where that is null, all of a block kernel. */
typedef struct {
  const Instruction *loop;
  bool synchronises, has_racy_read;
} Phase;

static bool is_in_phase(const Phase *phase, const Instruction *loop) {
  return !phase->loop || loop == phase->loop;
}

/* Shared memory follows CUDA's rule, by which a plain read must be apart from other threads' writes by a barrier. */
static bool is_common(const Phase *phase, const Place *place) {
  return place_is_host(place) || (phase->loop && place->origin->loop != phase->loop);
}

static bool has_racy_read(Arena *arena, const Phase *phase, const MemoryUse *use) {
  PlaceCover written = {0};
  FOR_EACH (access, use->accesses)
    if (access.is_write && is_in_phase(phase, access.loop) && is_common(phase, access.place))
      place_cover_add(arena, &written, access.place);
  FOR_EACH (access, use->accesses)
    if (access.is_observed && is_in_phase(phase, access.loop) && place_cover_overlaps(&written, access.place))
      return true;
  return false;
}

static const Phase *phase_of(Arena *arena, Map *phases, const Instruction *loop, const MemoryUse *use) {
  Phase **known = (Phase **)map_place_pair(arena, phases, loop, NULL);
  if (*known) return *known;
  Phase *phase = *known = NEW(arena, Phase);
  phase->loop = loop;
  FOR_EACH (other, use->synchronisations) phase->synchronises |= is_in_phase(phase, other.loop);
  phase->has_racy_read = has_racy_read(arena, phase, use);
  return phase;
}

void fences_restore(Arena *scratch, const EntryPoint *entry, const MemoryUse *use) {
  bool has_blocks = entry->mode == HYB_MODE_BLOCKS;
  Map phases = {0};
  FOR_EACH (update, use->updates) {
    if (!has_blocks && !update.loop) continue;
    const Phase *phase = phase_of(scratch, &phases, has_blocks ? NULL : update.loop, use);
    if (phase->synchronises || (phase->has_racy_read && !update.is_in_shared_memory))
      update.instruction->flags &= ~FLAG_RELAXED;
  }
}
