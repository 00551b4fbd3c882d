#include "checking/shared_memory.h"

#include "analysis/effects.h"
#include "ir/builder.h"
#include "types/members.h"
#include "types/types.h"

static bool may_be_shared(Instruction *address) {
  const Instruction *root = instruction_address_root(address);
  if (root->op == OP_SHARED_ALLOCATE) return true;
  return root->op != OP_SLOT && root->op != OP_STATIC && root->op != OP_DATA && root->type->kind != TYPE_CLASS &&
         !instruction_is_allocation(root);
}

static bool is_atomic(const Instruction *native) {
  return instruction_atomic_operator(native) != ATOMIC_NONE && native->operands.count &&
         type_is_address(OPERAND(native, 0)->type);
}

static void mark_guesses(Map *guesses, Instruction *value) {
  if (instruction_is_floating(value) || !map_add_pair(value->block->function->arena, guesses, value, NULL)) return;
  bool passes_on =
      value->op == OP_PHI || value->op == OP_CONVERT || (value->op == OP_NATIVE && !instruction_effects(value));
  for (int i = 0; passes_on && i < value->operands.count; i++) mark_guesses(guesses, OPERAND(value, i));
}

/* A loop around a compare-exchange starts from a plain read, which may be stale without harm. */
static Map find_guesses(const Function *function) {
  Map guesses = {0};
  FOR_EACH_IN_FUNCTION (native, function) {
    if (instruction_atomic_operator(native) != ATOMIC_COMPARE_EXCHANGE || native->operands.count != 3) continue;
    /* CUDA's takes the expected value before the new one, and ours after it. */
    mark_guesses(&guesses, OPERAND(native, instruction_is_foreign(native) ? 1 : 2));
  }
  return guesses;
}

static void note_access(Instruction *access, IntrinsicId note) {
  Builder builder = builder_before(access);
  build_intrinsic(&builder, note, NULL, OPERANDS(OPERAND(access, 0)));
}

/* A volatile access counts wherever it goes, since it may be a signal about shared memory. */
static void note_load_or_store(Instruction *access, const Map *guesses) {
  bool is_load = access->op == OP_LOAD, is_volatile = access->flags & FLAG_VOLATILE;
  if (!is_volatile && !may_be_shared(OPERAND(access, 0))) return;
  Builder builder = builder_before(access);
  if (is_volatile)
    note_access(access, is_load ? INTRINSIC_NOTE_ORDERED_READ : INTRINSIC_NOTE_ORDERED_WRITE);
  else if (is_load)
    note_access(access, map_get_pair(guesses, access, NULL) ? INTRINSIC_NOTE_RELAXED_READ : INTRINSIC_NOTE_READ);
  else
    build_intrinsic(&builder, INTRINSIC_NOTE_STORE, NULL, OPERANDS(OPERAND(access, 0), OPERAND(access, 1)));
}

static void note_array(Instruction *array) {
  Builder builder = builder_before(array->next);
  Arena *arena = builder.function->arena;
  Position *origin = NEW(arena, Position);
  if (array->position) *origin = *array->position;
  origin->method = array->field      ? source_name(arena, array->field->name)
                   : array->variable ? array->variable->text
                                     : "shared";
  builder.position = origin;
  build_intrinsic(&builder, INTRINSIC_NOTE_SHARED_ARRAY, NULL, OPERANDS(array));
}

static IntrinsicId note_for_atomic(const Instruction *atomic) {
  if (atomic->users.count) return INTRINSIC_NOTE_ORDERED_UPDATE;
  bool is_ordered = instruction_is_interlocked(atomic) && !(atomic->flags & FLAG_RELAXED);
  if (instruction_atomic_operator(atomic) == ATOMIC_EXCHANGE)
    return is_ordered ? INTRINSIC_NOTE_ORDERED_WRITE : INTRINSIC_NOTE_RELAXED_WRITE;
  return is_ordered ? INTRINSIC_NOTE_ORDERED_UPDATE : INTRINSIC_NOTE_RELAXED_UPDATE;
}

/* A thread hears of the earlier holders once it is in, and tells the later ones before it is out. */
static void note_lock(Instruction *native) {
  Instruction *handle = OPERAND(native, instruction_is_intrinsic(native, INTRINSIC_ENTER_TO_REPLACE) ? 2 : 0);
  Builder builder = builder_before(instruction_is_intrinsic(native, INTRINSIC_EXIT_LOCK) ? native : native->next);
  build_intrinsic(&builder, INTRINSIC_NOTE_ORDERED_UPDATE, NULL,
                  OPERANDS(build_convert(&builder, handle, type_pointer_to(builder.universe->int32))));
}

static void note_native(Instruction *native) {
  Builder builder = builder_before(native);
  if (instruction_is_intrinsic(native, INTRINSIC_STATIC_SHARED)) {
    note_array(native);
  } else if (instruction_is_intrinsic(native, INTRINSIC_SYNC_WARP)) {
    instruction_make_intrinsic(native, INTRINSIC_CHECKED_SYNC_WARP);
  } else if (instruction_has(native, PROPERTY_FENCE)) {
    build_intrinsic(&builder, INTRINSIC_NOTE_FENCE, NULL, OPERANDS(NULL));
  } else if (instruction_has(native, PROPERTY_OF_THREAD) && instruction_has(native, PROPERTY_MAY_SYNCHRONISE)) {
    note_lock(native);
  } else if (is_atomic(native)) {
    note_access(native, note_for_atomic(native));
  } else if (instruction_effects(native) & EFFECT_WRITES) {
    FOR_EACH (operand, native->operands)
      if ((type_is_address(operand->type) || operand->type->kind == TYPE_ARRAY) && may_be_shared(operand))
        build_intrinsic(&builder, INTRINSIC_NOTE_LENT, NULL, OPERANDS(operand));
  }
}

static void instrument(Function *function, Map *done) {
  if (!map_add_pair(function->arena, done, function, NULL)) return;
  function_find_users(function);
  Map guesses = find_guesses(function);
  FOR_EACH_IN_FUNCTION (instruction, function) {
    if (instruction_is_call(instruction)) instrument(instruction->callee, done);
    if (instruction->op == OP_LOAD || instruction->op == OP_STORE) note_load_or_store(instruction, &guesses);
    if (instruction->op == OP_SHARED_ALLOCATE) note_array(instruction);
    if (instruction->op == OP_NATIVE) note_native(instruction);
  }
  function_find_users(function);
}

void checking_instrument(Program *program) {
  if (!program->options.checks_shared_memory || !program->target.can_check_races) return;
  Map done = {0};
  FOR_EACH (entry, program->entry_points) {
    if (!(entry->needs & (HYB_NEEDS_BARRIERS | HYB_NEEDS_SHARED))) continue;
    entry->needs |= HYB_NEEDS_BARRIERS;
    Builder builder = builder_before(entry->function->blocks.items[0]->first);
    build_intrinsic(&builder, INTRINSIC_START_CHECKING, NULL, OPERANDS(NULL));
    instrument(entry->function, &done);
  }
  effects_solve(program);
}
