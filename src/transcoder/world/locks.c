#include "world/locks.h"

#include "analysis/call_graph.h"
#include "analysis/critical_sections.h"
#include "analysis/effects.h"
#include "analysis/points_to.h"
#include "ir/control.h"
#include "ir/graph.h"
#include "loops/nest.h"
#include "passes/pipeline.h"
#include "types/types.h"
#include "world/closing.h"

/* Accesses are compared in pairs. */
enum { MOST_ACCESSES = 2000 };

typedef struct {
  Instruction *first, *second; /* loads of elements */
} ArrayPair;

typedef struct {
  CriticalSection code;
  bool stays;
  bool always_enters;    /* or else it is a search that may look first */
  LIST(ArrayPair) pairs; /* whose arrays must differ */
} Section;

typedef struct {
  Section *section;
  const Frame *frame;
  Instruction *instruction;
  AtomicOperator operation; /* none for a read */
  bool is_compared;
} GuardedAccess;

/* What runs at the same time: one parallel loop, the code between loops, or all of a block kernel. */
typedef struct {
  LIST(Section *) sections;
  LIST(GuardedAccess) accesses, stores, searches;
  bool needs_locks, has_hidden_stores;
} Phase;

typedef struct {
  Arena *arena;
  Map sections_by_instruction;
  LIST(Section *) sections;
  LIST(Phase *) phases;
} Locks;

typedef struct {
  Locks *locks;
  EntryPoint *entry;
  PointsTo points_to;
  Map visited, phases, names;
  Text host_locks;
} LockSurvey;

static bool is_lock_operation(const Instruction *instruction) {
  return instruction_is_intrinsic(instruction, INTRINSIC_ENTER_LOCK) ||
         instruction_is_intrinsic(instruction, INTRINSIC_TRY_LOCK) ||
         instruction_is_intrinsic(instruction, INTRINSIC_EXIT_LOCK) ||
         instruction_is_intrinsic(instruction, INTRINSIC_HOLDS_LOCK);
}

static void find_sections(Locks *locks, Function *function) {
  FOR_EACH_IN_FUNCTION (enter, function) {
    if (!instruction_is_intrinsic(enter, INTRINSIC_ENTER_LOCK)) continue;
    function_find_loops(function);
    function_find_users(function);
    Section *section = NEW(locks->arena, Section);
    section->code = critical_section_at(locks->arena, enter);
    section->stays = !section->code.only_updates;
    section->always_enters = !section->code.search.test;
    LIST_PUSH(locks->arena, locks->sections, section);
    *map_place_pair(locks->arena, &locks->sections_by_instruction, enter, NULL) = section;
    FOR_EACH (exit, section->code.exits)
      *map_place_pair(locks->arena, &locks->sections_by_instruction, exit, NULL) = section;
  }
}

static Phase *phase_of(LockSurvey *survey, const Frame *frame) {
  Arena *arena = survey->locks->arena;
  const Instruction *loop = survey->entry->mode == HYB_MODE_BLOCKS ? NULL : frame->loop;
  Phase **phase = (Phase **)map_place_pair(arena, &survey->phases, loop, NULL);
  if (!*phase) LIST_PUSH(arena, survey->locks->phases, *phase = NEW(arena, Phase));
  return *phase;
}

static void add_to_phase(LockSurvey *survey, const Frame *frame, const Instruction *operation) {
  Arena *arena = survey->locks->arena;
  Phase *phase = phase_of(survey, frame);
  Section *section = map_get_pair(&survey->locks->sections_by_instruction, operation, NULL);
  phase->needs_locks |= !section || section->stays;
  phase->has_hidden_stores |= !section || !section->code.is_closed || section->code.has_hidden_stores;
  if (!section || section->code.enter != operation) return;
  FOR_EACH (store, section->code.stores)
    LIST_PUSH(arena, phase->stores, ((GuardedAccess){section, frame, store, 0, 0}));
  if (section->code.search.test)
    LIST_PUSH(arena, phase->searches, ((GuardedAccess){section, frame, section->code.search.load, 0, 0}));
  LIST_PUSH(arena, phase->sections, section);
  FOR_EACH (update, section->code.updates)
    LIST_PUSH(arena, phase->accesses, ((GuardedAccess){section, frame, update.load, update.operation, update.test}));
  FOR_EACH (load, section->code.loads) LIST_PUSH(arena, phase->accesses, ((GuardedAccess){section, frame, load, 0, 0}));
}

