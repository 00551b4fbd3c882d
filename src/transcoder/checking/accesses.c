#include "checking/accesses.h"

#include "analysis/addresses.h"
#include "ir/builder.h"
#include "ir/graph.h"
#include "types/layout.h"
#include "types/members.h"
#include "types/types.h"

/* As in hybridizer/cpu/global_races.h. */
enum { READS = 1, WRITES = 2, ATOMICALLY = 4, IN_ORDER = 8, AS_SIGNAL = 16 };
enum { NAMED_PLACE = -1, UNNAMED_PLACE = -2 };

const Position *checking_named_position(const Instruction *instruction, const char *name) {
  Position *position = NEW(instruction->block->function->arena, Position);
  if (instruction->position) *position = *instruction->position;
  position->method = name;
  return position;
}

static void note(Instruction *access, Instruction *address, int how) {
  Builder builder = builder_before(how & WRITES ? access : access->next);
  Instruction *element = instruction_strip_casts(address);
  while (element->op == OP_FIELD && element->field->owner->kind != TYPE_CLASS) element = OPERAND(element, 0);
  Type *wide = builder.universe->int64;
  /* Library code has its caller's position. */
  Instruction *index = access->position && (element->op == OP_ELEMENT || element->op == OP_ADVANCE)
                           ? build_convert(&builder, OPERAND(element, 1), wide)
                           : build_constant(&builder, wide, access->position ? NAMED_PLACE : UNNAMED_PLACE);
  const Nest nest = {.arena = builder.function->arena};
  builder.position = access->position ? checking_named_position(access, address_name(&nest, address)) : NULL;
  Instruction *kind = build_int32(&builder, how);
  if (access->op == OP_STORE && !(how & ATOMICALLY))
    build_intrinsic(&builder, INTRINSIC_NOTE_STORE, NULL, OPERANDS(kind, address, OPERAND(access, 1), index));
  else
    build_intrinsic(&builder, INTRINSIC_NOTE_ACCESS, NULL, OPERANDS(kind, address, index));
}

/* What needs no note */

static bool is_for_threads(const Function *function) {
  const char *name = function && function->method ? function->method->owner->full_name : NULL;
  return name &&
         (text_starts_with(name, "System.Collections.Concurrent.") || text_starts_with(name, "System.Threading."));
}

/* .NET's other classes fill caches, in races that do no harm. So does a List's indexer, as it counts the version up. */
static bool holds_users_data(const Field *field) {
  static const char *const classes[] = {"System.Collections.", "System.Text.StringBuilder", "System.Random",
                                        "System.Runtime.CompilerServices.StrongBox"};
  const Type *owner = field->owner;
  if (owner->assembly && !owner->assembly->is_library) return true;
  if (!owner->full_name || text_starts_with(owner->full_name, "System.Collections.Concurrent.") ||
      text_equal(field->name, "_version"))
    return false;
  for (int i = 0; i < COUNT_OF(classes); i++)
    if (text_starts_with(owner->full_name, classes[i])) return true;
  return false;
}

static bool is_own(Instruction *address) {
  const Instruction *root = instruction_address_root(address);
  return root->op == OP_SLOT || root->op == OP_DATA || root->op == OP_STRING || root->flags & FLAG_ON_STACK;
}

static bool is_only_read(const Instruction *address, bool is_serial) {
  FOR_EACH (user, address->users) {
    if (user->op == OP_LOAD || (is_serial && user->op == OP_STORE && OPERAND(user, 1) != address)) continue;
    if (user->op != OP_FIELD || !is_only_read(user, is_serial)) return false;
  }
  return true;
}

Map checking_find_changing_fields(Program *program) {
  Map fields = {0};
  FOR_EACH (function, program->reached) {
    bool is_serial = function->entry && function->entry->mode != HYB_MODE_BLOCKS;
    function_find_users(function);
    FOR_EACH_IN_FUNCTION (user, function) {
      FOR_EACH (address, user->operands)
        if ((address->op == OP_FIELD || address->op == OP_STATIC) && !map_get_pair(&fields, address->field, NULL) &&
            !is_only_read(address, is_serial))
          map_add_pair(program->arena, &fields, address->field, NULL);
    }
  }
  return fields;
}

static bool may_race(const Instruction *access, const Map *changing) {
  const Function *function = access->block->function;
  const Instruction *place = address_field(OPERAND(access, 0));
  if (is_own(OPERAND(access, 0)) || is_for_threads(function) || is_for_threads(access->via)) return false;
  if (!place) return true;
  bool is_library_static = place->op == OP_STATIC && place->field->owner->assembly->is_library;
  return !is_library_static && holds_users_data(place->field) && map_get_pair(changing, place->field, NULL);
}

