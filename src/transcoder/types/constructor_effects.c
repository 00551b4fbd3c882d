#include "types/constructor_effects.h"

#include "types/members.h"
#include "types/types.h"

/* The type has only initialisers of fields, which may run at any time before one of those is used. */
enum { TYPE_FLAG_BEFORE_FIELD_INIT = 0x100000 };
/* Generics can make the methods endless. */
enum { MOST_STEPS = 500, MOST_TYPE_DEPTH = 8 };

typedef struct {
  Method *method;
  Type *initialised; /* the class whose static constructor leads to it */
} Step;

typedef struct {
  Arena *scratch;
  LIST(Step) steps;
  Map seen;
  ConstructorEffects *effects;
} Scan;

/* By the start of their names: parts of .NET that only compute, of which constant tables are made. */
static const char *const computing_types[] = {
    "System.Math",       "System.Numerics.",    "System.Span`", "System.ReadOnlySpan`",
    "System.ValueTuple", "System.BitConverter", "System.Half",  "System.Runtime.CompilerServices.RuntimeHelpers",
};

/* Likewise: parts of .NET that work or fail according to the machine. */
static const char *const fallible_types[] = {
    "System.IO.",
    "System.Net.",
    "System.Resources.",
    "System.Reflection.",
    "System.Activator",
    "System.Environment",
    "System.Runtime.InteropServices.NativeLibrary",
};

bool method_starts_constructor(const Method *method) {
  if (method->owner->flags & TYPE_FLAG_BEFORE_FIELD_INIT) return false;
  /* Any other method of a class needs an instance, whose constructor has come first. */
  return !method->signature.has_this || type_is_value(method->owner) || text_equal(method->name, ".ctor");
}

static void add_step(Scan *scan, Method *method, Type *initialised) {
  if (method && map_add_pair(scan->scratch, &scan->seen, method, initialised))
    LIST_PUSH(scan->scratch, scan->steps, ((Step){method, initialised}));
}

static void add_class(Scan *scan, Type *type) {
  if (!type->assembly->is_library) add_step(scan, type_find_method(type, ".cctor", 0), type);
}

static bool can_change(const Field *field) {
  const Type *type = field->type;
  return !(field->flags & FIELD_FLAG_READ_ONLY) || !(type_is_scalar(type) || type == type->universe->string);
}

static void note_static(Scan *scan, const Step *step, Field *field, IlOperation operation) {
  ConstructorEffects *effects = scan->effects;
  /* Roslyn's caches of delegates and its literals are no state of the program's. */
  if (field->owner == step->initialised || field->owner->name[0] == '<') return;
  add_class(scan, field->owner);
  if (!can_change(field)) return;
  effects->is_observable = true;
  effects->reads_variables |=
      operation != IL_STORE_STATIC && !(field->flags & FIELD_FLAG_READ_ONLY) && !field->owner->assembly->is_library;
  Arena *arena = field->owner->universe->arena;
  if (operation != IL_STORE_STATIC) LIST_PUSH(arena, effects->read, field);
  if (operation != IL_LOAD_STATIC && !(field->flags & FIELD_FLAG_READ_ONLY)) LIST_PUSH(arena, effects->written, field);
}

static bool only_computes(const Method *method) {
  if (!method->token) return true;
  if (method->owner == method->owner->universe->object) return text_equal(method->name, ".ctor");
  if (type_is(method->owner, "System.Array")) return text_equal(method->name, "Fill");
  if (text_equal(method->name, "RunClassConstructor")) return false;
  for (int i = 0; i < COUNT_OF(computing_types); i++)
    if (text_starts_with(method->owner->full_name, computing_types[i])) return true;
  return false;
}