/* See the managed library's HostLocks. */
static void name_host_lock(LockSurvey *survey, const char *name) {
  void **place = map_place_text(survey->locks->arena, &survey->names, name);
  if (!*place) text_print(&survey->host_locks, "#%s ", name);
  *place = survey;
}

static void note_locked_object(LockSurvey *survey, const Frame *frame, const Instruction *find) {
  Type *type = instruction_strip_casts(OPERAND(find, 0))->type;
  FOR_EACH (place, frame->values[find->id]) {
    if (!place_is_host(place) || !instruction_is_zero(OPERAND(find, 2))) continue;
    name_host_lock(survey, type->kind == TYPE_ARRAY ? "Array" : type->name);
    FOR_EACH (user, find->users)
      if (instruction_is_intrinsic(user, INTRINSIC_HOLDS_LOCK)) name_host_lock(survey, "");
  }
}

static void visit(LockSurvey *survey, const Frame *frame) {
  if (!frame || !map_add_pair(survey->locks->arena, &survey->visited, frame, NULL)) return;
  FOR_EACH_IN_FUNCTION (instruction, frame->function) {
    if (instruction_is_intrinsic(instruction, INTRINSIC_FIND_LOCK)) note_locked_object(survey, frame, instruction);
    if (is_lock_operation(instruction)) add_to_phase(survey, frame, instruction);
    if (instruction_is_call(instruction)) visit(survey, points_to_callee(&survey->points_to, frame, instruction));
  }
}

static bool takes_locks(Arena *arena, Function *kernel) {
  return functions_have_intrinsic(call_graph_from(arena, kernel), INTRINSIC_FIND_LOCK);
}

static bool share_a_place(const GuardedAccess *first, const GuardedAccess *second, bool *is_on_host) {
  bool is_shared = false;
  FOR_EACH (one, first->frame->values[OPERAND(first->instruction, 0)->id]) {
    FOR_EACH (other, second->frame->values[OPERAND(second->instruction, 0)->id]) {
      bool overlaps = place_is_host(one) && place_is_host(other) ? places_may_overlap(one, other) : one == other;
      is_shared |= overlaps;
      *is_on_host &= !overlaps || place_is_host(one);
    }
  }
  return is_shared;
}

static bool is_struct_field(const Instruction *address) {
  return address->op == OP_FIELD && address->field->owner->kind == TYPE_STRUCT;
}

/* The element that it is or is in, or null. */
static Instruction *element_of(const Instruction *access) {
  Instruction *address = OPERAND(access, 0);
  while (is_struct_field(address)) address = OPERAND(address, 0);
  return address->op == OP_ELEMENT ? address : NULL;
}

static bool are_other_members(const Instruction *first, const Instruction *second) {
  const Instruction *one = OPERAND(first, 0), *other = OPERAND(second, 0);
  if (is_struct_field(one) && is_struct_field(other) && one->field->owner == other->field->owner)
    return one->field != other->field && !(one->field->owner->flags & TYPE_FLAG_EXPLICIT);
  one = element_of(first);
  other = element_of(second);
  return one && other && one->type == other->type && OPERAND(one, 1)->op == OP_CONSTANT &&
         OPERAND(other, 1)->op == OP_CONSTANT && OPERAND(one, 1)->integer != OPERAND(other, 1)->integer;
}

/* The parameter or the field that all threads get the array from; null if it may be one of many. */
static const void *source_of_array(const GuardedAccess *access) {
  Instruction *element = element_of(access->instruction);
  Instruction *array = element ? instruction_strip_casts(OPERAND(element, 0)) : NULL;
  if (!array || array->op != OP_LOAD) return array && array->op == OP_PARAMETER ? array : NULL;
  return OPERAND(array, 0)->op == OP_FIELD || OPERAND(array, 0)->op == OP_STATIC ? OPERAND(array, 0)->field : NULL;
}

static Instruction *array_of(const Instruction *access) {
  return OPERAND(element_of(access), 0);
}

/* The access at which the arrays of both are known, or null. */
static Instruction *meeting_point(ArrayPair pair) {
  for (int side = 0; side < 2; side++) {
    Instruction *access = side ? pair.first : pair.second, *array = array_of(side ? pair.second : pair.first);
    if (!array->block || instruction_dominates(array, access)) return access;
  }
  return NULL;
}

