/* races.c: races among the iterations of a parallel loop. Outside locks, it accepts a plain store to
 *
 *   one place in all iterations    sum += a[i];  if (x > max) max = x;  scratch[j] = a[i, j];  c[j] += a[i, j];
 *   one of too few places          bits[i / 32] |= ...;  bins[pixels[i]]++;
 *   what a neighbour reads         a[i] += a[i - 1];  a[i] /= a[0];
 *
 * and a call that changes one of .NET's objects that are not for threads, such as a List or a Random.
 * Limits: see iterations.h. Two parameters are taken to be two arrays. */
#include "warnings/warnings.h"

#include "analysis/addresses.h"
#include "ir/graph.h"
#include "types/members.h"
#include "types/types.h"
#include "warnings/iterations.h"
#include "world/host_code.h"
#include "world/report.h"

#include <string.h>

/* With unknown bounds, a longer distance may be that to another part of the array. */
enum { MOST_DISTANCE = 4 };

typedef struct {
  const char *problem; /* follows the name of the place */
  const char *fix;
} RaceKind;

static const RaceKind lost_update = {"is updated by several iterations at once, so updates are lost",
                                     "use Interlocked, a lock, or the Parallel.For that keeps a local total"},
                      lost_extreme = {"is compared and replaced by several iterations at once, so the best may be lost",
                                      "put the comparison and the assignment in one lock"},
                      shared_scratch =
                          {"is written and read back by all iterations, which overwrite each other's values",
                           "declare it inside the loop's body"},
                      last_store = {"is overwritten by all iterations, so any of their values may remain",
                                    "give each iteration an element of its own, or assign it after the loop"},
                      shared_elements = {"has elements that several iterations update at once, so updates are lost",
                                         "run the parallel loop over those elements, or use Interlocked or a lock"},
                      in_place = {"has elements that one iteration writes while another reads them",
                                  "write to a second array, or use a plain for loop if each result needs the last"};

typedef struct {
  const char *type;    /* the start of its full name */
  const char *changes; /* the starts of the names of methods */
  RaceKind kind;
} UnsafeClass;

#define COLLECTIONS "System.Collections.Generic."
#define CHANGES "Add TryAdd Insert Remove Clear Push Pop TryPop Enqueue Dequeue TryDequeue Sort Reverse UnionWith"
#define IS_CHANGED "is changed by several iterations at once, which can lose items or corrupt it"

static const UnsafeClass unsafe_classes[] = {
    {"System.Random",
     "Next Shuffle GetItems",
     {"is one Random for all iterations, which corrupts its state",
      "use Random.Shared, or make one in each iteration with a seed from the index"}},
    {"System.Text.StringBuilder",
     "Append Insert Remove Replace Clear",
     {IS_CHANGED, "store a string for each iteration in an array, and join them after the loop"}},
    {COLLECTIONS "List`1", CHANGES, {IS_CHANGED, "store at the index in an array, or use a ConcurrentBag or a lock"}},
    {COLLECTIONS "Dictionary`2", CHANGES " set_Item", {IS_CHANGED, "use a ConcurrentDictionary or a lock"}},
    {COLLECTIONS "Sorted", CHANGES " set_Item", {IS_CHANGED, "use a lock"}},
    {COLLECTIONS "HashSet`1", CHANGES, {IS_CHANGED, "use a ConcurrentDictionary or a lock"}},
    {COLLECTIONS "Queue`1", CHANGES, {IS_CHANGED, "use a ConcurrentQueue or a lock"}},
    {COLLECTIONS "Stack`1", CHANGES, {IS_CHANGED, "use a ConcurrentStack or a lock"}},
    {COLLECTIONS "LinkedList`1", CHANGES, {IS_CHANGED, "use a lock"}},
    {COLLECTIONS "PriorityQueue`2", CHANGES, {IS_CHANGED, "use a lock"}},
};

typedef struct {
  Iterations iterations;
  const Instruction *loop;
  Map *named; /* the places that this loop has a warning for */
} RaceSearch;

static void report_race(RaceSearch *search, const Instruction *site, Instruction *place, const RaceKind *kind) {
  const Nest *nest = search->iterations.nest;
  const char *name = address_name(nest, place);
  /* Such as the body of one of our own primitives. */
  if (!site->position || map_get_text(search->named, name)) return;
  *map_place_text(nest->arena, search->named, name) = search;
  /* An automatic property has the line of its declaration. */
  bool is_setter = site->op == OP_STORE && place->field && strstr(place->field->name, "k__BackingField");
  const Position *position = is_setter ? OPERAND(site, 1)->position : site->position;
  report_in(search->loop->block->function, position && position->line ? position : search->loop->position,
            DIAGNOSTIC_RACE, "a race in a parallel loop: '%s' %s; %s", name, kind->problem, kind->fix);
}

