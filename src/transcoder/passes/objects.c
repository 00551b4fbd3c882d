/* objects.c: allocations that do not escape their function. An object whose fields are only accessed is replaced by a
 * slot for each (scalar replacement); any other goes on the stack.
 *
 *   p = new Point; store p.x, 1; use(load p.x)   ->   store x, 1; use(load x)
 *
 * Limits: on the stack, lengths are constants, an array has at most 2 KiB and a stackalloc 8 KiB. A phi counts as an
 * escape, so an object made in a loop is dead before the next one is made, and one place serves them all. */
#include "passes/passes.h"

#include "analysis/field_runs.h"
#include "analysis/usage.h"
#include "ir/builder.h"
#include "ir/graph.h"
#include "types/hierarchy.h"
#include "types/layout.h"
#include "types/members.h"

enum { MOST_ARRAY_BYTES = 2048, MOST_STACKALLOC_BYTES = 8192 };

/* check_layouts has to see a step from a number in one of the user's classes. */
static bool may_step_out(const Instruction *address) {
  const Field *field = address->field;
  return field->token && !field->owner->assembly->is_library && !type_is_closure(field->owner) &&
         field->type->kind != TYPE_STRUCT && usage_of(address) & USAGE_STEPS;
}

/* A box may be read as its twin, whose field is another. */
static bool is_lone_field(const Instruction *address, Type *type) {
  return address->op == OP_FIELD && type_derives_from(type, address->field->owner) &&
         !(usage_of(address) & USAGE_ESCAPES) && !field_run_from(address).count && !may_step_out(address);
}

static bool has_only_field_uses(const Instruction *object, Type *type) {
  FOR_EACH (user, object->users) {
    bool is_cast = user->op == OP_CONVERT && user->type->kind == TYPE_CLASS;
    if (!(is_cast ? has_only_field_uses(user, type) : is_lone_field(user, type))) return false;
  }
  return true;
}

static void replace_fields(Builder *builder, Map *slots, Instruction *object) {
  Arena *arena = builder->function->arena;
  FOR_EACH (user, object->users) {
    if (user->op == OP_CONVERT) {
      replace_fields(builder, slots, user);
      continue;
    }
    Field *field = user->field;
    Instruction **slot = (Instruction **)map_place_pair(arena, slots, field, NULL);
    if (!*slot) {
      *slot = build_slot(builder, field->type, type_is_closure(field->owner) ? source_name(arena, field->name) : NULL);
      build_store(builder, *slot, build_constant(builder, field->type, 0));
    }
    instruction_replace(user, *slot);
  }
  instruction_remove(object);
}

bool dissolve_objects(Function *function) {
  if (!function_has(function, OP_NEW_OBJECT)) return false;
  function_find_users(function);
  InstructionList objects = {0};
  FOR_EACH_IN_FUNCTION (instruction, function)
    if (instruction->op == OP_NEW_OBJECT && !instruction->operands.count &&
        has_only_field_uses(instruction, instruction->type))
      LIST_PUSH(function->arena, objects, instruction);
  FOR_EACH (object, objects) {
    Builder builder = builder_before(object);
    replace_fields(&builder, &(Map){0}, object);
  }
  return objects.count > 0;
}

bool allocation_is_small(const Instruction *allocation) {
  if (allocation->op == OP_NEW_OBJECT && allocation->operands.count) return false;
  int64_t bytes = allocation->op == OP_NEW_ARRAY ? type_layout(allocation->type->element)->size : 1;
  int64_t limit = allocation->op == OP_NEW_ARRAY ? MOST_ARRAY_BYTES : MOST_STACKALLOC_BYTES;
  FOR_EACH (length, allocation->operands) {
    if (length->op != OP_CONSTANT || length->integer < 0 || length->integer > limit) return false;
    bytes *= length->integer;
    if (bytes > limit) return false;
  }
  return true;
}

static bool fits_on_stack(const Instruction *allocation) {
  if (!allocation_is_small(allocation)) return false;
  /* C# keeps stackalloc from outliving its method, but each pass through a loop gets memory of its own. */
  if (allocation->op == OP_STACK_ALLOCATE && !block_may_repeat(allocation->block)) return true;
  return !(usage_of(allocation) & USAGE_ESCAPES);
}

bool place_on_stack(Function *function) {
  function_find_loops(function);
  function_find_users(function);
  bool changed = false;
  FOR_EACH_IN_FUNCTION (instruction, function) {
    if (!instruction_is_allocation(instruction)) continue;
    /* Inlining can make an allocation repeat, so this is decided anew each time. */
    int flags = fits_on_stack(instruction) ? instruction->flags | FLAG_ON_STACK : instruction->flags & ~FLAG_ON_STACK;
    changed |= flags != instruction->flags;
    instruction->flags = flags;
  }
  return changed;
}