/* Reads that are only guesses */

static void mark_expected(Map *guesses, Instruction *value) {
  if (instruction_is_floating(value) || !map_add_pair(value->block->function->arena, guesses, value, NULL)) return;
  bool passes_on =
      value->op == OP_PHI || value->op == OP_CONVERT || (value->op == OP_NATIVE && !instruction_effects(value));
  for (int i = 0; passes_on && i < value->operands.count; i++) mark_expected(guesses, OPERAND(value, i));
}

static bool enters_lock(const Instruction *instruction) {
  return instruction_has(instruction, PROPERTY_OF_THREAD) && instruction_has(instruction, PROPERTY_MAY_SYNCHRONISE) &&
         !instruction_is_intrinsic(instruction, INTRINSIC_EXIT_LOCK);
}

static bool only_decides(const Instruction *value) {
  FOR_EACH (user, value->users)
    if (user->op != OP_BRANCH && !(opcode_is(user->op, CLASS_COMPUTATION) && only_decides(user))) return false;
  return true;
}

/* A loop around a compare-exchange starts from a plain read, and a test may come ahead of the lock or atomic operation
 * that makes it again. Such a read may be stale without harm. */
static Map find_guesses(Function *function) {
  Map guesses = {0};
  InstructionList locks = {0}, second_reads = {0};
  function_find_dominators(function);
  FOR_EACH_IN_FUNCTION (read, function) {
    AtomicOperator operation = instruction_atomic_operator(read);
    /* CUDA's takes the expected value before the new one, and ours after it. */
    if (operation == ATOMIC_COMPARE_EXCHANGE && read->operands.count == 3)
      mark_expected(&guesses, OPERAND(read, instruction_is_foreign(read) ? 1 : 2));
    bool is_safe = (operation != ATOMIC_NONE && read->operands.count) || enters_lock(read);
    if (enters_lock(read)) LIST_PUSH(function->arena, locks, read);
    FOR_EACH (lock, locks) is_safe |= read->op == OP_LOAD && instruction_dominates(lock, read);
    if (is_safe) LIST_PUSH(function->arena, second_reads, read);
  }
  FOR_EACH_IN_FUNCTION (load, function) {
    FOR_EACH (second, second_reads) {
      if (load->op != OP_LOAD || load->block == second->block || !instruction_dominates(load, second)) continue;
      if (addresses_are_alike(OPERAND(load, 0), OPERAND(second, 0)) && only_decides(load))
        map_add_pair(function->arena, &guesses, load, NULL);
    }
  }
  return guesses;
}

/* Copies of structs */

static bool uses_field(Map *seen, const Instruction *holder, const Field *field);

/* `holder` is a struct, or the address of a copy of it. */
static bool use_takes_field(Map *seen, const Instruction *user, const Instruction *holder, const Field *field) {
  switch (user->op) {
  case OP_EXTRACT:
  case OP_FIELD: return user->field == field;
  case OP_PHI:
  case OP_SELECT:
  case OP_LOAD: return uses_field(seen, user, field);
  case OP_STORE:
    if (OPERAND(user, 1) != holder) return false;
    return type_is_address(holder->type) || OPERAND(user, 0)->op != OP_SLOT ||
           uses_field(seen, OPERAND(user, 0), field);
  case OP_CALL:
    FOR_EACH (argument, user->operands)
      if (argument == holder && uses_field(seen, user->callee->parameters.items[argument_index], field)) return true;
    return false;
  default: return true;
  }
}

static bool uses_field(Map *seen, const Instruction *holder, const Field *field) {
  if (!map_add_pair(field->owner->universe->arena, seen, holder, field)) return false;
  FOR_EACH (user, holder->users)
    if (use_takes_field(seen, user, holder, field)) return true;
  return false;
}

/* `var other = bodies[j]` also copies the fields that iteration j is writing, which does no harm if they are dropped.
 */
static bool note_used_fields(Instruction *load) {
  const Layout *layout = type_layout(load->type);
  if (load->type->kind != TYPE_STRUCT || !load->type->token || load->type->assembly->is_library ||
      layout->is_explicit || layout->repeat || layout->is_packed)
    return false;
  FieldList fields = type_fields(load->type), used = {0};
  Builder builder = builder_before(load);
  Map seen = {0};
  FOR_EACH (field, fields)
    if (uses_field(&seen, load, field)) LIST_PUSH(builder.function->arena, used, field);
  if (used.count == fields.count) return false;
  FOR_EACH (field, used) note(load, build_field(&builder, OPERAND(load, 0), field), READS);
  return true;
}