/* Objects of .NET */

static const UnsafeClass *class_changed_by(Arena *arena, const Function *function) {
  const Method *method = function ? function->method : NULL;
  for (int i = 0; method && i < COUNT_OF(unsafe_classes); i++) {
    const UnsafeClass *class = &unsafe_classes[i];
    /* The kernel library has its own methods for a builder, which take it first. */
    const Type *owner = method->owner->assembly == method->owner->universe->kernel_library && method->parameters.count
                            ? method->parameters.items[0]
                            : method->owner;
    if (!owner->full_name || !text_starts_with(owner->full_name, class->type)) continue;
    StringList names = text_split(arena, class->changes, " ");
    FOR_EACH (name, names)
      if (text_starts_with(method->name, name)) return class;
  }
  return NULL;
}

/* Whether the program has `field = Random.Shared`. */
static bool is_given_shared_random(Program *program, const Field *field) {
  host_code_scan(program->host);
  FOR_EACH (method, program->host->methods) {
    IlBody body = host_method_body(program->arena, method);
    Scope scope = method_scope(method);
    for (int i = 1; i < body.instructions.count; i++) {
      const IlInstruction *store = &body.instructions.items[i], *call = store - 1;
      if (call->operation != IL_CALL || (store->operation != IL_STORE_FIELD && store->operation != IL_STORE_STATIC))
        continue;
      const Method *callee = member_resolve_method(&scope, (Token)call->operand);
      if (callee && text_equal(callee->name, "get_Shared") &&
          member_resolve_field(&scope, (Token)store->operand) == field)
        return true;
    }
  }
  return false;
}

static bool may_be_for_threads(const Nest *nest, Instruction *object) {
  object = instruction_strip_casts(nest_resolve(nest, instruction_strip_casts(object)));
  if (object->type->assembly && !object->type->assembly->is_library) return true;
  if (!type_is(object->type, "System.Random") || object->op == OP_NEW_OBJECT || object->op == OP_PARAMETER)
    return false;
  const Field *field = object->op == OP_LOAD ? OPERAND(object, 0)->field : NULL;
  return !field || field->owner->assembly->is_library || is_given_shared_random(nest->function->program, field);
}

static void check_object(RaceSearch *search, const Instruction *change) {
  Iterations *iterations = &search->iterations;
  Arena *arena = iterations->nest->arena;
  const UnsafeClass *class = class_changed_by(arena, change->via);
  if (!class && change->op == OP_CALL) class = class_changed_by(arena, change->callee);
  if (!class || !change->operands.count || iterations_reaching(iterations, change) < REACH_MATCHES) return;
  Instruction *object = instruction_address_root(OPERAND(change, 0));
  if (object->type->kind == TYPE_CLASS && text_starts_with(object->type->full_name, class->type) &&
      iterations_share(iterations, object) && !may_be_for_threads(iterations->nest, object))
    report_race(search, change, object, &class->kind);
}

/* Stores */

/* What an iteration does with the place of one of its stores. */
typedef struct {
  const Instruction *updated;  /* a load from which the stored value is computed */
  const Instruction *compared; /* a load that an ordering on the way to the store tests */
  bool is_read_back, is_reset;
} PlaceUse;

static bool is_plain(const Iterations *iterations, const MemoryAccess *access, Opcode op) {
  const Instruction *instruction = access->instruction;
  return instruction->op == op && !(instruction->flags & FLAG_VOLATILE) &&
         !iterations_synchronise_at(iterations, instruction);
}

static bool orders(const Instruction *condition, const Instruction *load) {
  if (instruction_is_ordering(condition)) return value_is_computed_from(condition, load);
  if (!opcode_is(condition->op, CLASS_COMPUTATION) || condition->type->kind != TYPE_BOOL) return false;
  FOR_EACH (operand, condition->operands)
    if (orders(operand, load)) return true;
  return false;
}

static bool decides(const Instruction *load, const Instruction *store) {
  for (const Block *block = store->block; block != load->block && block->dominator; block = block->dominator) {
    const Instruction *last = block->dominator->last;
    if (block->predecessors.count == 1 && last->op == OP_BRANCH && orders(OPERAND(last, 0), load)) return true;
  }
  return false;
}

