#include "checking/shared_memory.h"

#include "analysis/effects.h"
#include "ir/builder.h"
#include "support/flavors.h"
#include "types/members.h"
#include "types/types.h"

enum { NOTE_EFFECTS = EFFECT_THREAD | EFFECT_ORDERED };

static bool may_be_shared(Instruction *address) {
  const Instruction *root = instruction_address_root(address);
  if (root->op == OP_SHARED_ALLOCATE) return true;
  return root->op != OP_SLOT && root->op != OP_STATIC && root->op != OP_DATA && root->type->kind != TYPE_CLASS &&
         !instruction_is_allocation(root);
}

static bool is_atomic(const Instruction *native) {
  return text_starts_with(native->text, native->subject ? "atomic" : "hyb::atomic_") && native->operands.count &&
         type_is_address(OPERAND(native, 0)->type);
}

static void mark_guesses(Map *guesses, Instruction *value) {
  if (instruction_is_floating(value) || !map_add_pair(value->block->function->arena, guesses, value, NULL)) return;
  bool passes_on = value->op == OP_PHI || value->op == OP_CONVERT || (value->op == OP_NATIVE && !value->integer);
  for (int i = 0; passes_on && i < value->operands.count; i++) mark_guesses(guesses, OPERAND(value, i));
}

/* A loop around a compare-exchange starts from a plain read, which may be stale without harm. */
static Map find_guesses(const Function *function) {
  Map guesses = {0};
  FOR_EACH_IN_FUNCTION (native, function) {
    if (native->op != OP_NATIVE || native->operands.count != 3) continue;
    if (text_equal(native->text, "hyb::atomic_compare_exchange")) mark_guesses(&guesses, OPERAND(native, 2));
    if (text_equal(native->text, "atomicCAS")) mark_guesses(&guesses, OPERAND(native, 1));
  }
  return guesses;
}

/* `how` is made of hyb::Touch. */
static void note_access(Instruction *access, const char *how, bool is_in_order) {
  Builder builder = builder_before(access);
  const char *name =
      text_format(builder.function->arena, "hyb::note_access<%s%s>", how, is_in_order ? " | hyb::in_order" : "");
  build_native(&builder, name, NOTE_EFFECTS | EFFECT_FAULTS, NULL, OPERAND(access, 0), NULL);
}

/* A volatile access counts wherever it goes, since it may be a signal about shared memory. */
static void note_load_or_store(Instruction *access, const Map *guesses) {
  bool is_load = access->op == OP_LOAD, is_volatile = access->flags & FLAG_VOLATILE;
  if (!is_volatile && !may_be_shared(OPERAND(access, 0))) return;
  Builder builder = builder_before(access);
  if (is_volatile || map_get_pair(guesses, access, NULL))
    note_access(access, is_load ? "hyb::reads | hyb::atomically" : "hyb::writes | hyb::atomically", is_volatile);
  else if (is_load)
    note_access(access, "hyb::reads", false);
  else
    build_native(&builder, "hyb::note_store", NOTE_EFFECTS | EFFECT_FAULTS, NULL, OPERAND(access, 0),
                 OPERAND(access, 1));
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
  build_native(&builder, "hyb::note_shared_array", NOTE_EFFECTS | EFFECT_FAULTS, NULL, array, NULL);
}

static void note_native(Instruction *native) {
  const char *name = native->text;
  Builder builder = builder_before(native);
  if (text_equal(name, "hyb::static_shared")) {
    note_array(native);
  } else if (text_equal(name, "hyb::sync_warp")) {
    native->text = "hyb::checked_sync_warp";
  } else if (text_equal(name, "hyb::memory_fence") || text_starts_with(name, "__threadfence")) {
    build_native(&builder, "hyb::note_fence", NOTE_EFFECTS, NULL, NULL, NULL);
  } else if (is_atomic(native)) {
    bool is_used = native->users.count > 0;
    bool only_writes = !is_used && (text_equal(name, "hyb::atomic_exchange") || text_equal(name, "atomicExch"));
    note_access(native, only_writes ? "hyb::writes | hyb::atomically" : "hyb::reads | hyb::writes | hyb::atomically",
                is_used || (native->flags & (FLAG_ATOMIC | FLAG_RELAXED)) == FLAG_ATOMIC);
  } else if (native->integer & EFFECT_WRITES) {
    FOR_EACH (operand, native->operands)
      if ((type_is_address(operand->type) || operand->type->kind == TYPE_ARRAY) && may_be_shared(operand))
        build_native(&builder, "hyb::note_lent", NOTE_EFFECTS, NULL, operand, NULL);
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
  if (!program->options.checks_shared_memory || flavor_find(program->universe->flavor)->is_gpu) return;
  Map done = {0};
  FOR_EACH (entry, program->entry_points) {
    if (!(entry->needs & (HYB_NEEDS_BARRIERS | HYB_NEEDS_SHARED))) continue;
    entry->needs |= HYB_NEEDS_BARRIERS;
    Builder builder = builder_before(entry->function->blocks.items[0]->first);
    build_native(&builder, "hyb::start_checking", NOTE_EFFECTS | EFFECT_BARRIER, NULL, NULL, NULL);
    instrument(entry->function, &done);
  }
  effects_solve(program);
}