/* The notes */

/* Such as `found = true`. Zero is rather the start of a sum. */
static bool sets_flag(const Instruction *store) {
  const Instruction *address = OPERAND(store, 0), *value = OPERAND(store, 1);
  bool is_one_place = address->op != OP_ELEMENT && address->op != OP_ADVANCE;
  return value->op == OP_CONSTANT && (value->integer || type_is_bool_byte(value->type)) &&
         (is_one_place || OPERAND(address, 1)->op == OP_CONSTANT);
}

/* A volatile access counts wherever it goes, since it may be a signal about other memory. */
static void note_load_or_store(Instruction *access, const Map *guesses, const Map *changing) {
  Instruction *address = OPERAND(access, 0);
  bool is_load = access->op == OP_LOAD;
  if (access->flags & FLAG_VOLATILE) {
    bool publishes = !is_load && type_layout(address->type->element)->has_pointers;
    note(access, address, (is_load ? READS : WRITES) | ATOMICALLY | IN_ORDER | (publishes ? AS_SIGNAL : 0));
  } else if (!may_race(access, changing)) {
    return;
  } else if (!is_load) {
    note(access, address, WRITES | (sets_flag(access) ? AS_SIGNAL : 0));
  } else if (map_get_pair(guesses, access, NULL)) {
    note(access, address, READS | ATOMICALLY);
  } else if (!note_used_fields(access)) {
    note(access, address, READS);
  }
}

static void note_update(Instruction *atomic, bool is_ordered) {
  Instruction *address = OPERAND(atomic, 0);
  bool is_used = atomic->users.count, reads = is_used || instruction_atomic_operator(atomic) != ATOMIC_EXCHANGE;
  note(atomic, address,
       WRITES | ATOMICALLY | (reads ? READS : 0) | (is_used || is_ordered ? IN_ORDER : 0) |
           (type_layout(address->type->element)->has_pointers ? AS_SIGNAL : 0));
  if (is_used) note(atomic, address, READS | ATOMICALLY);
}

/* A thread hears of the earlier holders once it is in, and tells the later ones before it is out. */
static void note_lock(Instruction *native) {
  Instruction *handle = OPERAND(native, instruction_is_intrinsic(native, INTRINSIC_ENTER_TO_REPLACE) ? 2 : 0);
  Builder builder = builder_before(native);
  note(native, build_convert(&builder, handle, type_pointer_to(builder.universe->int32)),
       (enters_lock(native) ? READS : WRITES) | ATOMICALLY | IN_ORDER);
}

static void note_native(Instruction *native) {
  bool has_address = native->operands.count && type_is_address(OPERAND(native, 0)->type);
  bool locks = instruction_has(native, PROPERTY_OF_THREAD) && instruction_has(native, PROPERTY_MAY_SYNCHRONISE);
  Builder builder = builder_before(native);
  if (instruction_has(native, PROPERTY_FENCE)) {
    build_intrinsic(&builder, INTRINSIC_NOTE_FENCE, NULL, OPERANDS(NULL));
  } else if (instruction_is_intrinsic(native, INTRINSIC_LOAD_RELAXED)) {
    note(native, OPERAND(native, 0), READS | ATOMICALLY);
  } else if (locks && (!has_address || instruction_is_intrinsic(native, INTRINSIC_ENTER_TO_REPLACE))) {
    note_lock(native);
  } else if (has_address && (locks || instruction_atomic_operator(native) != ATOMIC_NONE)) {
    note_update(native, locks || (instruction_is_interlocked(native) && !(native->flags & FLAG_RELAXED)));
  } else if (instruction_effects(native) & EFFECT_WRITES && !instruction_has(native, PROPERTY_OF_THREAD)) {
    FOR_EACH (operand, native->operands)
      if ((type_is_address(operand->type) || operand->type->kind == TYPE_ARRAY) && !is_own(operand))
        build_intrinsic(&builder, INTRINSIC_NOTE_LENT, NULL, OPERANDS(operand));
  }
}

void checking_note_accesses(Function *function, const Map *changing) {
  Map guesses = find_guesses(function);
  FOR_EACH_IN_FUNCTION (instruction, function) {
    if (instruction->op == OP_LOAD || instruction->op == OP_STORE) note_load_or_store(instruction, &guesses, changing);
    if (instruction->op == OP_NATIVE) note_native(instruction);
  }
}