static bool can_interleave(Arena *arena, const GuardedAccess *first, const GuardedAccess *second) {
  bool commutes = first->operation == second->operation &&
                  (!first->operation || (first->is_compared == second->is_compared &&
                                         first->instruction->type == second->instruction->type));
  bool is_on_host = true;
  if (commutes || are_other_members(first->instruction, second->instruction) ||
      !share_a_place(first, second, &is_on_host))
    return true;
  const void *one = source_of_array(first), *other = source_of_array(second);
  ArrayPair pair = {first->instruction, second->instruction};
  if (!is_on_host || first->section != second->section || first->frame != second->frame || !one || !other ||
      one == other || !meeting_point(pair))
    return false;
  FOR_EACH (known, first->section->pairs)
    if (known.first == pair.first && known.second == pair.second) return true;
  LIST_PUSH(arena, first->section->pairs, pair);
  return true;
}

static bool may_meet(const GuardedAccess *first, const GuardedAccess *second) {
  return !are_other_members(first->instruction, second->instruction) && share_a_place(first, second, &(bool){true});
}

/* Each section stores the number once at most, so no thread can see a value that was only on the way to another. Of the
 * loads ahead of the comparison, only that one may be out of date. */
static bool can_look_first(Arena *arena, const Phase *phase, const GuardedAccess *search) {
  const CriticalSection *code = &search->section->code;
  Map storing = {0};
  FOR_EACH (store, phase->stores) {
    bool repeats = store.instruction->block->loop != store.section->code.enter->block->loop;
    if (may_meet(search, &store) && (repeats || !map_add_pair(arena, &storing, store.section, store.frame)))
      return false;
    for (Instruction *load = code->enter; load != code->search.test; load = load->next) {
      GuardedAccess read = {search->section, search->frame, load, 0, 0};
      if (load->op == OP_LOAD && load != search->instruction && may_meet(&read, &store)) return false;
    }
  }
  return !phase->has_hidden_stores;
}

static void examine(Arena *arena, Phase *phase) {
  FOR_EACH (search, phase->searches) search.section->always_enters |= !can_look_first(arena, phase, &search);
  phase->needs_locks |= phase->accesses.count > MOST_ACCESSES;
  for (int i = 0; i < phase->accesses.count; i++) {
    for (int j = 0; j < i && !phase->needs_locks; j++)
      phase->needs_locks = !can_interleave(arena, &phase->accesses.items[j], &phase->accesses.items[i]);
  }
}

static void keep_needed_locks(const Locks *locks) {
  for (bool changed = true; changed;) {
    changed = false;
    FOR_EACH (phase, locks->phases) {
      FOR_EACH (section, phase->sections) {
        changed |= phase->needs_locks != section->stays;
        phase->needs_locks = section->stays = phase->needs_locks || section->stays;
      }
    }
  }
}

static Instruction *start_of(Builder *builder, Instruction *array) {
  Instruction *first =
      build(builder, OP_ELEMENT, type_reference_to(array->type->element), array, build_int32(builder, 0));
  return build_convert(builder, first, type_reference_to(builder->universe->elements[ELEMENT_U1]));
}

static void require_other_arrays(Builder builder, ArrayPair pair) {
  Instruction *is_same = build_compare(&builder, OP_EQUAL, start_of(&builder, array_of(pair.first)),
                                       start_of(&builder, array_of(pair.second)));
  Block *rest = build_split(&builder), *refusal = block_new(builder.function);
  build_branch(&builder, is_same, refusal, rest);
  builder.block = refusal;
  build_refusal(&builder,
                "This lock became atomic operations, which need the arrays that it uses to be different ones.");
}

static IntrinsicId intrinsic_for(const Update *update) {
  bool is_float = type_is_float(update->term->type);
  switch (update->operation) {
  case ATOMIC_ADD: return is_float ? INTRINSIC_INTERLOCKED_ADD_FLOATING : INTRINSIC_ATOMIC_ADD;
  case ATOMIC_AND: return INTRINSIC_ATOMIC_AND;
  case ATOMIC_OR: return INTRINSIC_ATOMIC_OR;
  case ATOMIC_MINIMUM: return is_float && update->test ? INTRINSIC_REPLACE_IF_LESS : INTRINSIC_ATOMIC_MINIMUM;
  default: return is_float && update->test ? INTRINSIC_REPLACE_IF_GREATER : INTRINSIC_ATOMIC_MAXIMUM;
  }
}

static void make_atomic(const Update *update) {
  Builder builder = builder_before(update->test ? update->test : update->store);
  Type *type = update->load->type;
  Instruction *term = build_convert(&builder, update->term, type);
  if (update->subtracts) term = build(&builder, OP_NEGATE, type, term, NULL);
  build_intrinsic(&builder, intrinsic_for(update), type, OPERANDS(OPERAND(update->load, 0), term));
  if (update->test) instruction_replace(update->test, build_constant(&builder, update->test->type, false));
  instruction_remove(update->store);
}