static void note_call(Scan *scan, const Step *step, Method *callee, IlOperation operation) {
  ConstructorEffects *effects = scan->effects;
  if (only_computes(callee)) {
    effects->may_throw |= !callee->token || text_equal(callee->name, "get_Item");
    return;
  }
  Type *owner = callee->owner;
  bool is_virtual = callee->flags & METHOD_FLAG_VIRTUAL && !(callee->flags & METHOD_FLAG_FINAL) &&
                    (operation != IL_CALL || !method_address(callee));
  bool is_unknown = owner->kind == TYPE_DELEGATE ? is_virtual : is_virtual && !owner->assembly->is_library;
  effects->calls_unknown_code |= is_unknown;
  effects->is_fallible |=
      is_unknown || (!owner->assembly->is_library && owner->kind != TYPE_DELEGATE && !method_address(callee));
  for (int i = 0; i < COUNT_OF(fallible_types); i++)
    effects->is_fallible |= text_starts_with(owner->full_name, fallible_types[i]);
  effects->prints |= type_is(owner, "System.Console");
  bool is_readable = !owner->assembly->is_library && method_address(callee) && owner->depth <= MOST_TYPE_DEPTH;
  FOR_EACH (argument, callee->arguments) is_readable &= argument->depth <= MOST_TYPE_DEPTH;
  effects->is_observable |= is_unknown || !is_readable;
  if (!is_readable) return;
  add_class(scan, owner);
  add_step(scan, callee, step->initialised);
}

static bool may_throw(const IlInstruction *il, const IlInstruction *previous) {
  if (il->operation == IL_DIVIDE || il->operation == IL_REMAINDER)
    return !previous || previous->operation != IL_CONSTANT || !previous->operand;
  return il->operation == IL_THROW || il->operation == IL_CAST || il->operation == IL_UNBOX_VALUE ||
         il->operation == IL_NULL || il->operation == IL_LOAD_ELEMENT || il->operation == IL_ELEMENT_ADDRESS ||
         il->flags & IL_CHECKED;
}

/* The stores of an array's initialiser, which cannot fail, come right after the array and a constant index. */
static bool has_other_stores(const IlBody *body) {
  int others = 0;
  FOR_EACH (il, body->instructions) {
    others += il.operation == IL_STORE_ELEMENT;
    others -=
        il.operation == IL_CONSTANT && il_index && body->instructions.items[il_index - 1].operation == IL_DUPLICATE;
  }
  return others > 0;
}

static void scan_method(Scan *scan, const Step *step) {
  ConstructorEffects *effects = scan->effects;
  Scope scope = method_scope(step->method);
  IlBody body = il_read(scan->scratch, &scope.assembly->image, method_address(step->method));
  effects->may_throw |= has_other_stores(&body);
  FOR_EACH (il, body.instructions) {
    effects->may_throw |= may_throw(&il, il_index ? &body.instructions.items[il_index - 1] : NULL);
    effects->is_fallible |= il.operation == IL_THROW;
    effects->is_observable |= il.operation == IL_FUNCTION_POINTER_CALL;
    if (il_group(il.operation) == IL_GROUP_STATIC) {
      Field *field = member_resolve_field(&scope, (Token)il.operand);
      if (field) note_static(scan, step, field, il.operation);
      effects->is_observable |= !field;
    } else if (il_group(il.operation) == IL_GROUP_METHOD) {
      Method *callee = member_resolve_method(&scope, (Token)il.operand);
      if (callee) note_call(scan, step, callee, il.operation);
      effects->is_observable |= !callee;
      effects->is_fallible |= !callee;
    }
  }
}

static ConstructorEffects *scan_constructor(Type *type) {
  Arena *arena = type->universe->arena;
  Scan scan = {.effects = NEW(arena, ConstructorEffects), .scratch = arena_open_scratch(arena)};
  add_class(&scan, type);
  FOR_EACH (step, scan.steps) {
    if (step_index == MOST_STEPS) {
      scan.effects->is_observable = scan.effects->calls_unknown_code = scan.effects->is_fallible = true;
      break;
    }
    if (method_address(step.method)) scan_method(&scan, &step);
  }
  arena_close_scratch(scan.scratch);
  return scan.effects;
}

const ConstructorEffects *constructor_effects_of(Type *type) {
  if (!type->token || type->assembly->is_library) return NULL;
  Universe *universe = type->universe;
  ConstructorEffects **effects =
      (ConstructorEffects **)map_place_pair(universe->arena, &universe->constructor_effects, type, NULL);
  if (!*effects) *effects = scan_constructor(type);
  ConstructorEffects *found = *effects;
  if (!(type->flags & TYPE_FLAG_BEFORE_FIELD_INIT)) return found->is_observable || found->may_throw ? found : NULL;
  /* .NET promises no time for mere initialisers, but runs them late. One that reads what can change relies on it, and
   * one that fails harms only the code that uses its class. */
  found->may_run_ahead = !found->reads_variables;
  return found->reads_variables || found->is_fallible ? found : NULL;
}