static PlaceUse use_of_place(Iterations *iterations, const MemoryAccess *access) {
  const Instruction *store = access->instruction, *value = OPERAND(store, 1);
  PlaceUse use = {0};
  FOR_EACH (other, iterations->accesses.all) {
    const Instruction *load = other.instruction;
    if (load->op != OP_LOAD || !iterations_meet(iterations, access, &other, 0)) continue;
    /* The operators of a struct such as decimal work in a local. */
    bool is_from_local = value->op == OP_LOAD && value->via && OPERAND(value, 0)->op == OP_SLOT;
    if (value_depends_on(value, load) || (is_from_local && load->position == store->position))
      use.updated = load;
    else if (instruction_dominates(load, store) && decides(load, store))
      use.compared = load;
    else
      use.is_read_back |= instruction_dominates(store, load);
  }
  FOR_EACH (other, iterations->accesses.all)
    use.is_reset |= use.updated && other.instruction->op == OP_STORE &&
                    instruction_dominates(other.instruction, use.updated) &&
                    iterations_meet(iterations, access, &other, 0) && OPERAND(other.instruction, 1)->op == OP_CONSTANT;
  return use;
}

static bool counts(const Instruction *store, const Instruction *load) {
  const Instruction *value = OPERAND(store, 1);
  while (value->op == OP_CONVERT) value = OPERAND(value, 0);
  Opcode op = instruction_unchecked_opcode(value);
  return (op == OP_ADD || op == OP_SUBTRACT) && value_is_computed_from(OPERAND(value, 0), load) &&
         OPERAND(value, 1)->op == OP_CONSTANT;
}

static bool takes_extreme(const Instruction *value, const Instruction *load) {
  return instruction_is_intrinsic(value, INTRINSIC_MAXIMUM) || instruction_is_intrinsic(value, INTRINSIC_MINIMUM) ||
         (value->op == OP_SELECT && orders(OPERAND(value, 0), load));
}

static bool moves_with_inner_loop(const Nest *nest, const MemoryAccess *access) {
  FOR_EACH (loop, nest->tree.loops)
    if (loop->trips.counter && value_depends_on(access->element, loop->trips.counter)) return true;
  return false;
}

/* For a store whose address the iterations share. Data may well deal out the elements of an inner loop among them. */
static const RaceKind *race_on_one_place(Iterations *iterations, const MemoryAccess *access, PlaceUse use) {
  const Instruction *store = access->instruction;
  Instruction *value = OPERAND(store, 1);
  bool moves = moves_with_inner_loop(iterations->nest, access);
  bool is_own = value_depends_on(value, iterations->index) || value_depends_on(value, iterations->axis->trips.counter);
  Reach reach = iterations_reaching(iterations, use.compared ? use.compared : store);
  Reach needed = moves ? REACH_MOST : use.updated && counts(store, use.updated) ? REACH_MATCHES : REACH_SOME;
  if (reach < needed) return NULL;
  if (use.is_reset) return &shared_scratch;
  if (use.updated && takes_extreme(value, use.updated)) return &lost_extreme;
  if (use.updated) return moves || iterations->nest->tree.axis_count > 1 ? &shared_elements : &lost_update;
  if (!is_own) return NULL;
  if (use.compared) return &lost_extreme;
  if (use.is_read_back || moves) return &shared_scratch;
  return reach == REACH_MOST ? &last_store : NULL;
}

static bool differs(const void *iterations, Instruction *value) {
  return !iterations_share((Iterations *)iterations, value);
}

/* Whether two iterations are bound to have the same value of it. */
static bool repeats(Iterations *iterations, Instruction *value, bool is_counting) {
  enum { BYTE_VALUES = 256 };
  while (value->op == OP_CONVERT && type_scalar_size(OPERAND(value, 0)->type) <= type_scalar_size(value->type))
    value = OPERAND(value, 0);
  if (value->op == OP_LOAD) return is_counting && type_scalar_size(value->type) == 1 && iterations->trips > BYTE_VALUES;
  if (!opcode_is(value->op, CLASS_BINARY)) return false;
  Instruction *left = OPERAND(value, 0), *right = OPERAND(value, 1);
  bool is_constant = right->op == OP_CONSTANT && right->integer > 0;
  if (value->op == OP_REMAINDER || value->op == OP_AND)
    return is_constant && right->integer + (value->op == OP_AND) < iterations->trips &&
           (left == iterations->index || (is_counting && left->op == OP_LOAD));
  if (left != iterations->index || iterations->trips <= 2 || !iterations_share(iterations, right)) return false;
  return value->op == OP_DIVIDE ? !is_constant || right->integer > 1 : value->op == OP_SHIFT_RIGHT && is_constant;
}