static void update_atomically(const Section *section) {
  Instruction **points = NEW_ARRAY(section->code.enter->block->function->arena, Instruction *, section->pairs.count);
  function_find_dominators(section->code.enter->block->function);
  FOR_EACH (pair, section->pairs) points[pair_index] = meeting_point(pair);
  FOR_EACH (pair, section->pairs) require_other_arrays(builder_before(points[pair_index]), pair);
  FOR_EACH (update, section->code.updates) make_atomic(&update);
}

static void remove_lock(const CriticalSection *code) {
  FOR_EACH (exit, code->exits) {
    Builder builder = builder_before(exit);
    instruction_replace(exit, build_constant(&builder, exit->type, true));
  }
  instruction_remove(code->enter);
}

/* An exit of a lock that the thread has not entered does nothing. */
static void look_first(const CriticalSection *code) {
  enum { LESS = 1, EQUAL = 2, GREATER = 4, ANY_WAY = 15 };
  const Update *search = &code->search;
  Opcode op = OPERAND(search->test, 0) == search->term ? search->test->op : opcode_mirrored(search->test->op);
  int holds = (op == OP_LESS || op == OP_LESS_EQUAL ? LESS : GREATER) | (op == OP_LESS || op == OP_GREATER ? 0 : EQUAL);
  Builder builder = builder_before(search->test);
  Instruction *wins = build_int32(&builder, code->acts_if ? holds : ANY_WAY & ~holds);
  instruction_replace(search->load,
                      build_intrinsic(&builder, INTRINSIC_ENTER_TO_REPLACE, search->load->type,
                                      OPERANDS(OPERAND(search->load, 0), search->term, OPERAND(code->enter, 0), wins)));
  FOR_EACH (exit, code->exits) {
    builder = builder_before(exit);
    build_intrinsic(&builder, INTRINSIC_EXIT_LOCK, exit->type, OPERANDS(OPERAND(exit, 0)));
  }
}

/* A thread may read a flag under a lock until another sets it. Then world/polls.h has to see the read, and it has to
 * stay fresh when the lock goes. */
static bool mark_polls(const CriticalSection *code) {
  bool has_marked = false;
  FOR_EACH (load, code->body) {
    bool is_flag = code->is_closed && load->op == OP_LOAD && type_is_integer(load->type) &&
                   (type_is_bool_byte(load->type) || (!code->stores.count && !code->has_hidden_stores));
    if (!is_flag || !address_field(OPERAND(load, 0)) || instruction_is_private_access(load)) continue;
    load->flags |= FLAG_VOLATILE;
    has_marked = true;
  }
  return has_marked;
}

static void tidy(Function *function) {
  function_find_users(function);
  FOR_EACH_IN_FUNCTION (find, function)
    if (instruction_is_intrinsic(find, INTRINSIC_FIND_LOCK) && !find->users.count) instruction_remove(find);
  pipeline_optimise(function);
}

void locks_plan(Program *program) {
  Locks locks = {.arena = arena_open_scratch(program->arena)};
  FOR_EACH (function, program->reached) find_sections(&locks, function);
  FOR_EACH (entry, program->entry_points) {
    LockSurvey survey = {&locks, entry, .host_locks.arena = program->arena};
    Arena *frames = arena_open_scratch(program->arena);
    int earlier_phases = locks.phases.count;
    if (takes_locks(frames, entry->function)) {
      survey.points_to = points_to_solve(frames, entry->function);
      visit(&survey, survey.points_to.kernel);
    }
    for (int i = earlier_phases; i < locks.phases.count; i++) examine(locks.arena, locks.phases.items[i]);
    entry->host_locks = text_string(&survey.host_locks);
    arena_close_scratch(frames);
  }
  keep_needed_locks(&locks);
  FunctionList changed = {0};
  FOR_EACH (section, locks.sections) {
    Function *function = section->code.enter->block->function;
    bool keeps_entry = section->stays && section->always_enters;
    if (!mark_polls(&section->code) && keeps_entry) continue;
    if (!changed.count || LIST_LAST(changed) != function) LIST_PUSH(program->arena, changed, function);
    if (keeps_entry) continue;
    if (section->stays)
      look_first(&section->code);
    else
      update_atomically(section);
    remove_lock(&section->code);
  }
  arena_close_scratch(locks.arena);
  if (!changed.count) return;
  FOR_EACH (function, changed) tidy(function);
  world_list_reached(program);
  effects_solve(program);
}