static bool has_too_few_places(Iterations *iterations, const MemoryAccess *access, const Instruction *updated) {
  if (!updated || !access->base || !iterations_share(iterations, access->base) ||
      iterations_reaching(iterations, access->instruction) < REACH_MOST)
    return false;
  Affine subscript = access_subscript(access), own = affine_extract(&subscript, (ValueTest){differs, iterations});
  return own.count == 1 && own.items[0].degree == 1 &&
         repeats(iterations, own.items[0].factors[0], counts(access->instruction, updated));
}

/* The load is of the element that the first iteration writes. */
static bool reads_first_element(Iterations *iterations, const MemoryAccess *store, const MemoryAccess *load) {
  Instruction *first = iterations->axis->trips.first, *read = access_index(load);
  return first->op == OP_CONSTANT && iterations->index == iterations->axis->trips.counter &&
         access_index(store) == iterations->index && read && load->base == store->base &&
         affine_values_equal(read, first) && store->instruction->block->index == 0 &&
         OPERAND(store->instruction, 0) == store->element;
}

static bool is_read_by_neighbour(Iterations *iterations, const MemoryAccess *access) {
  const Instruction *store = access->instruction;
  if (iterations_reaching(iterations, store) < REACH_MOST || iterations_share(iterations, access->element))
    return false;
  FOR_EACH (other, iterations->accesses.all) {
    const Instruction *load = other.instruction;
    /* Otherwise an invariant condition may choose between them. */
    if (!is_plain(iterations, &other, OP_LOAD) || iterations_reaching(iterations, load) < REACH_MOST ||
        !(instruction_dominates(load, store) || instruction_dominates(store, load) ||
          value_depends_on(OPERAND(store, 1), load)))
      continue;
    if (reads_first_element(iterations, access, &other)) return true;
    for (int distance = 1; distance <= MOST_DISTANCE && distance < iterations->trips; distance++)
      if (iterations_meet(iterations, access, &other, distance) ||
          iterations_meet(iterations, access, &other, -distance))
        return true;
  }
  return false;
}

static void check_store(RaceSearch *search, const MemoryAccess *access) {
  Iterations *iterations = &search->iterations;
  const Instruction *store = access->instruction;
  /* Such as a List's version, which its indexer counts up. */
  if (store->via && access->field) return;
  PlaceUse use = use_of_place(iterations, access);
  const RaceKind *kind = iterations_share(iterations, access->element) ? race_on_one_place(iterations, access, use)
                         : has_too_few_places(iterations, access, use.updated) ? &shared_elements
                         : is_read_by_neighbour(iterations, access)            ? &in_place
                                                                               : NULL;
  if (kind) report_race(search, store, OPERAND(store, 0), kind);
}

static void check_loop(EntryPoint *entry, Instruction *loop) {
  Nest *nest = iterations_flatten(entry, loop);
  Map named = {0};
  for (int axis = 0; nest && axis < nest->tree.axis_count; axis++) {
    RaceSearch search = {iterations_along(nest, axis), loop, &named};
    if (search.iterations.trips < 2) continue;
    FOR_EACH (access, search.iterations.accesses.all) {
      if (!access.writes || iterations_synchronise_at(&search.iterations, access.instruction)) continue;
      check_object(&search, access.instruction);
      if (is_plain(&search.iterations, &access, OP_STORE)) check_store(&search, &access);
    }
  }
}

static void check_function(EntryPoint *entry, Function *function, Map *seen) {
  if (!(function->effects & EFFECT_LOOP) || !map_add_pair(function->arena, seen, function, NULL)) return;
  FOR_EACH_IN_FUNCTION (call, function) {
    if (call->op == OP_PARALLEL_FOR) check_loop(entry, call);
    if (instruction_is_call(call)) check_function(entry, call->callee, seen);
  }
}

void races_report(Program *program) {
  Diagnostics *diagnostics = program->universe->diagnostics;
  if (diagnostics->is_silenced[DIAGNOSTIC_RACE]) return;
  Map seen = {0};
  FOR_EACH (entry, program->entry_points) {
    const Method *method = entry->method;
    if (entry->is_block_variant || method->owner->assembly->is_library) continue;
    /* The answer is the same for each flavor. */
    const char *key = text_format(diagnostics->arena, "races of %s %s %x", method->owner->assembly->name,
                                  method_display_name(method), (unsigned)method->token);
    void **is_done = map_place_text(diagnostics->arena, &diagnostics->printed, key);
    if (!*is_done) check_function(entry, entry->function, &seen);
    *is_done = diagnostics;
  }
}
